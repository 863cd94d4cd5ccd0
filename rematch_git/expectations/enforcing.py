"""Enforcing an expectation: would a call, or ending the run, break it, given the session so far?"""

from collections.abc import Iterable, Sequence

from msgspec import structs

from rematch_git.expectations.forms import Expectation, Requirement
from rematch_git.expectations.judge import Occasion, judge
from rematch_git.sessions.session import Ending
from rematch_git.sessions.steps import Step, Steps, ToolCall


def breach(expectation: Expectation, earlier: Sequence[ToolCall], call: ToolCall) -> Occasion | None:
    """The first occasion that the call would break if it ran. None also where only a run's end can tell."""
    if expectation.settled_at_end:
        return None
    steps = Steps([*earlier, structs.replace(call, ending=Ending.OK, stopped=False)])
    return next(iter(judge(expectation, steps, first_call=len(earlier)).broken), None)


def depends_on_earlier(expectation: Expectation, call: ToolCall) -> bool:
    """Whether `breach` needs the session's earlier calls to judge this one."""
    deadline = expectation.broken_by if isinstance(expectation, Requirement) else None
    return bool(deadline and deadline.among(Steps([call])))


def unmet(expectation: Expectation, calls: Sequence[ToolCall]) -> Occasion | None:
    """The occasion that would be broken if the session ended now.

    Calls that a forked session inherited from its parent make nothing due.
    """
    if not expectation.settled_at_end:
        return None
    inherited = sum(call.input < 0 for call in calls)
    return next(iter(judge(expectation, Steps(calls), first_call=inherited).broken), None)


def times_due(expectation: Expectation, calls: Sequence[ToolCall]) -> int:
    """How many steps have made its `must` due. The hook objects again only when this number has changed."""
    steps = Steps(calls)
    if isinstance(expectation, Requirement) and expectation.due_after:
        return sum(step.done for step in expectation.causes(steps))
    return sum(step.done for step in steps)


def essentials(expectations: Iterable[Expectation], calls: Sequence[ToolCall]) -> list[ToolCall]:
    """The few calls that are enough for `breach` and `unmet` to answer as they would with all of them."""
    steps, numbers = Steps(calls), {len(calls) - 1}
    for requirement in (each for each in expectations if isinstance(each, Requirement)):
        kinds: list[tuple[object, Step]] = [("cause", step) for step in requirement.causes(steps)]
        kinds += [((each.certain, each.result(None)), each.step) for each in requirement.attempts(steps)]
        last = {(kind, step.thread, step.where.worktree): step.number for kind, step in kinds if step.done}
        numbers.update(last.values())
    # When each subagent began and ended shows which of them worked side by side.
    numbers.update(
        steps.all[place].number for thread, span in steps.spans.items() if thread for place in span
    )
    return [call for number, call in enumerate(calls) if number in numbers]
