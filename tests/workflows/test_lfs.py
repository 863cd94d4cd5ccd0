"""A project that keeps `*.jsonl` in Git LFS, with the real git-lfs."""

import os
import shutil
from pathlib import Path

import pytest

from rematch_git.setup.installing import SetupChanges, set_up_hooks
from tests import hooked
from tests.plain_git import commit_file, git, write
from tests.shop import ENTRY

pytestmark = pytest.mark.real
ATTRIBUTES = ".rematch/.gitattributes"


@pytest.fixture
def shop(shop, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(__file__).parents[2] / ".tools/bin"), prepend=os.pathsep)
    assert shutil.which("git-lfs"), "run `make tools`"
    shop.git("lfs", "install", "--skip-repo")
    commit_file(shop.path, ".gitattributes", "*.jsonl filter=lfs diff=lfs merge=lfs -text\n")
    commit_file(shop.path, "data.jsonl", "{}\n")
    shop.add_lesson()
    return shop


def without_the_exemption(shop):
    commit_file(shop.path, ATTRIBUTES, "counters/** linguist-generated=true\n")


def with_pointers(shop):
    """As release 0.1.0 left it."""
    shop.work(times=4)
    without_the_exemption(shop)
    shop.git("add", "--renormalize", ".")
    shop.git("commit", "-m", "Pointers")
    assert ".rematch/counters" in shop.git("lfs", "ls-files")


def is_sound(shop, matched):
    assert shop.git("lfs", "ls-files", "--name-only") == "data.jsonl"
    assert (shop.json("check"), shop.git("status", "--porcelain")) == ([], "")
    return shop.counters(ENTRY, "--rev", "HEAD") == (matched, 0, 0)


@pytest.mark.parametrize("exempt", [True, False])
@pytest.mark.parametrize("way", ["ride", "own commit"])
def test_sidecars_are_committed_whole(shop, way, exempt):
    if not exempt:
        without_the_exemption(shop)
    shop.work(times=4, commit=way != "ride")
    if way == "ride":
        set_up_hooks(shop.repo, SetupChanges())
        hooked.commit(shop)
    assert is_sound(shop, 4)


@pytest.mark.parametrize("place", [".git/info/attributes", "../attributes"])
def test_attributes_that_are_not_committed_make_no_pointers(shop, place):
    write(shop.path, place, "*.jsonl filter=lfs diff=lfs merge=lfs -text")
    shop.git("config", "--global", "core.attributesFile", shop.path.parent / "attributes")
    commit_file(shop.path, ".gitattributes", "")
    shop.work(times=4)
    assert is_sound(shop, 4)


@pytest.mark.parametrize("command", [["sync"], ["init", "--no-hooks"]])
def test_check_names_the_pointers_and_a_command_mends_them(shop, command):
    with_pointers(shop)
    [finding] = [found for found in shop.json("check", code=1) if found["path"].endswith(".jsonl")]
    assert "Git LFS pointer" in finding["cause"] and "rematch sync" in finding["remedy"]

    shop.run(*command)

    assert is_sound(shop, 4)
    assert shop.json("check", "--base", "HEAD~") == []


def test_a_clone_that_has_only_the_pointers_fetches_their_content(shop, tmp_path):
    with_pointers(shop)
    git(tmp_path, "clone", "-q", shop.path.as_uri(), "lean", GIT_LFS_SKIP_SMUDGE="1")
    lean = shop.beside(tmp_path / "lean")
    lean.run("sync")
    assert is_sound(lean, 4)


def test_a_pointer_whose_content_is_lost_stops_nothing_else(shop, tmp_path):
    with_pointers(shop)
    shutil.rmtree(shop.path / ".git/lfs/objects")
    git(tmp_path, "clone", "-q", shop.path.as_uri(), "lean", GIT_LFS_SKIP_SMUDGE="1")
    lean = shop.beside(tmp_path / "lean")
    lean.work()
    lean.run("sync")
    assert lean.counters(ENTRY, "--rev", "HEAD") == (1, 0, 0)
    assert "git rm" in lean.run("check", code=1).stdout
