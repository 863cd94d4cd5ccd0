"""What the real hosts write today is found in their stores and read."""

import pytest

from rematch_git.hosts import transcripts
from rematch_git.sessions.session import Call, Injection, Input
from tests.hosts.transcript_files import of_kind, said

pytestmark = [pytest.mark.real, pytest.mark.usefixtures("as_user")]

EXPORTED = "[rematch exported=use-pnpm@0123abcd]"


@pytest.fixture
def shop(tmp_path):
    shop = tmp_path / "shop"
    shop.mkdir()
    (shop / "cart.py").write_text("RATE = 1\n")
    for name in ("AGENTS.md", "CLAUDE.md"):
        (shop / name).write_text(f"- Use pnpm. {EXPORTED}\n")
    return shop


def sessions_in(shop):
    discovery = transcripts.discover([shop])
    assert discovery.problems == ()
    return [transcripts.read(found.source) for found in discovery.found]


def test_a_session_is_found_and_read(host, shop):
    with host.session(shop) as running:
        running.turn("Look around.", host.read(shop / "cart.py"), host.shell("cat gone.txt"), "Looked.")

    (session,) = sessions_in(shop)
    calls = of_kind(session, Call)
    assert (session.host, session.id, session.skipped) == (host.name, running.id, ())
    assert said(session) == ["Look around."]
    assert (calls[0].read, calls[1].ending) == ((str(shop / "cart.py"),), "error")
    records_rules = (host.variant or host.name) in ("pi-1", "claude-code", "codex", "copilot")
    assert any(event.text == EXPORTED for event in of_kind(session, Injection)) == records_rules


@pytest.mark.parametrize(
    "host", ["omp", "claude-code", "codex", "opencode", "opencode-2", "copilot"], indirect=True
)
def test_a_subagents_calls_are_part_of_its_parents_session(host, shop):
    host.server.script("List the files.", host.shell("ls"), host.report("Listed."))
    host.converse(shop, "Ask a helper.", *host.delegate("List the files."), "Asked.")

    (session,) = sessions_in(shop)
    assert (said(session), session.skipped) == (["Ask a helper."], ())
    assert "ls" in [call.command for call in of_kind(session, Call) if call.subagent]


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_a_fork_of_a_rewound_codex_thread_inherits_from_both_files(host, shop):
    with host.session(shop) as running:
        running.turn("Say hello.", "Hello.")
        running.turn("Add a discount.", "Added.")
        last_turn = running.program.seen[-1]["params"]["turn"]["id"]
        running.call("thread/revert", threadId=running.id, beforeTurnId=last_turn)
        running.turn("Add a coupon.", "Added.")
        running.id = running.call("thread/fork", threadId=running.id)["thread"]["id"]
        running.turn("Try another way.", "Tried.")

    origin, fork = sorted(sessions_in(shop), key=lambda session: session.id)
    inputs = {event.text: event.inherited for event in of_kind(fork, Input)}
    assert said(origin) == ["Say hello.", "Add a discount.", "Add a coupon."]
    assert (inputs["Say hello."], inputs["Add a coupon."], inputs["Try another way."]) == (True, True, False)
    assert fork.skipped == ()
