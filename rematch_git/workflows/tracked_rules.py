"""What the hooks must know of the tracked rules. An entry is enforced only while a rule file has its rule."""

import os
import time
from dataclasses import dataclass, field, replace

from rematch_git.base.hashes import short_hash
from rematch_git.base.plain import plain_line
from rematch_git.entries.entry import Entry
from rematch_git.store.repository import Repository
from rematch_git.store.view import View


@dataclass(frozen=True, slots=True)
class TrackedRules:
    lost: frozenset[str] = frozenset()  # ids of the entries whose rule was changed or removed
    lacked: frozenset[str] = frozenset()  # the lost ones whose rule no file gives to agents
    news: dict[str, str] = field(default_factory=dict)  # a line for the user about each of those
    files: tuple[str, ...] = ()  # the files whose change could switch enforcement on or off
    may_return: bool = False  # an enforced rule is lost, and may come back in a file that is not there yet
    read_at: int = 0  # in nanoseconds

    def changed_meanwhile(self) -> bool:
        """Whether one of the files was saved while the rules were being read."""
        now = time.time_ns()
        return any(not os.path.exists(f) or self.read_at < os.stat(f).st_ctime_ns <= now for f in self.files)


def tracked_rules(repo: Repository, view: View, revision: str | None = None) -> TrackedRules:
    """The rules are looked for in `revision`, or else in the working tree."""
    if not any(entry.in_place for entry in view.library.entries):
        return TrackedRules()
    from rematch_git.workflows.in_place import locate_in, rule_files_for, tracked

    read_at, entries = time.time_ns(), [trial.entry for trial in tracked(view.library)]
    files = rule_files_for(repo, entries, revision)
    places = locate_in(files, entries)
    troubles = {name: line for name, place in places.items() if (line := place.trouble(name))}
    enforced = {entry.id for entry in entries if entry.enforcement}
    # If each enforced rule is still in its own top-level file, no other file matters. Otherwise watch all
    # rule files.
    alone = {file.source for file in files.book.files if not file.included}
    is_simple = all(
        places[entry.id].state == "held" and places[entry.id].file == entry.in_place in alone
        for entry in entries
        if entry.enforcement
    )
    names = (
        [] if is_simple else [*(f.source for f in files.book.files), *(f.source for f in files.book.unread)]
    )
    return TrackedRules(
        lost=frozenset(troubles),
        lacked=frozenset(name for name in troubles if places[name].state != "contradicted"),
        news={
            short_hash(f"{view.library[name].key} {places[name].state} {places[name].text}", 12): plain_line(
                line
            )
            for name, line in troubles.items()
        },
        files=tuple(str(path) for name in names if (path := repo.top / name).exists()),
        may_return=not enforced.isdisjoint(troubles),
        read_at=read_at,
    )


def unenforced(entry: Entry) -> Entry:
    return replace(entry, guard=None, expect=entry.expect and entry.expect.replacing(enforce=None))
