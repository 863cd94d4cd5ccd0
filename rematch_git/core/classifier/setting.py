"""What happened just before and just after an input."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rematch_git.core.classifier.language import languages_of
from rematch_git.core.classifier.prose import Prose
from rematch_git.core.session import Call, Ending, Event, Input, Interrupt, Reply, Shell, Via
from rematch_git.core.words import words

_REPLY_END = 240  # characters in which a question still waits for its answer
_REPLY_START = 200
_FIRST_CALLS = 3  # a later `git restore` is the agent's own idea
_LONGEST_COMMAND = 2000
_COMPARED = 1000  # characters by which a repeated prompt is known
_RESTORE = re.compile(r"\bgit +(?:restore|checkout(?: +HEAD)?(?= +--(?: |$)| +\.(?: |$)))([^;&|\n]*)")
_RESET = re.compile(r"\bgit +reset +--hard(?: +HEAD)? *(?:$|[;&|\n])")


@dataclass(frozen=True, slots=True)
class Setting:
    input: Input
    follows_agent: bool
    asked: bool  # the agent's last words were a question or an offer
    interrupted: bool
    refused: bool
    repeated: bool  # nearly the same words as the input before
    user_restored: bool  # the user threw away an edit of the agent's, just before
    agent_restored: bool  # the agent did, just after
    admitted: bool  # the agent's answer owns up to a mistake


def settings(events: Sequence[Event]) -> Iterator[Setting]:
    """One for each input of the main thread."""
    inputs: list[Input] = []
    stretches: list[list[Event]] = [[]]  # what lies before, between and after the inputs
    for event in events:
        if isinstance(event, Input) and not event.subagent:
            inputs.append(event)
            stretches.append([])
        elif not event.subagent:
            stretches[-1].append(event)

    edited: set[str] = set()
    follows_agent = False
    earlier = ""
    for given, before, after in zip(inputs, stretches, stretches[1:], strict=False):
        work = [event for event in before if isinstance(event, Reply | Call)]
        calls = [event for event in work if isinstance(event, Call)]
        follows_agent = follows_agent or bool(work)
        edited.update(_name(path) for call in calls if call.ending is Ending.OK for path in call.changed)
        since = _since_agent_went_on(before)
        next_calls = [event for event in after if isinstance(event, Call)][:_FIRST_CALLS]
        yield Setting(
            input=given,
            follows_agent=follows_agent,
            asked=given.via is Via.PROMPT and bool(work) and _asks(work[-1]),
            interrupted=any(isinstance(event, Interrupt) for event in since),
            refused=given.via is Via.REFUSAL or any(map(_is_refusal, since)),
            repeated=bool(work) and _repeats(given.text, earlier),
            user_restored=any(_restores(e.command, edited) for e in since if isinstance(e, Shell)),
            agent_restored=any(_restores(call.command, edited) for call in next_calls),
            admitted=_admits(next((e.text for e in after if isinstance(e, Reply) and e.text), "")),
        )
        earlier = given.text


def _since_agent_went_on(before: list[Event]) -> list[Event]:
    """The events after the last call that ran. Hosts differ in where they put an aborted reply."""
    for index in reversed(range(len(before))):
        event = before[index]
        if isinstance(event, Call) and event.ending not in (Ending.REFUSED, Ending.ABORTED):
            return before[index + 1 :]
    return before


def _is_refusal(event: Event) -> bool:
    return isinstance(event, Call) and event.ending is Ending.REFUSED


def _asks(last: Reply | Call) -> bool:
    if not isinstance(last, Reply):
        return False
    prose = Prose(last.text[-_REPLY_END:])
    return "?" in prose.tokens or any(p.is_in(prose) for each in languages_of(prose) for p in each.asks)


def _admits(reply: str) -> bool:
    prose = Prose(reply[:_REPLY_START])
    return any(phrase.is_in(prose) for each in languages_of(prose) for phrase in each.admits)


def _repeats(text: str, earlier: str) -> bool:
    now, then = set(words(text[:_COMPARED])), set(words(earlier[:_COMPARED]))
    # Short prompts such as "commit and push" come round again in any session.
    return len(then) >= 5 and len(now & then) >= 0.8 * len(then) and len(now) <= 2 * len(then)


def _restores(command: str, edited: set[str]) -> bool:
    """Whether a command throws away uncommitted changes to a file that the agent edited."""
    if not edited or "git" not in (command := command[:_LONGEST_COMMAND]):
        return False
    for match in _RESTORE.finditer(command):
        arguments = {argument.strip("'\"") for argument in match[1].split()}
        only_unstages = arguments & {"--staged", "-S"} and not arguments & {"--worktree", "-W"}
        if not only_unstages and ("." in arguments or not edited.isdisjoint(map(_name, arguments))):
            return True
    return bool(_RESET.search(command))


def _name(path: str) -> str:
    """Only the file's name is compared, because the command may have run in any folder."""
    return path.replace("\\", "/").rpartition("/")[2]
