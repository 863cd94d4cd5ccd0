"""Warnings that rematch may propose: they match the offending call, and few other past calls."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from rematch_git.core.digest import Digest
from rematch_git.core.entry import Entry, Guard
from rematch_git.core.expect.expectation import Expectation
from rematch_git.core.expect.patterns import Pattern
from rematch_git.core.expect.run_patterns import run_fault
from rematch_git.core.guards import matches
from rematch_git.core.learning.cues import is_everyday
from rematch_git.core.learning.motives import Motive
from rematch_git.core.learning.repeats import same_topic
from rematch_git.core.learning.subjects import subjects
from rematch_git.core.steps import Action, Edit, Steps, ToolCall
from rematch_git.core.words import stem

FEW_CALLS = 2
FEW_SHARE = 0.01
CALLS_TRIED = 5_000
# A young clone has few past calls, so these stand in for them. They show up a pattern such as `.`.
_EVERYDAY = (
    *(ToolCall("bash", command=command) for command in ("ls", "git status", "cat README.md")),
    ToolCall("edit", edits=(Edit("README.md", "Hello"),)),
)
_FORBIDDING = (
    r"(?:don['’]?t|not|never|stop|avoid|no more|instead of)\s+(?:(?:ever|use|using|run|running)\s+)*`?"
)
_ADVISING = r"(?i)(?:^|[.,;:!]|\b(?:always|please|just|we|but|and|should))\s*(?:(?:use|run|prefer)\s+)?"
# What a complaint may name as the alternative before any session has run it.
_USUAL_PROGRAMS = (
    "bun bunx cargo deno fd gh gradle hatch jj mise mvn npm npx pdm pip pipenv pipx pnpm pnpx podman poetry "
    "pytest rg ruff uv uvx vitest yarn"
)


def with_warning(
    entry: Entry, motives: Sequence[Motive], history: Sequence[Digest], suggestion: Guard | None = None
) -> Entry:
    """With a ban on a command that the complaint forbids, or else a model's guard, if that passes."""
    for run in list(dict.fromkeys(_forbidden_commands(motives)))[:3]:
        never = Pattern(Action.RUN, (run,))
        if not run_fault(run) and _passes(partial(_runs, never), motives, history):
            return replace(
                entry, expect=Expectation(never, when=_instead(never, motives, history), enforce="warn")
            )
    if suggestion and _passes(partial(_guarded, suggestion), motives, history):
        return replace(entry, guard=suggestion)
    return entry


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


def _forbidden_commands(motives: Sequence[Motive]) -> Iterator[str]:
    for motive in motives:
        commands = [command for call in reversed(motive.calls) for command in call.commands or ()]
        runs = [
            (c.program, "".join(w for w in c.words[1:2] if re.fullmatch(r"[a-z][\w-]*", w))) for c in commands
        ]
        for program, verb in runs:
            said = re.search(rf"(?i)\b{_FORBIDDING}{re.escape(program)}(?![\w-])(?: +([\w-]+))?", motive.text)
            # "Don't git push" forbids no `git add` of the same run.
            if said and (said[1] == verb or (program, said[1]) not in runs):
                yield f"{program} {verb}".strip()


def _instead(never: Pattern, motives: Sequence[Motive], history: Sequence[Digest]) -> Pattern | None:
    """What the complaint says to run: a command in backticks, or a program that is known to be one."""
    past = (command for digest in history for call in digest.calls for command in call.commands or ())
    programs = set(_USUAL_PROGRAMS.split()) | {c.program for c in past if not is_everyday(stem(c.program))}
    for motive in motives:
        for said in re.finditer(rf"{_ADVISING}(?:`([\w ./:-]+)`|(?=(\w[\w-]*)))", motive.text):
            run = said[1] or said[2].lower()
            told = re.search(r"(?i)(use|run|prefer)\s", said[0])
            if not ((run.split()[:1] and run.split()[0] in programs) or (said[1] and told)) or run_fault(run):
                continue
            if not f"{never.values[0]} ".startswith(f"{run} ") and not run.startswith(never.values[0]):
                return Pattern(Action.RUN, (run,))
    return None


def _other_calls(motives: Sequence[Motive], history: Iterable[Digest]) -> Iterator[ToolCall]:
    """Past calls, except in runs that drew this complaint."""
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
