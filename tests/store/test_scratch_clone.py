import pytest

from rematch_git.store.scratch_clone import ScratchClone, Snapshot
from tests.plain_git import git


@pytest.fixture
def made(plain_shop, tmp_path):
    (plain_shop.path / "docs").mkdir()
    (plain_shop.path / "docs/a.md").write_text("a\n")
    plain_shop.git("add", ".")
    plain_shop.git("commit", "--message", "Add docs")
    snapshot = Snapshot(plain_shop.repo.git, "HEAD", tmp_path / "objects")
    return ScratchClone(tmp_path / "clone", tmp_path / "private"), snapshot


def test_it_is_one_clean_commit_without_remotes_or_later_work(plain_shop, made):
    clone, snapshot = made
    plain_shop.git("remote", "add", "origin", "../elsewhere")
    plain_shop.git("commit", "--allow-empty", "--message", "Later")

    clone.reset(snapshot, "topic/x", {"AGENTS.md": b"Rules\n", "docs/a.md": None})

    assert git(clone.top, "status", "--short", "--branch").strip() == "## topic/x"
    assert git(clone.top, "ls-files").split() == ["AGENTS.md", "package.json"]
    assert not git(clone.top, "remote") and not (clone.top / "docs").exists()
    assert git(clone.top, "cat-file", "--batch-all-objects", "--batch-check").count("commit") == 1


def test_nothing_of_one_run_is_left_for_the_next(made, tmp_path):
    clone, snapshot = made
    outside = tmp_path / "outside"
    outside.mkdir()
    clone.reset(snapshot, "main", {"AGENTS.md": b"The lesson\n"})
    (clone.top / "package.json").write_text("{}")
    (clone.top / ".gitignore").write_text("*")
    (clone.top / "docs").rename(clone.top / "moved")
    (clone.top / "docs").symlink_to(outside)
    git(clone.top, "config", "core.fsmonitor", f"touch {outside}/ran")
    clone.write({"docs/b.md": b"b"})

    clone.reset(snapshot, "main", {})

    assert sorted(path.name for path in clone.top.iterdir()) == [".git", "docs", "package.json"]
    assert (clone.top / "package.json").read_text() == '{"name": "shop"}\n'
    assert (clone.top / "docs/a.md").is_file() and not list(outside.iterdir())
    assert git(clone.top, "cat-file", "--batch-all-objects", "--batch-check").count("blob") == len(
        snapshot.names
    )
