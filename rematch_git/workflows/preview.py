"""Trying an entry on this clone's past sessions."""

from rematch_git.entries.entry import Entry
from rematch_git.entries.evidence.preview import Preview, preview_of
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.workflows.digests import past_sessions


def preview(repo: Repository, entry: Entry) -> Preview:
    now = clock.now()
    return preview_of(entry, [digest for digest in past_sessions(repo) if digest.at <= now])
