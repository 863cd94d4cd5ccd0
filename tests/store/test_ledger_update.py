"""However sidecars come and go, the ledger says what a plain fold of the present rows says."""

import random
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta

import pytest

from rematch_git.entries.counters import Tally
from rematch_git.entries.rows import DisableRow, EntryResult, MarkRow, SessionRow, line_of, observe
from rematch_git.store import ledger_update
from rematch_git.store.formats.sidecars import sidecar_of
from rematch_git.store.journal import Journal
from rematch_git.store.ledger import working_ledger
from rematch_git.store.trees import WorkingTree

START = datetime(2026, 1, 1, tzinfo=UTC)
ENTRIES = ("a", "b", "c")


def some_row(chance):
    at = START + timedelta(hours=chance.randrange(500))
    first = (1, f"s{chance.randrange(12)}", at, chance.choice(["main", "fix", "cart"]))
    if (kind := chance.random()) < 0.1:
        return MarkRow(*first, input=1, redirect=chance.random() < 0.5, serial=chance.randrange(3))
    if kind < 0.2:
        return DisableRow(*first, entry=chance.choice(ENTRIES), version="v")
    results = tuple(
        EntryResult(name, "v", 1, chance.random() < 0.8, chance.random() < 0.5, chance.choice([(), (), (1,)]))
        for name in chance.sample(ENTRIES, chance.randint(0, 3))
    )
    family = chance.choice(["claude", "gpt"])
    return SessionRow(*first, "omp", family, chance.randrange(9), 2, 2, 9, "embedded", results=results)


def tallied(observed, trial, key):
    tallies = defaultdict(Tally)
    for seen in observed:
        if trial in seen.flags:
            tallies[key(seen.row)][seen.flags[trial]] += 1
    return tallies


def assert_agrees(ledger, rows):
    by_session = [[row for row in rows if row.session == name] for name in {row.session for row in rows}]
    observed = sorted(filter(None, map(observe, by_session)), key=lambda o: (o.row.at, o.row.session))
    assert ledger.sessions_by_day() == Counter(str(seen.row.at.date()) for seen in observed)
    for trial in (EntryResult(name, "v").trial for name in ENTRIES):
        assert ledger.by("family", trial) == tallied(observed, trial, lambda row: row.family)
        weeks = tallied(observed, trial, lambda row: str(row.at.date() - timedelta(row.at.weekday())))
        assert ledger.by("week", trial) == weeks
        branches = tallied(observed, trial, lambda row: row.branch)
        assert ledger.counters_by_branch(trial) == {
            name: tally.counters for name, tally in branches.items() if tally.counters.matched
        }
        found = ledger.sessions_between(START, START + timedelta(days=30), trial)
        assert [(o.session, o.flags if has_result else None) for o, has_result in found] == [
            (seen.row.session, seen.flags.get(trial)) for seen in observed
        ]


@pytest.mark.parametrize("seed", range(3))
def test_counters_follow_any_coming_and_going_of_sidecars(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(ledger_update, "_BATCH", 4)
    chance, files, journal = random.Random(seed), {}, Journal(tmp_path / "journal.db")
    pool = [some_row(chance) for _ in range(60)]
    for _ in range(15):
        for file in chance.sample(sorted(files), chance.randint(0, len(files) // 2)):
            file.unlink()
            del files[file]
        for _ in range(chance.randint(0, 4)):
            rows = chance.sample(pool, chance.randint(1, 6))
            path, body = sidecar_of("main", map(line_of, rows))
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_bytes(body)
            files[tmp_path / path] = rows

        ledger = working_ledger(tmp_path / "cache", "key", WorkingTree(tmp_path), journal)

        assert_agrees(ledger, [row for rows in files.values() for row in rows])


def test_the_ledgers_of_an_earlier_release_are_removed(tmp_path):
    (earlier := tmp_path / "ledger-1-key.db").write_bytes(b"large")

    working_ledger(tmp_path, "key", WorkingTree(tmp_path), Journal(tmp_path / "journal.db"))

    assert not earlier.exists()
