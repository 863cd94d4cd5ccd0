"""Globs that match nothing, as after a spelling mistake. Whatever is counted with one says nothing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property

from rematch_git.expectations.forms import Expectation
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import matching_paths
from rematch_git.sessions.steps import Action
from rematch_git.store.past_names import deleted_files
from rematch_git.store.repository import Repository

_PLAIN_PART = re.compile(r"[\w./-]+", re.ASCII)


class DeadGlobs:
    """Looks in the repository's files, then in the sessions, and last in Git's history."""

    def __init__(
        self, repo: Repository, files: Sequence[str], sessions: Callable[[], Iterable[Digest]]
    ) -> None:
        self._repo = repo
        self._files = files
        self._sessions = sessions
        self._is_dead = cache(self._matches_nothing)

    def of(self, text: str, paths: tuple[str, ...], expectation: Expectation | None) -> tuple[str, ...]:
        """Among a rule's `paths` and its expectation's globs. Of a list, one glob that matches is enough.

        A glob that the rule's `text` spells out is no mistake: "never edit `.env`" needs no such file.
        """
        lists = [paths] if paths else []
        for pattern in expectation.patterns.values() if expectation else ():
            if pattern.action in (Action.EDIT, Action.READ) and not _is_named(pattern.included, text):
                lists.append(pattern.included)
        return tuple(dict.fromkeys(glob for globs in lists if self._is_dead(globs) for glob in globs))

    def _matches_nothing(self, globs: tuple[str, ...]) -> bool:
        if _any_match(globs, self._files) or _any_match(globs, self._touched):
            return False
        return self._deleted is not None and not _any_match(globs, self._deleted)

    @cached_property
    def _touched(self) -> list[str]:
        steps = (step for digest in self._sessions() for step in digest.steps or ())
        return list({step.path for step in steps if step.path})

    @cached_property
    def _deleted(self) -> list[str] | None:
        """None if the clone cannot tell, and then no glob is called dead."""
        names = deleted_files(self._repo.git)
        return None if names is None else list(names)


def _is_named(globs: tuple[str, ...], text: str) -> bool:
    """Whether the text has one of the globs as a path. "Generated files" does not name `generated/**`."""
    names = (re.escape(name) for glob in globs if (name := glob.strip("*/")))
    forms = (name if "/" in name or "." in name else rf"`{name}`|\b{name}/" for name in names)
    return any(re.search(form, text) for form in forms)


def _any_match(globs: tuple[str, ...], paths: Sequence[str]) -> bool:
    return any(matching_paths(globs, [path]) for path in _candidates(globs, paths))


def _candidates(globs: tuple[str, ...], paths: Sequence[str]) -> Iterator[str]:
    """The paths that hold the longest plain part of a glob. That is much quicker than matching each."""
    for glob in globs:
        parts = [] if glob.startswith("!") else _PLAIN_PART.findall(re.sub(r"[\[{\\].*", "", glob))
        part = max(parts, key=len, default="").strip("./")
        yield from (path for path in paths if part in path)
