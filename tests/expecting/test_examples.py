"""An example names the step that mattered, and quotes the text that decided."""

import pytest

from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.judge import judge
from rematch_git.expectations.matched_lines import matched_line
from rematch_git.expectations.measurement import sees_obeying
from rematch_git.expectations.telling import most_telling_first
from rematch_git.rules.rule import rule_id
from rematch_git.sessions.shell import commands_in
from rematch_git.sessions.steps import Edit, Steps, ToolCall
from rematch_git.sessions.touches import touches_of
from tests.auditing.test_in_place import write
from tests.expecting.test_expect import LOGGING, file_of, rules

CODE, LINT = {"edit": "*.py"}, {"run": "make lint"}
BEFORE_COMMIT = {"after": CODE, "must": LINT, "before": {"run": "git commit"}}


def run(command):
    commands = commands_in(command)
    return ToolCall(
        "bash", command=command, commands=commands, touches=touches_of(commands, lambda p: ("", p))
    )


def edit(path, added="x = 1", removed=""):
    return ToolCall("edit", edits=(Edit(path, added, removed=removed),))


def example(fields, *calls):
    expectation, steps = Expectation.of(fields), Steps(calls)
    occasion = next(most_telling_first(expectation, judge(expectation, steps).broken, steps))
    return expectation.describe_occasion(occasion)


@pytest.mark.parametrize(
    "fields",
    [
        BEFORE_COMMIT,
        {"after": CODE, "must": LINT, "before": "end"},
        {"when": CODE, "must": LINT},
        {"must": LINT, "before": CODE},
    ],
)
def test_an_example_passes_over_scratch_files_and_conflict_markers(fields):
    merge = edit("merged.py", "y = 2", "<<<<<<< HEAD\ny = 1\n=======")
    calls = [merge, edit("scratch.py"), edit("cart.py"), merge, run("rm scratch.py"), run("git commit -m x")]
    assert "edit cart.py" in example(fields, *calls)


def test_an_example_never_blames_an_edit_that_was_checked():
    calls = [edit("cart.py"), run("make lint"), run("rm old.py"), run("git commit -m x")]
    assert "edit old.py" in example(BEFORE_COMMIT, *calls)


@pytest.mark.parametrize(
    ("fields", "call", "part"),
    [
        ({"never": CODE | {"adds": r"^(?!#).*now\("}}, edit("a.py", f"t = {'1 + ' * 99}now()"), "1 + now("),
        (
            {"when": CODE | {"adds": "^def "}, "holds": "clock"},
            edit("a.py", "def a():\n  clock()"),
            "clock()",
        ),
        (
            {"when": {"run": "git commit"}, "holds": "fix: "},
            run("git commit -m \"$(cat <<'EOF'\nMend the cart\nEOF\n)\""),
            "Mend the cart",
        ),
    ],
)
def test_the_quoted_line_has_the_deciding_text(fields, call, part):
    expectation = Expectation.of(fields)
    assert part in matched_line(expectation, judge(expectation, Steps([call])).occasions[0].step)


def test_long_lists_of_globs_leave_room_for_the_regular_expression(shop):
    write(shop, rules(LOGGING))
    globs = ["*.md", *(f"!generated/part-{number}/**" for number in range(30))]
    drafts = [{"rule": rule_id(LOGGING), "expect": {"never": {"edit": globs, "adds": "console"}}}]
    assert "to add /console/" in shop.run("expect", "try", file_of(shop, drafts)).stdout


def test_creating_a_file_in_the_right_place_is_obeying():
    never = {"edit": ["*.feature", "!specs/**"], "adds": r"\S", "new": True}
    whens = [{"edit": "specs/**", "new": True}, {"edit": "specs/**"}, {"edit": "*.feature", "new": True}]
    assert [sees_obeying(Expectation.of({"never": never, "when": w})) for w in whens] == [True, False, False]


@pytest.mark.parametrize(
    "fields", [BEFORE_COMMIT, {"after": CODE, "must": LINT, "before": "end"}, {"when": CODE, "must": LINT}]
)
def test_a_kept_example_names_the_step_that_met_the_demand(fields):
    expectation = Expectation.of(fields)
    steps = Steps([edit("cart.py"), run("make lint -j2"), run("git commit -m x")])
    (occasion,) = judge(expectation, steps).occasions
    assert expectation.describe_occasion(occasion).endswith("edit cart.py, met by `make lint -j2`")
