"""A repository with 20 entries and as many rows as a benchmark asks for."""

import random
from datetime import UTC, datetime, timedelta

from rematch_git.base.hashes import session_hash
from rematch_git.entries.entry import Entry, Guard
from rematch_git.entries.rows import FORMAT, EntryResult, SessionRow, line_of
from rematch_git.sessions.predicate import Trigger
from rematch_git.setup import installing
from rematch_git.store import clock
from rematch_git.store.formats.entry_files import entry_bytes
from rematch_git.store.formats.sidecars import sidecar_of
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import admit_unseen
from rematch_git.workflows.committing import sync
from rematch_git.workflows.decide import decide
from tests.plain_git import git

ENTRIES = 20
ROWS_IN_SIDECAR = 10
START = datetime(2025, 12, 1, tzinfo=UTC)


def with_entries(folder):
    folder.mkdir(parents=True)
    git(folder, "init", "--initial-branch=main")
    for name, value in {"user.name": "Bench", "user.email": "bench@example.com", "gc.auto": "0"}.items():
        git(folder, "config", name, value)
    repo, entries = Repository.open(folder), [_entry(number) for number in range(ENTRIES)]
    with clock.standing_at(START):
        changes = installing.SetupChanges()
        installing.set_up_repository(repo, changes, builtins=False)
        installing.finish(repo, changes)
        for entry in entries:
            repo.write(f"entries/{entry.id}.yaml", entry_bytes(entry))
        repo.write(".rematch/policy.yaml", b"format: 1\ncommit: ride\ncaps: {kept_per_domain: 20}\n")
        admit_unseen(repo)
    return repo, entries


def build(folder, rows):
    """Every session loads all entries and matches two. `main~1` lacks the last sidecar."""
    repo, entries = with_entries(folder)
    chance = random.Random(1)
    sidecars = []
    for first in range(0, rows, ROWS_IN_SIDECAR):
        branch = chance.choice(["main", "main", "feature/cart", "fix/tax"])
        batch = [row_of(n, rows, branch, entries, chance) for n in range(first, first + ROWS_IN_SIDECAR)]
        sidecars.append(sidecar_of(branch, map(line_of, batch)))
    for part in (sidecars[:-1], sidecars[-1:]):
        for path, body in part:
            repo.write(path, body)
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--message=Work")
        decide(repo)
        sync(repo)
    return repo


def _entry(number):
    guard = Guard("warn", command=rf"\btool{number} install\b") if number < 3 else None
    text = f"Lesson {number}: when you work on part {number}, follow the convention in docs/part{number}.md."
    return Entry(f"lesson-{number}", text, Trigger((f"part{number}",)), guard=guard)


def row_of(number, rows, branch, entries, chance):
    hits = chance.sample(entries, 2)
    return SessionRow(
        format=FORMAT,
        session=session_hash(f"bench-{number}"),
        at=START + timedelta(seconds=60 + number * 365 * 86_400 // rows),
        branch=branch,
        host="omp",
        family=chance.choice(["claude", "gpt"]),
        events=20,
        inputs=chance.randint(1, 12),
        turns=10,
        tokens=50_000,
        labels="embedded",
        results=tuple(
            EntryResult(entry.id, entry.version, loaded=True, hit=entry in hits) for entry in entries
        ),
    )
