"""The last audit, kept for as long as nothing that it was made from has changed."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from rematch_git import __version__
from rematch_git.auditing.results import Audit
from rematch_git.base.hashes import short_hash
from rematch_git.store import revisions, working_tree
from rematch_git.store.atomic import write_whole
from rematch_git.store.formats.json_records import decode, masked_record
from rematch_git.store.location import COUNTERS, HISTORY
from rematch_git.store.repository import Repository
from rematch_git.store.skipped_rules import SKIPPED


class _Kept(msgspec.Struct):
    stamps: dict[str, str]
    audit: Audit


class AuditCache:
    def __init__(self, repo: Repository) -> None:
        self._location = repo.location
        self._git = repo.git
        self._repo = repo
        self._path = Path(repo.location.cache, f"audit-{repo.location.key}.json")

    def stamps(self, places: Iterable[str]) -> dict[str, str]:
        """Values that change with these places, the sessions, HEAD, the list of files, or what is saved."""
        names = working_tree.listing_of(self._git)
        whole = f"{__version__} {revisions.find_commit(self._git, 'HEAD')} {short_hash(names, 16)}"
        whole += f" {short_hash(self._saved(), 16)}"
        common = self._location.common
        own = (
            __file__,
            self._location.journal,
            *(os.path.join(common, name) for name in ("shallow", "config")),
        )
        return {place: _stamp(place) for place in (*own, *places) if place} | {"": whole}

    def _saved(self) -> str:
        """The tracked rules, the skips and the team's sessions, which may change without a commit."""
        view = self._repo.view()
        entries = [
            (t.entry.version, t.entry.source, t.status.archived) for t in view.library if t.entry.in_place
        ]
        folders = (SKIPPED, HISTORY, COUNTERS) if entries else (SKIPPED,)
        return str([entries, *map(view.tree.listing, folders)])

    def read(self) -> Audit | None:
        with suppress(OSError, ValueError):
            kept = decode(self._path.read_bytes(), _Kept)
            if kept.stamps == self.stamps(kept.stamps):
                return kept.audit
        return None

    def write(self, audit: Audit, stamps: dict[str, str]) -> None:
        """Save the audit, unless it quotes a secret from a rule file. Masking that would change its rules."""
        with suppress(OSError, ValueError):  # a read-only checkout, or a name that is no UTF-8
            body = msgspec.json.encode(_Kept(stamps, audit))
            if masked_record(body) == body:
                write_whole(self._path, body)


def _stamp(place: str) -> str:
    try:
        state = os.stat(place)
    except OSError:
        return ""
    return f"{state.st_size} {state.st_mtime_ns} {state.st_ctime_ns}"
