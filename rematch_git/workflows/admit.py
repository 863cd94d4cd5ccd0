"""Admits entries. Every new entry passes the gate here, and every new version starts its trial here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Literal

from rematch_git.base.hashes import short_hash
from rematch_git.base.problems import BadFile
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.decision_messages import commit_message
from rematch_git.entries.entry import Entry, id_fault
from rematch_git.entries.evidence.history import without_arm
from rematch_git.entries.gate import Refusal, duplicate_refusal, judge
from rematch_git.entries.library import Library, Trial
from rematch_git.entries.rows import FORMAT, EvidenceRow, standing_marks
from rematch_git.entries.signals import Reading, cues_by_class
from rematch_git.sessions.digest import Digest
from rematch_git.store import clock
from rematch_git.store.committing import waiting
from rematch_git.store.journal import FileKind
from rematch_git.store.personal_files import personal_folder
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.digests import PAST_SESSIONS, past_sessions

if TYPE_CHECKING:
    from rematch_git.workflows.rule_controls import RuleControls

BASELINE_SIGNATURES = 2_000
THROUGH_THE_GATE = "put on trial"
# Never reword this. In a stored admission, only this text shows that the entry did not pass the gate.
SEEN_IN_A_FILE = "a new version of the entry's file"


@dataclass(frozen=True, slots=True)
class Admission:
    outcome: Literal["admitted", "duplicate", "refused"]
    id: str  # for a duplicate, that of the entry which already says it
    refusal: Refusal | None = None
    decision: Decision | None = None


class Past:
    """The past sessions with which new entries are compared. Each thing is read once, when it is needed."""

    def __init__(
        self, repo: Repository, given: list[Digest] | None = None, *, as_stored: bool = False
    ) -> None:
        self._repo, self._given = repo, given
        self._sessions = cache(partial(past_sessions, repo, as_stored=as_stored))

    def sessions_for(self, entry: Entry) -> list[Digest]:
        """A tracked rule gets them all, since it may be older than the latest thousand."""
        if self._given is not None:
            return self._given
        return self._sessions(None if entry.in_place else PAST_SESSIONS)

    @cached_property
    def rule_controls(self) -> "RuleControls":
        from rematch_git.workflows.rule_controls import RuleControls

        return RuleControls(self._repo)


def admit(
    repo: Repository, candidate: Entry, *, by: str = "user", past: list[Digest] | None = None
) -> Admission:
    """Put a new entry through the gate and, if it passes, write it and its admission. No commit.

    `past` are the sessions with which it is compared. By default they are this clone's past sessions.
    """
    with repo.lock():
        return Admitter(repo, past).admit(candidate, by)


class Admitter:
    """Admits several entries, and reads the library once. The caller holds the lock."""

    def __init__(self, repo: Repository, past: list[Digest] | None = None) -> None:
        self._repo = repo
        self._past = Past(repo, past)
        self.view = repo.view()

    def admit(self, candidate: Entry, by: str = "user") -> Admission:
        from rematch_git.store.formats.entry_files import entry_bytes

        if _unseen(self.view):
            admit_unseen(self._repo)
            self.view = self._repo.view()
        repo, view, library = self._repo, self.view, self.view.library
        candidate, refusal = vet(candidate, view)
        if refusal and refusal.duplicate_of:
            if not candidate.personal or refusal.duplicate_of in view.personal_ids:
                _add_evidence(repo, view, candidate, refusal.duplicate_of)
            return Admission("duplicate", refusal.duplicate_of, refusal)
        if refusal:
            return Admission("refused", candidate.id, refusal)
        earlier = [d.round for d in library.life_of(candidate.id) if d.version == candidate.version]
        round_number = max(earlier, default=0) + 1
        decision = admission_of(repo, view, candidate, by, THROUGH_THE_GATE, round_number, self._past)
        kind = FileKind.CHANGE if by == "user" else FileKind.ENTRY
        path = f"{_folder_of(repo, view, candidate.personal)}/{candidate.id}.yaml"
        waiting.write_file(repo, path, kind, entry_bytes(candidate), commit_message(decision))
        view.library = Library(
            [*library.entries, candidate], [*library.decisions, decision], library.unreadable
        )
        record_decision(repo, view, decision)
        return Admission("admitted", candidate.id, decision=decision)


def vet(candidate: Entry, view: View) -> tuple[Entry, Refusal | None]:
    """Return the candidate as its file would be read back, and the gate's refusal if any.

    Nothing is written.
    """
    from rematch_git.entries.duplicates import near_duplicates
    from rematch_git.entries.lint import lint
    from rematch_git.store.formats.entry_files import entry_bytes, parse_entry

    if fault := id_fault(candidate.id):
        return candidate, Refusal("id", fault)
    if faults := lint(candidate):
        return candidate, Refusal("lint", faults[0].message)
    try:
        read_back = parse_entry(entry_bytes(candidate), f"{candidate.id}.yaml")
    except BadFile as error:
        return candidate, Refusal("lint", error.problem.message)
    candidate = replace(read_back, personal=candidate.personal)
    namesake = view.library.get(candidate.id)
    if namesake and near_duplicates(candidate, namesake.entry):
        return candidate, duplicate_refusal(namesake)
    if namesake or candidate.id in view.library.unreadable:
        remedy = f"choose another id, or change that entry with `rematch edit {candidate.id}`"
        return candidate, Refusal("id", f"the id {candidate.id} is taken; {remedy}")
    return candidate, judge(candidate, view.library, view.policy.caps, clock.now())


def admit_unseen(repo: Repository) -> list[Decision]:
    """Start the trial of each version that someone wrote or edited by hand."""
    if not _unseen(repo.view()):
        return []
    with repo.lock():
        view = repo.view()
        past = Past(repo, as_stored=not any(trial.entry.expect for trial in _unseen(view)))
        admissions = [
            admission_of(repo, view, t.entry, "user", SEEN_IN_A_FILE, t.round, past) for t in _unseen(view)
        ]
        for admission in admissions:
            record_decision(repo, view, admission)
        return admissions


def _unseen(view: View) -> list[Trial]:
    return [trial for trial in view.library if not trial.admission]


def readings(view: View, digests: Iterable[Digest], *more: Entry) -> list[Reading]:
    """Prepare past sessions for judging against the library's entries and those in `more`."""
    cues = cues_by_class([*view.library.entries, *more])
    return [Reading(digest, cues, standing_marks(view.ledger.rows_of(digest.session))) for digest in digests]


def admission_of(
    repo: Repository,
    view: View,
    entry: Entry,
    by: str,
    because: str,
    round_number: int,
    past: Past | None = None,
) -> Decision:
    now, past = clock.now(), past or Past(repo)
    before = [digest for digest in past.sessions_for(entry) if digest.at <= now]
    signatures = [signature for digest in reversed(before) for signature in digest.errors]
    signatures += view.ledger.error_signatures(now, PAST_SESSIONS)
    admission = Decision(
        entry=entry.id,
        status=Status.PROVISIONAL,
        text=entry.text,
        because=because,
        version=entry.version,
        round=round_number,
        at=now,
        by=by,
        trigger=entry.trigger,
        redirect_class=entry.redirect_class,
        cues=entry.cues,
        expect=entry.expect,
        baseline=frozenset(list(dict.fromkeys(signatures))[:BASELINE_SIGNATURES]),
    )
    if entry.in_place and before:
        before = past.rule_controls.of(entry, before)
    return replace(admission, without=without_arm(admission, readings(view, before, entry), entry.evidence))


def record_decision(repo: Repository, view: View, decision: Decision) -> None:
    folder = _folder_of(repo, view, decision.entry in view.personal_ids)
    waiting.write_decision(repo, decision, folder, commit_message(decision))


def _folder_of(repo: Repository, view: View, is_personal: bool) -> str:
    return personal_folder(repo.location) if is_personal else view.policy.entries_dir


def _add_evidence(repo: Repository, view: View, candidate: Entry, entry_id: str) -> None:
    """Record that a duplicate was proposed.

    Without a session, the text's hash is used, so a repeat adds nothing.
    """
    grounds = [(item.session, item.input) for item in candidate.evidence]
    known = {row.session for row in view.ledger.evidence_for(entry_id)}
    rows = [
        EvidenceRow(
            format=FORMAT, session=session, at=clock.now(), branch=repo.branch(), entry=entry_id, input=index
        )
        for session, index in grounds or [(short_hash(candidate.text, 16), None)]
        if session not in known
    ]
    waiting.write_rows(repo, rows)
