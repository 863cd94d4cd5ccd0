"""What the judge learns from the session around a step: where it ran, who ran it, and how it ended."""

import math

import pytest

from rematch_git.expectations.enforcing import breach, essentials
from rematch_git.expectations.forms import Expectation, Faulty
from rematch_git.expectations.judge import judge
from rematch_git.hosts.asked_calls import asked_call
from rematch_git.sessions.hook_runs import Check, GitHook
from rematch_git.sessions.places import Places
from rematch_git.sessions.session import Call, Ending
from rematch_git.sessions.steps import Steps, Where
from rematch_git.sessions.tool_calls import masked_call, recorded

COMMIT = "git commit -m x"
LINT = {"after": {"edit": "*.py"}, "must": {"run": "ruff check"}, "before": {"run": "git commit"}}
TESTS = {**LINT, "must": {"run": "pytest", "passes": True}}
GITS_OWN = "[main 1a2b3c4] x\n 1 file changed"


def run(command, output="", ending=Ending.OK, **fields):
    return Call("bash", ending, command, output=output, at=100.0, **fields)


def fails(command, output="", **fields):
    return run(command, output, Ending.ERROR, **fields)


def edit(path="a.py", **fields):
    return Call("edit", Ending.OK, changed=(path,), added=("x",), **fields)


def replaces(old, new, path="a.py"):
    return asked_call("Edit", {"file_path": path, "old_string": old, "new_string": new})


def calls_of(calls, hooks=()):
    places = Places("/r", ["/r", "/other"], "main")
    made = (run(call) if isinstance(call, str) else call for call in calls)
    return [recorded(call, places, hooks=lambda: hooks) for call in made]


def outcome(expect, *calls, hooks=()):
    return judge(Expectation.of(expect), Steps(calls_of(calls, hooks))).outcome


@pytest.mark.parametrize(
    ("calls", "where"),
    [
        (["ls"], Where("/r", "", "main")),
        (["cd web && cd src && ls"], Where("/r", "web/src", "main")),
        ([run("ls", folder="web")], Where("/r", "web", "main")),
        (["pnpm --dir web test"], Where("/r", "web", "main")),
        (["git -C /other push"], Where("/other", "", "")),
        (['cd "$DIR" && ls'], Where()),
        ([run('cd "$(git rev-parse --show-toplevel)" && ls', folder="web")], Where("/r", "", "main")),
        (["git switch -c fix && git push"], Where("/r", "", "fix")),
        (["git checkout fix", "git checkout -", "git push"], Where("/r", "", "main")),
        (["git checkout a.py", "git checkout fix -- src", "git push"], Where("/r", "", "main")),
        ([fails("git switch fix"), "git push"], Where("/r", "", "main")),
        ([fails("git switch fix && make"), "git push"], Where("/r", "", "")),
        ([run("git push", "To host:a\n   1a2b..3c4d  fix -> fix")], Where("/r", "", "fix")),
        (
            [run("git push -u origin HEAD", "To a\n * [new branch]  HEAD -> fix"), "ls"],
            Where("/r", "", "fix"),
        ),
        ([run("git push origin fix", "To host:a\n   1a2b..3c4d  fix -> fix")], Where("/r", "", "main")),
        ([run("git fetch; git push", "From a\n   1a2b..3c4d  fix -> origin/fix")], Where("/r", "", "main")),
        (["git -C /other switch fix", "git push"], Where("/r", "", "main")),
        (["git worktree add ../gone -b fix", "cd ../gone/web && git push"], Where("/gone", "web", "fix")),
        (["git worktree add ~/w/a -b fix", "cd /home/me/w/a && ls"], Where("~/w/a", "", "fix")),
        (["cd .claude/worktrees/a && ls"], Where("/r/.claude/worktrees/a", "", "")),
        ([run("git switch fix", branch="main"), run("git push", branch="main")], Where("/r", "", "fix")),
        ([run("ls", branch="main"), run("git push", branch="users")], Where("/r", "", "users")),
    ],
)
def test_a_step_knows_where_it_ran(calls, where):
    assert Steps(calls_of(calls)).all[-1].where == where


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        (["pytest"], "followed"),
        (["doppler run --project shop -- pytest"], "followed"),
        (["$(which pytest) -q"], "unknown"),
        (["cd api && pytest && git status | head"], "followed"),
        ([fails("cd api && pytest")], "broken"),
        ([fails("pytest"), "pytest"], "followed"),
        (["pytest", fails("pytest")], "broken"),
        ([run("pytest | tail -3", "2 failed, 9 passed in 1s")], "broken"),
        ([run("pytest | tail -3", "9 passed, 1 xfailed in 1s")], "followed"),
        ([run("pytest || true", "FAILED a.py::test_x")], "broken"),
        ([run("pytest | head -3", "collected 11 items")], "unknown"),
        ([run("set -o pipefail; pytest | head -3", "collected 11 items")], "followed"),
        ([run("pytest; echo done")], "unknown"),
        ([run("pytest", running=True)], "unknown"),
        ([fails("mypy && pytest", "Found 1 error")], "unknown"),
        ([fails("pytest"), "pytest | wc -l"], "unknown"),
    ],
)
def test_an_expectation_can_ask_for_success(calls, expected):
    assert outcome(TESTS, edit(), *calls, COMMIT) == expected
    assert outcome({**TESTS, "before": "end"}, edit(), *calls) == expected
    assert outcome({"when": TESTS["after"], "must": TESTS["must"]}, edit(), *calls) == expected


def test_a_failing_check_that_stops_its_commit_breaks_nothing():
    assert outcome(TESTS, edit(), fails(f"pytest && {COMMIT}", "1 failed")) == "followed"
    assert outcome(TESTS, edit(), run(f"pytest | tail && {COMMIT}", f"1 failed\n{GITS_OWN}")) == "broken"


def test_the_first_lines_of_an_error_are_kept_masked_even_behind_a_pipe():
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    calls = [
        run("python x.py 2>&1 | tail", "(eval):1: command not found: python"),
        fails("gh pr diff", f"error: bad token {token}"),
        run("cat a.py | head", "raise error"),
    ]
    first, second, third = (masked_call(call).error for call in calls_of(calls))
    assert (first, third) == ("(eval):1: command not found: python", "")
    assert second.startswith("error: bad token") and token not in second


@pytest.mark.parametrize(
    ("command", "within", "outside"),
    [
        ("npm i", "followed", "broken"),
        ("cd site/docs && npm i", "broken", "followed"),
        ("npm --prefix site i", "broken", "followed"),
        ("npm i ./site/lib", "broken", "followed"),
        ("cd site2 && npm i", "followed", "broken"),
        ("cd $DIR && npm i", "unknown", "unknown"),
    ],
)
def test_a_pattern_can_hold_in_a_folder_or_outside_it(command, within, outside):
    assert outcome({"never": {"run": "npm", "within": "site/"}}, command) == within
    assert outcome({"never": {"run": "npm", "outside": ["site"]}}, command) == outside


@pytest.mark.parametrize(
    "never", [{"run": "a", "passes": True}, {"run": "a", "within": "../b"}, {"tool": "a", "within": "b"}]
)
def test_a_key_that_cannot_work_is_refused(never):
    with pytest.raises(Faulty):
        Expectation.of({"never": never})


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([edit(), "ruff check", edit("/other/b.py"), COMMIT], "followed"),
        ([edit(), "cd /other && ruff check", COMMIT], "broken"),
        ([edit("/other/b.py"), "ruff check", "git -C /other commit"], "broken"),
        ([edit(thread=1), run("ruff check", thread=1), edit(thread=2), run(COMMIT, thread=1)], "followed"),
        ([edit(thread=1), run("ruff check", thread=2), run(COMMIT, thread=1)], "broken"),
        ([edit(thread=1), run("ruff check", thread=2), run(COMMIT, thread=3)], "followed"),
        ([edit(thread=1), run(COMMIT, thread=2)], "broken"),
        ([edit(), "ruff check", edit(thread=1), COMMIT], "broken"),
    ],
)
def test_parallel_work_neither_blames_nor_excuses(calls, expected):
    assert outcome(LINT, *calls) == expected
    expectation, (*earlier, last) = Expectation.of(LINT), calls_of(calls)
    assert bool(breach(expectation, essentials([expectation], earlier), last)) == (expected == "broken")


def test_each_worktree_needs_its_own_check_by_the_end():
    for expect in ({**LINT, "before": "end"}, {"when": LINT["after"], "must": LINT["must"]}):
        assert outcome(expect, edit("/other/b.py"), edit(), "ruff check") == "broken"
        assert (
            outcome(expect, edit("/other/b.py"), "cd /other; ruff check", edit(), "ruff check") == "followed"
        )


@pytest.mark.parametrize(
    ("commit", "installed", "expected"),
    [
        (run(COMMIT, GITS_OWN), 50, "followed"),
        (run("git commit --no-verify -m x"), 50, "broken"),
        (run("git commit -anm x"), 50, "broken"),
        (run("git commit -m 'drop -n and SKIP=lint'"), 50, "followed"),
        (run(f"HUSKY=0 {COMMIT}"), 50, "broken"),
        (run(f"SKIP=lint {COMMIT}"), 50, "broken"),
        (run(f"SKIP=other {COMMIT}"), 50, "followed"),
        (run(COMMIT, GITS_OWN), 200, "broken"),
        (run(f"{COMMIT} | tail -2", GITS_OWN), 200, "unknown"),
        (run(COMMIT, f"ruff check......Passed\n{GITS_OWN}"), math.inf, "followed"),
        (run(f"pytest; {COMMIT} -q", "1 passed\nruff check......Passed"), math.inf, "followed"),
        (run(COMMIT, f"mypy......Passed\n{GITS_OWN}"), math.inf, "broken"),
        (run(COMMIT, f"> shop@1.0.0 lint\n> ruff check .\n{GITS_OWN}"), math.inf, "followed"),
    ],
)
def test_a_check_that_a_git_hook_ran_has_been_run(commit, installed, expected):
    hooks = [GitHook("pre-commit", (Check("ruff check .", "lint"),), installed)]
    assert outcome(LINT, edit(), commit, hooks=hooks) == expected
    assert outcome({**LINT, "before": "end"}, edit(), commit, hooks=hooks) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("f(a as any, 1)", "g(a as any, 2)", "followed"),
        ("f(a as any, b)", "f(a as any, b as any)", "broken"),
        ("f(a)", "f(a as any)", "broken"),
    ],
)
def test_text_that_was_on_the_edited_line_was_not_added(old, new, expected):
    assert outcome({"never": {"edit": "*.ts", "adds": "as any"}}, replaces(old, new, "a.ts")) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("# teh cart\nx = 1", "# the cart\nx = 1", "no-occasion"),
        ("x = 1  # teh", "x = 1  # the", "no-occasion"),
        ("# gone\n", "", "no-occasion"),
        ("x = 1", "# x = 1", "broken"),
        ("x = 'a #1'", "x = 'a #2'", "broken"),
        ("x = 1  # a", "x = 2  # b", "broken"),
    ],
)
def test_a_change_to_comments_alone_needs_lint_but_no_test(old, new, expected):
    assert outcome(TESTS, replaces(old, new), COMMIT) == expected
    assert outcome(LINT, replaces(old, new), COMMIT) == "broken"


@pytest.mark.parametrize(
    ("expect", "calls", "expected"),
    [
        (LINT, [edit(), "ruff check", "generate > client.py", COMMIT], "broken"),
        (LINT, ["curl -o client.py example.com", "ruff check", COMMIT], "followed"),
        ({**LINT, "after": {"edit": "**"}}, [edit(), "ruff check", "make > out.log", COMMIT], "followed"),
        (
            {"when": {"edit": "*.py"}, "must": {"edit": "NEWS.md"}},
            [edit(), "git cliff > NEWS.md"],
            "followed",
        ),
        ({"never": {"edit": "client.py"}}, ["generate > client.py"], "unknown"),
    ],
)
def test_a_generated_file_has_changed_but_was_not_edited_by_hand(expect, calls, expected):
    assert outcome(expect, *calls) == expected
