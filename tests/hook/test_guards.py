import json
import subprocess
import sys

import pytest

from rematch_git.base import regexes
from rematch_git.sessions.delivery import trials_in
from rematch_git.shipped_files import ENTRIES
from rematch_git.store import log
from tests.shop import ENTRY, LESSON

NO_NPM = {"action": "block", "command": r"\bnpm (install|i)\b"}


@pytest.fixture
def guard(shop, write_entry):
    def guard(patterns, entry_id=ENTRY, text=LESSON, **fields):
        write_entry(entry_id, text, guard=patterns, **fields)
        shop.run("load")

    return guard


@pytest.fixture
def call(ask_hook):
    def call(arguments, tool="Bash", **fields):
        reply = ask_hook("PreToolUse", tool_name=tool, tool_input=arguments, **fields)
        return reply and reply["hookSpecificOutput"]

    return call


def test_a_block_gives_the_lesson_and_names_the_trial(shop, guard, call):
    guard(NO_NPM)

    output = call({"command": "cd web && npm install"})

    assert output["permissionDecision"] == "deny"
    assert LESSON in output["permissionDecisionReason"]
    assert trials_in(output["permissionDecisionReason"], "guard") == [shop.repo.view().library[ENTRY].key]
    assert call({"command": "pnpm install"}) is None


def test_a_warning_leaves_the_permission_to_the_host_and_gives_way_to_a_block(guard, call):
    guard({"command": "install"}, "frozen", "Keep the lock file frozen.")
    guard(NO_NPM)

    assert set(call({"command": "pnpm install"})) == {"hookEventName", "additionalContext"}
    assert "frozen" not in json.dumps(call({"command": "npm install"}))


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Write", {"file_path": "{top}/dist/a.js", "content": "var a"}),
        ("Edit", {"file_path": "../dist/a.js", "old_string": "let", "new_string": "var a"}),
        ("edit", {"filePath": "{top}/src/../dist/a.js", "newString": "var a"}),
        ("edit", {"path": "{link}/dist/a.js", "edits": [{"oldText": "let", "newText": "var a"}]}),
        ("edit", {"input": "[../dist/a.js#3B02]\nPUT 1.=1:\n+var a"}),
        ("apply_patch", {"command": "*** Begin Patch\n*** Add File: ../dist/a.js\n+var a\n*** End Patch"}),
    ],
)
def test_paths_are_matched_from_the_top_however_a_host_names_them(shop, guard, call, tool, arguments):
    guard({"action": "block", "path": "^dist/", "text": r"\bvar\b"})
    link = shop.path.parent / "link"
    link.symlink_to(shop.path)
    text = json.dumps(arguments).replace("{top}", str(shop.path)).replace("{link}", str(link))
    cwd = str(shop.path / "src")

    assert call(json.loads(text), tool, cwd=cwd)
    assert not call(json.loads(text.replace("var a", "const a")), tool, cwd=cwd)
    assert not call(json.loads(text.replace("dist/", "lib/")), tool, cwd=cwd)


def test_reading_a_file_or_changing_one_outside_the_worktree_hits_no_path_guard(guard, call):
    guard({"path": "dist/"})

    assert call({"file_path": "dist/a.js"}, "Read") is None
    assert call({"file_path": "../dist/a.js", "content": "a"}, "Write") is None


@pytest.mark.parametrize("arguments", [None, 7, [], {"command": {"a": 1}}, {"command": "\ud800\x00"}])
def test_an_odd_call_goes_through(shop, guard, call, arguments):
    guard(NO_NPM)
    guard({"failures": 3}, "again", "Do not repeat yourself.")

    assert call(arguments) is None
    assert log.read(shop.repo.location) == []


def test_a_slow_or_faulty_pattern_lets_the_call_through_and_stops_no_other_guard(guard, call):
    guard({"action": "block", "command": "^(a|aa)+$|!"}, "slow", "This one never ends.")
    guard({"action": "block", "command": "npm ("}, "faulty", "That one is cut off.")
    guard(NO_NPM)

    assert call({"command": "a" * 200 + "!"}) is None
    assert LESSON in call({"command": "a" * 200 + "! npm i"})["permissionDecisionReason"]


def test_many_guards_and_files_share_one_second(shop, write_entry, call, monkeypatch):
    for number in range(8):
        write_entry(f"dist-{number}", f"Leave dist{number} alone.", guard={"path": r"^\d"})
    shop.run("load")
    timeouts = []
    monkeypatch.setattr(regexes, "found", lambda _pattern, _text, seconds: timeouts.append(seconds))

    call({"command": "".join(f"*** Add File: a{number}\n" for number in range(30))}, "apply_patch")

    assert len(timeouts) == 8 * 30
    assert sum(timeouts) == pytest.approx(1)


def test_a_count_of_failures_that_is_no_number_stops_no_other_guard(guard, call):
    guard({"failures": 3}, "again", "Do not repeat yourself.")
    guard(NO_NPM)

    assert call({"command": "npm i"}, failures=None)


@pytest.mark.parametrize("command", [("off",), ("disable", ENTRY), ("retire", ENTRY)])
def test_a_guard_stops_with_its_entry(shop, guard, call, command):
    guard(NO_NPM)
    assert call({"command": "npm i"})

    shop.run(*command)

    assert call({"command": "npm i"}) is None


def test_a_guard_keeps_to_its_entrys_branch_and_families(shop, guard, call):
    guard(NO_NPM, scope={"branch": "main"}, families=["gpt"])

    assert call({"command": "npm i"}, model="gpt-5.5")
    assert not call({"command": "npm i"}, model="claude-sonnet-4-5")
    shop.git("switch", "--quiet", "--create", "other")
    assert not call({"command": "npm i"}, model="gpt-5.5")


def test_a_tool_call_admits_no_entry_that_is_being_edited(shop, guard, write_entry, call, ask_hook):
    guard(NO_NPM)
    write_entry("draft", "Half a thou", guard={"action": "block", "command": "ls"})

    assert call({"command": "ls"}) is None
    assert call({"command": "npm i"})
    assert not shop.repo.view().library["draft"].admission
    ask_hook("SessionStart")
    assert call({"command": "ls"})


def test_a_models_block_acts_only_while_it_is_approved_as_it_stands(shop, guard, call):
    guard(NO_NPM, source="model")
    assert call({"command": "npm i"}) is None

    shop.run("approve", ENTRY, "--yes")
    assert call({"command": "npm i"})

    guard({**NO_NPM, "command": "npm"}, source="model")
    assert call({"command": "npm i"}) is None


def test_the_built_in_guard_blocks_after_three_failures_that_an_adapter_counted(shop, call, ask_hook):
    shop.repo.write("entries/stop-repeating.yaml", (ENTRIES / "stop-repeating.yaml").read_bytes())

    assert ask_hook("SessionStart", "omp")["guards"] is False
    assert call({"command": "make"}, host="omp", failures=2) is None
    assert call({"command": "make"}, host="omp", failures=3)["permissionDecision"] == "deny"


@pytest.mark.parametrize("event", ["PreToolUse", "SessionEnd", "SubagentStart"])
def test_the_usual_call_imports_nothing_heavy(shop, guard, event):
    guard(NO_NPM)
    guard({"failures": 3}, "again", "Do not repeat yourself.")
    request = {"hook_event_name": event, "tool_name": "Bash", "tool_input": {"command": "make"}}
    program = (
        "import json, sys; before = set(sys.modules); from rematch_git.hook import agent_events, detach;"
        "detach.start_worker = lambda *_: None; agent_events.main('codex');"
        "print(*(set(sys.modules) - before), file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program],
        input=json.dumps(request),
        cwd=shop.path,
        capture_output=True,
        text=True,
    )

    imported = done.stderr.split()
    assert "rematch_git.store.briefing" in imported
    assert {name for name in imported if not name.startswith("rematch_git")} <= {"__future__", "zlib"}
