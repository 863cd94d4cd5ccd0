"""An expectation as the command line spells it: `--never 'npm install' --instead 'pnpm add'`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.expectations.forms import END, Expectation, Faulty
from rematch_git.expectations.forms.reading import alternatives
from rematch_git.sessions.steps import Action

_NAMED = re.compile(rf"({'|'.join(Action)}):\s*(.*)", re.DOTALL)
_GLOB = re.compile(r"\S*(?:\*\*|\*\.|/\*|/$)\S*")
_FILE_OR_SCRIPT = re.compile(r"(?!\./)(?![\w-]+\d\.\d+$)\S*\.(?!(?:sh|exe|bat|cmd|ps1)$)\w+")
_CONDITIONS = ("adds", "unless", "within", "outside", "passes")


def amended(present: Expectation | None, flags: Mapping[str, Any]) -> Expectation | None:
    """Applies the flags to an expectation. An empty value removes its key. None if no key is left."""
    fields = present.fields() if present else {}
    if "instead" in flags and "when" in flags:
        raise RematchError("--instead is another name for a ban's --when; give one of them")
    for name, value in flags.items():
        key = "when" if name == "instead" else name
        if not isinstance(value, str | bool):  # a flag that holds a pattern can be repeated
            fields[key] = _pattern(name, [part for part in value if part.strip()], fields.get(key))
        elif key not in _CONDITIONS:
            fields[key] = None if (key, value) == ("enforce", "off") else value
    fields = {key: part for key, part in fields.items() if part}
    for name in (name for name in _CONDITIONS if name in flags):
        key = _subject(fields, name)
        others = {part: given for part, given in fields[key].items() if part != name}
        fields[key] = {**fields[key], name: flags[name]} if flags[name] else others
    if not fields or (fields.keys() == {"enforce"} and "enforce" not in flags):
        return None
    if fields.keys() == {"enforce"}:
        raise RematchError("--enforce needs an expectation; give one, such as --never 'npm install'")
    try:
        return Expectation.of(fields)
    except Faulty as fault:
        raise RematchError(str(fault)) from None


def _pattern(flag: str, values: Sequence[str], present: object) -> object:
    if not values or (flag == "before" and list(values) == [END]):
        return END if values else None
    parts = [_step(flag, value.strip()) for value in values]
    action = parts[0][0]
    if any(other is not action for other, _ in parts):
        raise RematchError(
            f"the values of --{flag} must be of one kind: all commands, or all edits, and so on"
        )
    kept = present if isinstance(present, dict) and action.value in present else {}
    return {**kept, action.value: [each for _, value in parts for each in alternatives(value, action)]}


def _step(flag: str, value: str) -> tuple[Action, str]:
    if named := _NAMED.fullmatch(value):
        return Action(named[1]), named[2]
    if _GLOB.fullmatch(value):
        return Action.EDIT, value
    if _FILE_OR_SCRIPT.fullmatch(value):
        raise RematchError(f"--{flag} {value} may be a file or a program; write edit:{value} or run:{value}")
    return Action.RUN, value


def _subject(fields: Mapping[str, Any], condition: str) -> str:
    """The pattern that `--adds` or `--unless` narrows: the one that gives the expectation its occasions."""
    if condition == "passes":
        if not fields.get("must"):
            raise RematchError("--passes asks that the command of --must succeeds; give --must")
        return "must"
    for key in ("never", "when", "after", "before"):
        if isinstance(fields.get(key), dict):
            return key
    raise RematchError(f"--{condition} narrows --never, --when or --after; give one of those")
