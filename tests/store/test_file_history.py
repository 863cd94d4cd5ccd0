import pytest

from rematch_git.store.file_history import FileHistory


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
