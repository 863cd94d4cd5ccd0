import pytest

from rematch_git.learning.failing_checks import reported_failures
from rematch_git.rules.english.scope import Scope
from tests.learning.digests import TASK, digest, edited, ran

EDIT, LINT = edited("src/cart.py"), ran("make lint")


def sessions(*steps, times=3):
    return [digest(number, *steps) for number in range(times)]


def reported(digests):
    return [(found.note, found.entry.text) for found in reported_failures(digests, Scope)]


@pytest.mark.parametrize("report", ["lint fail", "Why is the linter failing?", "`make lint` is still red."])
def test_a_check_that_keeps_failing_after_the_agent_left_it_out_is_a_lesson(report):
    assert reported(sessions(TASK, EDIT, report, LINT)) == [
        (
            "you reported failing lint in 3 sessions, where `make lint` came up",
            "After you change code, run `make lint` before you finish.",
        )
    ]


def test_a_lesson_names_no_command_that_only_other_sessions_ran():
    assert not reported([digest(9, TASK, LINT), *sessions(TASK, EDIT, "lint fails")])
    assert not reported(sessions(TASK, EDIT, ran("git push"), "CI is failing", ran("make verify")))


def test_a_report_that_opens_a_session_speaks_of_the_work_before_it():
    assert reported([digest(9, TASK, EDIT), *sessions("Fix the lint errors.", LINT)])
    assert not reported([digest(9, TASK, EDIT, LINT), *sessions("Fix the lint errors.", LINT)])


@pytest.mark.parametrize(
    "digests",
    [
        sessions(TASK, EDIT, "lint fails", LINT, times=2),
        sessions(TASK, EDIT, LINT, "lint fails"),
        sessions(TASK, EDIT, "lint fails"),
        sessions(TASK, EDIT, "Stop if lint fails.", LINT),
        sessions(TASK, EDIT, "Good, no lint errors.", LINT),
    ],
    ids=["seldom", "it was run", "no command is known", "a condition", "a denial"],
)
def test_otherwise_a_report_teaches_nothing(digests):
    assert reported(digests) == []
