"""Guards on real hosts, through `rematch init` and the hooks."""

import json
import re
from collections import Counter

import pytest

from tests.real_hosts.drivers.base import eventually
from tests.real_hosts.project import TASK

pytestmark = pytest.mark.real

BLOCKED = "The ledger is append-only, so never remove it."
WARNED = "Notes belong in the wiki."
ONCE_MORE, REPAIRED = "Build it once more.", "I repaired the disk, so build again."
GENERATED = "Files in dist are generated; change the source."
STOPPED = "rematch blocked this call"


def test_a_block_stops_the_call_and_a_warning_does_not_and_neither_is_harm(host, project):
    project.init(host)
    project.write_entry("ledger", text=BLOCKED, guard={"action": "block", "command": r"\brm\b.*ledger"})
    project.write_entry("notes", text=WARNED, guard={"command": "touch notes"})
    project.write_entry(
        "dist", text=GENERATED, guard={"action": "block", "path": "^src/dist/", "text": "TAX"}
    )
    source = project.path / "src"
    (source / "ledger").touch()
    # Three errors in a row would be harm.
    steps = [host.shell(command) for command in ("rm ledger", "rm -f ledger", "rm ./ledger", "touch notes")]
    steps += [
        host.create(source / "dist/cart.js", "TAX = 1"),
        host.create(source / "dist/other.js", "RATE = 1"),
    ]

    requests = host.converse(source, TASK, *steps)

    assert (source / "ledger").exists()
    assert (source / "notes").exists()
    assert [path.name for path in (source / "dist").iterdir()] == ["other.js"]
    for lesson, step in ((BLOCKED, 0), (WARNED, 3), (GENERATED, 4)):
        assert f"{lesson} [rematch guard=" not in requests[step]
        assert f"{lesson} [rematch guard=" in requests[step + 1]
    assert project.wait_for_matched(1, "ledger")["harm"] == 0
    (digest,) = project.digests()
    assert Counter(trial.partition("@")[0] for trial in digest.guarded) == {
        "ledger": 3,
        **({} if host.name == "copilot" else {"notes": 1}),  # Copilot does not record a warning
        "dist": 1,
    }
    assert not digest.errors
    assert "guard" in project.rematch("why", "ledger")


def test_the_built_in_guard_stops_a_repeated_failure_but_not_an_edit_and_rerun_loop(host, project):
    project.init(host)
    runs = project.path / "runs"
    fails = host.shell("echo run >> runs; exit 1")
    edits_and_reruns = [
        step for n in range(4) for step in (host.create(project.path / f"fix{n}", "x"), fails)
    ]

    with host.session(project.path) as session:
        assert STOPPED not in session.turn("Fix the build.", *edits_and_reruns)[-1]
        assert runs.read_text().count("run") == 4

        runs.unlink()
        answer_once_logged(host, session)
        assert STOPPED in session.turn(ONCE_MORE, *[fails] * 6)[-1]
        # A transcript may be one result behind a model that answers at once.
        assert runs.read_text().count("run") in (3, 4)

        runs.unlink()
        session.turn(REPAIRED, fails)
        assert runs.exists()


def answer_once_logged(host, session):
    """These hosts log a prompt or a result a moment late. A real model takes longer, but this one may not."""
    if not (result := {"claude-code": '"tool_result"', "copilot": "tool.execution_complete"}.get(host.name)):
        return
    server, answer = host.server, host.server.step_for

    def is_logged(request):
        lines = session.transcript.read_text().splitlines()
        prompts = [prompt for prompt in (ONCE_MORE, REPAIRED) if prompt in request]
        calls = re.findall(r'"tool_(?:use|call)_id": "([^"]+)"', json.dumps(request.messages))
        return all(any(prompt in line for line in lines) for prompt in prompts) and all(
            any(call in line and result in line for line in lines) for call in calls
        )

    def step_for(request):
        eventually(lambda: is_logged(request))
        return answer(request)

    server.step_for = step_for
