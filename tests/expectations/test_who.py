"""A pattern can say who takes a step, and which subagent is started."""

import pytest

from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.forms.reading import Faulty
from rematch_git.expectations.judge import judge
from rematch_git.sessions.session import Call
from rematch_git.sessions.steps import Edit, Steps, ToolCall
from rematch_git.store.formats.expectations import checked_expectation
from tests.hosts.transcript_files import of_kind, read, recording

DELEGATE = {"never": {"edit": "src/**", "by": "main"}, "when": {"edit": "src/**", "by": "subagent"}}
REVIEW = {"when": {"edit": "src/**"}, "must": {"tool": "subagent:reviewer"}}


def edit(thread=0):
    return ToolCall("edit", thread=thread, edits=(Edit("src/a.py", "x = 1"),))


def start(kind):
    return ToolCall("agent", starts=kind)


@pytest.mark.parametrize(
    ("fields", "calls", "outcome"),
    [
        (DELEGATE, [start("Explore"), edit()], "broken"),
        (DELEGATE, [start("engineer"), edit(1)], "followed"),
        (DELEGATE, [start("engineer"), edit(1), edit()], "broken"),
        (REVIEW, [edit(), start("Explore")], "broken"),
        (REVIEW, [edit(), start("Reviewer")], "followed"),
        (REVIEW, [edit(), start("")], "unknown"),
    ],
)
def test_a_session_is_judged_by_who_did_the_work(fields, calls, outcome):
    assert judge(checked_expectation(fields), Steps(calls)).outcome == outcome


@pytest.mark.parametrize("fields", [DELEGATE, REVIEW])
def test_it_needs_format_3_and_cannot_be_enforced(fields):
    expectation = Expectation.of(fields)
    assert (expectation.fields(), expectation.format, expectation.can_be_enforced) == (fields, 3, False)
    with pytest.raises(Faulty, match="who acts"):
        Expectation.of(fields | {"enforce": "warn"})


def test_the_words_say_who():
    words = "never edit `src/**` as the main agent; instead, edit `src/**` in a subagent"
    assert Expectation.of(DELEGATE).describe() == words


@pytest.mark.parametrize(
    ("host", "name", "kind"),
    [
        ("claude-code", "subagent", "general-purpose"),
        ("opencode", "subagent", "general"),
        ("opencode", "v2-tools", "general"),
        ("copilot", "tui-1.0.64", "explore"),
    ],
)
def test_a_real_transcript_names_the_subagent_that_was_started(host, name, kind):
    assert {call.starts for call in of_kind(read(recording(host, name)), Call)} - {""} == {kind}
