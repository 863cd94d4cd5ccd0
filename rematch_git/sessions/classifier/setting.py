"""What happened just before and just after an input."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rematch_git.base.words import words
from rematch_git.sessions.classifier.edits import Edits
from rematch_git.sessions.classifier.language import languages_of
from rematch_git.sessions.classifier.prose import Prose
from rematch_git.sessions.session import Call, Ending, Event, Input, Interrupt, Reply, Shell, Via

_REPLY_END = 240  # characters in which a question still waits for its answer
_REPLY_START = 200
_FIRST_CALLS = 3  # a later `git restore` is the agent's own idea
_COMPARED = 1000  # characters by which a repeated prompt is known
_CHANGING = re.compile(
    r"(?<![\w-])(?:commit|merge|rebase|cherry-pick|revert|reset|restore|checkout|apply|push|add|install|rm|mv|cp"
    r"|sed -i|tee|deploy|release|migrate|upgrade|fmt|format)(?![\w./-])"
    r"|--write|--fix|[^2&]> ?(?!/dev/null)[\w./]"
)


@dataclass(frozen=True)
class Setting:
    """What happened around one input.

    The agent's words are slow to analyse, so that is done only on demand.
    """

    input: Input
    follows_agent: bool
    agent_changed: bool  # it may have changed something by now
    last_words: str  # the agent's
    answer: str  # the agent's, to this input
    interrupted: bool
    refused: bool
    repeated: bool  # nearly the same words as the input before
    user_restored: bool  # the user threw away an edit of the agent's, just before
    agent_restored: bool  # the agent did, just after

    @cached_property
    def _said(self) -> Prose:
        return Prose(self.last_words[-_REPLY_END:])

    @cached_property
    def asked(self) -> bool:
        """The agent's last words were a question or an offer."""
        return self.input.via is Via.PROMPT and _asks(self._said)

    @property
    def proposed(self) -> bool:
        """Whether the agent's last words were a plan or an opinion, which people contest more often than a
        report.
        """
        return _proposes(self._said)

    @property
    def admitted(self) -> bool:
        """The agent's answer owns up to a mistake."""
        return _admits(self.answer)

    @property
    def volunteered(self) -> bool:
        """Whether the input is neither an answer nor a question.

        In those, mild words are often no objection.
        """
        return not self.asked and "?" not in self.input.text and "？" not in self.input.text


def settings(events: Sequence[Event]) -> Iterator[Setting]:
    """Yield the setting of each input of the main thread."""
    inputs: list[Input] = []
    stretches: list[list[Event]] = [[]]  # what lies before, between and after the inputs
    edits = Edits()
    changed, changed_by_then = False, []
    restores: set[int] = set()  # by identity, since two events can be equal
    # Here and below, `type` stands in for `isinstance`, which is slow to say no of a Struct.
    for event in events:
        if type(event) is not Reply and edits.follow(event):
            restores.add(id(event))
        changed = changed or (type(event) is Call and _changes(event))
        if type(event) is Input and not event.subagent:
            changed_by_then.append(changed)
            inputs.append(event)
            stretches.append([])
        elif not event.subagent:
            stretches[-1].append(event)

    follows_agent = False
    earlier: set[str] = set()
    for given, changed, before, after in zip(inputs, changed_by_then, stretches, stretches[1:], strict=False):
        work = [event for event in before if type(event) in (Reply, Call)]
        typed = set(words(given.text[:_COMPARED]))
        follows_agent = follows_agent or bool(work)
        since = _since_agent_went_on(before)
        next_calls = [event for event in after if type(event) is Call][:_FIRST_CALLS]
        yield Setting(
            input=given,
            follows_agent=follows_agent,
            agent_changed=changed,
            last_words=work[-1].text if work and isinstance(work[-1], Reply) else "",
            answer=next((event.text for event in after if type(event) is Reply and event.text), ""),
            interrupted=Interrupt in map(type, since),
            refused=given.via is Via.REFUSAL or any(map(_is_refusal, since)),
            repeated=bool(work) and _repeats(typed, earlier),
            user_restored=any(type(event) is Shell and id(event) in restores for event in since),
            agent_restored=not restores.isdisjoint(map(id, next_calls)),
        )
        earlier = typed


def _since_agent_went_on(before: list[Event]) -> list[Event]:
    """The events after the last call that ran. Hosts differ in where they put an aborted reply."""
    for index in reversed(range(len(before))):
        event = before[index]
        if isinstance(event, Call) and event.ending not in (Ending.REFUSED, Ending.ABORTED):
            return before[index + 1 :]
    return before


def _changes(call: Call) -> bool:
    return bool(call.changed or _CHANGING.search(call.command[:_COMPARED]))


def _is_refusal(event: Event) -> bool:
    return isinstance(event, Call) and event.ending is Ending.REFUSED


def _asks(said: Prose) -> bool:
    offers = (phrase for each in languages_of(said) for phrase in each.asks)
    return "?" in said.tokens or any(phrase.is_in(said) for phrase in offers)


def _proposes(said: Prose) -> bool:
    return any(phrase.is_in(said) for each in languages_of(said) for phrase in each.proposes)


def _admits(reply: str) -> bool:
    prose = Prose(reply[:_REPLY_START])
    return any(phrase.is_in(prose) for each in languages_of(prose) for phrase in each.admits)


def _repeats(now: set[str], then: set[str]) -> bool:
    # Short prompts such as "commit and push" come round again in any session.
    return len(then) >= 5 and len(now & then) >= 0.8 * len(then) and len(now) <= 2 * len(then)
