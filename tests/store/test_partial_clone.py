from rematch_git.store.git import Git
from rematch_git.store.trees import RevisionTree
from tests.plain_git import git, write


def test_a_blobless_clone_fetches_a_folder_at_once(tmp_path):
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    git(tmp_path, "init", "origin")
    git(origin, "config", "uploadpack.allowFilter", "true")
    files = {f"rows/branch-{number}/a.jsonl": f"{number}\n" for number in range(5)}
    for path, text in files.items():
        write(origin, path, text)
    git(origin, "add", ".")
    git(origin, "commit", "--message=Rows")
    git(tmp_path, "clone", "--filter=blob:none", "--no-checkout", origin.as_uri(), "clone")
    packs = set(clone.glob(".git/objects/pack/*.pack"))

    tree = RevisionTree(Git(clone), "HEAD")

    assert {path: data.decode() for path, data in tree.read(tree.listing("rows"))} == files
    assert len(set(clone.glob(".git/objects/pack/*.pack")) - packs) == 1
