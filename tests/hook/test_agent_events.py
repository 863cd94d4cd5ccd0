import io
import json
import sys

import pytest

from rematch_git.hook import agent_events
from rematch_git.sessions.delivery import trials_in
from rematch_git.setup.background_work import work
from rematch_git.store import log, pending
from tests.shop import ENTRY, LESSON


def given(reply):
    return reply["hookSpecificOutput"]["additionalContext"] if reply else ""


def test_a_start_gives_the_entries_and_a_start_or_end_leaves_a_worker(shop, ask_hook, workers):
    shop.add_lesson()

    assert LESSON in given(ask_hook("SessionStart", transcript_path="t.jsonl", pid=7))
    assert LESSON in given(ask_hook("SubagentStart"))
    assert ask_hook("SessionEnd", transcript_path="t.jsonl") is None

    assert workers == [(str(shop.path), "s1"), (str(shop.path), "")]
    ((session, _),) = pending.sessions(shop.repo.location)
    assert (session["transcript"], session["ended"]) == (str(shop.path / "t.jsonl"), True)


def test_a_resumed_codex_session_is_given_only_what_its_context_lacks(ask_hook, write_entry, tmp_path):
    write_entry(ENTRY, 'Prices are in "€".')
    rollout = tmp_path / "rollout.jsonl"

    def resume(*records):
        lines = (json.dumps(record, ensure_ascii=False, separators=(",", ":")) for record in records)
        rollout.write_text("\n".join(lines), encoding="utf-8")
        return given(ask_hook("SessionStart", "codex", source="resume", transcript_path=str(rollout)))

    text = resume()
    injection, compaction = {"content": [{"text": text}]}, {"type": "compacted"}

    assert "€" in text
    assert resume(compaction, injection) == ""
    assert resume(injection, compaction) == text
    write_entry(ENTRY, "Prices are in cents.")
    assert "cents" in resume(injection)


def test_only_script_adapters_are_told_whether_there_are_patterns(ask_hook, write_entry):
    write_entry(ENTRY, LESSON, guard={"command": "npm"})

    assert ask_hook("SessionStart", "opencode")["guards"] is True
    assert set(ask_hook("SessionStart", "codex")) == {"hookSpecificOutput"}


@pytest.mark.parametrize("event", ["SessionStart", "SessionEnd"])
def test_nothing_happens_while_rematch_is_off_or_disabled(shop, ask_hook, workers, monkeypatch, event):
    shop.add_lesson()
    with monkeypatch.context() as patch:
        patch.setenv("REMATCH_DISABLE", "1")
        assert ask_hook(event) is None
    shop.git("config", "rematch.enabled", "false")

    assert ask_hook(event) is None
    assert workers == []


@pytest.mark.parametrize("payload", [b"", b"[]", b'{"cwd": ', b"\xff"])
def test_a_payload_that_cannot_be_read_is_logged_and_answered_with_nothing(
    shop, monkeypatch, capsys, payload
):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(payload)))

    agent_events.main("codex", str(shop.path))

    assert capsys.readouterr() == ("", "")
    assert "codex hook failed" in log.read(shop.repo.location)[-1][2]


def test_the_cache_follows_edits_and_checkouts_and_survives_damage(shop, ask_hook, write_entry):
    shop.git("branch", "before")
    shop.add_lesson()
    assert LESSON in given(ask_hook("SessionStart"))

    shop.git("switch", "--quiet", "before")
    assert LESSON not in given(ask_hook("SessionStart"))
    shop.git("switch", "--quiet", "main")
    write_entry(ENTRY, "Use yarn.")
    assert "Use yarn." in given(ask_hook("SessionStart"))
    (briefing,) = shop.repo.cache.glob("briefing-*")
    briefing.write_bytes(briefing.read_bytes()[:40])
    assert "Use yarn." in given(ask_hook("SessionStart"))


def test_a_decision_is_told_once(shop, ask_hook):
    shop.add_lesson()
    for _ in range(4):
        ask_hook("SessionEnd", "omp", transcript_path=str(shop.session()))
        work(shop.repo)

    assert ENTRY in ask_hook("SessionStart")["systemMessage"]
    assert "systemMessage" not in ask_hook("SessionStart")


def test_a_branchs_sibling_displaces_its_parent_only_on_that_branch(shop, ask_hook, write_entry):
    write_entry("parent", LESSON)
    write_entry("sibling", "Only pnpm.", sibling_of="parent", families=["gpt"], scope={"branch": "main"})

    def entries():
        return [t.partition("@")[0] for t in trials_in(given(ask_hook("SessionStart", model="gpt-5.5")))]

    assert entries() == ["sibling"]
    shop.git("switch", "--quiet", "--create", "other")
    assert entries() == ["parent"]


def test_the_first_call_after_a_compaction_can_bring_the_entries_beside_its_warning(ask_hook, write_entry):
    write_entry(ENTRY, LESSON, guard={"command": "npm"})
    ask_hook("SessionStart")
    call = {"tool_name": "Bash", "tool_input": {"command": "npm i"}}

    usual, first = (
        given(ask_hook("PreToolUse", **call)),
        given(ask_hook("PreToolUse", **call, source="compact")),
    )

    assert (len(trials_in(usual)), len(trials_in(first, "guard"))) == (0, 1)
    assert first.startswith(given(ask_hook("SubagentStart")))


def test_the_user_is_told_once_of_an_entry_for_which_the_host_has_no_room(shop, ask_hook, write_entry):
    for letter in "abcdefghijk":
        write_entry(letter, f"{letter * 4} " * 190)

    assert "claude-code has no room for k;" in ask_hook("SessionStart")["systemMessage"]
    assert "systemMessage" not in ask_hook("SessionStart")
    assert "systemMessage" not in ask_hook("SessionStart", host="omp")


def test_a_warning_that_does_not_fit_in_one_start_comes_at_the_next(shop, ask_hook, write_entry):
    for number in range(5):
        write_entry(f"broken-{number}", "Keep changes small.", triger="typo")

    told = ask_hook("SessionStart")["systemMessage"] + ask_hook("SessionStart")["systemMessage"]

    assert [told.count(f"broken-{number}.yaml") for number in range(5)] == [1] * 5
    assert not ask_hook("SessionStart")
