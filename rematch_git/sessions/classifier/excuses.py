"""Words that sound like an objection, but are not about the agent's work."""

from collections.abc import Iterator

from rematch_git.sessions.classifier.language import Language, languages_of
from rematch_git.sessions.classifier.phrases import Phrase
from rematch_git.sessions.classifier.prose import Prose


def is_own_slip(prose: Prose) -> bool:
    """Whether the user is correcting their own mistake, which is not the agent's fault."""
    return any(any(_spans(each.slips, prose)) and not _blames(each, prose) for each in languages_of(prose))


def excused_spans(prose: Prose, *, agent_changed: bool) -> list[tuple[int, int]]:
    """Find the parts that do not blame the agent: a request for advice, a Git chore, or a new task."""
    excused = []
    for each in languages_of(prose):
        sentences = _spans(each.advice if agent_changed else each.advice + each.chores, prose)
        spans = [(start, prose.text.find("\n", start)) for start, _ in sentences]
        spans += [(start, len(prose.text)) for start, _ in _spans(each.tasks, prose)]
        if any(_spans(each.praise, prose)):
            spans += [(start, len(prose.text)) for start, _ in _spans(each.requests, prose)]
        excused += spans if spans and not _blames(each, prose) else []
    return excused


def _blames(language: Language, prose: Prose) -> bool:
    return any(_spans(language.blames, prose))


def _spans(phrases: tuple[Phrase, ...], prose: Prose) -> Iterator[tuple[int, int]]:
    return (span for phrase in phrases if phrase.could_be_in(prose) for span in phrase.spans(prose))
