import random

import pytest

from rematch_git.base.keyword_filter import may_match, searchable_parts
from rematch_git.expectations.enforcing import breach, essentials, unmet
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.keywords import keywords_to_judge
from rematch_git.sessions.session import Ending
from rematch_git.sessions.shell import commands_in
from rematch_git.sessions.steps import Edit, ToolCall
from rematch_git.shipped_files import ENTRIES
from rematch_git.store.formats.expectations import parse_expectation


def ran(command, ending=Ending.OK):
    return ToolCall("bash", ending, command=command, commands=commands_in(command))


def edited(path, ending=Ending.OK):
    return ToolCall("edit", ending, edits=(Edit(path, "x"),))


def is_sifted_out(expectation, call):
    parts = searchable_parts(call.tool, call.command, call.edited, call.reads, call.added)
    return not may_match(keywords_to_judge(expectation), parts)


def test_no_command_that_breaks_a_ban_is_ruled_out_by_its_keywords():
    chance, hits = random.Random(1), 0
    wanted = [
        "push",
        "p*",
        "*sh",
        "add|push",
        "-f",
        "-fu",
        "--force",
        "--force*",
        ".",
        "./x",
        "-A|.",
        "*",
        "é",
    ]
    typed = ["push", "'pu'sh", "pu\\sh", "add", "-uf", "-f", "--force=1", ".", "./", "x", "-C a", "-A", "é"]
    for _ in range(400):
        run = " ".join([chance.choice(["git", "g*", "hg|git", "bin/git"]), *chance.sample(wanted, k=2)])
        ban = Expectation.of({"never": {"run": run}})
        for _ in range(10):
            program = chance.choice(["git", "/bin/git", "sudo git", "\\git", "git.exe", "a;git"])
            call = ran(" ".join([program, *chance.sample(typed, k=4)]))
            if breach(ban, [], call):
                hits += 1
                assert not is_sifted_out(ban, call), (run, call.command)
    assert hits > 200


def test_no_edit_that_breaks_a_ban_is_ruled_out_by_its_keywords():
    chance, hits = random.Random(2), 0
    parts = [
        "src",
        "**",
        "*",
        "a?",
        "[id]",
        "*.{ts,tsx}",
        "{src,lib}",
        "{a*,b}",
        "{1..3}",
        "é",
        "*_test.go",
        "ab",
    ]
    names = ["src", "lib", "ab", "[id]", "i", "a.ts", "b.tsx", "2", "e\u0301", "a_test.go"]
    for _ in range(400):
        start, end = chance.choice(["", "", "./", "/"]), chance.choice(["", "", "/"])
        glob = start + "/".join(chance.choices(parts, k=chance.randint(1, 3))) + end
        ban = Expectation.of({"never": {"edit": [glob]}})
        for _ in range(20):
            call = edited("/".join(chance.choices(names, k=chance.randint(1, 3))))
            if breach(ban, [], call):
                hits += 1
                assert not is_sifted_out(ban, call), (glob, call.edited)
    assert hits > 200


@pytest.mark.parametrize(
    ("never", "call"),
    [
        ({"run": "npm install"}, ran("pnpm install")),
        ({"run": "git commit"}, ran("git log --format=%committer")),
        ({"edit": "**/*.{go,mod}"}, edited("a.golden")),
        ({"edit": "*.go", "adds": "^func Test"}, edited("a.go")),
    ],
)
def test_a_near_miss_is_ruled_out_without_a_parser(never, call):
    assert is_sifted_out(Expectation.of({"never": never}), call)


def test_the_essential_calls_give_the_verdicts_of_all():
    chance, order = random.Random(3), {"must": {"run": "lint"}, "before": {"run": "git commit"}}
    forms = [order, {**order, "after": {"edit": "*.go"}}, {"when": {"edit": "*.go"}, "must": {"run": "lint"}}]
    expectations = [Expectation.of(fields) for fields in (*forms, {**forms[1], "before": "end"})]
    calls = [ran("lint"), ran("lint", Ending.REFUSED), ran("lint '"), ran("ls"), edited("a.go")]
    calls += [edited("a.go", Ending.ERROR), edited("a.md")]
    for _ in range(200):
        early, late = (chance.choices(calls, k=chance.randint(0, most)) for most in (8, 2))
        for each in expectations:
            whole, short = early + late, essentials([each], early) + late
            assert bool(breach(each, whole, ran("git commit"))) == bool(
                breach(each, short, ran("git commit"))
            )
            assert bool(unmet(each, whole)) == bool(unmet(each, short))


def test_the_built_in_knows_test_commands_from_others():
    tested = parse_expectation((ENTRIES / "run-the-tests.yaml").read_bytes(), "run-the-tests.yaml")
    tests = [
        "pytest -q",
        "python3 -m unittest",
        "uv run pytest",
        "npm test",
        "pnpm run test:unit",
        "npx vitest",
    ]
    tests += [
        "cargo test",
        "./gradlew :app:test",
        "make check",
        "bundle exec rspec",
        "./scripts/run_tests.sh",
    ]
    others = ["test -f a", "cat tests/a.py", "npx tsc@latest", "go build", "npm ci", "python3 -m build"]

    assert [
        command for command in tests + others if not unmet(tested, [edited("a/b.py"), ran(command)])
    ] == tests
