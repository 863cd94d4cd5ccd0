"""Patterns and steps in words. Each form of expectation builds its sentences from these."""

import re
from dataclasses import replace

from rematch_git.base.plain import plain_line
from rematch_git.base.regexes import matches_in
from rematch_git.expectations.patterns import SECONDS_PER_SEARCH, TOP, Pattern, search
from rematch_git.sessions.session import Ending
from rematch_git.sessions.steps import Action, Step

QUOTED = 80  # characters of a command or an added line
MORE = "…"  # in a shortened pattern, it stands for the values or the exception that were left out
_MOST_SPELLINGS = 3
_LONG_CHOICE = re.compile(r"((?:[^\s|]+\|){3})(?:[^\s|]+\|){2,}\S+")
_VERBS = {
    Action.RUN: ("run", "running"),
    Action.EDIT: ("edit", "editing"),
    Action.READ: ("read", "reading"),
    Action.TOOL: ("use", "using"),
}
_ENDINGS = {Ending.REFUSED: " (refused)", Ending.BLOCKED: " (blocked)", Ending.ABORTED: " (cut off)"}


def doing(pattern: Pattern, *, ing: bool = False) -> str:
    """Such as "run `make lint`", or with `ing`, "running `make lint`"."""
    if pattern.others:
        return ", or ".join(doing(each, ing=ing) for each in pattern.choices)
    named = ("the like" if value == MORE else f"`{value}`" for value in pattern.included)
    kind = {None: "", True: "a new ", False: "an existing "}[pattern.new]
    words = f"{('create', 'creating')[ing] if pattern.new else _VERBS[pattern.action][ing]} {kind}"
    words += " or ".join(named)
    words += f" (except {' and '.join(f'`{glob}`' for glob in pattern.excluded)})" if pattern.excluded else ""
    words += f" to add /{pattern.adds}/" if pattern.adds else ""
    if pattern.unless:
        words += " (with exceptions)" if pattern.unless == MORE else f" without /{pattern.unless}/"
    within, outside = (
        " or ".join("the top folder" if folder == TOP else f"`{folder}/`" for folder in folders)
        for folders in (pattern.within, pattern.outside)
    )
    words += (f" in {within}" if within else "") + (f" outside {outside}" if outside else "")
    words += {"main": " as the main agent", "subagent": " in a subagent"}.get(pattern.by or "", "")
    return words + (" successfully" if pattern.passes else "")


def as_named(must: Pattern) -> Pattern:
    """Shortens a required command for a message.

    An expectation that was made from a rule lists the command that the rule names, then every other spelling.
    """
    if must.action is not Action.RUN:
        return must
    first, *others = must.values[:1] if len(must.values) > _MOST_SPELLINGS else distinct_commands(must)
    return replace(must, values=(_LONG_CHOICE.sub(r"\1…", first), *(way for way in others if way != MORE)))


def distinct_commands(must: Pattern) -> list[str]:
    """Its commands, without those that only spell the first in another way."""
    first, *others = must.values
    return [first, *(way for way in others if " * " not in way and not _calls_the_same_task(way, first))]


def _calls_the_same_task(way: str, named: str) -> bool:
    """As `npm|pnpm run lint|lint:*` does beside `pnpm lint`."""
    return "|" in way.split()[0] and named.split()[-1] in way.split()[-1].split("|")


def describe_step(step: Step, pattern: Pattern | None) -> str:
    """Names a step and how it ended. If the pattern has `adds`, this quotes the line that matched."""
    words = f"`{plain_line(str(step), QUOTED)}`" if step.action is Action.RUN else str(step)
    if pattern and pattern.adds and step.action is Action.EDIT:
        lines = (line for line in step.text.split("\n") if search(pattern.adds, line))
        line = (
            next(lines, None) or (matches_in(pattern.adds, step.text, SECONDS_PER_SEARCH) or [step.text])[0]
        )
        words += f" adding `{plain_line(line.strip(), QUOTED)}`"
    words += " in a subagent" if step.call.thread else ""
    return words + (" (stopped by rematch)" if step.call.stopped else _ENDINGS.get(step.call.ending, ""))
