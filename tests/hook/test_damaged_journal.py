"""Whatever happens to the journal or a cache, agents get their entries, blocks hold, and the user is told."""

import json
import sqlite3
from contextlib import closing

import pytest

from rematch_git.hook import agent_events, worker
from tests.plain_git import commit_file
from tests.shop import LESSON


def cut_to(size):
    return lambda path: path.write_bytes(path.read_bytes()[:size])


def run(statement):
    def change(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute(statement)

    return change


def spoil_table(path, table):
    with closing(sqlite3.connect(path)) as db:
        ((page,),) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,))
        ((size,),) = db.execute("PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


DAMAGE = {
    "garbage": (lambda path: path.write_bytes(b"no database" * 1000), "is damaged"),
    "truncated": (cut_to(5000), "is damaged"),
    "emptied": (cut_to(0), "found empty"),
    "unreadable": (lambda path: (path.unlink(), path.mkdir()), "check its permissions"),
    "newer": (run("PRAGMA user_version = 99"), "upgrade rematch"),
}


@pytest.fixture
def served(shop, ask_hook):
    """Start a session, and check that it gets the entry and the block. Returns what the user is told."""

    def served():
        reply = ask_hook("SessionStart")
        call = ask_hook("PreToolUse", tool_name="Bash", tool_input={"command": "npm install"})
        assert LESSON in reply["hookSpecificOutput"]["additionalContext"]
        assert call["hookSpecificOutput"]["permissionDecision"] == "deny"
        return reply.get("systemMessage", "")

    shop.run("add", "use-pnpm", "--text", LESSON, "--never", "npm install", "--enforce", "block")
    served()
    return served


@pytest.mark.parametrize("cached", [True, False])
@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_journal_is_told_once_and_stops_nothing(shop, served, kind, cached):
    damage, words = DAMAGE[kind]
    damage(shop.repo.journal.path)
    for file in [] if cached else shop.repo.cache.iterdir():
        file.unlink()

    assert words in served()
    assert served() == ""
    assert LESSON in shop.run("load").stdout


@pytest.mark.parametrize("lock", ["EXCLUSIVE", "IMMEDIATE"])
def test_a_locked_journal_keeps_no_entry_back_not_even_a_new_one(
    shop, served, ask_hook, write_entry, monkeypatch, lock
):
    monkeypatch.setattr(agent_events, "_JOURNAL_SECONDS", 0.01)
    write_entry("small", "Keep changes small.")
    with closing(sqlite3.connect(shop.repo.journal.path, isolation_level=None)) as db:
        db.execute(f"BEGIN {lock}")
        assert "locked" in served()
        assert "Keep changes small." in json.dumps(ask_hook("SessionStart"))

    assert served() == ""
    assert shop.repo.view().library["small"].admission


def test_an_approved_block_outlasts_the_damage(shop, served, ask_hook):
    entry = {
        "text": "Never drop a table.",
        "source": "model",
        "guard": {"action": "block", "command": "drop"},
    }
    commit_file(shop.path, "entries/no-drop.yaml", json.dumps(entry))
    shop.run("approve", "no-drop", "--yes")
    shop.repo.journal.path.write_text("damaged")
    served()

    assert '"deny"' in json.dumps(ask_hook("PreToolUse", tool_name="Bash", tool_input={"command": "drop"}))


def test_damage_that_only_the_background_meets_is_told_at_the_next_start(shop, served, monkeypatch):
    spoil_table(shop.repo.journal.path, "digests")
    monkeypatch.chdir(shop.path)
    monkeypatch.setattr("os.nice", lambda _: 0)
    worker.main(str(shop.path), "")

    assert "is damaged" in served()


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"\xff\x00" * 99, lambda data: b"{}", lambda data: data.replace(b'"text"', b'"tixt"')],
    ids=["garbage", "empty", "one letter"],
)
def test_damaged_caches_are_made_anew(shop, served, damage):
    for file in shop.repo.cache.iterdir():
        file.write_bytes(damage(file.read_bytes()))

    assert served() == ""
    assert shop.counters() == (0, 0, 0)


def test_a_damaged_ledger_is_not_blamed_on_the_journal(shop):
    shop.add_lesson()
    shop.work()
    assert shop.counters() == (1, 0, 0)
    spoil_table(next(shop.repo.cache.glob("ledger-*.db")), "tallies")

    assert "a cache was damaged" in shop.run("ls", code=1).stderr
    assert shop.counters() == (1, 0, 0)
