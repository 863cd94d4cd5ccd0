"""Reading the parts of an expectation from the mappings that YAML and JSON hold."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any

from rematch_git.base.regexes import regex_fault
from rematch_git.expectations.patterns import TOP, Pattern
from rematch_git.sessions.run_patterns import run_fault
from rematch_git.sessions.steps import Action

Place = tuple[str | int, ...]


class Faulty(ValueError):
    """The expectation cannot work. `place` is the path of keys that leads from `expect` to the fault."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(f"{'.'.join(key for key in ('expect', *place) if isinstance(key, str))} {cause}")
        self.place = place


def read_pattern(key: str, fields: Any) -> Pattern:
    """Reads a mapping such as `{run: npm install}`, which stands under `key`."""
    actions = [action for action in Action if isinstance(fields, Mapping) and action.value in fields]
    if len(actions) != 1:
        raise Faulty((key,), "needs exactly one of run, edit, read and tool, as in {run: npm install}")
    action, given = actions[0], fields[actions[0].value]
    values = tuple(
        value.strip() for value in (alternatives(given, action) if isinstance(given, str) else given)
    )
    if not values or not all(values):
        raise Faulty((key, action.value), "is empty; say which steps it means")
    for index, value in enumerate(values):
        excludes = (
            index > 0 and action in (Action.EDIT, Action.READ) and value.startswith("!") and value != "!"
        )
        if cause := _value_fault(action, value[1:] if excludes else value):
            raise Faulty((key, action.value, index), cause)
    conditions: dict[str, Any] = {}
    for name, needs in (("adds", (Action.EDIT,)), ("unless", (Action.EDIT, Action.RUN))):
        if name in fields:
            if action not in needs:
                raise Faulty((key, name), f"works only with {' or '.join(needs)}; remove it")
            conditions[name] = read_regex((key, name), fields[name])
    for name in ("within", "outside"):
        if name in fields:
            if action is Action.TOOL:
                raise Faulty((key, name), "works only with run, edit or read; remove it")
            conditions[name] = _folders((key, name), fields[name])
    if fields.get("passes") and (key, action) != ("must", Action.RUN):
        raise Faulty((key, "passes"), "works only with a `must` that is a command; remove it")
    if fields.get("new") is not None and action is not Action.EDIT:
        raise Faulty((key, "new"), "works only with edit; remove it")
    if "by" in fields:
        if fields["by"] not in ("main", "subagent"):
            raise Faulty((key, "by"), "must be main or subagent")
        conditions["by"] = fields["by"]
    if "or" in fields:
        conditions["others"] = _others(key, fields["or"])
    return Pattern(action, values, **conditions, passes=bool(fields.get("passes")), new=fields.get("new"))


def _others(key: str, given: Any) -> tuple[Pattern, ...]:
    if key != "must":
        raise Faulty((key, "or"), "works only in `must`; write one expectation for each kind of step")
    try:
        return tuple(read_pattern(key, each) for each in given)
    except Faulty as fault:
        raise Faulty((key, "or"), f"has a faulty pattern: {fault}") from None


def _folders(place: Place, given: str | list[str]) -> tuple[str, ...]:
    names = alternatives(given, Action.EDIT) if isinstance(given, str) else given
    folders = tuple(posixpath.normpath(name.strip().replace("\\", "/").removesuffix("/**")) for name in names)
    if not folders or any(re.match(r"[/~]|\.\.(?:/|$)|\w:|.*\*", folder) for folder in folders):
        raise Faulty(
            place, "must name folders from the top of the worktree, such as packages/web, without `*`"
        )
    if place[-1] == "outside" and TOP in folders:
        raise Faulty(place, "cannot be the top folder; name the subfolders that you mean in `within`")
    return folders


def read_regex(place: Place, text: str) -> str:
    """Drops the line break that a YAML block (`|` or `>`) leaves at the end, since nobody means it."""
    expression = text.removesuffix("\n")
    if fault := regex_fault(expression):
        raise Faulty(place, fault)
    return expression


def alternatives(text: str, action: Action) -> list[str]:
    """Splits `a, b`, which people write for a list. A comma in a glob's braces or inside a word stays."""
    if action is Action.RUN:
        return [text] if re.search("['\"]", text) else re.split(r",\s+|\n(?=.)", text)
    return re.findall(r"(?:\{[^{}]*\}|[^,\n])+", text)


def _value_fault(action: Action, value: str) -> str | None:
    if action is Action.RUN:
        return run_fault(value)
    if "|" in value:
        return 'is a glob, in which `|` does not mean "or"; write a list, as in [a, b]'
    if action is Action.TOOL and "(" in value:
        return "takes only a tool's name; for a command write run, and for a file edit or read"
    if action is not Action.TOOL and value.startswith(("!", "~", "../")):
        return "must be a glob from the top of the worktree, such as src/**; `!` needs an earlier glob"
    return None
