import json
from pathlib import Path

import pytest

from rematch_git.expectations.judge import Conduct, judge
from rematch_git.mistakes.finding import repeated_mistakes
from rematch_git.rules.rule import Rule
from rematch_git.sessions.session import Call, Ending
from tests.learning.digests import TASK, digest, edited, failed, ran

NO_STAT = failed("gh pr diff 7 --stat", "unknown flag: --stat\n\nUsage: gh pr diff")
NO_PYTHON = Call(
    "bash", Ending.OK, command="python -m pytest | tail", output="zsh:1: command not found: python"
)
NO_CONFIG = Call("read", Ending.ERROR, read=(".lint.yml",), message="File does not exist.")
CONFIG = Call("read", Ending.OK, read=(".lint.yaml",))


def sessions(*steps, times=3, first=0):
    return [digest(number, TASK, *steps) for number in range(first, first + times)]


def found(digests, *rules):
    return repeated_mistakes(
        digests, lambda: [Rule(text, source="CLAUDE.md", id="r1") for text in rules], Path("/shop")
    )


@pytest.mark.parametrize(
    ("steps", "name", "fix", "is_personal"),
    [
        ([NO_STAT, ran("gh pr diff 7 --name-only")], "no-gh-pr-diff-stat", "gh pr diff --name-only", False),
        (
            [NO_PYTHON, ran("which python3"), ran(".venv/bin/python -V")],
            "no-python",
            ".venv/bin/python",
            True,
        ),
        ([NO_PYTHON, ran("python3 -m pytest")], "no-python", "python3", True),
        ([NO_CONFIG, CONFIG], "no-lint-yml", ".lint.yaml", False),
        ([failed("cat -A x", "cat: illegal option -- A")], "no-cat-a", None, True),
        (
            [failed("grep -r x --include=*.cs", "(eval):1: no matches found: --include=*.cs")],
            "quote-include",
            None,
            True,
        ),
        (
            [failed("cd cli && git add cli/a.ts", "fatal: pathspec 'cli/a.ts' did not match any files")],
            "paths-from-the-top",
            None,
            False,
        ),
        (
            [failed("npm run lint", 'npm error Missing script: "lint"'), ran("npm run lint:js")],
            "no-npm-lint",
            "npm run lint:js",
            False,
        ),
        (
            [failed("pytest -q", "ImportError"), ran("uv run pytest -q")],
            "start-pytest",
            "uv run pytest",
            False,
        ),
        (
            [failed("make test", "no fixtures"), ran("make deps"), ran("make test")],
            "make-deps-before-make-test",
            "make deps",
            False,
        ),
    ],
)
def test_an_error_in_three_sessions_is_a_mistake_whose_expectation_they_broke(steps, name, fix, is_personal):
    past = sessions(*steps)

    (mistake,) = found(past)

    assert (mistake.id, mistake.next, mistake.lesson.personal) == (name, fix, is_personal)
    assert (mistake.sessions, mistake.attempts) == (3, 3)
    assert judge(mistake.lesson.expect, past[0].steps).outcome is Conduct.BROKEN
    assert found(past[:2]) == []


def test_an_error_is_found_at_the_end_of_a_long_output():
    call = failed("gh pr view 7 && gh pr diff 7 --stat", "a line\n" * 20 + "unknown flag: --stat")
    assert [mistake.error for mistake in found(sessions(call))] == ["unknown flag: --stat"]


@pytest.mark.parametrize(
    "steps",
    [
        [failed("pytest", "FAILED tests/a.py::test_x - assert 1 == 2")],
        [failed("go build", "a.go:3:1: cannot use x as string")],
        [failed("gh pr view", "error connecting to api.github.com: connection reset")],
        [failed("git branch -d x", "error: the branch 'x' is not fully merged"), ran("git branch -D x")],
        [failed("ls a/*.md", "zsh: no matches found: a/*.md")],
        [Call("bash", Ending.OK, command="cat log | tail", output="unknown flag: --stat\nUsage:\n\n\n\nx")],
        [Call("bash", Ending.REFUSED, command="python a.py", message="python: command not found")],
        [Call("edit", Ending.ERROR, changed=("a.py",), message="String to replace not found in file.")],
        [NO_CONFIG, edited(".lint.yml")],
        [failed("npm test", "1 wrong"), edited("a.js"), ran("pnpm test")],
    ],
)
def test_failing_checks_outages_refusals_and_probes_are_no_mistakes(steps):
    assert found(sessions(*steps)) == []


@pytest.mark.parametrize(
    "steps",
    [
        [
            failed(
                "git add plans", "The following paths are ignored by one of your .gitignore files:\nplans"
            ),
            ran("git add -f plans"),
        ],
        [failed("./deploy", "zsh: permission denied: ./deploy"), ran("sudo ./deploy")],
        [failed("tool sync", "error: cannot sync"), ran("tool sync --force")],
    ],
)
def test_a_way_round_a_guard_is_never_offered(steps):
    assert [mistake.next for mistake in found(sessions(*steps))] == [None]


def test_a_fix_needs_two_sessions_and_attempts_include_those_that_went_well():
    right = ran("gh pr diff 7 --name-only")
    past = [digest(9, TASK, right), digest(8, TASK, ran("ls")), digest(7, TASK, NO_STAT, right)]

    (mistake,) = found([*past, *sessions(NO_STAT)])

    assert (mistake.sessions, mistake.attempts, mistake.next, mistake.stopped) == (4, 5, None, False)


@pytest.mark.parametrize(("clean", "has_stopped"), [(2, False), (12, True)])
def test_a_mistake_has_stopped_once_many_sessions_tried_without_it(clean, has_stopped):
    past = [*sessions(NO_STAT), *sessions(ran("gh pr diff 7"), times=clean, first=3)]
    assert found(past)[0].stopped is has_stopped


def test_a_command_that_often_works_is_not_banned():
    past = [*sessions(NO_PYTHON), *sessions(ran("python a.py"), first=3)]
    assert found(past)[0].lesson.expect.form == "error"


@pytest.mark.parametrize(
    ("call", "rule", "role"),
    [
        (NO_CONFIG, "Read `.lint.yml` first.", "causes"),
        (NO_CONFIG, "Read `.lint.yml.example` or `web/.lint.yml` first.", None),
        (NO_STAT, "Review with `gh pr diff N --stat`.", "causes"),
        (NO_STAT, "Review with `gh pr diff N`.", None),
        (NO_STAT, "Never run `gh pr diff --stat`.", "warns"),
        (NO_PYTHON, "Test with:\n```sh\npython -m pytest\n```", "causes"),
        (NO_PYTHON, "Use `python3`, not `python`.", "warns"),
        (NO_PYTHON, "We write python here.", None),
    ],
)
def test_a_rule_may_cause_a_mistake_or_warn_of_it(call, rule, role):
    (mistake,) = found(sessions(call), rule)
    assert (mistake.rule and mistake.rule.role) == role


def test_no_home_path_user_name_or_secret_is_in_a_lesson():
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    error = f"error: cannot use {token} of mwilke in /Users/mwilke/.config/tool"

    (mistake,) = found(sessions(failed("tool sync", error)))

    assert not [word for word in ("mwilke", "/Users", token) if word in repr(mistake)]
    assert judge(mistake.lesson.expect, sessions(failed("tool sync", error))[0].steps).broken


def without_ending(path, hint=True):
    message = "File does not exist." + (f" Did you mean {Path(path).name}.md?" if hint else "")
    return Call("read", Ending.ERROR, read=(path,), message=message)


def test_files_that_lack_the_same_ending_are_one_mistake_whose_check_sees_further_files():
    past = [digest(n, TASK, without_ending(f"guides/{name}")) for n, name in enumerate(["aa", "bb", "cc"])]

    (mistake,) = found(past)

    assert (mistake.id, mistake.sessions, mistake.next) == ("file-ending-md", 3, "guides/cc.md")
    assert mistake.command == "read guides/cc"
    assert judge(mistake.lesson.expect, digest(4, TASK, without_ending("other/dd")).steps).broken
    assert not judge(mistake.lesson.expect, digest(5, TASK, without_ending("ee", hint=False)).steps).broken
    assert found(past, "Read `guides/bb` first.")[0].rule.role == "causes"
    assert [each.id for each in found(sessions(without_ending("guides/aa")))] == ["no-guides-aa"]


def test_paths_from_the_wrong_folder_are_one_mistake_whatever_the_program():
    add = failed("cd cli && git add cli/a.ts", "fatal: pathspec 'cli/a.ts' did not match any files")
    grep = failed("cd cli && grep x cli/a.ts", "grep: cli/a.ts: No such file or directory")
    past = [*sessions(add), *sessions(grep, first=3)]

    (mistake,) = found(past)

    assert all(judge(mistake.lesson.expect, each.steps).broken for each in past)


@pytest.mark.parametrize(
    "message",
    [
        "MCP error -32602: Input validation error: Invalid arguments for tool run: "
        + json.dumps(
            [{"code": "type", "a": 1, "b": 2, "path": ["queries"], "message": "Required"}], indent=2
        ),
        "InputValidationError: run failed due to the following issue:\nThe parameter queries is missing",
        "1 validation error for call[run]\nqueries\n  Input should be a valid list",
    ],
)
def test_a_refused_call_of_a_plugin_names_the_wrong_argument(message):
    (mistake,) = found(sessions(Call("mcp__box__run", Ending.ERROR, message=message)))
    assert "queries" in mistake.error
    assert "queries" in mistake.lesson.text


@pytest.mark.parametrize(("tool", "is_personal"), [("sendmessage", False), ("mcp__chat__sendmessage", True)])
def test_misuse_of_a_hosts_own_tool_is_the_teams_and_is_named_after_its_error(tool, is_personal):
    (mistake,) = found(sessions(Call(tool, Ending.ERROR, message='error: a poll cannot be broadcast: "*"')))
    assert (mistake.id, mistake.lesson.personal) == ("sendmessage-poll-cannot-be-broadcast", is_personal)
