"""`rematch learn`: drafts an entry from a complaint about a session, and tries it on past sessions."""

from collections.abc import Callable
from dataclasses import dataclass

from rematch_git.base.errors import RematchError
from rematch_git.base.words import words
from rematch_git.entries.entry import Entry
from rematch_git.expectations.measurement import measure
from rematch_git.learning.candidates import MOTIVES_USED, lesson_in, obstacle
from rematch_git.learning.drafting import Drafted, draft
from rematch_git.learning.existing_rules import PERSONAL, contradicted, repeated, standing_note
from rematch_git.learning.motives import Motive
from rematch_git.learning.past import Past
from rematch_git.learning.repeats import same_topic
from rematch_git.models.model import Model
from rematch_git.models.model_settings import call_log, chosen
from rematch_git.rules.english.cues import cues_for_text
from rematch_git.rules.english.reader import expectations_for
from rematch_git.rules.english.subjects import subjects
from rematch_git.rules.meaning import Meaning
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import match
from rematch_git.sessions.recording import INPUT_CHARACTERS
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import readings
from rematch_git.workflows.session_lookup import NoSuchSession, find_session


@dataclass(frozen=True, slots=True)
class Learned:
    """The draft that `learn` made. It is not stored yet."""

    entry: Entry
    remark: str | None = None  # what the user should know about the draft
    contradicts: Meaning | None = None


@dataclass(frozen=True, slots=True)
class PastMatches:
    sessions: int
    matched: tuple[Digest, ...]  # the latest first
    redirected: frozenset[str]  # the sessions, matched or not, with a redirect of the entry's class


def session_to_learn_from(repo: Repository, name: str | None) -> Digest | None:
    """The named or the latest session, which may still be open. None when the clone has seen none."""
    try:
        return find_session(repo, name)
    except NoSuchSession:
        if name:
            raise
        return None


def learn(
    repo: Repository,
    complaint: str,
    session: Digest | None,
    *,
    use_model: bool = True,
    amend: Callable[[Entry], Entry] = lambda entry: entry,
) -> Learned:
    """Draft an entry in at most two model calls, storing nothing.

    The caps are checked after `amend` is applied.
    """
    if len(complaint) > INPUT_CHARACTERS:
        raise RematchError(
            f"the complaint is over {INPUT_CHARACTERS:,} characters; say it in a sentence or two"
        )
    if not words(text := lesson_in(complaint)):
        raise RematchError('the complaint has no words of your own; try: rematch learn "use pnpm, not npm"')
    if not subjects(text) and not cues_for_text(text):
        raise RematchError('the complaint names no subject; say what to do, such as "use pnpm, not npm"')
    past = Past(repo)
    motives = _motives(past, past.marked(session), complaint) if session else []
    plain = past.candidate(motives, complaint)
    drafted = _by_model(past, amend(plain), motives) if motives and use_model else None
    if drafted and drafted.entry:
        entry, remarks = drafted.entry, [*drafted.dropped, *([PERSONAL] if drafted.personal else [])]
        contradicts, repeats = drafted.contradicts, drafted.repeats
    else:
        entry, remarks = amend(plain), [drafted.reason] if drafted else []
        contradicts, repeats = contradicted(entry, past.rules), repeated(entry, past.rules)
    if not session:
        remarks.append("no session is known yet, so the draft is based only on your words")
    elif entry.expect and not any(motive.shows_broken(entry.expect) for motive in motives):
        remarks.append(
            f"session {session.session[:8]} does not break its expectation; if you meant another session, "
            "name it with `--session`"
        )
    if entry.expect and (demands := len(expectations_for(entry.text, (), past.scope))) > 1:
        remarks.append(
            f"its text asks for {demands} things, and rematch checks only one of them; learn the others "
            "separately"
        )
    remarks.append(standing_note(contradicts, repeats))
    return Learned(entry, "; ".join(filter(None, remarks)) or None, contradicts)


def _by_model(past: Past, plain: Entry, motives: list[Motive]) -> Drafted | None:
    """Ask the model for a draft, or return None if no model is chosen."""
    repo, view = past.repo, past.view
    if not (choice := chosen(repo)):
        return None
    may_narrow = bool(motives[0].calls_before)
    if refusal := obstacle(plain, view.library, view.policy.caps, clock.now(), may_narrow=may_narrow):
        return Drafted(None, f"the model was not asked: {refusal.message}")
    try:
        drafted = draft(
            Model(choice, call_log(repo), clock.now), view, plain, motives, past.digests, past.rules
        )
    except RematchError as error:
        drafted = Drafted(None, f"the model failed: {error}")
    return drafted if drafted.entry else Drafted(None, f"these are your own words, as {drafted.reason}")


def _motives(past: Past, session: Digest, complaint: str) -> list[Motive]:
    """Return the complaint, tied to a similar correction in this session if any, and then similar ones in
    others.
    """
    topic = subjects(complaint)
    alike = [
        Motive.at(digest, index)
        for digest in [
            session,
            *(other for other in reversed(past.digests) if other.session != session.session),
        ]
        for index, said in reversed(list(enumerate(digest.inputs)))
        if said.kind and same_topic(topic, subjects(said.text))
    ]
    index = next((motive.input for motive in alike if motive.digest is session), None)
    return [Motive(session, index, complaint), *(m for m in alike if m.digest is not session)][:MOTIVES_USED]


def preview(repo: Repository, entry: Entry) -> PastMatches:
    past = Past(repo)
    sessions = readings(past.view, reversed(past.digests), entry)
    redirected = (
        reading.digest.session
        for reading in sessions
        if any(entry.redirect_class in classes for classes in reading.classes.values())
    )
    hit = (reading.digest for reading in sessions if match(entry.trigger, reading.task).hit)
    matched = (each.digest for each in measure(entry.expect, hit).with_occasion()) if entry.expect else hit
    return PastMatches(len(sessions), tuple(matched), frozenset(redirected))
