import json

import pytest

from tests.plain_git import git, write
from tests.shop import ENTRY


def test_init_commits_its_files_once_and_leaves_the_users_work(plain_shop):
    shop = plain_shop
    write(shop.path, "staged.txt", "mine")
    shop.git("add", "staged.txt")

    shop.run("init")
    again = shop.run("init")

    assert shop.subjects() == ["rematch: set up", "Open the shop"]
    assert "set up already" in again.stdout
    assert shop.git("status", "--porcelain", "--ignored") == "A  staged.txt"
    rows = shop.json("ls", "--rev", "HEAD")
    assert len(rows) == 3
    assert all(row["builtin"] and row["status"] == "provisional" for row in rows)
    shop.run("check", "--base", "HEAD~1")


@pytest.mark.parametrize(("remote", "commit"), [(False, "auto"), (True, "ride")])
def test_the_commit_policy_depends_on_a_remote(plain_shop, tmp_path, remote, commit):
    if remote:
        plain_shop.git("remote", "add", "origin", str(tmp_path / "origin"))

    plain_shop.run("init", "--no-hooks")

    assert plain_shop.json("policy")["commit"] == commit


def test_init_works_before_the_first_commit(plain_shop, tmp_path):
    git(tmp_path, "init", "new")
    new = plain_shop.beside(tmp_path / "new")

    new.run("init")
    new.add_lesson()

    assert new.subjects() == [f"rematch: admit {ENTRY}", "rematch: set up"]


def test_a_folder_named_entries_that_is_taken_stays_the_projects(plain_shop):
    write(plain_shop.path, "entries/first-post.yaml", "title: Hello\n")

    assert "Entries go to .rematch/entries" in plain_shop.run("init", "--no-hooks").stdout
    plain_shop.add_lesson()

    assert [file.name for file in (plain_shop.path / "entries").iterdir()] == ["first-post.yaml"]
    assert (plain_shop.path / f".rematch/entries/{ENTRY}.yaml").exists()
    assert plain_shop.run("ls").stderr == ""


def test_a_teammates_init_commits_nothing(shop, tmp_path):
    shop.add_lesson()
    shop.git("clone", ".", str(tmp_path / "clone"))
    teammate = shop.beside(tmp_path / "clone")

    teammate.run("init")

    assert teammate.subjects() == shop.subjects()
    assert teammate.git("status", "--porcelain", "--ignored") == ""


def test_uninstall_undoes_just_what_init_did_and_keeps_the_data(plain_shop, home):
    own = {"model": "opus", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}
    settings = write(home, ".claude/settings.json", json.dumps(own))
    hooks = sorted(plain_shop.path.glob(".git/hooks/*"))
    assert "settings.json" in plain_shop.run("init", "--host", "claude-code").stdout
    plain_shop.add_lesson()
    plain_shop.work()

    assert "rematch sync" in plain_shop.run("uninstall").stdout

    assert json.loads(settings.read_text()) == own
    assert sorted(plain_shop.path.glob(".git/hooks/*")) == hooks
    assert not plain_shop.repo.settings.enabled
    assert plain_shop.counters() == (1, 0, 0)


def test_settings_that_cannot_be_read_are_named_and_kept(plain_shop, home):
    settings = write(home, ".claude/settings.json", '{"model": ')

    result = plain_shop.run("init", "--host", "claude-code", "--host", "omp", code=1)

    assert "settings.json" in result.stderr
    assert settings.read_text() == '{"model": '
    assert list(home.glob(".omp/agent/extensions/*"))


@pytest.mark.parametrize("flags", [(), ("--history",), ("--json",)])
def test_past_sessions_are_read_before_the_first_admissions(plain_shop, home, flags):
    sample = plain_shop.start("Fix the failing test.", loaded=False).reply()
    sample.save(home / ".omp/agent/sessions/shop/old.jsonl")
    assert "1 past session" in plain_shop.run("init", "--no-hooks", *flags).stdout

    assert plain_shop.repo.view().library["stop-repeating"].admission.without[0].sessions == 1
    assert plain_shop.counters("stop-repeating") == (0, 0, 0)
    assert "past session" not in plain_shop.run("init", "--no-hooks").stdout


def test_a_clone_that_declined_history_reads_none_until_it_asks(plain_shop, home):
    plain_shop.start(loaded=False).reply().save(home / ".omp/agent/sessions/shop/old.jsonl")

    plain_shop.run("init", "--no-hooks", "--no-history")
    plain_shop.run("init", "--no-hooks")
    assert plain_shop.repo.journal.digests() == []

    plain_shop.run("init", "--no-hooks", "--history")
    assert len(plain_shop.repo.journal.digests()) == 1


def test_commands_say_when_there_is_no_repository_or_no_set_up(plain_shop, home):
    assert "rematch init" in plain_shop.run("ls", code=1).stderr
    assert "git init" in plain_shop.beside(home).run("init", code=1).stderr


def test_init_finishes_what_an_earlier_run_left_uncommitted(plain_shop):
    plain_shop.run("init", "--no-hooks", "--no-commit")

    assert "set up already" not in plain_shop.run("init", "--no-hooks").stdout
    assert plain_shop.subjects() == ["rematch: set up", "Open the shop"]
    assert plain_shop.git("status", "--porcelain", "--ignored") == ""


def test_a_history_full_of_interrupts_brings_no_question_and_no_warning(plain_shop, home, monkeypatch):
    for number in range(12):
        sample = plain_shop.start(loaded=False).reply().say("Go on.").interrupt()
        sample.save(home / f".omp/agent/sessions/shop/{number}.jsonl")
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)

    shown = plain_shop.run("init", "--no-hooks", "--no-builtins").output

    assert "12 past sessions" in shown
    assert "[y/n]" not in shown.lower() and "interrupt" not in shown
    assert plain_shop.repo.at("HEAD").policy.rule == "checked"


def test_the_rule_can_be_named_at_first_or_later(plain_shop, monkeypatch):
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)
    for rule in ("compare", "table", "checked"):
        assert "set up already" not in plain_shop.run("init", "--no-hooks", "--rule", rule).stdout
        assert (plain_shop.repo.at("HEAD").policy.rule, plain_shop.git("status", "--porcelain")) == (rule, "")
