import re
import subprocess
import sys

import click
import pytest

from rematch_git.cli.main import rematch
from rematch_git.entries.entry import Entry
from rematch_git.workflows.proposals import inbox
from tests.plain_git import commit_file
from tests.shop import ENTRY, TASK


def commands_in(screen):
    return re.findall(r"(?m)^  ([a-z]+) {2,}\S", screen)


def next_step(shop):
    return re.search("Next: `([^`]*)`", shop.run().stdout)[1]


def test_the_first_screen_is_short_and_help_all_lists_every_command(plain_shop):
    first = commands_in(plain_shop.run("--help").stdout)

    assert first[:4] == ["init", "audit", "expect", "trim"]
    assert len(first) <= 14
    assert commands_in(plain_shop.run("help").stdout) == first
    assert commands_in(plain_shop.run("help", "--all").stdout) == rematch.list_commands(
        click.Context(rematch)
    )


def test_help_explains_one_command(plain_shop):
    assert plain_shop.run("help", "policy", "caps").stdout == plain_shop.run("policy", "caps", "-h").stdout
    assert "Did you mean 'report'?" in plain_shop.run("help", "reprot", code=2).stderr
    assert "no command 'more'" in plain_shop.run("help", "ls", "more", code=2).stderr


def test_outside_a_repository_bare_rematch_is_the_help(plain_shop, tmp_path):
    (tmp_path / "elsewhere").mkdir()

    assert "init" in commands_in(plain_shop.beside(tmp_path / "elsewhere").run().stdout)


def test_following_each_next_step_leads_from_nothing_to_the_report(plain_shop):
    shop = plain_shop
    (shop.path / "AGENTS.md").write_text("- Never run `npm install`.\n")
    shop.git("add", "AGENTS.md")
    shop.git("commit", "--message=Add a rule")

    for step in ("init", "audit", "init --host NAME", "audit --track", "audit"):
        assert next_step(shop) == f"rematch {step}"
        shop.run(*step.replace("NAME", "claude-code").split())
    assert "once you have worked with your agent" in shop.run().stdout
    shop.work()
    assert next_step(shop) == "rematch audit"
    shop.run("audit")
    assert next_step(shop) == "rematch report"
    assert "AGENTS.md (1 check tracked)" in (screen := shop.run().stdout)
    assert "3 on trial" in screen and "1 counted" in screen
    inbox.propose(shop.repo, Entry("utc", "Store times in UTC."), "import")
    assert next_step(shop) == "rematch proposals"
    shop.run("off")
    assert next_step(shop) == "rematch on"


@pytest.mark.parametrize(("host", "skill"), [("claude-code", "/rematch"), ("codex", "$rematch")])
def test_unchecked_and_long_rules_lead_to_the_skill_and_the_trim_and_hide_no_proposal(shop, host, skill):
    rules = "".join(f"- Always keep module number {n} small, and name its parts well.\n" for n in range(200))
    commit_file(shop.path, "AGENTS.md", rules)
    shop.run("init", "--no-hooks", "--host", host)
    shop.work()
    shop.run("audit")
    shop.work()
    commit_file(shop.path, "app.js", "")
    inbox.propose(shop.repo, Entry("utc", "Store times in UTC."), "import")

    assert re.findall("(?:Next|Also): `([^`]*)`", shop.run().stdout) == [
        skill,
        "rematch trim",
        "rematch proposals",
    ]
    commit_file(shop.path, "AGENTS.md", "- Never run `npm install`.\n")
    assert next_step(shop) == "rematch audit" and "trim" not in shop.run().stdout


def test_a_clone_with_a_remote_is_asked_to_share_its_history_until_it_has(shop):
    commit_file(shop.path, "AGENTS.md", "- Never run `npm install`.\n")
    shop.run("import", "--history", shop.session(loaded=False))
    shop.run("init", "--no-hooks", "--host", "pi")
    shop.run("audit", "--track")
    shop.run("audit")
    assert "--share" not in shop.run().stdout

    shop.git("remote", "add", "origin", "../nowhere")
    shop.run("audit")
    assert next_step(shop) == "rematch audit --share"
    shop.run("audit", "--share")
    assert "--share" not in shop.run().stdout


def test_init_in_an_empty_repository_takes_a_few_lines_and_bare_rematch_agrees(plain_shop, tmp_path):
    plain_shop.git("init", tmp_path / "empty")
    empty = plain_shop.beside(tmp_path / "empty")

    said = empty.run("init", "--host", "claude-code").stdout.splitlines()

    assert len(said) <= 8
    assert "Connected Claude Code in ~/.claude/settings.json, and gave it the /rematch skill." in said
    assert "Added rematch to the Git hooks pre-commit, post-merge and post-rewrite, in .git/hooks." in said
    assert "CLAUDE.md or AGENTS.md" in said[-1] and "CLAUDE.md or AGENTS.md" in empty.run().stdout


@pytest.mark.parametrize(("answer", "code", "recurrence"), [(b"n\n", 1, 0), (b"\n", 0, 1)])
def test_in_a_terminal_mark_shows_the_input_and_asks(shop, answer, code, recurrence):
    pty = pytest.importorskip("pty")
    shop.add_lesson()
    shop.work(TASK, "That table is per tenant.")
    ours, theirs = pty.openpty()

    with open(ours, "r+b", buffering=0) as terminal, open(theirs, "r+b", buffering=0) as screen:
        terminal.write(answer)
        command = [sys.executable, "-m", "rematch_git", "mark", ENTRY]
        done = subprocess.run(command, cwd=shop.path, stdin=screen, stdout=screen, stderr=screen)
        shown = terminal.read(4096).decode()

    assert shown.index("That table is per tenant.") < shown.index("Mark it as a correction?")
    assert (done.returncode, shop.counters()[1]) == (code, recurrence)


def test_accepting_several_proposals_makes_one_commit(shop):
    inbox.propose(shop.repo, Entry("utc", "Store times in UTC."), "import")
    inbox.propose(shop.repo, Entry("names", "Name each test.", pinned=True), "import")
    before = shop.subjects()

    shop.run("accept", "utc", "names")

    assert shop.subjects() == ["rematch: admit utc, names", *before]
    assert "Nothing is waiting" in shop.run("sync").stdout


def test_sync_makes_one_commit_where_nothing_is_decided(shop):
    shop.add_lesson()
    shop.work()
    shop.run("pin", ENTRY, "--no-commit")
    shop.run("policy", "caps", "set", "kept_general", 6, "--no-commit")
    before = shop.subjects()

    shop.run("sync")

    assert len(shop.subjects()) == len(before) + 1
    assert not shop.git("status", "--porcelain", "--ignored")


@pytest.mark.parametrize("is_deleted", [False, True])
def test_an_uncommitted_edit_of_a_rule_file_leads_to_its_check(shop, is_deleted):
    rules = shop.path / "AGENTS.md"
    rules.write_text("- Never run `npm install`.\n")
    shop.git("add", "AGENTS.md")
    assert next_step(shop) == "rematch audit"
    shop.git("commit", "--message=Add a rule")
    shop.run("audit")

    rules.unlink() if is_deleted else rules.write_text("- Be brief.\n")
    assert next_step(shop) == "rematch trim --check"
    shop.git("commit", "--all", "--message=Trim")
    assert "trim --check" not in shop.run().stdout
