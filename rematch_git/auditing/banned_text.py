"""What can be said of a ban on text when no session shows that the agent was tempted to break it."""

from collections.abc import Iterable
from contextlib import suppress

from rematch_git.base.regex_keywords import required_words
from rematch_git.expectations.patterns import Pattern, search
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import matching_paths
from rematch_git.store.repository import Repository
from rematch_git.store.working_tree import files_with

_LARGEST_FILE = 1_000_000  # bytes


def edits_without(never: Pattern, digests: Iterable[Digest]) -> int:
    """How many edits of the banned pattern's files the sessions made."""
    any_edit = Pattern(never.action, never.values)
    return sum(len(any_edit.done_among(digest.steps)) for digest in digests if digest.steps)


def files_having(repo: Repository, never: Pattern) -> int:
    """How many tracked files have the banned text now. It is 0 if the regex has no word to look for."""
    if not never.adds or never.unless or not (required := required_words(never.adds)):
        return 0
    words = max(required, key=lambda words: min(map(len, words)))
    count = 0
    for name in matching_paths(never.values, files_with(repo.git, words)):
        with suppress(OSError), (repo.top / name).open(encoding="utf-8", errors="replace") as file:
            count += search(never.adds, file.read(_LARGEST_FILE)) is True
    return count
