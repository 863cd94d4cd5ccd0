import shutil
import sqlite3

import pytest

from rematch_git.store.formats.sidecars import folder_of
from tests.shop import CORRECTION, ENTRY, TASK


@pytest.fixture
def clone(shop, tmp_path):
    """A clone without a journal, where `main` has one session and `more` has another, with a correction."""
    shop.add_lesson()
    shop.work()
    shop.run("sync")
    shop.git("switch", "--create", "more")
    shop.work(TASK, CORRECTION)
    shop.run("sync")
    shop.git("switch", "main")
    shop.git("clone", ".", str(tmp_path / "clone"))
    return shop.beside(tmp_path / "clone")


def test_counters_follow_checkouts_and_merges(clone):
    for command, expected in (
        ("switch more", (2, 1, 0)),
        ("switch main", (1, 0, 0)),
        ("merge more", (2, 1, 0)),
    ):
        clone.git(*command.split())
        assert clone.counters() == expected


def test_a_revision_has_only_its_own_tree(clone, shop):
    assert shop.counters() == (2, 1, 0)
    for revision, expected in (("more", (2, 1, 0)), ("main", (1, 0, 0)), ("main~1", (0, 0, 0))) * 2:
        assert shop.counters(ENTRY, "--rev", revision) == expected


def test_an_edit_of_the_same_size_shows(clone):
    assert clone.entry()["models"].keys() == {"claude"}
    (sidecar,) = clone.path.glob(".rematch/counters/main/*")

    sidecar.write_bytes(sidecar.read_bytes().replace(b"claude", b"gemini"))

    assert clone.entry()["models"].keys() == {"gemini"}


def test_a_copied_sidecar_counts_once_however_it_was_saved(clone):
    (sidecar,) = clone.path.glob(".rematch/counters/main/*")
    sidecar.with_name("copy.jsonl").write_bytes(
        b"\xef\xbb\xbf" + sidecar.read_bytes().replace(b"\n", b"\r\n\r\n")
    )
    assert clone.counters() == (1, 0, 0)

    sidecar.unlink()

    assert (clone.counters(), clone.run("ls").stderr) == ((1, 0, 0), "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"kind":"session","form', "is not a valid row"),
        (b'{"format":3}', "newer rematch"),
        (b"[" * 100_000, "is not a valid row"),
    ],
    ids=["cut off", "newer", "nested"],
)
def test_a_bad_row_is_named_each_time_and_the_others_count(clone, line, cause):
    (sidecar,) = clone.path.glob(".rematch/counters/main/*")
    sidecar.write_bytes(sidecar.read_bytes() + line)

    for _ in range(2):
        complaint = clone.run("ls").stderr
        assert f"{sidecar.name}:2: " in complaint
        assert cause in complaint
    assert clone.counters() == (1, 0, 0)


@pytest.mark.parametrize("damage", [b"", b"garbage" * 1000, None])
def test_the_cache_may_be_damaged_or_deleted(clone, shop, damage):
    before = shop.json("ls"), shop.json("ls", "--rev", "main"), shop.run("load").stdout
    if damage is None:
        shutil.rmtree(shop.repo.cache)
    for file in shop.repo.cache.glob("*.*"):
        file.write_bytes(damage)

    assert (shop.json("ls"), shop.json("ls", "--rev", "main"), shop.run("load").stdout) == before


def test_the_cache_forgets_the_rows_of_a_journal_that_is_gone(clone, shop):
    assert shop.counters() == (2, 1, 0)

    shop.repo.journal.path.unlink()

    assert shop.counters() == (1, 0, 0)


def test_a_journal_from_a_newer_release_is_refused_and_untouched(shop):
    path = shop.repo.journal.path
    db = sqlite3.connect(path)
    db.execute("PRAGMA user_version = 99")
    db.close()
    before = path.read_bytes()

    assert "journal.db has format 99" in shop.run("add", "tabs", "--text", "Use tabs.", code=1).stderr
    assert path.read_bytes() == before


def test_every_branch_gets_a_folder_of_its_own_on_any_file_system():
    branches = [
        "main",
        "Main",
        "feature/cart",
        "feature-cart",
        "con",
        "a/nul.txt",
        "größe",
        "日本",
        "x" * 250,
    ]

    folders = [folder_of(branch) for branch in branches]

    assert folders[0] == "main"
    assert folders[2] == "feature/cart"
    assert len({folder.lower() for folder in folders}) == len(branches)
    assert all(folder.isascii() and len(folder) < 81 for folder in folders)
    assert not {"con", "nul.txt"} & {part for folder in folders for part in folder.split("/")}
