"""Which human inputs reject, revert or correct the agent's work, decided without a model."""

import re
from collections.abc import Sequence
from enum import StrEnum

from rematch_git.core.classifier.prose import fold, own_words, sentences
from rematch_git.core.session import Call, Event, Input, Reply
from rematch_git.core.words import words


class Kind(StrEnum):
    NEGATION = "negation"
    REVERT = "revert"
    CORRECTION = "correction"
    MARK = "mark"  # the user ran `rematch mark`; no classifier gives it


_CUES = {
    Kind.REVERT: r"\b(undo|revert|roll back) (that|this|it)\b",
    Kind.NEGATION: r"^(no|nope)[,.!] |^(dont|do not|stop \w+ing)\b",
    Kind.CORRECTION: r"\b(wrong|instead|i said|i meant|why did you|you forgot)\b",
}
_PLAIN = "no not dont that thats this it the a use undo revert wrong try again change stop please for to"


def classify(events: Sequence[Event]) -> list[Kind | None]:
    """One label for each input of the main thread, in order."""
    labels: list[Kind | None] = []
    agent_acted = False
    for event in events:
        if isinstance(event, Reply | Call):
            agent_acted = True
        elif isinstance(event, Input) and not event.subagent:
            text = "\n".join(sentences(event.text)) if agent_acted else ""
            labels.append(next((kind for kind, cue in _CUES.items() if re.search(cue, text)), None))
    return labels


def names_topic(text: str) -> bool:
    return bool(topic_words(text))


def asks_to_remember(text: str) -> bool:
    return any(re.search(r"^(remember|always|never)\b|from now on", line) for line in sentences(text))


def topic_words(text: str) -> list[str]:
    return [word for word in dict.fromkeys(words(fold(own_words(text)))) if word not in _PLAIN.split()]
