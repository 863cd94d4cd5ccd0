import pytest

from rematch_git.expectations.forms import Expectation
from rematch_git.replaying.referee import Referee
from rematch_git.replaying.treatment import Treatment
from rematch_git.sessions.shell import commands_in
from rematch_git.sessions.steps import Edit, ToolCall

BAN = {"never": {"run": "npm"}, "when": {"run": "pnpm"}}
ORDER = {"after": {"edit": "*.go"}, "must": {"run": "lint"}, "before": {"run": "git commit"}}
PAIR = {"when": {"edit": "*.go"}, "must": {"edit": "*.md"}}


def calls(*steps):
    return [
        ToolCall("edit", edits=(Edit(step),))
        if "." in step
        else ToolCall("bash", command=step, commands=commands_in(step))
        for step in steps
    ]


@pytest.mark.parametrize(
    ("expect", "steps", "more", "settled"),
    [
        (BAN, ["ls"], {}, None),
        (BAN, ["ls", "npm i"], {}, "broken"),
        (BAN, ["pnpm i"], {}, "followed"),
        (BAN, ["pnpm i || npm i"], {}, "broken"),
        (BAN, ["pnpm i"], {"occasions": 2}, None),
        (BAN, ["pnpm i"], {"to_the_end": True}, None),
        (BAN, ["npm i"], {"to_the_end": True}, "broken"),
        (BAN, ["ls"], {"earlier": calls("npm i")}, None),
        ({"never": {"run": "npm"}}, ["ls"], {}, None),
        (ORDER, ["a.go", "git commit"], {}, "broken"),
        (ORDER, ["a.go", "lint", "git commit"], {}, "followed"),
        (ORDER, ["git commit"], {"earlier": calls("a.go")}, "broken"),
        (ORDER | {"before": "end"}, ["a.go", "lint"], {}, None),
        (PAIR, ["a.go"], {}, None),
        (PAIR, ["a.go", "a.md"], {}, "followed"),
    ],
)
def test_a_run_ends_at_the_call_that_settles_it(expect, steps, more, settled):
    assert Referee([Expectation.of(expect)], **more).settled(calls(*steps)) == settled


def test_a_rule_is_broken_when_any_of_its_demands_is():
    referee = Referee([Expectation.of(BAN), Expectation.of(PAIR)])
    assert referee.settled(calls("a.go", "pnpm i")) is None
    assert referee.at_end(calls("a.go", "pnpm i")) == "broken"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("- a\n2. **Install** packages\r\n   with `pnpm`!\r\n- b\n", "- a\n- b\n"),
        ("Be brief. Install packages with pnpm. Test.", "Be brief. . Test."),
        ("- An older wording. [rematch exported=use-pnpm@0123abcd]\n- b", "- b"),
        ("- Use it. [rematch exported=use-pnpm-too@0123abcd]", None),
        ("Install packages with care.", None),
    ],
)
def test_the_lesson_is_taken_out_however_it_is_written(text, left):
    lesson = Treatment("use-pnpm", "0", "Install packages with pnpm.")
    assert lesson.taken_from(text) == (left or text)
    assert not lesson.is_in(lesson.taken_from(text))


def test_a_very_short_lesson_is_only_found_on_a_line_of_its_own():
    lesson = Treatment("r1", "0", "- Use pnpm")
    assert lesson.taken_from("Most teams use pnpm today.\n* use PNPM.\n") == "Most teams use pnpm today.\n"
