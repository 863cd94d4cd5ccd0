"""Choosing the occasion that shows best how a session went. It changes no verdict."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rematch_git.expectations.forms import Expectation, Order, Pair
from rematch_git.expectations.judge import Occasion
from rematch_git.expectations.parallel_work import bears_on, in_same_worktree
from rematch_git.sessions.steps import Action, Step, Steps

_CONFLICT_MARKER = re.compile(r"(?m)^(?:<{7}|>{7})(?: |$)")


def most_telling_first(
    expectation: Expectation, occasions: Sequence[Occasion], steps: Steps
) -> Iterator[Occasion]:
    """The occasions in their order, except that those which name only an incidental edit come last."""
    deleted, incidental = _deleted_at(steps), []

    def is_incidental(step: Step | None) -> bool:
        if not step or step.action is not Action.EDIT:
            return False
        is_trivial = step.edit and (not step.text.strip() or _CONFLICT_MARKER.search(step.edit.removed))
        return bool(is_trivial) or step.place <= deleted.get(step.path, -1)

    for occasion in occasions:
        forms = _with_each_cause(expectation, occasion, steps)
        if found := next((o for o in forms if not (is_incidental(o.step) or is_incidental(o.after))), None):
            yield found
        else:
            incidental.append(occasion)
    yield from incidental


def _with_each_cause(expectation: Expectation, occasion: Occasion, steps: Steps) -> Iterator[Occasion]:
    """The occasion, and then the same with each other step that made the same `must` due."""
    yield occasion
    if not (step := occasion.step):
        return
    if isinstance(expectation, Pair):
        later = (each for each in expectation.causes(steps) if each.done and each.place > step.place)
        yield from (replace(occasion, step=each) for each in later if in_same_worktree(each, step))
    elif isinstance(expectation, Order) and (last := occasion.after):
        # A step from before the latest check, or the latest deadline, was dealt with there.
        ends = [each.step for each in expectation.attempts(steps)]
        ends += expectation.broken_by.among(steps) if expectation.broken_by else []
        start = max((each.place for each in ends if each.place < last.place), default=-1)
        for each in reversed(expectation.causes(steps)):
            if start < each.place < last.place and each.done and bears_on(each, step, steps):
                yield replace(occasion, step=each if expectation.settled_at_end else step, after=each)


def _deleted_at(steps: Steps) -> dict[str, int]:
    """For each file that a command deleted, the place of the last such step."""
    return {
        step.path: step.place
        for step in steps.by_action[Action.EDIT]
        if step.touch and step.done and step.call.commands
        if (words := step.call.commands[step.index].words)[0] in ("rm", "unlink")
        or words[:2] == ("git", "rm")
    }
