import os

import pytest

from tests.plain_git import write
from tests.shop import CORRECTION, ENTRY, LESSON, TASK


@pytest.fixture(autouse=True)
def lesson(shop):
    shop.add_lesson()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("text: Fine.\ntriger: {}\n", "entries/bad.yaml:2:"),
        ("text: [unclosed\n", "entries/bad.yaml:"),
        ("format: 4\ntext: From the future.\n", "format 4"),
        (f"reason: None.\ntext: Use the key AKIA{'X7QP' * 4}.\n", "entries/bad.yaml:2: text holds"),
    ],
)
def test_a_bad_entry_is_named_left_untouched_and_stops_no_other(shop, text, complaint):
    file = write(shop.path, "entries/bad.yaml", text)

    loaded = shop.run("load")
    shop.work(times=4)

    assert complaint in loaded.stderr
    assert loaded.stdout.count("[rematch entry=") == 1
    assert shop.entry()["status"] == "kept"
    assert file.read_text() == text
    assert "is taken" in shop.run("add", "bad", "--text", "Something else.", code=1).stderr


def test_a_bad_policy_suspends_decisions_but_not_loading_or_counting(shop):
    write(shop.path, ".rematch/policy.yaml", "commit: auto\nthresholds:\n  retire_recurrences: many\n")

    shop.work(TASK, CORRECTION, times=2)

    assert ".rematch/policy.yaml:3:" in shop.run("decide", code=1).stderr
    assert (shop.entry()["status"], shop.counters()) == ("provisional", (2, 2, 0))
    shop.git("restore", ".rematch/policy.yaml")
    shop.run("decide")
    assert shop.entry()["status"] == "retired"


def test_two_files_with_one_id_are_named(shop):
    write(shop.path, f"entries/{ENTRY}.yml", "text: Something else.\n")

    assert "has the same id" in shop.run("ls").stderr


def test_what_editors_and_systems_leave_behind_is_ignored(shop):
    for name in (f"._{ENTRY}.yaml", f"{ENTRY}.yaml~", f".{ENTRY}.yaml.swp", "README.md"):
        write(shop.path, f"entries/{name}", "\x00\x05")
    os.symlink("nowhere", shop.path / f"entries/.#{ENTRY}.yaml")

    assert shop.run("ls").stderr == ""


@pytest.fixture
def outside(tmp_path):
    return write(tmp_path, "outside/private.yaml", "text: A private note.\n").parent


def test_a_linked_entry_is_read_neither_here_nor_in_a_revision(shop, outside):
    os.symlink(outside / "private.yaml", shop.path / "entries/private.yaml")
    shop.git("add", "entries/private.yaml")
    shop.git("commit", "--message=Link")

    for arguments in (["load"], ["ls"], ["ls", "--rev", "HEAD"]):
        result = shop.run(*arguments)
        assert "private note" not in result.output
        assert "symbolic link" in result.stderr


@pytest.mark.parametrize("link", [".rematch/counters", f"entries/{ENTRY}", "entries"])
def test_a_linked_folder_is_never_written_through(shop, outside, tmp_path, link):
    files = [shop.session() for _ in range(4)]
    if (shop.path / link).exists():
        (shop.path / link).rename(tmp_path / "moved")
    os.symlink(outside, shop.path / link)

    command = ["add", "new", "--text", "Something new."] if link == "entries" else ["count", *files]

    assert "symbolic link" in shop.run(*command, code=int(link == "entries")).stderr
    assert os.listdir(outside) == ["private.yaml"]


@pytest.mark.parametrize("folder", ["../outside", "{outside}", ".git/hooks"])
def test_entries_dir_cannot_leave_the_repository(shop, outside, folder):
    write(shop.path, ".rematch/policy.yaml", f"entries_dir: {folder.format(outside=outside)}\n")

    result = shop.run("load")

    assert "entries_dir" in result.stderr
    assert LESSON in result.stdout
    assert "private note" not in result.stdout


@pytest.fixture
def with_a_password(shop):
    """As an earlier release, whose lint did not know it, left the entry."""
    text = "Run the migrations against postgres://app:hunter2@localhost/shop."
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rematch_git.entries.lint.secret_in", lambda _: None)
        shop.run("add", "migrate", "--text", text, "--stems", "migrat")
        shop.work("Write the migration.", times=2)
        shop.run("sync")
    (shop.repo.data / "cache/parsed").unlink()
    return text


def test_an_admitted_entry_stays_whole_when_the_lint_learns_its_password(shop, with_a_password):
    assert with_a_password in shop.run("load").stdout
    shop.work("Write the migration.", times=2)
    assert (shop.entry("migrate")["status"], shop.counters("migrate", "--rev", "HEAD")) == ("kept", (4, 0, 0))

    [error], [notice] = shop.json("check", code=1), shop.json("check", "--base", "HEAD")
    assert (error["path"], notice["path"], notice["level"]) == (*["entries/migrate.yaml"] * 2, "notice")
    assert "--allow secret" in error["remedy"] and "hunter2" not in str(error)

    shop.run("edit", "migrate", "--allow", "secret")
    assert shop.counters("migrate") == (4, 0, 0)
    shop.run("check")


def test_a_new_version_with_the_same_password_is_left_out(shop, with_a_password):
    file = shop.path / "entries/migrate.yaml"
    file.write_text(file.read_text().replace("Run the", "Try the"))
    assert "hunter2" not in shop.run("load").stdout
