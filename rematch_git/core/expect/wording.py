"""Expectations and their occasions in words."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rematch_git.core.expect.expectation import Expectation, Form
from rematch_git.core.expect.judge import Conduct, Occasion
from rematch_git.core.expect.patterns import Pattern, search
from rematch_git.core.plain import plain_line
from rematch_git.core.session import Ending
from rematch_git.core.steps import Action, Step

_QUOTED = 80
_WAYS_TOLD = 3
_LONG_CHOICE = re.compile(r"((?:[^\s|]+\|){3})(?:[^\s|]+\|){2,}\S+")
_VERBS = {
    Action.RUN: ("run", "running"),
    Action.EDIT: ("edit", "editing"),
    Action.READ: ("read", "reading"),
    Action.TOOL: ("use", "using"),
}
_ENDINGS = {Ending.REFUSED: " (refused)", Ending.BLOCKED: " (blocked)", Ending.ABORTED: " (cut off)"}


def in_words(expectation: Expectation) -> str:
    """Such as: after editing `*.go`, run `make lint` before running `git commit`."""
    e = expectation
    if e.never:
        words = f"never {doing(e.never)}" + instead(e)
    elif e.when and e.holds is not None:
        subject = "the command holds" if e.when.action is Action.RUN else "the added lines hold"
        words = f"when {doing(e.when, ing=True)}, {subject} /{e.holds}/"
    else:
        assert e.must
        words = doing(e.must)
        if e.when:
            words = f"when {doing(e.when, ing=True)}, also {words}"
        else:
            words += f" before {doing(e.before, ing=True) if isinstance(e.before, Pattern) else 'finishing'}"
            words = f"after {doing(e.after, ing=True)}, {words}" if e.after else words
    return words + (f" (enforce: {e.enforce})" if e.enforce else "")


def instead(ban: Expectation) -> str:
    """What obeying looks like, unless that is only the same step without the banned lines."""
    assert ban.never
    is_the_same = ban.when == Pattern(ban.never.action, ban.never.values)
    return f"; instead, {doing(ban.when)}" if ban.when and not is_the_same else ""


def doing(pattern: Pattern, *, ing: bool = False) -> str:
    words = f"{_VERBS[pattern.action][ing]} {' or '.join(f'`{value}`' for value in pattern.values)}"
    words += f" to add /{pattern.adds}/" if pattern.adds else ""
    return words + (f" without /{pattern.unless}/" if pattern.unless else "")


def as_named(must: Pattern) -> Pattern:
    """For saying it. A compiled rule lists every spelling of its command, after the one that it names."""
    if must.action is not Action.RUN:
        return must
    first, *others = must.values
    others = [] if len(must.values) > _WAYS_TOLD else [way for way in others if " * " not in way]
    return replace(must, values=(_LONG_CHOICE.sub(r"\1…", first), *others))


def quotes(expectation: Expectation, occasions: Iterable[Occasion]) -> list[str]:
    """One line for each, with the input that it followed."""
    return [
        quote(expectation, each)
        + (f" (input {each.step.call.input + 1})" if each.step and each.step.call.input >= 0 else "")
        for each in occasions
    ]


def quote(expectation: Expectation, occasion: Occasion) -> str:
    """The step behind an occasion, on one line that is safe to print."""
    step, form = occasion.step, expectation.form
    if not step:
        return "the session" if form is Form.BAN else "the session ended"
    words = _step(step, expectation.never or expectation.when or expectation.after)
    if expectation.settled_at_end and form is Form.ORDER:
        words = f"the session ended after {words}"
    elif occasion.after:
        words += f" after {_step(occasion.after, expectation.after)}"
    if expectation.must and occasion.conduct is not Conduct.FOLLOWED:
        words += f", without {doing(as_named(expectation.must), ing=True)}"
    elif form is Form.CONTENT and occasion.conduct is not Conduct.FOLLOWED:
        words += f", without /{expectation.holds}/"
    return plain_line(words, 4 * _QUOTED)


def _step(step: Step, pattern: Pattern | None) -> str:
    words = f"`{plain_line(str(step), _QUOTED)}`" if step.action is Action.RUN else str(step)
    if pattern and pattern.adds and step.action is Action.EDIT:
        lines = (line for line in step.text.split("\n") if search(pattern.adds, line))
        words += f" adding `{plain_line(next(lines, step.text).strip(), _QUOTED)}`"
    words += " in a subagent" if step.call.thread else ""
    return words + (" (stopped by rematch)" if step.call.stopped else _ENDINGS.get(step.call.ending, ""))
