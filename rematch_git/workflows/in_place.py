"""Finds where each tracked rule now stands in the rule files, and which sessions had it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library, Trial
from rematch_git.hosts import host_named
from rematch_git.rules.contradictions import contradictions
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.files.finding import RULE_FILE_KINDS
from rematch_git.rules.files.layout import Layout
from rematch_git.rules.files.loading import Loaded, loaded_by
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.in_place import RuleLocation, copies_of, copies_of_each, locate_rules
from rematch_git.rules.meaning import meanings_in
from rematch_git.rules.rule import Rule, Rulebook
from rematch_git.rules.told import RuleSearch, Told, is_recorded
from rematch_git.sessions.digest import Arrival, Digest
from rematch_git.store import past_trees, revisions
from rematch_git.store.repository import Repository
from rematch_git.workflows.moved_rules import rules_moved_to_pages
from rematch_git.workflows.past_rule_files import machine_of, start_folder


def tracked(library: Library) -> list[Trial]:
    return [trial for trial in library if trial.entry.in_place and not trial.status.archived]


def rule_files_for(
    repo: Repository, entries: Iterable[Entry], revision: str | None = None, *, with_pages: bool = True
) -> RuleFiles:
    """Return the usual rule files, and any other file in which one of these entries tracks a rule.

    Without `with_pages`, skills and linked pages are left out.
    """
    files, entries = RuleFiles(repo, revision), list(entries)
    book, present = files.book, set(files.project.files)
    named = {
        f"./{name}"
        for entry in entries
        if (name := entry.in_place) and name in present and not book.file(name) and not book.is_unread(name)
        if book.unread or not _was_included(repo, entry.id, name)  # an unread file may still pull it in
    }
    moved_to = {rule.source for rule in rules_moved_to_pages(repo, Layout(files))} if named else set()
    pages = {name for name in moved_to if f"./{name}" in named}
    named -= {f"./{name}" for name in pages}
    sources = [*RULE_FILE_KINDS, *sorted(named)] if named else []
    files = RuleFiles(repo, revision, sources) if named else files
    if not with_pages:
        return files
    missing = [entry for entry, rules in copies_of_each(entries, files.book).items() if not rules]
    pages.update(_pages_with(missing, files))
    return RuleFiles(repo, revision, sources, pages=sorted(pages)) if pages else files


def _pages_with(entries: Sequence[Entry], files: RuleFiles) -> list[str]:
    """The skills and linked pages to which the rules of these entries have moved."""
    if not entries:
        return []
    layout = Layout(files)
    pages = {page for host in layout.hosts for page in layout.pages(host) if not files.book.file(page)}
    book = Rulebook(tuple(rule for page in pages for rule in layout.rules_of(page)))
    return sorted({rule.source for rules in copies_of_each(entries, book).values() for rule in rules})


def _was_included(repo: Repository, entry_id: str, name: str) -> bool:
    """Whether another rule file pulled this one in when the entry began to track a rule in it."""
    head = revisions.find_commit(repo.git, "HEAD")
    if not entry_id or not head:
        return False
    path = repo.at(head).entry_paths.get(entry_id)
    commit = path and revisions.last_commit_naming(repo.git, name, path)
    file = RuleFiles(repo, commit or head).book.file(name)
    return bool(file and file.included)


def locate(repo: Repository, library: Library, revision: str | None = None) -> dict[str, RuleLocation]:
    """Return where each tracked rule now is, by entry id."""
    entries = [trial.entry for trial in tracked(library)]
    return locate_in(rule_files_for(repo, entries, revision), entries) if entries else {}


def locate_in(
    files: RuleFiles, entries: Sequence[Entry], book: Rulebook | None = None
) -> dict[str, RuleLocation]:
    """Return where each entry's rule is in these files, by id.

    `book` limits the search to some of their rules.
    """
    book = book or files.book
    found = locate_rules(entries, book)
    for entry in entries:
        place, name = found[entry.id], entry.in_place or ""
        if place.state == "deleted" and name in files.project.files and not files.book.file(name):
            found[entry.id] = RuleLocation("unloaded", name)
        elif place.state == "held" and place.file != name and (line := _reversal(entry, place, files, book)):
            found[entry.id] = RuleLocation("contradicted", name, line)
    return found


def _reversal(entry: Entry, copy: RuleLocation, files: RuleFiles, book: Rulebook) -> int | None:
    """The line at which the entry's own file now contradicts a copy of its rule in another file."""
    rules = tuple(rule for rule in book.rules if rule.source == entry.in_place or rule.id == copy.rule)
    for found in contradictions(meanings_in(Rulebook(rules), [entry], Scope(files.contents))):
        sides = found.asking.origin, found.banning.origin
        lines = {side.source: side.line for side in sides if isinstance(side, Rule)}
        if copy.file in lines:
            return lines[entry.in_place or ""]
    return None


class Holdings:
    """What the rule files held when a session began, which is when hosts read them."""

    def __init__(self, repo: Repository, library: Library) -> None:
        self._repo = repo
        self._trials = tracked(library)
        self._files = cache(self._read)
        self._loaded = cache(self._load)
        self._copies = cache(lambda entry, commit: copies_of(entry, self._files(commit).book))

    def applied_to(self, digest: Digest) -> Digest:
        """Return the digest, with the tracked rules that the session had added to `loaded`."""
        named = {key.partition("@")[0] for key in digest.loaded}
        due = [
            trial
            for trial in self._trials
            if trial.admission and trial.admission.at <= digest.start and trial.entry.id not in named
            if trial.entry.in_scope(digest.branch)
        ]
        if due and (start := past_trees.start_of(self._repo, digest.session)):
            due = [trial for trial in due if trial.entry.id not in start.lacked]
        commit = self._commit_for(digest) if due else None
        had = [(trial, told) for trial in due if (told := self._told(digest, trial.entry, commit))]
        if not had:
            return digest
        late = [arrival for trial, told in had if (arrival := _arrival(digest, trial, told))]
        keys = (trial.key for trial, _ in had)
        return replace(digest, loaded=(*digest.loaded, *keys), arrivals=(*digest.arrivals, *late))

    def _told(self, digest: Digest, entry: Entry, commit: str | None) -> Told | None:
        """From when on the session had the rule. None if it never did.

        Files that are unchanged since then are read from disk, and others from Git.
        """
        places = {rule.source for rule in self._copies(entry, None)} or {entry.in_place or ""}
        # An include that was saved since changes what arrives, as an edit of the rule does.
        today = self._loaded(None, digest.host, digest.host_version, start_folder(digest))
        places |= {load.included_by for name in places if (load := today.files.get(name))} - {""}
        is_exact = digest.branch == self._repo.branch() and all(self._is_older(f, digest) for f in places)
        revision = None if is_exact else commit
        # Where the transcript decides, it may show a rule that was not committed yet.
        searched = {revision, None} if is_recorded(digest) else {revision}
        loaded = self._loaded(revision, digest.host, digest.host_version, start_folder(digest))
        found = (
            RuleSearch(rule, self._files(each)).told(digest, loaded)
            for each in searched
            for rule in self._copies(entry, each)
        )
        return min(filter(None, found), key=lambda told: told.calls, default=None)

    def _load(self, commit: str | None, host: str, version: str, start: str) -> Loaded:
        machine = machine_of(self._files(None))
        return loaded_by(host_named(host), self._files(commit).tree, version, start, machine)

    def _is_older(self, name: str, digest: Digest) -> bool:
        path = self._repo.top / name
        return path.is_file() and path.stat().st_mtime <= digest.start.timestamp()

    def _commit_for(self, digest: Digest) -> str | None:
        head = past_trees.start_of(self._repo, digest.session) or past_trees.last_commit(
            self._repo.git, digest.branch, digest.start.timestamp()
        )
        return head.commit if head else None

    def _read(self, commit: str | None) -> RuleFiles:
        return rule_files_for(self._repo, (trial.entry for trial in self._trials), commit)


def _arrival(digest: Digest, trial: Trial, told: Told) -> Arrival | None:
    """None if every agent of the session had the rule in time.

    What is due by the end of a session can still be done by an agent that gets the rule late.
    """
    threads = None
    if told.threads is not None and any(call.thread not in told.threads for call in digest.calls):
        threads = tuple(sorted(told.threads))
    if not told.calls or (trial.entry.expect and trial.entry.expect.settled_at_end):
        return None if threads is None else Arrival(trial.key, threads=threads)
    latest_input = digest.calls[min(told.calls, len(digest.calls)) - 1].input
    interrupts = sum(at < latest_input for at in digest.interrupts)
    return Arrival(trial.key, latest_input + 1, told.calls, interrupts, threads)
