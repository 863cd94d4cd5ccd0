"""`learn`: draft an entry from a complaint about a session, and hold it against the past."""

from collections.abc import Callable
from dataclasses import dataclass

from rematch_git.core.digest import Digest
from rematch_git.core.entry import Entry
from rematch_git.core.errors import RematchError
from rematch_git.core.learning.candidates import MOTIVES_USED, lesson_in, obstacle, plain_candidate
from rematch_git.core.learning.cues import cues_for_text
from rematch_git.core.learning.derive import class_for, id_for, trigger_for_text
from rematch_git.core.learning.guard_proposals import with_warning
from rematch_git.core.learning.motives import Motive
from rematch_git.core.learning.repeats import same_topic
from rematch_git.core.learning.subjects import subjects
from rematch_git.core.predicate import match
from rematch_git.core.recording import INPUT_CHARACTERS
from rematch_git.core.words import words
from rematch_git.models.model import Model
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import readings
from rematch_git.workflows.learning.drafting import draft
from rematch_git.workflows.learning.model_settings import call_log, chosen
from rematch_git.workflows.learning.past import Past
from rematch_git.workflows.sessions import NoSuchSession, find_session


@dataclass(frozen=True, slots=True)
class Lesson:
    entry: Entry
    remark: str | None = None  # why it is in the user's words although a model is chosen


@dataclass(frozen=True, slots=True)
class Preview:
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
) -> Lesson:
    """At most two calls. Nothing is stored. The limits are asked about the draft as `amend` changes it."""
    if len(complaint) > INPUT_CHARACTERS:
        raise RematchError(
            f"the complaint is over {INPUT_CHARACTERS:,} characters; say it in a sentence or two"
        )
    if not words(text := lesson_in(complaint)):
        raise RematchError('the complaint has no words of your own; try: rematch learn "use pnpm, not npm"')
    if not subjects(text) and not cues_for_text(text):
        raise RematchError('the complaint names no subject; say what to do, such as "use pnpm, not npm"')
    past = Past(repo)
    view = past.view
    if session is None:
        cues = cues_for_text(text)
        entry = Entry(id_for(text, view.entry_paths), text, trigger_for_text(text), class_for(cues), cues)
        return Lesson(entry, "no session is known yet, so the predicate comes from your words")
    motives = _motives(past, past.marked(session), complaint)
    plain = amend(plain_candidate(motives, complaint, past.digests, view.library))
    own_words = with_warning(plain, motives, past.digests)
    if not (choice := chosen(repo) if use_model else None):
        return Lesson(own_words)
    if refusal := obstacle(plain, view.library, view.policy.caps, clock.now()):
        return Lesson(own_words, f"the model was not asked: {refusal.message}")
    try:
        drafted = draft(Model(choice, call_log(repo), clock.now), view, plain, motives, past.digests)
    except RematchError as error:
        return Lesson(own_words, f"these are your own words, as the model failed: {error}")
    return (
        Lesson(drafted.entry)
        if drafted.entry
        else Lesson(own_words, f"these are your own words, as {drafted.reason}")
    )


def _motives(past: Past, session: Digest, complaint: str) -> list[Motive]:
    """The complaint, placed at the redirect that it repeats if there is one; then like ones elsewhere."""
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


def preview(repo: Repository, entry: Entry) -> Preview:
    past = Past(repo)
    sessions = readings(past.view, reversed(past.digests), entry)
    redirected = (
        reading.digest.session
        for reading in sessions
        if any(entry.redirect_class in classes for classes in reading.classes.values())
    )
    matched = (reading.digest for reading in sessions if match(entry.trigger, reading.task).hit)
    return Preview(len(sessions), tuple(matched), frozenset(redirected))
