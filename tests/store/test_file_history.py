import pytest

from rematch_git.base.errors import RematchError
from rematch_git.store.file_history import FileHistory
from tests.plain_git import git, write


@pytest.mark.parametrize(
    "variable", ["GIT_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_WORK_TREE"]
)
def test_variables_that_a_git_hook_inherits_do_not_change_the_history(
    plain_shop, tmp_path, monkeypatch, variable
):
    location = plain_shop.repo.location
    monkeypatch.setenv(variable, str(tmp_path / "elsewhere"))

    history = FileHistory(location)

    assert list(history.blame("package.json")) == [1]
    (version,) = history.versions(["package.json"])
    assert history.blob(version.blobs["package.json"]) == '{"name": "shop"}\n'


def committed(top, files):
    for name, text in files.items():
        write(top, name, text)
    git(top, "add", "-A")
    git(top, "commit", "-qm", "Change files")


@pytest.mark.parametrize("change", [{"a.md": "new\n"}, {"a.md": "new\n", "0.md": "added\n"}])
def test_a_revision_is_the_same_when_it_is_listed_with_the_help_of_another(plain_shop, change):
    top, history = plain_shop.repo.top, FileHistory(plain_shop.repo.location)
    committed(top, {"a.md": "old\n"})
    before = history.at("HEAD")
    committed(top, change)

    after = history.at("HEAD", like=before)

    assert after.names == history.at("HEAD").names
    assert {name: after.text(name) for name in change} == change
    assert before.text("a.md") == "old\n"


def test_a_huge_file_does_not_spoil_the_files_that_are_read_with_it(plain_shop):
    committed(plain_shop.repo.top, {"huge.md": "x" * 1_000_001, "small.md": "Use tabs.\n"})
    files = FileHistory(plain_shop.repo.location).at("HEAD")

    files.read_ahead(["huge.md", "absent.md", "small.md"])

    assert (files.text("small.md"), files.text("absent.md")) == ("Use tabs.\n", "")
    with pytest.raises(RematchError, match="larger than 1,000,000 bytes"):
        files.text("huge.md")
