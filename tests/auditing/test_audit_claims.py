"""A finding claims no more than the sessions show."""

from dataclasses import replace

import pytest

from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.matched_lines import matched_line
from rematch_git.sessions.shell import commands_in
from rematch_git.sessions.steps import Edit, Steps, ToolCall
from rematch_git.workflows.digests import PAST_SESSIONS
from tests.auditing.test_audit_findings import BREAKS, COMMIT, KEEPS, LINT, arms, first, work, write_rules


def labels(shop):
    return [line.split()[0] for line in shop.run("audit", "--all").stdout.splitlines() if ".md:1 r" in line]


def tracked_advice(shop):
    shop.run("audit", "--track")
    return shop.json("ls")[0]["advice"]


def test_a_rule_that_is_broken_less_works_and_shows_what_is_left(shop):
    work(shop, *[BREAKS] * 8)
    write_rules(shop, LINT)
    work(shop, BREAKS, BREAKS, *[KEEPS] * 3)
    output = shop.run("audit").stdout
    assert (labels(shop), "ignored" in output) == (["works"], False)
    assert "in 2 of 5 sessions since" in output
    assert "broke it" in output
    assert first(shop)["examples"][0]["session_id"] in output


def test_a_rule_with_two_demands_has_a_card_for_each_verdict(shop):
    work(shop, *[BREAKS] * 4)
    write_rules(shop, "- Run `make lint` and `make test` before committing.\n")
    work(shop, *[KEEPS] * 4)
    assert [rule["finding"] for rule in shop.json("audit")["rules"]] == ["works", "ignored"]
    output = shop.run("audit").stdout
    assert labels(shop) == ["ignored", "works"]
    ignored, works = output.split("\nworks")
    assert ("run `make test`" in ignored, "less often" in ignored) == (True, False)
    assert ("run `make lint`" in works, "less often" in works) == (True, True)


@pytest.mark.parametrize(
    ("command", "name", "earlier", "later"),
    [
        ("make lint", "Makefile", "test:\n\tpylint\n", "test:\n\tpylint\nlint: test\n\tcheck\n"),
        ("npm run lint", "package.json", '{"scripts": {"a": "eslint"}}', '{"scripts": {"lint": "eslint"}}'),
        ("./lint.sh", "lint.sh", None, "check\n"),
        ("pnpm test", "pnpm-lock.yaml", None, "lockfileVersion: 9\n"),
    ],
)
def test_sessions_that_could_not_obey_are_no_baseline(shop, command, name, earlier, later):
    write_rules(shop, earlier or "Hello.", name if earlier else "README.md")
    work(shop, *[BREAKS] * 4)
    write_rules(shop, later, name)
    work(shop, BREAKS)
    write_rules(shop, f"- Run `{command}` before committing.\n")
    work(shop, *[["@a.py", command, COMMIT]] * 4)
    rule = first(shop)
    assert (rule["finding"], arms(rule)) == ("followed", [(1, 1), (0, 4)])
    assert "Left out: 4 earlier sessions" in shop.run("audit", "--all").stdout
    assert tracked_advice(shop)["before"] == {"sessions": 1, "broken": 1}


def test_a_session_that_obeyed_proves_that_it_was_possible(shop):
    work(shop, BREAKS, KEEPS, *[BREAKS] * 5)
    write_rules(shop, "lint:\n\tcheck\n", "Makefile")
    write_rules(shop, LINT)
    work(shop, *[KEEPS] * 4)
    assert (first(shop)["finding"], arms(first(shop))[0]) == ("works", (5, 6))


def test_a_ban_on_text_is_followed_only_where_the_approved_text_was_added(shop):
    write_rules(shop, "print(1)\n", "old.py")
    write_rules(shop, "- Keep the output tidy.\n")
    work(shop, *[["@a.py"]] * 4)
    ban = ("audit", "--rule", first(shop)["id"], "--never", "edit:*.py", "--adds", r"print\(")
    output = " ".join(shop.run(*ban, "--instead", "edit:*.py").stdout.split())
    assert first(shop)["finding"] == "too-few"
    assert "never added in 4 such edits since 2026-11-02; 1 file has it now" in output


def test_a_glob_that_matches_nothing_is_an_error_until_a_file_has_matched_it(shop):
    write_rules(shop, "- Leave what is generated alone.\n")
    shop.run("audit", "--rule", first(shop)["id"], "--never", "edit:generated/**")
    assert (first(shop)["finding"], first(shop)["dead_globs"]) == ("error", ["generated/**"])
    assert tracked_advice(shop)["finding"] == "error"
    (shop.path / "generated").mkdir()
    write_rules(shop, "x", "generated/a.py")
    shop.git("rm", "generated/a.py")
    shop.git("commit", "-m", "Remove it")
    assert (first(shop)["finding"], tracked_advice(shop)["finding"]) == ("too-few", "too-few")


def test_a_finding_outlasts_a_thousand_later_sessions(shop):
    work(shop, *[BREAKS] * 4)
    write_rules(shop, LINT)
    work(shop, KEEPS)
    journal = shop.repo.journal
    latest = journal.digests()[-1]
    with journal.transaction():
        for number in range(PAST_SESSIONS):
            journal.add_digest(replace(latest, session=f"{number:016x}"), history=True)
    assert (first(shop)["finding"], arms(first(shop))[0]) == ("works", (4, 4))
    assert tracked_advice(shop)["before"] == {"sessions": 4, "broken": 4}


MESSAGE = f'git commit -m "{"Add refunds. " * 20}\n\nCo-Authored-By: Bot"'


@pytest.mark.parametrize(
    ("fields", "call", "part"),
    [
        (
            {"never": {"run": "git commit -m *Co-Authored-By*"}},
            ToolCall("bash", command=MESSAGE, commands=commands_in(MESSAGE)),
            "Co-Authored-By: Bot",
        ),
        (
            {"never": {"edit": "*.py", "adds": r"now\("}},
            ToolCall("edit", edits=(Edit("a.py", f"import os\nt = {'1 + ' * 100}now()"),)),
            "1 + now()",
        ),
        (
            {"when": {"edit": "*.py"}, "holds": "Licence"},
            ToolCall("edit", edits=(Edit("a.py", "import os\n# Licence: MIT"),)),
            "# Licence: MIT",
        ),
    ],
)
def test_an_example_shows_the_part_that_matched(fields, call, part):
    line = matched_line(Expectation.of(fields), Steps([call]).all[0])
    assert part in line
    assert len(line) <= 163
