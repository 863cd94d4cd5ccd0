"""Records what the user says about a session with `mark`, `unmark` and `disable`.

Marks override the classifier.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rematch_git.base.errors import RematchError
from rematch_git.entries.library import Library
from rematch_git.entries.rows import FORMAT, DisableRow, MarkRow, standing_marks
from rematch_git.entries.signals import classes_cued, cues_by_class
from rematch_git.sessions.digest import Digest
from rematch_git.store import clock
from rematch_git.store.committing import waiting
from rematch_git.store.repository import Repository
from rematch_git.workflows.briefing import deliverable
from rematch_git.workflows.count import record
from rematch_git.workflows.delivery_checks import expect_entries_from_now
from rematch_git.workflows.digests import marked
from rematch_git.workflows.session_lookup import NoSuchSession, find_session


@dataclass(frozen=True, slots=True)
class Marked:
    session: str
    input: int  # counted from 1
    text: str
    redirect: bool
    entries: tuple[str, ...] | None  # those that it counts against; None for all
    recurred: tuple[str, ...]  # those that matched the session, and so gain a recurrence


@dataclass(frozen=True, slots=True)
class Chosen:
    session: str
    input: int  # counted from 1
    text: str


def choose_input(repo: Repository, session: str | None, number: int | None, *, redirect: bool) -> Chosen:
    """Return the input that `mark` or `unmark` would choose.

    Pass it on to them, as the session may grow meanwhile.
    """
    with repo.lock():
        digest = find_session(repo, session)
        index = _index(digest, number or (len(digest.inputs) if redirect else _last_redirect(repo, digest)))
        return Chosen(digest.session, index + 1, digest.inputs[index].text)


def mark(
    repo: Repository, session: str | None = None, number: int | None = None, entry_ids: Sequence[str] = ()
) -> Marked:
    """Mark an input, by default the last, as a correction.

    Without `entry_ids`, its words decide which entries it hits.
    """
    with repo.lock():
        library = repo.view().library
        named = [library[entry_id].entry for entry_id in entry_ids]
        digest = find_session(repo, session)
        index = _index(digest, number or len(digest.inputs))
        classes = [entry.redirect_class for entry in named] or [
            *classes_cued(digest.inputs[index].text, cues_by_class(library.entries))
        ]
        return _write(repo, digest, index, True, _holders(library, classes, entry_ids) if classes else None)


def unmark(repo: Repository, session: str | None = None, number: int | None = None) -> Marked:
    """Say that an input is not a correction. The default is the last input that was taken for one."""
    with repo.lock():
        digest = find_session(repo, session)
        return _write(repo, digest, _index(digest, number or _last_redirect(repo, digest)), False, None)


def _last_redirect(repo: Repository, digest: Digest) -> int:
    redirects = [at for at, said in enumerate(marked(repo.view(), digest).inputs, 1) if said.kind]
    if not redirects:
        raise RematchError(f"session {digest.session[:8]} has no correction; `rematch why` lists its inputs")
    return redirects[-1]


def _holders(library: Library, classes: Sequence[str | None], named: Sequence[str]) -> tuple[str, ...]:
    """A mark counts against the entries of its class, and against those with no class and no expectation."""
    return tuple(
        entry.id
        for entry in library.entries
        if entry.id in named
        or (entry.redirect_class in classes if entry.redirect_class else not entry.expect)
    )


def _index(digest: Digest, number: int) -> int:
    if not 1 <= number <= len(digest.inputs):
        raise RematchError(f"the session's inputs are 1 to {len(digest.inputs)}; `rematch why` lists them")
    return number - 1


def _write(
    repo: Repository, digest: Digest, index: int, redirect: bool, entries: tuple[str, ...] | None
) -> Marked:
    marks = standing_marks(repo.view().ledger.rows_of(digest.session))
    last = marks.get(index)
    serial = max((other.serial for other in marks.values()), default=0) + 1
    row = MarkRow(FORMAT, digest.session, clock.now(), digest.branch, index, redirect, serial, entries)
    if not last or (last.redirect, last.entries) != (redirect, entries):
        waiting.write_rows(repo, [row])
        if not repo.journal.is_history(digest.session):
            record(repo, [digest])  # count again: triggers ignore corrections, so a mark can change a match
    seen = repo.view().ledger.observation(digest.session)
    matched = [result for result in seen.results if result.loaded and result.hit] if seen else []
    recurred = tuple(dict.fromkeys(result.entry for result in matched if row.bears_on(result)))
    return Marked(digest.session, index + 1, digest.inputs[index].text, redirect, entries, recurred)


def disable(repo: Repository, entry_id: str, session: str | None = None) -> str | None:
    """Mute an entry in this clone. Returns its latest matched session, which now counts as harm."""
    with repo.lock():
        repo.view().library[entry_id]
        if entry_id in repo.settings.muted:
            return None
        try:
            find_session(repo, session)  # this counts the running session, which may be the latest match
        except NoSuchSession:
            if session:
                raise
        view = repo.view()
        trial = view.library[entry_id]
        matches = [outcome for outcome in view.ledger.hits(trial.key) if outcome.matched]
        latest = max(
            matches, key=lambda match: (match.at <= clock.horizon(), match.at, match.session), default=None
        )
        if latest:
            version = trial.entry.version
            row = DisableRow(
                FORMAT, latest.session, clock.now(), latest.branch, entry_id, version, trial.round
            )
            waiting.write_rows(repo, [row])
        repo.settings.mute(entry_id)
        return latest.session if latest else None


def enable(repo: Repository, entry_id: str) -> bool:
    """Unmute an entry, and return whether it was muted. The harm that `disable` counted stays."""
    if entry_id not in repo.settings.muted:
        repo.view().library[entry_id]
        return False
    repo.settings.unmute(entry_id)
    if not deliverable(repo.view(), [entry_id, *repo.settings.muted]):
        expect_entries_from_now(repo)
    return True
