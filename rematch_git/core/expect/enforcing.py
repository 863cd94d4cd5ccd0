"""Enforcing an expectation: would a call, or ending the run, break it, given the session so far?"""

from collections.abc import Iterable, Sequence

from msgspec import structs

from rematch_git.core.expect.expectation import Expectation, Form
from rematch_git.core.expect.judge import Occasion, judge
from rematch_git.core.expect.patterns import Pattern
from rematch_git.core.expect.wording import as_named, doing, instead
from rematch_git.core.session import Ending
from rematch_git.core.steps import Action, Steps, ToolCall


def breach(expectation: Expectation, earlier: Sequence[ToolCall], call: ToolCall) -> Occasion | None:
    """The first occasion that the call would break if it ran. None where only a run's end can tell."""
    if expectation.settled_at_end:
        return None
    steps = Steps([*earlier, structs.replace(call, ending=Ending.OK, stopped=False)])
    return next(iter(judge(expectation, steps, first_call=len(earlier)).broken), None)


def depends_on_earlier(expectation: Expectation, call: ToolCall) -> bool:
    """Whether `breach` needs the earlier calls for this one."""
    return isinstance(expectation.before, Pattern) and bool(expectation.before.among(Steps([call])))


def unmet(expectation: Expectation, calls: Sequence[ToolCall]) -> Occasion | None:
    """The occasion that would be broken if the session ended now. What a fork inherited calls for nothing."""
    if not expectation.settled_at_end:
        return None
    inherited = sum(call.input < 0 for call in calls)
    return next(iter(judge(expectation, Steps(calls), first_call=inherited).broken), None)


def demands(expectation: Expectation, calls: Sequence[ToolCall]) -> int:
    """How many steps have called for its `must`."""
    steps, calling = Steps(calls), expectation.after or expectation.when
    return sum(step.done for step in (calling.among(steps) if calling else steps))


def essentials(expectations: Iterable[Expectation], calls: Sequence[ToolCall]) -> list[ToolCall]:
    """The few calls by which `breach` and `unmet` answer as they would by all, whatever follows."""
    steps, numbers = Steps(calls), {len(calls) - 1}
    for expectation in expectations:
        for pattern in filter(None, (expectation.after, expectation.when, expectation.must)):
            for found in (pattern.among(steps), pattern.may_hide_in(steps)):
                numbers.update([step.number for step in found if step.done][-1:])
    return [call for number, call in enumerate(calls) if number in numbers]


def remedy(expectation: Expectation) -> str:
    """What the agent is to do about a broken occasion, as a sentence."""
    e = expectation
    if e.never:
        return f"Do not {doing(e.never)}{instead(e)}."
    if e.when and e.form is Form.CONTENT:
        subject = "command" if e.when.action is Action.RUN else "added lines"
        return f"The {subject} must hold a match of /{e.holds}/."
    assert e.must
    words = f"{doing(as_named(e.must))} {'before you finish' if e.settled_at_end else 'first'}"
    if e.after:
        words += f": that is due again after {doing(e.after, ing=True)}"
    elif e.when:
        words += f": that goes with {doing(e.when, ing=True)}"
    return f"Please {words}."
