"""Which human inputs reject, revert or correct the agent's work, decided without a model.

Cues in the words and signs in what happened around them earn points. docs/classifier.md gives the method.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING

from rematch_git.sessions.session import Event, Via

# Most importers want only `Kind`, so the classifier and its patterns are imported on first use.
if TYPE_CHECKING:
    from rematch_git.sessions.classifier.setting import Setting

_ENOUGH = 10


class Kind(StrEnum):
    NEGATION = "negation"
    REVERT = "revert"
    CORRECTION = "correction"
    MARK = "mark"  # the user ran `rematch mark`; no classifier gives it


def classify(events: Sequence[Event]) -> list[Kind | None]:
    """One label for each input of the main thread, in order. None is an input that is no redirect."""
    from rematch_git.sessions.classifier.setting import settings

    return [_kind(setting) if setting.follows_agent else None for setting in settings(events)]


def names_topic(text: str) -> bool:
    """Whether a redirect says what it is about: "no, use tabs" does, "no, undo that" does not."""
    return bool(topic_words(text))


def asks_to_remember(text: str) -> bool:
    """Whether the text gives an instruction that is meant to outlast the session."""
    from rematch_git.sessions.classifier.language import languages_of
    from rematch_git.sessions.classifier.prose import Prose

    prose = Prose(text)
    return any(
        any(phrase.is_in(prose) for phrase in language.lasting)
        and not any(phrase.is_in(prose) for phrase in language.passing)
        for language in languages_of(prose)
    )


def topic_words(text: str) -> list[str]:
    """The content words in order, in lower case and without repeats. Code blocks and logs are left out."""
    from rematch_git.sessions.classifier.topics import content_words

    return content_words(text)


def _kind(setting: "Setting") -> Kind | None:
    from rematch_git.sessions.classifier.language import Sense
    from rematch_git.sessions.classifier.wording import Wording

    if setting.user_restored:
        return Kind.REVERT
    stopped = setting.interrupted or setting.refused
    wording = Wording(
        setting.input.text,
        answering=lambda: not stopped and setting.asked,
        agent_changed=setting.agent_changed,
    )
    points = wording.points
    objection = points(Sense.REVERT, Sense.NEGATION, Sense.ANSWER, Sense.CORRECTION, Sense.HINT)
    if not _signs_reach(_ENOUGH - objection - points(Sense.AGAINST, Sense.FAILURE), setting):
        return None
    if wording.is_own_slip:
        return None
    # Reverts and negations also count against entries without a class, so each needs enough evidence of its
    # own.
    if points(Sense.REVERT) + 6 * setting.agent_restored >= _ENOUGH:
        return Kind.REVERT
    if points(Sense.NEGATION, Sense.ANSWER) + 3 * stopped >= _ENOUGH:
        return Kind.NEGATION
    return Kind.CORRECTION


def _signs_reach(needed: float, setting: "Setting") -> bool:
    """Whether the events around the input earn the points needed.

    Of the ways to interrupt, only the strongest counts.

    The signs in the agent's words are slow to read, so each is read only if it can change the answer.
    """
    cut_in = max(
        10 * (setting.input.via is Via.REFUSAL),
        7 * setting.refused,
        5 * setting.interrupted,
        3 * (setting.input.via is Via.MID_RUN),
    )
    needed -= cut_in + 4 * setting.repeated + 6 * setting.agent_restored
    unprompted = 0 if cut_in else 2
    if 0 < needed <= 6 + unprompted:
        needed -= 6 * setting.admitted
    return needed <= 0 or (needed <= unprompted and (setting.volunteered or setting.proposed))
