"""Enforced expectations, through the hook, with transcripts that are whole, behind or missing."""

import json
import random
from datetime import UTC, datetime

import pytest

from rematch_git.enforcing import judging
from rematch_git.hosts import tails
from rematch_git.sessions.delivery import trials_in
from rematch_git.store import log

LINT, COMMIT = "mise run lint", "git commit -m x"
ORDER = {"after": {"edit": "**/*.go"}, "must": {"run": "mise run lint*"}, "before": {"run": "git commit"}}
AT_END = {**ORDER, "before": "end"}
PAIR = {"when": {"edit": "**/*.go"}, "must": {"run": "mise run lint"}}
CONTENT = {"when": {"edit": "**/*_test.go", "adds": "^func Test"}, "holds": r"t\.Parallel\(\)"}


class Agent:
    """Asks the hook before each call and writes it to the transcript, as Claude Code does; or only one."""

    def __init__(self, top, path, ask_hook):
        self.top, self.path, self.ask_hook = top, path, ask_hook
        self.asks = self.writes = True
        self.rows = 0
        self.write("user", "Fix the cart.")

    def write(self, role, content, agent=None, **fields):
        self.rows += 1
        row = {"type": role, "uuid": str(self.rows), "sessionId": "s1", "cwd": str(self.top), **fields}
        row |= {"timestamp": datetime.now(UTC).isoformat(), "isSidechain": bool(agent), "agentId": agent}
        path = self.path.with_suffix("") / f"subagents/agent-{agent}.jsonl" if agent else self.path
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            print(json.dumps({**row, "message": {"content": content}}), file=file)

    def ask(self, event, **fields):
        return self.ask_hook(event, transcript_path=str(self.path), **fields) or {}

    def call(self, tool, arguments, error="", agent=None, result=True, **fields):
        """Returns what the hook said."""
        key = f"call{self.rows}"
        if self.writes:
            self.write(
                "assistant", [{"type": "tool_use", "id": key, "name": tool, "input": arguments}], agent
            )
        reply = (
            self.ask("PreToolUse", tool_name=tool, tool_input=arguments, agent_id=agent) if self.asks else {}
        )
        said = reply.get("hookSpecificOutput", {})
        if denial := said.get("permissionDecisionReason"):
            error, fields = denial, {"toolDenialKind": "permission-rule"}
        if self.writes and result:
            block = {"type": "tool_result", "tool_use_id": key, "is_error": bool(error), "content": error}
            self.write("user", [block], agent, **fields)
        return denial or said.get("additionalContext")

    def run(self, command, **options):
        return self.call("Bash", {"command": command}, **options)

    def edit(self, path="cart.go", text="x", **options):
        return self.call("Write", {"file_path": str(self.top / path), "content": text}, **options)

    def tries(self, command):
        return self.ask("PreToolUse", tool_name="Bash", tool_input={"command": command})

    def stop(self, active=False):
        return self.ask("Stop", stop_hook_active=active).get("reason")


@pytest.fixture
def enforcing(shop, write_entry, ask_hook, tmp_path):
    def enforcing(expect, action="block", **fields):
        write_entry("lesson", "Mind the lesson.", expect={**expect, "enforce": action}, format=2, **fields)
        shop.run("load")
        return Agent(shop.path, tmp_path / "s1.jsonl", ask_hook)

    yield enforcing
    assert [line for line in log.read(shop.repo.location) if "failed" in str(line)] == []


@pytest.mark.parametrize(("asks", "writes"), [(True, True), (True, False), (False, True)])
def test_a_commit_is_stopped_until_lint_has_run_since_the_last_edit(shop, enforcing, asks, writes):
    agent = enforcing(ORDER)
    agent.asks, agent.writes = asks, writes
    assert not agent.tries(COMMIT)

    for _ in range(2):
        agent.edit()
        reason = agent.tries(f"git add . && {COMMIT}")["hookSpecificOutput"]["permissionDecisionReason"]
        assert "run `mise run lint*` first" in reason
        assert trials_in(reason, "guard") == [shop.repo.view().library["lesson"].key]
        agent.run(LINT)
        agent.edit("README.md")
        assert not agent.tries(COMMIT)


def test_lint_counts_in_the_same_call_only_before_the_commit_and_not_once_that_is_blocked(enforcing):
    agent = enforcing(ORDER)
    agent.edit()

    assert agent.run(f"{COMMIT} && {LINT}")
    assert agent.run(COMMIT)
    assert not agent.run(f"{LINT} && {COMMIT}")


def test_a_commit_in_a_folder_outside_the_project_is_not_stopped(enforcing):
    agent = enforcing(ORDER)
    agent.edit()

    assert not agent.run(f"cd /srv/scratch && {COMMIT}")
    assert not agent.call("Bash", {"command": COMMIT, "workdir": "/srv/scratch"})
    assert agent.call("Bash", {"command": COMMIT, "workdir": "src"})


def test_a_commit_after_coming_up_from_a_subfolder_is_counted(shop, enforcing):
    agent = enforcing(ORDER)
    agent.asks = False
    agent.edit()
    agent.top = shop.path / "web"
    agent.run(f"cd .. && {COMMIT}")

    assert shop.json("trace", agent.path, "--expect", "entries/lesson.yaml")["expect"]["broken"] == 1


def test_a_failed_edit_and_a_refused_lint_count_for_nothing(enforcing):
    agent = enforcing(ORDER)
    agent.edit(error="<tool_use_error>No such folder</tool_use_error>")
    assert not agent.run(COMMIT)

    agent.edit()
    agent.run(
        LINT, error="The user doesn't want to proceed with this tool use.", toolDenialKind="user-rejected"
    )
    assert agent.run(COMMIT)
    agent.run(LINT, error="Exit code 1\n3 findings")
    assert not agent.run(COMMIT)


@pytest.mark.parametrize("behind", ["the result", "the call"])
def test_a_call_that_the_transcript_lacks_is_not_taken_for_an_earlier_one(enforcing, behind):
    agent = enforcing(ORDER)
    agent.asks = False
    agent.run(LINT)
    agent.edit()
    agent.asks, agent.writes = True, behind == "the result"

    agent.run(LINT, result=False)

    assert not agent.tries(COMMIT)


@pytest.mark.parametrize("asks", [True, False])
def test_subagents_steps_count(enforcing, asks):
    agent = enforcing(ORDER)
    agent.asks = asks
    agent.edit(agent="a")
    assert agent.tries(COMMIT)

    agent.run(LINT, agent="b")
    assert not agent.tries(COMMIT)


def test_compaction_and_resuming_keep_the_state_and_another_session_has_its_own(enforcing, ask_hook):
    agent = enforcing(ORDER)
    agent.writes = False
    agent.edit()
    agent.ask("SessionStart", source="compact")
    agent.ask("SessionEnd")
    agent.ask("SessionStart", source="resume")

    assert agent.tries(COMMIT)
    assert not ask_hook("PreToolUse", session_id="s2", tool_name="Bash", tool_input={"command": COMMIT})


def test_a_long_session_is_read_once_and_judged_as_a_short_one(enforcing, monkeypatch):
    agent, chance, sizes = enforcing(ORDER), random.Random(3), []
    monkeypatch.setattr(judging, "MOST_EVENTS", 12)
    read_since = tails.read_since
    monkeypatch.setattr(tails, "read_since", lambda *a: sizes.append(read_since(*a)) or sizes[-1])
    due = False
    for step in chance.choices(["edit", "failed edit", "lint", "ls", "commit", "commit"], k=150):
        helper = chance.choice([None, None, "a"])
        if step == "commit":
            assert bool(agent.run(COMMIT)) is due
        elif "edit" in step:
            agent.edit(error="<tool_use_error>no</tool_use_error>" * ("failed" in step), agent=helper)
        else:
            agent.run(LINT if step == "lint" else step, agent=helper)
        due = {"edit": True, "lint": False}.get(step, due)

    assert max(tail.size for tail in sizes) < agent.path.stat().st_size / 3


def test_a_ban_looks_through_wrappers_and_not_into_text_or_what_cannot_be_parsed(enforcing):
    agent = enforcing({"never": {"run": "npm install|i"}, "when": {"run": "pnpm add"}})

    for command in ("CI=1 npm i x", "timeout 9 /bin/npm install", "bash -c 'n\"pm\" -s install'"):
        assert "instead, run `pnpm add`" in agent.run(command)
    for command in ("rg 'npm install'", "pnpm install", "cat <<E\nnpm i\nE", "npm install 'x"):
        assert not agent.run(command)


def test_a_warning_lets_the_call_run_and_count(enforcing):
    agent = enforcing(ORDER, "warn")
    agent.edit()

    assert set(agent.tries(f"{COMMIT}; {LINT}")["hookSpecificOutput"]) == {
        "hookEventName",
        "additionalContext",
    }
    assert not agent.tries(COMMIT)


def test_content_is_asked_only_of_lines_that_are_new(shop, enforcing):
    agent, old = enforcing(CONTENT), "func TestOld(t *testing.T) {\n}\n"
    assert r"t\.Parallel" in agent.edit("a_test.go", old)
    assert not agent.edit("a_test.go", f"{old}t.Parallel()\n")

    (shop.path / "a_test.go").write_text(old)
    assert not agent.edit("a_test.go", f"// note\n{old}")


@pytest.mark.parametrize("expect", [AT_END, PAIR])
@pytest.mark.parametrize(("asks", "writes"), [(True, True), (True, False), (False, True)])
def test_the_end_of_a_run_is_put_off_once_for_each_demand(enforcing, expect, asks, writes, monkeypatch):
    monkeypatch.setattr(judging, "MOST_EVENTS", 6)
    agent = enforcing(expect, "warn")
    agent.asks, agent.writes = asks, writes
    assert not agent.stop()

    for _ in range(3):
        agent.edit()
        assert "run `mise run lint" in agent.stop()
        agent.edit()
        assert not agent.stop(active=True)
        agent.write("user", "What does it do?")
        assert not agent.stop()
    agent.edit()
    agent.run(LINT)
    assert not agent.stop()


def test_a_host_that_never_says_that_a_run_was_prolonged_gets_no_loop(enforcing):
    agent = enforcing(AT_END)
    agent.edit()
    assert agent.stop()

    agent.edit()
    assert not agent.stop()


def test_only_a_bare_stop_starts_a_worker(enforcing, workers):
    agent = enforcing(AT_END)
    agent.stop()
    assert not workers

    agent.ask("Stop")
    assert len(workers) == 1


def test_a_block_from_a_model_waits_for_approval(shop, enforcing):
    agent = enforcing({"never": {"run": "npm i"}}, source="model")
    assert not agent.run("npm i")

    assert "never run `npm i`" in shop.run("approve", "lesson", "--yes").stdout
    assert agent.run("npm i")


def test_an_enforced_entry_is_never_withheld(shop, enforcing, ask_hook):
    shop.run("policy", "set", "rule", "compare")
    enforcing(ORDER, "warn")

    replies = [ask_hook("SessionStart", "pi", session_id=f"s{number}") for number in range(20)]

    assert all(reply["guards"] and "Mind the lesson" in str(reply) for reply in replies)


@pytest.mark.parametrize("kind", ["guard", "expect"])
def test_a_file_is_guarded_wherever_the_agent_stands(shop, write_entry, ask_hook, tmp_path, kind):
    rules = {
        "guard": {"action": "block", "path": "^gen/"},
        "expect": {"never": {"edit": "gen/**"}, "enforce": "block"},
    }
    write_entry("generated", "Leave gen alone.", format=2, **{kind: rules[kind]})
    shop.run("load")
    nested, inner, outer = shop.path / "vendor/lib", shop.path / ".claude/worktrees/a", tmp_path / "b"
    shop.git("init", "--quiet", str(nested))
    for top in (inner, outer):
        shop.git("worktree", "add", "--quiet", "--detach", str(top))

    def blocked(cwd, file):
        return bool(
            ask_hook("PreToolUse", cwd=str(cwd), tool_name="Write", tool_input={"file_path": str(file)})
        )

    assert blocked(nested, shop.path / "gen/a.py")
    assert blocked(shop.path, inner / "gen/a.py")
    assert blocked(shop.path, outer / "gen/a.py")
    assert not blocked(nested, nested / "gen/a.py")


def test_a_submodule_has_the_projects_entries_and_another_repository_only_in_its_sessions(
    shop, enforcing, ask_hook, monkeypatch
):
    enforcing({"never": {"run": "npm i"}})
    library, clone = shop.path / "libs/ui", shop.path / "vendor/clone"
    shop.git("clone", "--quiet", str(shop.path), str(clone))
    shop.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", str(clone), "libs/ui")

    def blocked(cwd):
        return bool(ask_hook("PreToolUse", cwd=str(cwd), tool_name="Bash", tool_input={"command": "npm i"}))

    assert blocked(library)
    assert "Mind the lesson" in str(ask_hook("SessionStart", cwd=str(library)))
    assert not blocked(clone)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop.path))
    assert blocked(clone)


@pytest.mark.parametrize("most_events", [1, 300])
def test_a_trail_holds_no_secret_and_still_knows_what_ran(shop, enforcing, monkeypatch, most_events):
    monkeypatch.setattr(judging, "MOST_EVENTS", most_events)
    agent = enforcing(ORDER)
    agent.edit(text='password = "Rb82kdW7"')
    agent.run(f"DB_PASSWORD=Rb82kdW7 {LINT}", error="failed")
    agent.edit(text='password = "Rb82kdW7"')
    assert agent.run(COMMIT)
    agent.run(f"DB_PASSWORD=Rb82kdW7 {LINT}")
    assert not agent.run(COMMIT)
    kept = b"".join(file.read_bytes() for file in shop.repo.data.glob("trails-1/*"))
    assert LINT.encode() in kept and b"Rb82kdW7" not in kept


@pytest.mark.parametrize(
    "files",
    [
        {".git/hooks/pre-commit": "#!/bin/sh\nmise run lint\n"},
        {".git/hooks/pre-commit": "#!/bin/sh\nexec ./tools/check.sh\n", "tools/check.sh": "mise run lint\n"},
        {
            ".git/hooks/pre-commit": "#!/bin/sh\n# File generated by pre-commit\n",
            ".pre-commit-config.yaml": "repos:\n- repo: local\n  hooks:\n  - {id: a, entry: mise run lint}\n",
        },
        {
            ".git/hooks/pre-commit": "#!/bin/sh\ncall_lefthook run pre-commit\n",
            "lefthook.yml": "pre-commit:\n  commands:\n    a:\n      run: mise run lint\n",
        },
        {
            ".git/hooks/pre-commit": "#!/bin/sh\nnpx lint-staged\n",
            "package.json": '{"lint-staged": {"*.go": ["mise run lint"]}}',
        },
    ],
)
def test_a_commit_whose_git_hook_will_run_the_check_is_let_through(enforcing, shop, files):
    agent = enforcing(ORDER)
    for name, text in files.items():
        (shop.path / name).parent.mkdir(exist_ok=True)
        (shop.path / name).write_text(text)
    (shop.path / ".git/hooks/pre-commit").chmod(0o644)
    agent.edit()
    assert agent.run(COMMIT)
    (shop.path / ".git/hooks/pre-commit").chmod(0o755)
    assert agent.run(f"{COMMIT} --no-verify")
    assert not agent.run(COMMIT)


def test_a_check_that_a_git_hook_ran_is_not_asked_for_at_the_end(enforcing, shop):
    agent = enforcing(AT_END)
    (shop.path / ".git/hooks/pre-commit").write_text("#!/bin/sh\nmise run lint\n")
    (shop.path / ".git/hooks/pre-commit").chmod(0o755)
    agent.edit()
    agent.run(COMMIT)
    assert not agent.stop()


def test_a_check_that_has_to_pass_blocks_the_commit_after_it_failed(enforcing):
    agent = enforcing({**ORDER, "must": {"run": LINT, "passes": True}})
    agent.edit()
    agent.run(LINT, error="Exit code 1")
    assert "successfully" in agent.run(COMMIT)
    agent.run(LINT)
    assert not agent.run(COMMIT)


def test_a_subagent_is_not_blocked_by_the_edit_of_one_that_works_beside_it(enforcing):
    agent = enforcing(ORDER)
    agent.edit("a.go", agent="a")
    agent.run(LINT, agent="a")
    agent.edit("b.go", agent="b")
    assert not agent.run(COMMIT, agent="a")
    assert agent.run(COMMIT, agent="b")


def test_the_objection_is_kept_while_the_agent_waits_for_a_background_task(enforcing):
    agent = enforcing(AT_END)
    agent.edit()
    waiting = [{"id": "1", "type": "subagent", "status": "running"}]
    assert not agent.ask("Stop", stop_hook_active=False, background_tasks=waiting)
    server = [{"id": "2", "type": "shell", "status": "running", "command": "npm run dev"}]
    assert agent.ask("Stop", stop_hook_active=False, background_tasks=server)["reason"]


def test_a_block_holds_in_powershell_and_for_a_file_that_the_shell_writes(enforcing):
    agent = enforcing({"never": {"edit": "shop/gen/**"}})
    assert agent.call("PowerShell", {"command": "if ($ok) { 'x' | Set-Content shop\\gen\\a.py }"})
    assert agent.call("Bash", {"command": "sed -i s/a/b/ a.py", "workdir": "shop/gen"})
    assert not agent.run("sed -n 1p shop/gen/a.py")


def test_a_task_that_runs_the_required_command_lets_the_commit_through(enforcing):
    agent = enforcing({"must": {"run": "vitest"}, "before": {"run": "git commit"}})
    (agent.top / "Makefile").write_text("check:\n\tvitest run\n")
    assert agent.run(COMMIT)
    agent.run("make check")
    assert not agent.run(COMMIT)
