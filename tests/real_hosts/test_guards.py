"""Guards on real hosts, through `rematch init` and the hooks."""

from collections import Counter

import pytest

from tests.real_hosts.drivers.base import eventually
from tests.real_hosts.project import TASK

pytestmark = pytest.mark.real

BLOCKED = "The ledger is append-only, so never remove it."
WARNED = "Notes belong in the wiki."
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
        assert STOPPED in session.turn("Build it once more.", *[fails] * 6)[-1]
        # A transcript may be one result behind a model that answers at once.
        assert runs.read_text().count("run") in (3, 4)

        runs.unlink()
        if host.name == "copilot":
            answer_once_logged(host.server, session, "I repaired the disk")
        session.turn("I repaired the disk, so build again.", fails)
        assert runs.exists()


def answer_once_logged(server, session, prompt):
    """Copilot logs a prompt a moment late. A real model takes longer than that, but this one may not."""
    answer = server.step_for

    def step_for(request):
        eventually(lambda: prompt in session.transcript.read_text())
        return answer(request)

    server.step_for = step_for
