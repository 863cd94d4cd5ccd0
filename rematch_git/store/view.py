"""A view: the policy, library and counters of the working tree with its journal, or of one revision."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from rematch_git.base.problems import Problem
from rematch_git.entries.deciding.aging import aged
from rematch_git.entries.deciding.verifying import is_barred, is_verdict, is_yet_to_come, objection
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library
from rematch_git.entries.policy import Policy
from rematch_git.store import clock
from rematch_git.store.journal import FileKind, OwnFile
from rematch_git.store.ledger import Ledger
from rematch_git.store.location import POLICY
from rematch_git.store.parsed_files import Parsed, ParsedFiles
from rematch_git.store.trees import Tree, is_link


class View:
    """The policy, entries and counters of one tree. A bad file is left out and named in `problems`."""

    def __init__(
        self,
        tree: Tree,
        parsed: ParsedFiles,
        ledger: Callable[[], Ledger],
        own: Iterable[OwnFile] = (),
        personal: Iterable[tuple[str, bytes | Problem, bool]] = (),
    ) -> None:
        self.tree = tree
        self._open_ledger = ledger
        policies = [parsed.parse(*file) for file in tree.read(tree.listing(POLICY))]
        self.has_policy = bool(policies)
        self.policy = next((found.policy for found in policies if found.policy), Policy())
        self.policy_problems = [problem for found in policies for problem in found.problems]
        self.problems = list(self.policy_problems)
        self.suspicions: list[Problem] = []  # what the lint now finds in entries admitted earlier
        self.entry_paths: dict[str, str] = {}  # by id
        self.decisions_by_path: dict[str, Decision] = {}
        self.rests_on_rows = False  # whether other sidecars could change the library
        self._own = {file.path: file for file in own}
        self.library = self._read_library(parsed)
        self._add_personal(
            [(path, parsed.parse(path, data, is_decision=kind)) for path, data, kind in personal]
        )
        parsed.save()

    @property
    def personal_ids(self) -> set[str]:
        return {entry.id for entry in self.library.entries if entry.personal}

    @cached_property
    def ledger(self) -> Ledger:
        return self._open_ledger()

    def branch_of(self, decision: Decision) -> str | None:
        """Return the branch on which this clone made the decision, or None if another clone made it."""
        made = (file for file in self._own.values() if self.decisions_by_path.get(file.path) == decision)
        return next((file.branch for file in made), None)

    def _read_library(self, parsed: ParsedFiles) -> Library:
        folder = self.policy.entries_dir
        listing = self.tree.listing(folder)
        wanted = {path: listing[path] for path in sorted(listing) if _belongs(path, listing[path], folder)}
        depth = folder.count("/") + 1
        files = {path: (data, path.count("/") > depth) for path, data in self.tree.read(wanted)}
        for file in self._own.values():
            files.setdefault(file.path, (file.body, file.kind is FileKind.DECISION))
        entries: list[Entry] = []
        unreadable: dict[str, Problem] = {}
        read = {path: parsed.parse(path, data, is_decision=kind) for path, (data, kind) in files.items()}
        self.decisions_by_path = {path: found.decision for path, found in read.items() if found.decision}
        admitted = {(decision.entry, decision.version) for decision in self.decisions_by_path.values()}
        for path, found in read.items():
            if found.problems and not (found.entry and (found.entry.id, found.entry.version) in admitted):
                self.problems += found.problems
                if not files[path][1]:
                    unreadable[PurePosixPath(path).stem] = found.problems[0]
            elif found.entry and (first := self.entry_paths.setdefault(found.entry.id, path)) != path:
                self.problems.append(Problem(path, 1, f"has the same id as {first}", "rename one of them"))
            elif found.entry:
                entries.append(found.entry)
                self.suspicions += found.problems
        library = Library(entries, self._in_force(), unreadable)
        loose = [path for path, file in self._own.items() if not file.sealed or path not in listing]
        return self._without_unfounded(library, loose)

    def _add_personal(self, files: list[tuple[str, Parsed]]) -> None:
        """Add this clone's personal entries. If the team has an entry with the same id, that one is used."""
        library, entries = self.library, {}
        unreadable = dict(library.unreadable)
        for path, found in files:
            name = PurePosixPath(path).stem
            if found.problems:
                self.problems += found.problems
                unreadable.setdefault(name, found.problems[0])
            elif found.entry and name not in self.entry_paths and name not in unreadable:
                entries[name] = replace(found.entry, personal=True)
                self.entry_paths[name] = path
        if files:
            decisions = [
                each.decision for _, each in files if each.decision and each.decision.entry in entries
            ]
            self.library = Library(
                [*library.entries, *entries.values()], [*library.decisions, *decisions], unreadable
            )

    def _in_force(self) -> list[Decision]:
        decisions, horizon = self.decisions_by_path.values(), clock.horizon()
        return [decision for decision in decisions if not is_yet_to_come(decision, decisions, horizon)]

    def _without_unfounded(self, library: Library, loose: list[str]) -> Library:
        """Drop the uncommitted decisions that this branch's policy and rows do not support.

        Such a decision may have been made on another branch, whose policy or rows nobody has reviewed.
        """
        for path in () if self.policy_problems else loose:
            decision = self.decisions_by_path.get(path)
            if decision and is_verdict(decision) and library.get(decision.entry):
                self.rests_on_rows = True
                if is_barred(decision, library, self.policy) or not self._follows(decision, library):
                    del self.decisions_by_path[path]
                    library = Library(library.entries, self._in_force(), library.unreadable)
        return library

    def _follows(self, decision: Decision, library: Library) -> bool:
        rows = self.ledger.rows_named(decision.rows)
        if rows.keys() != set(decision.rows):
            return False
        is_young = decision.status is Status.DORMANT and self._was_young(decision, library)
        return not objection(decision, rows.values(), library, self.policy, clock.horizon(), young=is_young)

    def _was_young(self, decision: Decision, library: Library) -> bool:
        """Whether the trial was younger than `trial_days` at the decision, going by the sessions
        known here.
        """
        if not (admission := library.admission_of(decision.trial)):
            return False
        home = library[decision.entry].entry.branch or self.branch_of(admission)
        sessions = self.ledger.sessions_between(admission.at, decision.at, decision.trial)
        days = self.policy.thresholds.trial_days
        return all((outcome.days_old or 0) < days for outcome in aged(sessions, admission.at, home))


def _belongs(path: str, stamp: str, folder: str) -> bool:
    """Whether a file should be read as an entry or a decision.

    Hidden files, which editors leave behind, are not.
    """
    parts = path.removeprefix(f"{folder}/").split("/")
    if len(parts) > 2 or (path.startswith(f"{folder}/") and any(part.startswith(".") for part in parts)):
        return False
    return is_link(stamp) or path.lower().endswith((".yaml", ".yml"))
