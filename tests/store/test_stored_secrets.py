import sqlite3
from contextlib import closing

import pytest

from rematch_git.store import log
from rematch_git.workflows.briefing import notify
from tests.plain_git import write
from tests.shop import ENTRY, TASK

PASSWORD = "Rb82kdW7"
SAID = f"Use DB_PASSWORD={PASSWORD} here."


def holders(shop):
    files = (file for file in (shop.path / ".git/rematch").rglob("*") if file.is_file())
    return [file.name for file in files if PASSWORD.encode() in file.read_bytes()]


def test_no_file_in_the_clones_folder_holds_a_secret(shop):
    shop.add_lesson()
    shop.work(f"{TASK} {SAID}")
    notify(shop.repo, SAID)
    log.write(shop.repo.location, log.ERROR, SAID)
    write(shop.path, "CLAUDE.md", f"- Always run `make test` before you commit. {SAID}\n")
    write(shop.path, "entries/by-hand.yaml", f"text: {SAID}\n")
    shop.run("audit")
    assert (shop.counters(ENTRY), holders(shop)) == ((1, 0, 0), [])


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_any_command_masks_what_an_earlier_release_stored(shop, mode):
    shop.add_lesson()
    [transcript] = shop.work(f"{TASK} {SAID}")
    journal = shop.repo.journal
    notify(shop.repo, SAID)
    before = journal.digests()
    with closing(sqlite3.connect(journal.path, isolation_level=None)) as db:
        db.executescript(f"PRAGMA journal_mode = {mode}; PRAGMA secure_delete = OFF; PRAGMA user_version = 2")
        for table in ("digests", "records"):
            db.execute(f"UPDATE {table} SET body = CAST(replace(body, 'xxxxxxxx', ?) AS BLOB)", (PASSWORD,))
        db.execute("INSERT INTO records VALUES ('gone', '', ?)", (SAID * 2_000,))
        db.execute("DELETE FROM records WHERE kind = 'gone'")  # it stays in free pages
        for name in ("log", "log.old", "trails-1/73.calls", "cache/audit-main.json", "model-calls/a.jsonl"):
            write(shop.path / ".git/rematch", name, SAID)
        assert len(holders(shop)) == 6

        shop.run("ls")
        assert holders(shop) == []
    assert shop.repo.journal.digests() == before
    shop.run("count", transcript)
    assert shop.counters() == (1, 0, 0)


def test_uninstall_says_what_is_left_and_deletes_it_on_request(shop):
    shop.add_lesson()
    shop.work(times=2)
    shop.run("sync")
    data = shop.repo.data
    said = " ".join(shop.run("uninstall", "--here").stdout.split())
    assert "of 2 sessions" in said and "--purge" in said
    assert shop.json("uninstall", "--here")["left"] == [str(data)]
    shop.run("uninstall", "--host", "pi", "--purge", code=2)

    assert shop.json("uninstall", "--here", "--purge")["left"] == []
    assert not data.exists()
    assert shop.counters() == (2, 0, 0)
