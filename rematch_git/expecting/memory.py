"""The drafts that were tried in this clone, and what came of each."""

import json
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from rematch_git import __version__
from rematch_git.base.hashes import short_hash
from rematch_git.expectations.forms import Expectation
from rematch_git.expecting.examples import Example
from rematch_git.rules.rule import Rule
from rematch_git.store import revisions, working_tree
from rematch_git.store.atomic import write_whole
from rematch_git.store.repository import Repository

_MOST_KEPT = 4_000


@dataclass(frozen=True, slots=True)
class Evidence:
    """What the sessions and the files say about one draft."""

    problems: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    broken: tuple[Example, ...] = ()
    kept: tuple[Example, ...] = ()
    sessions: int = 0  # that had an occasion


@dataclass(slots=True)
class Remembered:
    evidence: Evidence
    stamp: str  # of the sessions and the files that it came from
    shown: bool = False  # a page of text has had its examples


class Memory:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._path = repo.data / "tried-drafts.json"
        self.drafts: dict[str, Remembered] = {}  # by `key_of`
        with suppress(OSError, ValueError):
            self.drafts = msgspec.json.decode(self._path.read_bytes(), type=dict[str, Remembered])

    def stamp(self) -> str:
        """A value that changes with the sessions, HEAD and the list of files."""
        git = self._repo.git
        head, names = revisions.find_commit(git, "HEAD"), short_hash(working_tree.listing_of(git), 16)
        return short_hash(f"{__version__} {self._repo.journal.stamp()} {head} {names}", 12)

    def add(self, more: dict[str, Remembered]) -> None:
        """Another process may have tried drafts meanwhile, so the file is read again under the lock."""
        with self._repo.lock():
            known = {key: each for key, each in Memory(self._repo).drafts.items() if key not in more}
            self.drafts = dict([*known.items(), *more.items()][-_MOST_KEPT:])
            write_whole(self._path, msgspec.json.encode(self.drafts))


def key_of(rule: Rule, expectation: Expectation) -> str:
    fields = expectation.replacing(enforce=None).fields()
    return short_hash(json.dumps([rule.wording, rule.paths, fields], sort_keys=True), 16)
