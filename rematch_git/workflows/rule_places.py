"""Where each tracked rule is, remembered for as long as all is well. Reading the rule files is slow."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec

import rematch_git
from rematch_git.base.hashes import short_hash
from rematch_git.entries.entry import Entry
from rematch_git.rules.in_place import RuleLocation
from rematch_git.store import working_tree
from rematch_git.store.atomic import write_whole
from rematch_git.store.briefing import stamps_of
from rematch_git.store.repository import Repository


@dataclass(frozen=True, slots=True)
class RulePlaces:
    """Both are by the entry's id."""

    locations: dict[str, RuleLocation]
    dead_globs: dict[str, tuple[str, ...]]  # only of the entries that have any


@dataclass(frozen=True, slots=True)
class _Kept:
    key: str  # of the entries and the list of files
    watched: list[str]
    stamps: list[int]
    places: RulePlaces


def rule_places(repo: Repository, entries: Sequence[Entry], revision: str | None) -> RulePlaces:
    if revision:
        return _read(repo, entries, revision)[0]
    path = repo.cache / f"places-{repo.location.key}.json"
    about = [str(repo.top), *((entry.id, entry.version, entry.in_place) for entry in entries)]
    key = short_hash(ascii(about).encode() + working_tree.listing_of(repo.git), 16)
    with suppress(OSError, ValueError):
        kept = msgspec.json.decode(path.read_bytes(), type=_Kept)
        if kept.key == key and kept.stamps == stamps_of(kept.watched):
            return kept.places
    read_at = time.time_ns()
    places, watched = _read(repo, entries, None)
    # A lost rule or a dead glob can be mended in places that are not watched, so neither is remembered.
    if not places.dead_globs and all(each.state == "held" for each in places.locations.values()):
        with suppress(OSError, ValueError):  # a read-only checkout, or a name that is not UTF-8
            stamps = stamps_of(watched)
            if all(os.stat(each).st_ctime_ns < read_at for each in watched if os.path.exists(each)):
                write_whole(path, msgspec.json.encode(_Kept(key, watched, stamps, places)))
    return places


def _read(repo: Repository, entries: Sequence[Entry], revision: str | None) -> tuple[RulePlaces, list[str]]:
    """Also returns the paths whose change could move a rule."""
    from rematch_git.rules.files.sizes import places_read
    from rematch_git.workflows.dead_globs import DeadGlobs
    from rematch_git.workflows.in_place import locate_in, rule_files_for

    files = rule_files_for(repo, entries, revision)
    globs = DeadGlobs(repo, files.project.files, repo.journal.digests)
    dead = {e.id: found for e in entries if (found := globs.of(e.text, e.trigger.paths, e.expect))}
    watched = [] if revision else [rematch_git.__file__, *places_read(files.project, files.book)]
    return RulePlaces(locate_in(files, entries), dead), watched
