"""`rematch log`: the life of entries, from Git's history and from the decisions themselves.

A squash merge loses commits but no decision, and each decision carries its own time, text and counters.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePosixPath

from rematch_git.base.problems import BadFile
from rematch_git.entries.counters import Counters
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.entry import Entry, one_line
from rematch_git.reviewing.field_changes import FieldChange, entry_changes
from rematch_git.store import revisions
from rematch_git.store.formats.decision_files import parse_decision
from rematch_git.store.formats.entry_files import parse_entry
from rematch_git.store.location import POLICY
from rematch_git.store.repository import Repository
from rematch_git.store.revisions import FileChange, LoggedCommit
from rematch_git.store.view import View


@dataclass(frozen=True, slots=True)
class EntryEvent:
    entry: str
    event: str  # written, edited, deleted, admitted, revived, kept, retired, dormant or undone
    at: datetime
    commit: str | None  # None while it waits for one, and for a personal entry
    author: str | None
    version: str
    text: str
    round: int | None = None
    by: str | None = None
    because: str | None = None
    counters: Counters | None = None  # of a decision, or those that an edit left behind
    fields: tuple[FieldChange, ...] = ()


def log(repo: Repository, entry_id: str | None = None, revision: str | None = None) -> list[EntryEvent]:
    """Return the events, oldest first.

    Without a revision, decisions that wait for a commit are included, and so are those on personal entries.
    """
    head = revisions.commit_of(repo.git, revision) if revision else revisions.find_commit(repo.git, "HEAD")
    view = repo.at(head) if revision and head else repo.view()
    story = _Story(view)
    heads = [head] if head else []
    moves = revisions.history(repo.git, heads, POLICY)
    folders = {view.policy.entries_dir, *(repo.at(commit.id).policy.entries_dir for commit in moves)}
    names = [f"/{entry_id}{ending}" for ending in ("", ".yaml", ".yml")] if entry_id else [""]
    commits = revisions.history(repo.git, heads, *(folder + name for folder in folders for name in names))
    steps = [(commit, list(_across_moves(commit.changes, folders))) for commit in commits]
    objects = {name for _, changes in steps for c, _ in changes for name in (c.before, c.after) if name}
    blobs = dict(zip(objects, repo.git.blobs(objects), strict=True))
    for commit, changes in steps:
        story.read(commit, changes, blobs)
    for decision in view.library.decisions:
        if entry_id in (None, decision.entry) and decision.entry in view.entry_paths:
            story.waiting(decision)
    if entry_id and not story.events:
        view.library[entry_id]  # raises when there is no such entry
    return _with_squashed_edits(sorted(story.dated(), key=lambda event: event.at))


class _Story:
    def __init__(self, view: View) -> None:
        self._view = view
        self.events: list[EntryEvent] = []
        self._standing: set[Decision] = set()
        self._ever: set[Decision] = set()
        self._wording: dict[str, Entry | None] = {}

    def read(
        self, commit: LoggedCommit, changes: list[tuple[FileChange, bool]], blobs: dict[str, bytes]
    ) -> None:
        for change, is_decision in sorted(changes, key=lambda pair: pair[1]):
            before, after = blobs.get(change.before or ""), blobs.get(change.after or "")
            try:
                if is_decision:
                    self._decided(
                        commit, parse_decision(after or before or b"", change.path), after is not None
                    )
                else:
                    entry = None if after is None else parse_entry(after, change.path)
                    self._worded(
                        commit, PurePosixPath(change.path).stem, _readable(before, change.path), entry
                    )
            except BadFile:
                continue  # a file that could not be read never took effect

    def waiting(self, decision: Decision) -> None:
        if decision not in self._ever:
            self.events.append(_event_of(decision, None))

    def _decided(self, commit: LoggedCommit, decision: Decision, present: bool) -> None:
        """Add the event for a decision that was added or removed.

        A second copy, as from a cherry-pick, is ignored.
        """
        if present == (decision in self._standing):
            return
        self._standing ^= {decision}
        event = _event_of(decision, commit)
        if decision in self._ever:
            event = replace(event, at=max(commit.at, decision.at))
        if not present:
            because = f"the decision to {decision.verb} it was {'reverted' if commit.reverts else 'deleted'}"
            event = replace(event, event="undone", because=because, by=None, counters=None)
        self._ever.add(decision)
        self.events.append(event)

    def _worded(self, commit: LoggedCommit, name: str, before: Entry | None, after: Entry | None) -> None:
        latest = self._wording.get(name)
        before = before or latest
        fields = entry_changes(before, after)
        if not fields or not entry_changes(latest, after) or not (shown := after or before):
            return
        self._wording[name] = after
        verb = "edited" if before and after else "written" if after else "deleted"
        left = self._counters_of(before) if before and after and before.version != after.version else None
        event = EntryEvent(
            name, verb, commit.at, commit.id, commit.author, shown.version, one_line(shown.text)
        )
        self.events.append(replace(event, counters=left, fields=tuple(fields) if after else ()))

    def _counters_of(self, entry: Entry) -> Counters | None:
        life = [d for d in self._view.library.life_of(entry.id) if d.version == entry.version]
        return self._view.ledger.counters(max(life, key=lambda d: d.round).trial) if life else None

    def dated(self) -> Iterator[EntryEvent]:
        """Yield the events, dating each wording by its admission if that is earlier than its commit, as after
        a squash.
        """
        admitted: dict[tuple[str, str], datetime] = {}
        for event in self.events:
            if event.event == "admitted":
                admitted.setdefault((event.entry, event.version), event.at)
        for event in self.events:
            first = admitted.pop((event.entry, event.version), None) if event.fields else None
            yield replace(event, at=min(event.at, first)) if first else event


def _with_squashed_edits(events: list[EntryEvent]) -> list[EntryEvent]:
    """Add events for the wordings that a squash merge removed from history, using their admissions."""
    committed = {(event.entry, event.version) for event in events if event.fields}
    texts: dict[str, str] = {}
    told = []
    for event in events:
        was = texts.get(event.entry)
        if event.event == "admitted" and (event.entry, event.version) not in committed:
            committed.add((event.entry, event.version))
            fields = (FieldChange("text", was or "", event.text),) if was != event.text else ()
            verb = "edited" if was else "written"
            told.append(replace(event, event=verb, round=None, by=None, because=None, fields=fields))
            texts[event.entry] = event.text
        elif event.fields:
            texts[event.entry] = event.text
            if was and (event.event == "written" or event.fields[0].field == "text"):
                others = tuple(change for change in event.fields if change.field != "text")
                text = (FieldChange("text", was, event.text),) if was != event.text else ()
                event = replace(event, event="edited", fields=(*text, *others))
        elif event.event == "deleted":
            texts.pop(event.entry, None)
        told.append(event)
    return told


def _event_of(decision: Decision, commit: LoggedCommit | None) -> EntryEvent:
    admission = decision.status is Status.PROVISIONAL
    return EntryEvent(
        entry=decision.entry,
        event=("admitted" if decision.round == 1 else "revived") if admission else decision.status.value,
        at=decision.at,
        commit=commit.id if commit else None,
        author=commit.author if commit else None,
        version=decision.version,
        text=one_line(decision.text),
        round=decision.round,
        by=decision.by,
        because=decision.because,
        counters=None if admission else decision.counters,
    )


def _across_moves(changes: tuple[FileChange, ...], folders: set[str]) -> Iterator[tuple[FileChange, bool]]:
    """Yield each real change, and whether it is to a decision.

    Moving a file or renaming .yml to .yaml is no change.
    """
    by_name = defaultdict(list)
    for change in changes:
        inner = min((change.path.removeprefix(f"{folder}/") for folder in folders), key=len)
        name, _, ending = inner.rpartition(".")
        if ending.lower() in ("yaml", "yml") and name.count("/") < 2:
            by_name[name].append(change)
    for name, same in by_name.items():
        before = next((change.before for change in same if change.before), None)
        after = next((change.after for change in same if change.after), None)
        if before != after:
            yield FileChange(same[0].path, before, after), "/" in name


def _readable(data: bytes | None, path: str) -> Entry | None:
    try:
        return None if data is None else parse_entry(data, path)
    except BadFile:
        return None
