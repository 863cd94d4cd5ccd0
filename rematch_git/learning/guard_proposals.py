"""Decides whether a draft may warn: its pattern must match the offending call, and few other past calls."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from rematch_git.entries.entry import Entry, Guard
from rematch_git.entries.guards import matches
from rematch_git.expectations.forms import Ban
from rematch_git.expectations.patterns import Pattern
from rematch_git.learning.motives import Motive
from rematch_git.learning.repeats import same_topic
from rematch_git.rules.english.subjects import subjects
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.steps import Edit, Steps, ToolCall

FEW_CALLS = 2
FEW_SHARE = 0.01
CALLS_TRIED = 5_000
# A new clone has few past calls, so these are tried too. They expose a pattern that is too broad, such as
# `.`.
_EVERYDAY = (
    *(ToolCall("bash", command=command) for command in ("ls", "git status", "cat README.md")),
    ToolCall("edit", edits=(Edit("README.md", "Hello"),)),
)


def with_warning(entry: Entry, motives: Sequence[Motive], history: Sequence[Digest]) -> Entry:
    """Make the entry's ban warn the agent, if that would have affected few other past calls."""
    ban = entry.expect
    if isinstance(ban, Ban) and _passes(partial(_runs, ban.never), motives, history):
        return replace(entry, expect=replace(ban, enforce="warn"))
    return entry


def guard_passes(guard: Guard, motives: Sequence[Motive], history: Sequence[Digest]) -> bool:
    return _passes(partial(_guarded, guard), motives, history)


def _runs(pattern: Pattern, call: ToolCall) -> bool:
    return bool(pattern.among(Steps([call])))


def _guarded(guard: Guard, call: ToolCall) -> bool:
    return bool(matches(guard, call.command, call.edited, call.added))


def _passes(hit: Callable[[ToolCall], bool], motives: Sequence[Motive], history: Iterable[Digest]) -> bool:
    if any(map(hit, _EVERYDAY)) or not any(hit(call) for motive in motives for call in motive.calls):
        return False
    calls = list(_other_calls(motives, history))[-CALLS_TRIED:]
    few = int(max(FEW_CALLS, FEW_SHARE * len(calls)))
    return next(islice(filter(hit, calls), few, None), None) is None


def _other_calls(motives: Sequence[Motive], history: Iterable[Digest]) -> Iterator[ToolCall]:
    """Yield past calls, except those to which the user objected with this complaint."""
    topics = [subjects(motive.text).keys() for motive in motives]
    for digest in history:
        own = [motive.input for motive in motives if motive.digest.session == digest.session]
        if None in own:
            continue
        objections = {
            index
            for index, said in enumerate(digest.inputs)
            if index in own or (said.kind and any(same_topic(subjects(said.text), topic) for topic in topics))
        }
        yield from (
            call for call in digest.calls if (call.command or call.edits) and call.input + 1 not in objections
        )
