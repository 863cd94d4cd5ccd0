"""Which sessions from before a rule are a fair comparison: only those in which the agent could have obeyed.

A rule often arrives together with the script that it asks for. Every earlier session then "broke" it, and the
fall since would say nothing about the rule.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property

from rematch_git.expectations.forms import Ban, Expectation, Requirement
from rematch_git.expectations.patterns import Pattern
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.tasks import PACKAGE_MANAGERS, holds_tasks, task_called
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import matching_paths
from rematch_git.sessions.steps import Action
from rematch_git.store.past_names import first_added
from rematch_git.store.repository import Repository

# A project starts to use one of these programs when it gets one of the program's files.
_FILES_OF = {
    "bun": ("bun.lock", "bun.lockb"),
    "just": ("justfile", "Justfile", ".justfile"),
    "pnpm": ("pnpm-lock.yaml",),
    "poetry": ("poetry.lock",),
    "pre-commit": (".pre-commit-config.yaml",),
    "prek": (".pre-commit-config.yaml", "prek.toml"),
    "uv": ("uv.lock",),
    "yarn": ("yarn.lock",),
}
_MOST_PATHS = 200  # on one command line of Git


@dataclass(frozen=True, slots=True)
class Means:
    """A task, script, skill or file that the agent needs in order to obey a rule."""

    name: str
    added: datetime


class Baselines:
    def __init__(self, repo: Repository, files: RuleFiles) -> None:
        self._files = files
        self._first_added = cache(lambda paths, line="": first_added(repo.git, paths, line))

    def lacked(self, expectation: Expectation, before: Sequence[Digest]) -> Means | None:
        """What the repository did not have yet when some of these sessions started."""
        if not (means := self.means(expectation) if before else None):
            return None
        # A session that did it proves that it could be done, perhaps on a branch that was merged later.
        earlier = [digest for digest in before if digest.start < means.added]
        added = first_obeyed(expectation, earlier) or means.added
        return Means(means.name, added) if any(digest.start < added for digest in before) else None

    def means(self, expectation: Expectation) -> Means | None:
        """Of all that the agent needs in order to obey, what the repository got last."""
        obeying = _obeying(expectation)
        return max(self._means(obeying), key=lambda each: each.added, default=None) if obeying else None

    def _means(self, obeying: Pattern) -> Iterator[Means]:
        for name, paths, line in self._needs(obeying):
            if 0 < len(paths) <= _MOST_PATHS and (added := self._first_added(tuple(paths), line)):
                yield Means(name, added)

    def _needs(self, obeying: Pattern) -> Iterator[tuple[str, Sequence[str], str]]:
        """For each thing that is needed: its name, its files, and a regex for its line if it is a task."""
        named = obeying.values[0]  # the others are mostly other spellings
        if obeying.action is Action.TOOL:
            yield named, [path for path in self._by_name["SKILL.md"] if f"/{named}/" in f"/{path}"], ""
        elif obeying.action is not Action.RUN:
            yield named, matching_paths(obeying.values, self._files.project.files), ""
        else:
            words = tuple(word.partition("|")[0] for word in named.split())
            own_files = [path for name in _FILES_OF.get(words[0], ()) for path in self._by_name[name]]
            yield words[0], own_files, ""
            for path in (posixpath.normpath(word) for word in words if "/" in word or "." in word):
                yield path, [path] if path in self._by_name[posixpath.basename(path)] else [], ""
            if task := self._task_in(words):
                yield " ".join(words), self._task_files, rf"""(^|[ "'.@]){task}(["']| [^:=]*)? *[]:=]"""
                scripts = (path for path in self._task_files if re.search(rf"/{task}(\.\w+)?$", path))
                yield " ".join(words), list(scripts), ""

    def _task_in(self, words: tuple[str, ...]) -> str | None:
        if words[0] in PACKAGE_MANAGERS and words[1:2] != ("run",):
            words = (words[0], "run", *words[1:])
        runner, task = task_called(words) or ("", "")
        return task if task in self._files.contents.tasks.by_runner.get(runner, ()) else None

    @cached_property
    def _task_files(self) -> list[str]:
        return list(filter(holds_tasks, self._files.project.files))

    @cached_property
    def _by_name(self) -> defaultdict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._files.project.files:
            by_name[posixpath.basename(path)].append(path)
        return by_name


def first_obeyed(expectation: Expectation, digests: Sequence[Digest]) -> datetime | None:
    """When the earliest of these sessions began that took the step which the rule asks for."""
    if not (obeying := _obeying(expectation)):
        return None
    in_order = sorted(digests, key=lambda digest: digest.start)
    return next((each.start for each in in_order if each.steps and obeying.done_among(each.steps)), None)


def _obeying(expectation: Expectation) -> Pattern | None:
    """The step that the rule asks for. The `when` of a ban on edits is only its occasion."""
    if isinstance(expectation, Requirement):
        return expectation.must
    when = expectation.when if isinstance(expectation, Ban) else None
    return when if when and when.action in (Action.RUN, Action.TOOL) else None
