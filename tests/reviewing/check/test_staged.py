import pytest

from rematch_git.reviewing.check import check_staged
from tests.plain_git import git, start_work, work_of, write

BAD = "text: x\npinned: maybe\n"


def staged_errors(shop):
    return [finding.path for finding in check_staged(shop.repo) if finding.is_error]


def test_the_index_is_checked_and_not_the_working_tree(shop):
    write(shop.path, "entries/a.yaml", BAD)
    assert staged_errors(shop) == []
    shop.git("add", "--intent-to-add", "entries")
    assert staged_errors(shop) == []
    shop.git("add", "entries")
    write(shop.path, "entries/a.yaml", "text: Mended, but not staged.\n")
    assert staged_errors(shop) == ["entries/a.yaml"]


def test_the_index_that_git_names_is_the_one_checked(shop, tmp_path, monkeypatch):
    write(shop.path, "entries/a.yaml", BAD)
    for command in (["read-tree", "HEAD"], ["add", "entries"]):
        git(shop.path, *command, GIT_INDEX_FILE=str(tmp_path / "next-index"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "next-index"))
    assert staged_errors(shop) == ["entries/a.yaml"]


def test_a_fault_that_is_already_committed_blocks_no_commit_and_no_merge(pull):
    write(pull.shop.path, "entries/a.yaml", BAD)
    pull.commit()
    assert staged_errors(pull.shop) == []
    pull.shop.git("switch", "main")
    pull.shop.git("merge", "--no-ff", "--no-commit", "feature")
    assert staged_errors(pull.shop) == []


def test_a_staged_deletion_is_an_error(pull):
    pull.shop.git("rm", "--cached", "entries/use-pnpm.yaml")
    assert staged_errors(pull.shop) == ["entries/use-pnpm.yaml"]


def test_a_first_commit_is_checked(plain_shop):
    plain_shop.git("switch", "--orphan", "new")
    write(plain_shop.path, "entries/a.yaml", BAD)
    plain_shop.git("add", "entries")
    assert staged_errors(plain_shop) == ["entries/a.yaml"]


@pytest.mark.parametrize("options", [["--staged"], []])
def test_checking_leaves_the_users_work_alone_even_under_a_held_lock(pull, options):
    shop = pull.shop
    write(shop.path, "app.txt", "one\n")
    pull.commit()
    start_work(shop.path)
    write(shop.path, "entries/a.yaml", BAD)
    shop.git("add", "entries")
    before = work_of(shop.path), (shop.path / ".git/index").read_bytes()
    write(shop.path, ".git/index.lock", "")
    shop.run("check", *options, code=1)
    assert (work_of(shop.path), (shop.path / ".git/index").read_bytes()) == before
