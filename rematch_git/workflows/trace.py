"""What rematch sees in one transcript. It needs no repository and changes nothing."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rematch_git.core.delivery import trials_in
from rematch_git.core.redirects import Kind, classify
from rematch_git.core.session import Call, Ending, Injection, Input, Interrupt, Reply, Session, Via
from rematch_git.hosts import transcripts


@dataclass(frozen=True, slots=True)
class TracedInput:
    text: str
    redirect: Kind | None
    via: Via
    inherited: bool  # from the session that this one was forked from


@dataclass(frozen=True, slots=True)
class Work:
    """What the subagents did, all together."""

    tool_calls: int
    tool_errors: int
    paths: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Trace:
    """The whole main thread: abandoned branches and what a fork inherited are part of it."""

    host: str
    session: str
    cwd: str
    branch: str | None
    parent: str | None  # set when the transcript is a subagent's own
    inputs: tuple[TracedInput, ...]
    interrupts: int
    tool_calls: int
    tool_errors: int  # calls that ran and failed, so no refusal, block or abort
    endings: dict[Ending, int]  # the calls by how they ended; `nothing-found` is among the errors
    models: tuple[str, ...]
    turns: int
    tokens: int
    paths: tuple[str, ...]  # read or changed; relative when inside `cwd`
    changed: tuple[str, ...]
    loaded: tuple[str, ...]  # entries, as id@version
    subagents: Work
    skipped: tuple[str, ...]


def trace(source: str) -> Trace:
    """`source` is a transcript's path, or `<path to opencode.db>#<session id>`."""
    with transcripts.no_garbage_collection():
        return _trace_of(transcripts.read(source))


def _trace_of(session: Session) -> Trace:
    main = [event for event in session.events if not event.subagent]
    inputs = [event for event in main if isinstance(event, Input)]
    calls = [event for event in main if isinstance(event, Call)]
    replies = [event for event in main if isinstance(event, Reply)]
    injected = "\n".join(event.text for event in main if isinstance(event, Injection))
    delegated = [event for event in session.events if event.subagent and isinstance(event, Call)]
    work = _work(calls, session.cwd)
    endings = Counter(call.ending for call in calls)
    return Trace(
        host=session.host,
        session=session.id,
        cwd=session.cwd,
        branch=session.branch,
        parent=session.parent,
        inputs=tuple(
            TracedInput(said.text, kind, said.via, said.inherited)
            for said, kind in zip(inputs, classify(session.events), strict=True)
        ),
        interrupts=sum(isinstance(event, Interrupt) for event in main),
        tool_calls=work.tool_calls,
        tool_errors=work.tool_errors,
        endings={ending: endings[ending] for ending in Ending},
        models=tuple(sorted({reply.model for reply in replies if reply.model})),
        turns=len(replies),
        tokens=sum(reply.tokens for reply in replies),
        paths=work.paths,
        changed=_shown((path for call in _done(calls) for path in call.changed), session.cwd),
        loaded=tuple(dict.fromkeys(trials_in(injected))),
        subagents=_work(delegated, session.cwd),
        skipped=session.skipped,
    )


def _work(calls: Sequence[Call], cwd: str) -> Work:
    failed = (Ending.ERROR, Ending.NOTHING_FOUND)
    paths = (path for call in _done(calls) for path in call.read + call.changed)
    return Work(len(calls), sum(call.ending in failed for call in calls), _shown(paths, cwd))


def _done(calls: Sequence[Call]) -> list[Call]:
    return [call for call in calls if call.ending is Ending.OK]


def _shown(paths: Iterable[str], cwd: str) -> tuple[str, ...]:
    folder = cwd.replace("\\", "/").rstrip("/") + "/" if cwd else ""
    plain = (path if "://" in path else posixpath.normpath(path.replace("\\", "/")) for path in set(paths))
    return tuple(sorted({path.removeprefix(folder) for path in plain}))
