import pytest

from rematch_git.learning.failing_checks import reported_failures
from rematch_git.learning.wrong_commands import wrong_commands
from rematch_git.rules.english.scope import Scope
from tests.learning.digests import TASK, digest, edited, failed, ran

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


@pytest.mark.parametrize(
    ("steps", "text"),
    [
        (
            [failed("pytest -q", ""), ran("uv run pytest -q")],
            "Run `uv run pytest`, not `pytest`, which fails here.",
        ),
        (
            [failed("python a.py", ""), ran("ls"), ran("python3 a.py")],
            "Run `python3`, not `python`, which fails here.",
        ),
        (
            [failed("make test", ""), ran("make deps"), ran("make test")],
            "Run `make deps` before `make test`.",
        ),
    ],
)
def test_a_wrong_command_that_the_right_one_keeps_following_is_a_lesson(steps, text):
    assert [found.entry.text for found in wrong_commands(sessions(TASK, *steps))] == [text]
    assert list(wrong_commands(sessions(TASK, *steps, times=2))) == []


def test_a_command_is_not_wrong_if_it_often_works_or_an_edit_mended_the_failure():
    assert list(wrong_commands(sessions(TASK, failed("gh pr checks 7", ""), ran("gh pr diff 7")))) == []
    swapped = sessions(TASK, failed("npm test", ""), ran("pnpm test"))
    assert list(wrong_commands([*swapped, *sessions(TASK, ran("npm test"))])) == []
    assert list(wrong_commands(sessions(TASK, failed("npm test", ""), EDIT, ran("pnpm test")))) == []
