"""What rematch sees in one transcript. It needs no repository and changes nothing."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.judge import Conduct, judge
from rematch_git.expectations.wording import in_words, quotes
from rematch_git.hosts import transcripts
from rematch_git.hosts.stores import tops_for
from rematch_git.rules.script_bodies import with_script_bodies
from rematch_git.sessions.delivery import trials_in
from rematch_git.sessions.places import Places
from rematch_git.sessions.recording import calls_in
from rematch_git.sessions.redirects import Kind, classify
from rematch_git.sessions.session import Call, Ending, Injection, Input, Interrupt, Reply, Session, Via
from rematch_git.sessions.steps import Steps
from rematch_git.sessions.tool_calls import in_time_order
from rematch_git.store.hooks.hook_checks import git_hooks
from rematch_git.store.location import locate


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
class TracedConduct:
    """How the session, including its subagents, fared against one expectation."""

    outcome: Conduct
    occasions: int
    broken: int
    stopped: int
    words: str
    quotes: tuple[str, ...]  # of the occasions that were broken or stopped


@dataclass(frozen=True, slots=True)
class Trace:
    """What a transcript's main thread holds, including abandoned branches and what a fork inherited."""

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
    expect: TracedConduct | None = None


def trace(source: str, expect: str | None = None) -> Trace:
    """Trace a transcript, given as a path or as `<database>#<session id>`.

    `expect` is the path of an entry's file.
    """
    expectation = _expectation_in(expect) if expect is not None else None
    with transcripts.no_garbage_collection():
        session = transcripts.read(source)
        return replace(_trace_of(session), expect=_judged(expectation, session) if expectation else None)


def _expectation_in(path: str) -> Expectation:
    from rematch_git.store.formats.expectations import parse_expectation

    try:
        return parse_expectation(Path(path).read_bytes(), path)
    except OSError as error:
        raise RematchError(f"cannot read {path}: {error.strerror}; give an entry's file") from error


def _judged(expectation: Expectation, session: Session) -> TracedConduct:
    tops = tops_for(session.cwd, _worktrees_around(session.cwd))
    hooks = cache(lambda: git_hooks(tops[0]) if tops else ())
    places = Places(session.cwd, tops, session.branch or "")
    calls = calls_in(in_time_order(session.events), places, hooks)
    found = judge(expectation, Steps(map(with_script_bodies, calls)))
    counts = (len(found.occasions), len(found.broken), len(found.stopped))
    return TracedConduct(
        found.outcome,
        *counts,
        in_words(expectation),
        tuple(quotes(expectation, [*found.broken, *found.stopped])),
    )


def _worktrees_around(folder: str) -> list[str]:
    from rematch_git.store.repository import Repository

    location = locate(folder) if os.path.isdir(folder) else None
    try:
        return [str(top) for top in Repository(location).worktrees()] if location else []
    except RematchError:
        return []  # Git refuses the repository, as it does another user's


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
