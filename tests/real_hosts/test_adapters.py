"""Each adapter between its real host and a stand-in for `rematch hook`."""

import dataclasses
import json
import sys
from pathlib import Path

import psutil
import pytest

from rematch_git.hosts import setups
from tests.real_hosts.drivers.base import eventually

pytestmark = [pytest.mark.real, pytest.mark.usefixtures("as_user")]

SCRIPT_HOSTS = ["omp", "pi", "pi-1", "opencode", "opencode-2"]
TEXT = "Prices are kept in cents, never in €."
WARNING = "That folder is generated."
# Codex would drop a final full stop.
REASON = 'rematch: don\'t touch "that" file'
NOTICE = "One entry was kept."


class StandIn:
    def __init__(self, host, folder):
        self.host = host
        self.folder = folder
        folder.mkdir()
        self.answer(guards=True)
        setups.install(
            host.name, [sys.executable, str(Path(__file__).with_name("stand_in_hook.py")), str(folder)]
        )
        host.trust_hooks()

    def answer(self, guards):
        def reply(event, **output):
            return {"hookSpecificOutput": {"hookEventName": event, **output}}

        extra = {"guards": guards} if self.host.name in SCRIPT_HOSTS else {}
        start = reply("SessionStart", additionalContext=TEXT) | {"systemMessage": NOTICE}
        replies = {
            "SessionStart": {"": start | extra},
            "SubagentStart": {"": reply("SubagentStart", additionalContext=TEXT) | extra},
            "Idle": {"": {"attended": True}},
            "PreToolUse": {
                "denied": reply("PreToolUse", permissionDecision="deny", permissionDecisionReason=REASON),
                "warned": reply("PreToolUse", additionalContext=WARNING),
            },
        }
        (self.folder / "replies.json").write_text(json.dumps(replies))

    def requests(self, event):
        lines = (self.folder / "requests.jsonl").read_text().splitlines()
        return [request for request in map(json.loads, lines) if request["hook_event_name"] == event]


@pytest.fixture
def hook(host, as_user, tmp_path):
    return StandIn(host, tmp_path / "it's a $tand-in")


def test_a_session_is_announced_guarded_and_ended(host, hook, project):
    with host.session(project.path / "src") as session:
        first, after_warning, after_denial = session.turn(
            "Make two files.", host.shell("touch warned"), host.shell("touch denied"), "Made one."
        )
        (later,) = session.turn("Thank you.")
        launcher = psutil.Process(session.program.process.pid)
        processes = [launcher.pid, *(child.pid for child in launcher.children(recursive=True))]

    assert TEXT in first
    assert later.text.count(TEXT) == 1
    assert NOTICE not in later
    assert WARNING in after_warning
    assert REASON in after_denial
    assert (project.path / "src/warned").exists()
    assert not (project.path / "src/denied").exists()
    (start,) = hook.requests("SessionStart")
    end, *more = eventually(lambda: hook.requests("SessionEnd"))
    assert (
        not more or host.name == "copilot"
    )  # without its terminal interface, it reports an end for each turn
    for request in (start, end):
        assert request["host"] == host.name
        assert request["session_id"] == session.id
        assert request["cwd"] == str(project.path / "src")
        assert request.get("transcript_path") == (session.transcript and str(session.transcript))
        assert request["pid"] in processes


def test_the_text_returns_once_after_compaction(host, hook, project):
    with host.session(project.path) as session:
        session.turn("Look at the cart.", host.read(project.path / "src/cart.js"), "It holds the tax rate.")
        session.turn("Which rate is that?", "It is ten percent, set in one constant at the top of the file.")
        session.compact()
        (request,) = session.turn("Carry on.")

    assert request.text.count(TEXT) == 1
    assert [start["source"] for start in hook.requests("SessionStart")] in (
        ["startup", "compact"],
        ["new", "compact"],
    )


# The old pi compacts only between runs.
@pytest.mark.parametrize(
    "host", ["omp", "pi-1", "claude-code", "codex", "opencode", "opencode-2"], indirect=True
)
def test_the_text_survives_a_compaction_in_mid_run(host, hook, project, server):
    overflow = dataclasses.replace(host.shell("echo one"), input_tokens=990_000)
    with host.session(project.path) as session:
        session.turn("Look at the cart.", host.read(project.path / "src/cart.js"), "It holds the tax rate.")
        session.turn("Now count to one.", overflow)

    last = server.requests[-1]
    assert "It holds the tax rate." not in last
    assert last.tools
    assert last.text.count(TEXT) == 1


# pi has no subagents.
@pytest.mark.parametrize(
    "host", ["omp", "claude-code", "codex", "opencode", "opencode-2", "copilot"], indirect=True
)
def test_a_subagent_gets_the_text_and_is_guarded_as_part_of_its_parent(host, hook, project, server):
    server.script("Make the file yourself.", host.shell("touch denied"), host.report("Could not."))
    with host.session(project.path) as session:
        session.turn("Have someone make a file.", *host.delegate("Make the file yourself."))

    first, second = server.requests_for("Make the file yourself.")[:2]
    assert first.text.count(TEXT) == 1
    assert REASON in second
    eventually(lambda: hook.requests("SessionEnd"))
    for event in ("SessionStart", "SubagentStart", "SessionEnd"):
        assert [request["session_id"] for request in hook.requests(event)] == [session.id]
    assert {request["session_id"] for request in hook.requests("PreToolUse")} == {session.id}


@pytest.mark.parametrize("host", SCRIPT_HOSTS, indirect=True)
def test_a_resumed_session_is_not_given_the_text_twice_and_is_still_guarded(host, hook, project):
    with host.session(project.path) as earlier:
        earlier.turn("Say hello.")
    with host.session(project.path, resume=earlier) as session:
        _, request = session.turn("Make a file.", host.shell("touch denied"))

    assert request.text.count(TEXT) == 1
    assert REASON in request
    assert len(hook.requests("SessionStart")) == 1
    eventually(lambda: len(hook.requests("SessionEnd")) == 2)


@pytest.mark.parametrize("host", SCRIPT_HOSTS, indirect=True)
def test_failures_counts_the_same_call_failing_in_a_row(host, hook, project):
    fails, unreadable, works = host.shell("exit 3"), host.read(project.path / "absent"), host.shell("true")
    with host.session(project.path) as session:
        session.turn("Try things.", fails, fails, fails, works, works, fails, unreadable, unreadable)
        session.turn("I put it there, so try again.", unreadable)

    assert [request["failures"] for request in hook.requests("PreToolUse")] == [0, 1, 2, 0, 0, 0, 0, 1, 0]


@pytest.mark.parametrize("host", SCRIPT_HOSTS, indirect=True)
def test_without_patterns_only_a_repeated_failure_starts_a_process(host, hook, project):
    hook.answer(guards=False)

    host.converse(project.path, "Make a file.", host.shell("touch denied"), *[host.shell("exit 3")] * 2)

    assert (project.path / "denied").exists()
    assert [(call["failures"], call["model"]) for call in hook.requests("PreToolUse")] == [(1, host.model)]


BROKEN = {
    "missing": ["/nowhere/rematch"],
    # Claude Code and Codex take exit code 2 for a refusal.
    "crashing": [sys.executable, "-c", "import sys; print('Traceback', file=sys.stderr); sys.exit(2)"],
    "hanging": [sys.executable, "-c", "import time; time.sleep(40)"],
}


@pytest.mark.parametrize("fault", BROKEN)
def test_the_agent_works_when_rematch_does_not(host, project, fault):
    setups.install(host.name, BROKEN[fault])
    host.trust_hooks()

    requests = host.converse(project.path, "Make a file.", host.shell("touch made"), "Made it.")

    assert (project.path / "made").exists()
    assert len(requests) == 2
    assert not any(sign in requests[-1] for sign in ("Traceback", "/nowhere/rematch"))
