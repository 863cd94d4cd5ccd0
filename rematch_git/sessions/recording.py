"""Making a session's digest from the events that a host's reader found in its transcript.

Events are told apart with `type`, because `isinstance` is slow to say no of a Struct.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice

from rematch_git.base.hashes import session_hash
from rematch_git.base.times import CLOCK_SLACK, from_epoch
from rematch_git.sessions import delivery
from rematch_git.sessions.clusters import Failure, clusters_in
from rematch_git.sessions.digest import FORMAT, Arrival, Digest, LabelledInput, storable
from rematch_git.sessions.families import family_of
from rematch_git.sessions.given_rules import RuleText, given_rules
from rematch_git.sessions.hook_runs import Hooks
from rematch_git.sessions.places import Places
from rematch_git.sessions.redirects import classify, names_topic
from rematch_git.sessions.session import (
    ApprovedPlan,
    Call,
    Ending,
    Event,
    Injection,
    Input,
    Interrupt,
    Reply,
    Session,
    Via,
)
from rematch_git.sessions.steps import ToolCall, is_inside
from rematch_git.sessions.tool_calls import in_time_order, recorded

INPUT_CHARACTERS = 8_000


def digest_of(
    session: Session, source: str, tops: Sequence[str], branch: str, now: datetime, hooks: Hooks = tuple
) -> Digest | None:
    """None for a subagent's own session, and for one with no input from the user or no reply.

    `tops` are the top folders of the worktrees. `branch` is used if the transcript names none, and `now` if
    it has no plausible time.
    """
    merged = in_time_order(session.events)
    events = [event for event in merged if type(event) is not RuleText]
    own = [event for event in events if not event.inherited]
    replies = [event for event in own if type(event) is Reply]
    # A session can start from an approved plan, with no prompt. The plan's title then serves as its input.
    plans = (
        LabelledInput(event.title[:INPUT_CHARACTERS], Via.PLAN)
        for event in own
        if type(event) is ApprovedPlan
    )
    inputs = _inputs(session.events) or tuple(islice(plans, 1))
    if session.lacks_prompt:
        inputs = (LabelledInput(""),)  # it is no event, so the session's transcript outranks this record
    if session.parent or not inputs or not replies:
        return None
    results = [event for event in events if type(event) is Call]
    own_results = [call for call in results if not call.inherited]
    places = Places(session.cwd, tops, storable(session.branch or ""))
    calls = calls_in(events, places, hooks)
    done = [call for call in calls if call.ending is Ending.OK and call.input >= 0]
    injected = "\n".join(event.text for event in session.events if type(event) is Injection)
    # A subagent that reads no rule files is given the text of exported entries. That does not count as
    # loading them, since an entry's trial is paused while it is exported.
    to_main = "\n".join(e.text for e in session.events if type(e) is Injection and not e.subagent)
    paused = set(delivery.trials_in(to_main, "exported")) - set(delivery.trials_in(to_main))
    own_injected = "\n".join(event.text for event in own if type(event) is Injection)
    blocks = "\n".join(call.message for call in own_results if call.ending is Ending.BLOCKED)
    main_models = Counter(reply.model for reply in replies if not reply.subagent and reply.model)
    model = main_models.most_common(1)[0][0] if main_models else ""
    horizon = (now + CLOCK_SLACK).timestamp()
    last = max((event.at for event in own if event.at <= horizon), default=0)
    arrivals, unused = _arrivals(events)
    return Digest(
        format=FORMAT,
        session=session_hash(session.id),
        id=session.id,
        host=session.host,
        source=storable(source),
        at=from_epoch(last) if last > 0 else now,
        branch=delivery.branch_in(own_injected) or delivery.branch_in(injected) or storable(branch),
        events=len(own),
        family=family_of(model),
        model=model,
        models=_unique(reply.model for reply in replies if reply.model),
        tokens=max(0, sum(reply.tokens for reply in replies)),
        turns=len(replies),
        inputs=inputs,
        paths=_unique(
            path for call in done for path in (*call.reads, *call.edited, *call.touched) if is_inside(path)
        ),
        interrupts=tuple(
            at for at, event in _with_input_index(own) if type(event) is Interrupt and not event.subagent
        ),
        errors=_unique(Failure.of(call).signature for call in own_results if call.ending is Ending.ERROR),
        clusters=tuple(clusters_in(results)),
        loaded=_unique(trial for trial in delivery.trials_in(injected) if trial not in {*unused, *paused}),
        withheld=_unique(version for version in delivery.withheld_in(injected) if version not in unused),
        exported=_unique(delivery.trials_in(injected, "exported")),
        guarded=tuple(delivery.trials_in(f"{own_injected}\n{blocks}", "guard")),
        skills_opened=_unique(
            path.split("/")[-2] for call in done for path in call.reads if path.endswith("/SKILL.md")
        ),
        calls=calls,
        arrivals=arrivals,
        rules_given=tuple(given_rules(merged)) if len(merged) > len(events) else (),
        host_version=session.version,
        extensions=session.extensions,
        where=places.start,
    )


def _arrivals(events: Iterable[Event]) -> tuple[tuple[Arrival, ...], list[str]]:
    """The entries that were given after work had begun, and the markers of those that came after all work."""
    arrivals: list[Arrival] = []
    seen: set[str] = set()
    waiting: list[str] = []
    inputs = calls = interrupts = 0
    has_worked = False
    for event in events:
        is_own_main = not (event.inherited or event.subagent)
        if type(event) is Injection:
            markers = _unique([*delivery.trials_in(event.text), *delivery.withheld_in(event.text)])
            waiting += [marker for marker in markers if has_worked and marker not in seen]
            seen.update(markers)
        elif type(event) is Input:
            inputs += is_own_main
        else:
            if waiting:
                arrivals += [Arrival(marker, inputs, calls, interrupts) for marker in waiting]
            waiting, has_worked = [], True
            calls += type(event) is Call
            interrupts += type(event) is Interrupt and is_own_main
    return tuple(arrivals), waiting


def calls_in(events: Sequence[Event], places: Places, hooks: Hooks = tuple) -> tuple[ToolCall, ...]:
    """The tool calls among the events, which must be in the order of time."""
    interrupted = {
        place
        for at, e in enumerate(events)
        if type(e) is Interrupt
        for place in _interrupted_calls(events, at)
    }
    return tuple(
        recorded(event, places, -1 if event.inherited else index, place in interrupted, hooks)
        for place, (index, event) in enumerate(_with_input_index(events))
        if type(event) is Call
    )


def _interrupted_calls(events: Sequence[Event], interrupt: int) -> Iterable[int]:
    """The places of the calls that an interrupt cut off or refused: those of the agent's last reply."""
    reached_calls = False
    for place in reversed(range(interrupt)):
        event = events[place]
        if type(event) is Call:
            reached_calls = reached_calls or not event.subagent
            if event.ending in (Ending.ABORTED, Ending.REFUSED):
                yield place
        elif type(event) is Interrupt or (
            type(event) is Reply and not event.subagent and (reached_calls or event.text)
        ):
            return


def _inputs(events: Sequence[Event]) -> tuple[LabelledInput, ...]:
    kinds = iter(classify(events))
    inputs = []
    previous = ""
    for event in events:
        if event.subagent:
            continue
        if type(event) is Reply:
            previous = event.text or previous
        elif type(event) is Input:
            kind = next(kinds)
            if not event.inherited:
                topical = kind is not None and names_topic(event.text)
                inputs.append(
                    LabelledInput(event.text[:INPUT_CHARACTERS], event.via, previous, kind, topical)
                )
    return tuple(inputs)


def _with_input_index(events: Iterable[Event]) -> Iterable[tuple[int, Event]]:
    """Each event with the index of the user's latest input."""
    index = -1
    for event in events:
        index += type(event) is Input and not (event.subagent or event.inherited)
        yield max(index, 0), event


def _unique(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))
