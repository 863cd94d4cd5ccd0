"""Finds the commit that removed the definition of an identifier, a configuration key or a task."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from rematch_git import __version__
from rematch_git.base.regex_files import patterns_in
from rematch_git.rules.tasks import holds_tasks
from rematch_git.store.atomic import write_whole
from rematch_git.store.removals import Hunk, Removals

TASK = "task "  # before a name, it asks for the task of that name
_SETTINGS = re.compile(r"\.(?:jsonc?|ya?ml|toml|ini|cfg|conf|properties)$|(?:^|/)\.env")
_SAMPLES = re.compile(r"(?i)(?:^|/)(?:vendor|node_modules|third_party|testdata|fixtures?|dist)/")
_LONGEST_LINE = 400


class Removal(msgspec.Struct, frozen=True):
    commit: str
    new_name: str | None = None


class _Searched(msgspec.Struct):
    """The last search. The next one reads only the commits since, unless it has new names."""

    version: str
    tip: str
    found: dict[str, Removal | None]
    is_cut_short: bool


def removed_definitions(names: set[str], history: Removals, kept: Path | None) -> dict[str, Removal]:
    """The last removal of each name that was once defined. The file `kept` saves work between calls."""
    last = _last_search(kept, names, history) if names else None
    wanted = set(names)
    words = {name.removeprefix(TASK) for name in wanted}
    found = dict(_first_removals(history.hunks(words, last.tip if last else history.since), wanted, words))
    if last:
        history.is_cut_short |= last.is_cut_short
        found = {name: removal for name in names if (removal := last.found[name])} | found
    if kept and names and history.tip:
        search = _Searched(__version__, history.tip, dict.fromkeys(names) | found, history.is_cut_short)
        with suppress(OSError):  # a read-only checkout
            write_whole(kept, msgspec.json.encode(search))
    words = {name.removeprefix(TASK) for name in names}
    return found | dict(_first_removals(history.pending_hunks(words), set(names), words))


def _last_search(kept: Path | None, names: set[str], history: Removals) -> _Searched | None:
    with suppress(OSError, msgspec.DecodeError):
        last = msgspec.json.decode(kept.read_bytes(), type=_Searched) if kept else None
        if last and last.version == __version__ and names <= last.found.keys() and history.follows(last.tip):
            return last
    return None


def _first_removals(
    hunks: Iterable[tuple[str, Hunk]], wanted: set[str], words: set[str]
) -> Iterator[tuple[str, Removal]]:
    """It takes what it finds out of both sets, so that the search ends when nothing is left."""
    for word, hunk in hunks:
        forms = {word, TASK + word}
        for name in forms & wanted:
            if line := _definition(name, hunk):
                wanted.remove(name)
                yield name, Removal(hunk.commit, _new_name(word, line, hunk))
        if not forms & wanted:
            words.discard(word)


def _definition(name: str, hunk: Hunk) -> str | None:
    word = name.removeprefix(TASK)
    if _SAMPLES.search(hunk.path) or (name != word and not holds_tasks(hunk.path)):
        return None
    kind = "tasks" if name != word else "settings" if _SETTINGS.search(hunk.path) else "code"
    shapes = "|".join(each.pattern for each in patterns_in(__package__, "definitions.txt")[kind])
    pattern = re.compile(shapes.replace("NAME", re.escape(word)))
    lines = (line for line in hunk.removed if word in line and len(line) < _LONGEST_LINE)
    return next(filter(pattern.search, lines), None)


def _new_name(word: str, line: str, hunk: Hunk) -> str | None:
    """A rename leaves all else in the hunk as it was, so a look-alike that took its place does not count."""
    before, _, after = line.partition(word)
    if len(hunk.removed) != len(hunk.added):
        return None
    successor = hunk.added[hunk.removed.index(line)]
    found = re.fullmatch(rf"{re.escape(before)}([\w:.-]+){re.escape(after)}", successor)
    is_renamed = found and [each.replace(word, found[1]) for each in hunk.removed] == hunk.added
    return found[1] if found and is_renamed else None
