"""A digest: the little that rematch needs of a session. It stays in the journal, never in Git."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from rematch_git.core import delivery
from rematch_git.core.clusters import Failure, clusters_in
from rematch_git.core.families import family_of
from rematch_git.core.hashes import session_hash
from rematch_git.core.redirects import Kind, classify, names_topic
from rematch_git.core.rows import LabelSource
from rematch_git.core.session import Call, Ending, Event, Injection, Input, Interrupt, Reply, Session, Via
from rematch_git.core.times import from_epoch

INPUT_CHARACTERS = 8_000
CALLS_KEPT = 400


@dataclass(frozen=True, slots=True)
class Said:
    """A human input with its label."""

    text: str
    via: Via = Via.PROMPT
    previous: str = ""  # the end of what the agent said before it
    kind: Kind | None = None  # None when it is no redirect
    topical: bool = False  # False when a redirect names no topic, so that its class is unknown
    redirect_class: str | None = None  # only a model names one


@dataclass(frozen=True, slots=True)
class Deed:
    """A tool call, cut down to what a guard could match."""

    after_input: int  # the index of the input that it followed
    command: str = ""
    paths: tuple[str, ...] = ()
    written: str = ""


@dataclass(frozen=True, slots=True)
class Digest:
    session: str  # the hash of the id
    id: str
    host: str
    source: str
    at: datetime
    branch: str
    events: int
    family: str
    models: tuple[str, ...]
    tokens: int
    turns: int
    inputs: tuple[Said, ...]
    paths: tuple[str, ...] = ()
    interrupts: tuple[int, ...] = ()  # each is the index of the input whose run was stopped
    errors: tuple[str, ...] = ()
    clusters: tuple[tuple[Failure, ...], ...] = ()
    loaded: tuple[str, ...] = ()
    withheld: tuple[str, ...] = ()
    exported: tuple[str, ...] = ()
    guarded: tuple[str, ...] = ()  # a trial for each hit of its guard
    skills_opened: tuple[str, ...] = ()
    deeds: tuple[Deed, ...] = ()
    labels: LabelSource = "embedded"
    classes_offered: tuple[str, ...] = ()  # the classes that the labelling model could choose from


def digest_of(
    session: Session, source: str, tops: Sequence[str], branch: str, now: datetime
) -> Digest | None:
    """None when the session does not count. `branch` and `now` stand in for what the transcript lacks."""
    own = [event for event in session.events if not event.inherited]
    replies = [event for event in own if isinstance(event, Reply)]
    inputs = _inputs(session.events)
    if session.parent or not inputs or not replies:
        return None
    calls = [event for event in own if isinstance(event, Call)]
    injected = "\n".join(event.text for event in session.events if isinstance(event, Injection))
    own_injected = "\n".join(event.text for event in own if isinstance(event, Injection))
    blocks = "\n".join(call.message for call in calls if call.ending is Ending.BLOCKED)
    main_models = Counter(reply.model for reply in replies if not reply.subagent and reply.model)
    last = max(event.at for event in own)
    placed = list(_with_input_index(own))
    return Digest(
        session=session_hash(session.id),
        id=session.id,
        host=session.host,
        source=storable(source),
        at=from_epoch(last) if last > 0 else now,
        branch=delivery.branch_in(own_injected) or delivery.branch_in(injected) or storable(branch),
        events=len(own),
        family=family_of(main_models.most_common(1)[0][0] if main_models else ""),
        models=_unique(reply.model for reply in replies if reply.model),
        tokens=max(0, sum(reply.tokens for reply in replies)),
        turns=len(replies),
        inputs=inputs,
        paths=touched_paths(calls, session.cwd, tops),
        interrupts=tuple(at for at, event in placed if isinstance(event, Interrupt) and not event.subagent),
        errors=_unique(Failure.of(call).signature for call in calls if call.ending is Ending.ERROR),
        clusters=(
            *clusters_in([call for call in calls if not call.subagent]),
            *clusters_in([call for call in calls if call.subagent]),
        ),
        loaded=_unique(delivery.trials_in(injected)),
        withheld=_unique(delivery.withheld_in(injected)),
        exported=_unique(delivery.trials_in(injected, "exported")),
        guarded=tuple(delivery.trials_in(f"{own_injected}\n{blocks}", "guard")),
        skills_opened=_skills_opened(calls),
        deeds=_deeds(placed, session.cwd, tops),
    )


def storable(name: str) -> str:
    """Readers give only whole characters, but a file's or branch's name may hold bytes that are no UTF-8."""
    return name.encode(errors="backslashreplace").decode()


def touched_paths(calls: Iterable[Call], cwd: str, tops: Sequence[str]) -> tuple[str, ...]:
    """Files that were read or changed, relative to the top of the worktree that each is in."""
    named = _unique(
        path for call in calls if call.ending is Ending.OK for path in (*call.read, *call.changed)
    )
    return _unique(filter(None, (relative_path(path, cwd, tops) for path in named)))


def relative_path(path: str, cwd: str, tops: Sequence[str]) -> str | None:
    """None for a file outside every worktree. A worktree may lie inside another, so the deepest wins."""
    path, cwd = path.replace("\\", "/"), cwd.replace("\\", "/")
    full = posixpath.normpath(path if path[1:3] == ":/" else posixpath.join(cwd, path))
    folders = [top.replace("\\", "/").rstrip("/") + "/" for top in tops]
    inside = [full.removeprefix(folder) for folder in folders if full.startswith(folder)]
    return min(inside, key=len, default=None)


def _inputs(events: Sequence[Event]) -> tuple[Said, ...]:
    kinds = iter(classify(events))
    inputs = []
    previous = ""
    for event in events:
        if event.subagent:
            continue
        if isinstance(event, Reply):
            previous = event.text or previous
        elif isinstance(event, Input):
            kind = next(kinds)
            if not event.inherited:
                topical = kind is not None and names_topic(event.text)
                inputs.append(Said(event.text[:INPUT_CHARACTERS], event.via, previous, kind, topical))
    return tuple(inputs)


def _with_input_index(events: Iterable[Event]) -> Iterable[tuple[int, Event]]:
    index = -1
    for event in events:
        index += isinstance(event, Input) and not event.subagent
        yield max(index, 0), event


def _deeds(placed: Iterable[tuple[int, Event]], cwd: str, tops: Sequence[str]) -> tuple[Deed, ...]:
    calls = [
        (at, event) for at, event in placed if isinstance(event, Call) and (event.command or event.changed)
    ]
    return tuple(
        Deed(
            at,
            call.command[:300],
            tuple(filter(None, (relative_path(path, cwd, tops) for path in call.changed))),
            call.written[:300],
        )
        for at, call in calls[-CALLS_KEPT:]
    )


def _skills_opened(calls: Iterable[Call]) -> tuple[str, ...]:
    read = (
        path.replace("\\", "/").split("/") for call in calls if call.ending is Ending.OK for path in call.read
    )
    return _unique(parts[-2] for parts in read if len(parts) > 1 and parts[-1] == "SKILL.md")


def _unique(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))
