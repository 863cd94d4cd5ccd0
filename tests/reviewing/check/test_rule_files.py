import subprocess

import pytest

from rematch_git.reviewing.check.rules import RULE_FILES
from rematch_git.shipped_files import HOOKS

RULES = "# Shop\n\n- The prices are in `src/prices.js`.\n- Run `make lint` before committing.\n"
NPM = "- Always install packages with npm.\n"


def commit(shop, text):
    (shop.path / "AGENTS.md").write_text(text)
    shop.git("add", "--all")
    shop.git("commit", "-m", "Change the rules")


@pytest.fixture
def request_(shop):
    """A branch that has just left a main with rules and an entry."""
    (shop.path / "src").mkdir()
    for name in ("prices.js", "cart.js"):
        (shop.path / "src" / name).touch()
    commit(shop, RULES)
    shop.add_lesson()
    shop.git("switch", "-c", "feature")
    return shop


def kinds(shop, *options):
    return [(found["kind"], found["path"], found["line"]) for found in shop.json("check", *options)]


def test_a_new_rule_is_shown_with_its_cost_and_the_entry_that_it_contradicts(request_):
    commit(request_, RULES + NPM)
    assert kinds(request_, "--base", "main") == [
        ("rules-changed", "AGENTS.md", 5),
        ("contradiction", "AGENTS.md", 5),
    ]
    text = request_.run("diff").stdout
    assert "AGENTS.md\n  1 rule added: about 9 more tokens in every session that loads it" in text
    assert "+ line 5, 9 tokens: Always install packages with npm." in text
    assert "the entry use-pnpm" in text
    markdown = request_.run("diff", "--format", "markdown").stdout
    assert "```diff\n+ line 5, 9 tokens" in markdown
    assert "the entry use-pnpm" in markdown
    assert request_.json("diff") == []


@pytest.mark.parametrize(
    "command", [("diff", "--working", "--format", "markdown"), ("check", "--format", "github")]
)
def test_shared_output_quotes_an_untracked_rule_file_only_when_asked(request_, command):
    private = "- Always install packages with npm for Lindqvist.\n- Logins are in `src/lindqvist.js`.\n"
    (request_.path / "CLAUDE.local.md").write_text(private)
    shared = request_.run(*command).stdout
    assert "lindqvist" not in shared.lower() and "CLAUDE.local" not in shared
    assert "--include-private" in shared
    assert "lindqvist" in request_.run(*command, "--include-private").stdout
    request_.git("add", "CLAUDE.local.md")
    assert "lindqvist" in request_.run(*command).stdout


def test_a_fault_that_the_base_has_is_told_only_without_a_base(request_):
    commit(request_, RULES + NPM + "- Taxes are in `src/tax.js`.\n")
    assert kinds(request_, "--base", "HEAD") == []
    assert [kind for kind, *_ in kinds(request_)] == ["contradiction", "stale-rule"]


def test_taking_away_a_file_that_a_rule_names_is_noticed(request_):
    request_.git("mv", "src/prices.js", "src/money.js")
    request_.git("commit", "-m", "Rename")
    assert kinds(request_, "--base", "main", "--rev", "HEAD") == [("stale-rule", "AGENTS.md", 3)]


def test_rewording_a_tracked_rule_is_noticed(request_):
    request_.run("audit", "--track")
    commit(request_, RULES.replace("before committing", "before committing anything"))
    assert kinds(request_, "--base", "HEAD~") == [
        ("rules-changed", "AGENTS.md", 4),
        ("lost-rule", "AGENTS.md", 4),
    ]


def test_only_what_is_staged_is_held_against_a_commit(request_):
    (request_.path / "AGENTS.md").write_text(RULES + NPM)
    assert kinds(request_, "--staged") == []
    request_.git("add", "AGENTS.md")
    (request_.path / "AGENTS.md").write_text(RULES)
    assert [kind for kind, *_ in kinds(request_, "--staged")] == ["rules-changed", "contradiction"]


def test_the_git_hook_speaks_of_a_commit_that_changes_only_a_rule_file_and_lets_it_pass(request_):
    request_.run("init")
    request_.git("commit", "--allow-empty", "-m", "Let the hook take its hourly look")
    (request_.path / "AGENTS.md").write_text(RULES + NPM)
    done = subprocess.run(["git", "commit", "-am", "npm"], cwd=request_.path, capture_output=True, check=True)
    assert b"the entry use-pnpm" in done.stdout + done.stderr


def test_the_git_hook_and_the_check_look_for_the_same_files():
    script = (HOOKS / "git" / "git-hook").read_text()
    assert [glob for glob in RULE_FILES if glob not in script] == []
