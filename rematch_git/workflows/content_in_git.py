"""Checks a rule about the content of files against Git, which has seen the work of every teammate.

A file, or a commit's change to a file, is given to the same judge as an agent's edit.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property

from rematch_git.base.errors import RematchError
from rematch_git.base.regexes import TooSlow, giving_up_when_slow
from rematch_git.expectations.forms import Ban, Content, Expectation
from rematch_git.expectations.judge import Conduct, judge
from rematch_git.expectations.measurement import Breaks, sees_obeying
from rematch_git.expectations.patterns import search
from rematch_git.sessions.predicate import matching_paths
from rematch_git.sessions.steps import Action, Edit, Steps, ToolCall
from rematch_git.store import line_changes
from rematch_git.store.line_changes import CommitChange, FileChange
from rematch_git.store.repository import Repository
from rematch_git.store.working_tree import tracked_files

_LARGEST_FILE = 1_000_000  # bytes


@dataclass(frozen=True, slots=True)
class FilesNow:
    checked: int  # the files that the rule is about
    breaking: tuple[str, ...]


def is_about_content(expectation: Expectation) -> bool:
    # Today's files do not show how their lines came in, or who wrote them.
    if expectation.subject.new is not None or expectation.subject.by:
        return False
    if isinstance(expectation, Ban):
        return expectation.never.action is Action.EDIT and bool(expectation.never.adds)
    return isinstance(expectation, Content) and expectation.when.action is Action.EDIT


class ContentInGit:
    """Each method takes the `paths` to which the rule is confined, if it is confined."""

    def __init__(self, repo: Repository, rule_files: Iterable[str]) -> None:
        self._repo = repo
        # Rule files and entries quote the text that they ban.
        self._rule_files = set(rule_files)
        self._own_folders = (".rematch/", f"{repo.view().policy.entries_dir}/")
        self._file = cache(self._read)
        self._tracked_matching = cache(lambda globs, paths: self._among(self._tracked, globs, paths))

    def files_now(self, expectation: Expectation, paths: tuple[str, ...]) -> FilesNow | None:
        """None if the expectation is not about content, or a search is too slow."""
        if not is_about_content(expectation):
            return None
        with suppress(TooSlow), giving_up_when_slow():
            names = self._tracked_matching(expectation.subject.values, paths)
            found = {name: _conduct(expectation, steps) for name in names if (steps := self._file(name))}
            checked = sum(isinstance(expectation, Ban) or each is not None for each in found.values())
            return FilesNow(checked, tuple(name for name, each in found.items() if each is Conduct.BROKEN))
        return None

    def commits(
        self, rules: Sequence[tuple[Expectation, tuple[str, ...], datetime]]
    ) -> list[tuple[Breaks, Breaks] | None]:
        """For each rule, the commits with an occasion before its moment, and since. Git is read once."""
        if not rules or self._repo.git.is_partial_clone:  # that would fetch every old file
            return [None] * len(rules)
        changed = sorted(line_changes.changed_lately(self._repo.git))
        among_changed = cache(lambda globs, paths: self._among(changed, globs, paths))
        wanted = [among_changed(expectation.subject.values, paths) for expectation, paths, _ in rules]
        by_path: dict[str, list[tuple[CommitChange, FileChange, Steps]]] = defaultdict(list)
        with suppress(RematchError):
            for commit in line_changes.latest_commits(self._repo.git, {n for names in wanted for n in names}):
                for change in commit.files:
                    by_path[change.path].append((commit, change, _steps_of(change)))
        return [
            _before_and_since(expectation, moment, (each for name in names for each in by_path[name]))
            for (expectation, _, moment), names in zip(rules, wanted, strict=True)
        ]

    def breaches(
        self, expectation: Expectation, paths: tuple[str, ...], changes: Sequence[FileChange]
    ) -> list[tuple[str, int]]:
        """The file and the line of each breach that the changes add, at most one in a file."""
        names = set(self._among([change.path for change in changes], expectation.subject.values, paths))
        with suppress(TooSlow), giving_up_when_slow():
            return [
                (change.path, _line_of(expectation, change))
                for change in changes
                if change.path in names
                and _of_change(expectation, change, _steps_of(change)) is Conduct.BROKEN
            ]
        return []

    def _among(self, names: Sequence[str], globs: tuple[str, ...], paths: tuple[str, ...]) -> list[str]:
        found = matching_paths(globs, names)
        found = matching_paths(paths, found) if paths else found
        return [
            name for name in found if name not in self._rule_files and not name.startswith(self._own_folders)
        ]

    @cached_property
    def _tracked(self) -> list[str]:
        return sorted(tracked_files(self._repo.git))

    def _read(self, name: str) -> Steps | None:
        path = self._repo.top / name
        with suppress(OSError):
            if not path.is_symlink() and path.stat().st_size <= _LARGEST_FILE:
                text = path.read_text(encoding="utf-8-sig", errors="replace")
                return None if "\0" in text else Steps([ToolCall("edit", edits=(Edit(name, text),))])
        return None


@giving_up_when_slow()
def _before_and_since(
    expectation: Expectation, moment: datetime, changes: Iterable[tuple[CommitChange, FileChange, Steps]]
) -> tuple[Breaks, Breaks] | None:
    before: dict[str, bool] = {}  # whether each commit broke it
    since: dict[str, bool] = {}
    try:
        for commit, change, steps in changes:
            if conduct := _of_change(expectation, change, steps):
                side = before if commit.at < moment else since
                side[commit.id] = side.get(commit.id, False) or conduct is Conduct.BROKEN
    except TooSlow:
        return None
    return Breaks(len(before), sum(before.values())), Breaks(len(since), sum(since.values()))


def _steps_of(change: FileChange) -> Steps:
    edit = Edit(change.path, "\n".join(change.added), removed=change.removed)
    return Steps([ToolCall("edit", edits=(edit,))])


def _of_change(expectation: Expectation, change: FileChange, steps: Steps) -> Conduct | None:
    if isinstance(expectation, Content) and not expectation.when.adds and not change.is_new:
        return None  # the rest of the file may hold what the rule asks for
    return _conduct(expectation, steps) if change.added else None


def _conduct(expectation: Expectation, steps: Steps) -> Conduct | None:
    """None if the text gave no occasion to follow or break the expectation."""
    text, subject = steps.all[0].text, expectation.subject
    if subject.adds and not search(subject.adds, text):
        # Most texts end here. Only the approved form of a ban can still make them an occasion.
        approved = expectation.when if isinstance(expectation, Ban) and sees_obeying(expectation) else None
        is_kept = approved and approved.adds and search(approved.adds, text) and approved.among(steps)
        return Conduct.FOLLOWED if is_kept else None
    judgement = judge(expectation, steps)
    if judgement.broken:
        return Conduct.BROKEN
    return Conduct.FOLLOWED if sees_obeying(expectation) and judgement.occasions else None


def _line_of(expectation: Expectation, change: FileChange) -> int:
    """The first added line that has the text, and is not just an old line in a new place."""
    adds, old = expectation.subject.adds, {line.strip() for line in change.removed.split("\n")}
    lines = zip(change.numbers, change.added, strict=True)
    having = [(line.strip() in old, number) for number, line in lines if adds and search(adds, line)]
    return min(having)[1] if having else change.numbers[0]
