"""An expectation in its four forms, as files hold it, and what can be wrong with one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Final, Literal

from rematch_git.core.expect.patterns import Pattern
from rematch_git.core.expect.run_patterns import run_fault
from rematch_git.core.regexes import regex_fault
from rematch_git.core.steps import Action

END: Final = "end"
PARTS = ("never", "after", "when", "must", "before")

Place = tuple[str | int, ...]


class Form(StrEnum):
    BAN = "ban"
    ORDER = "order"
    PAIR = "pair"
    CONTENT = "content"


# For each form: the keys that it needs, and those that it may have.
_KEYS = {
    Form.BAN: (("never",), ("when",)),
    Form.ORDER: (("must", "before"), ("after",)),
    Form.PAIR: (("when", "must"), ()),
    Form.CONTENT: (("when", "holds"), ()),
}


class Faulty(ValueError):
    """`place` is the path of keys to the fault, below `expect`."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(f"{'.'.join(key for key in ('expect', *place) if isinstance(key, str))} {cause}")
        self.place = place


@dataclass(frozen=True, slots=True)
class Expectation:
    never: Pattern | None = None
    after: Pattern | None = None
    when: Pattern | None = None
    must: Pattern | None = None
    before: Pattern | Literal["end"] | None = None
    holds: str | None = None
    enforce: str | None = None  # "warn" or "block"

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "Expectation":
        """From the shape that files and JSON have. Raises Faulty unless it can work."""
        parts: dict[str, Any] = {key: _pattern(key, fields[key]) for key in PARTS if key in fields}
        expectation = cls(**parts, holds=_regex(fields, "holds"), enforce=fields.get("enforce"))
        if fault := next(expectation._faults(), None):
            raise fault
        return expectation

    def fields(self) -> dict[str, Any]:
        given = {key: getattr(self, key) for key in (*PARTS, "holds", "enforce")}
        return {
            key: part.fields() if isinstance(part, Pattern) else part
            for key, part in given.items()
            if part is not None
        }

    @property
    def form(self) -> Form:
        if self.never:
            return Form.BAN
        if self.holds is not None:
            return Form.CONTENT
        return Form.ORDER if self.before or self.after or not self.when else Form.PAIR

    @property
    def patterns(self) -> dict[str, Pattern]:
        return {key: part for key in PARTS if isinstance(part := getattr(self, key), Pattern)}

    @property
    def named(self) -> list[Pattern]:
        """The calls that it is about. Trouble with any other call is not its harm."""
        keys = ("when",) if self.form is Form.CONTENT else ("never", "must", "before")
        return [pattern for key, pattern in self.patterns.items() if key in keys]

    @property
    def settled_at_end(self) -> bool:
        """Whether only the end of a run can show that it is broken."""
        return self.form is Form.PAIR or self.before == END

    def _faults(self) -> Iterator[Faulty]:
        form, given = self.form, self.fields().keys() - {"enforce"}
        needed, optional = _KEYS[form]
        shape = f"{'an' if form is Form.ORDER else 'a'} {form} has {' and '.join(needed)}"
        shape += f", and may have {optional[0]}" if optional else ""
        if not given:
            yield Faulty((), "is empty; give `never`, `must` and `before`, `when` and `must`, or `holds`")
        for key in sorted(given - {*needed, *optional}):
            yield Faulty((key,), f"does not belong here: {shape}")
        for key in needed:
            if key not in given:
                yield Faulty((), f"lacks `{key}`: {shape}")
        if self.holds is not None and (fault := regex_fault(self.holds)):
            yield Faulty(("holds",), fault)
        if self.holds is not None and self.when and self.when.action not in (Action.RUN, Action.EDIT):
            yield Faulty(("holds",), "is searched in a command or in added lines; give `when` a run or edit")
        if self.enforce not in (None, "warn", "block"):
            yield Faulty(("enforce",), "must be warn or block")


def _pattern(key: str, fields: Any) -> Pattern | str:
    if key == "before" and fields == END:
        return END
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
        if action is Action.RUN and (fault := run_fault(value)):
            raise Faulty((key, action.value, index), fault)
        if action is not Action.RUN and "|" in value:
            raise Faulty((key, action.value, index), "is a glob, in which `|` is no choice; write [a, b]")
        if action is Action.TOOL and "(" in value:
            cause = "takes only a tool's name; for a command write run, and for a file edit or read"
            raise Faulty((key, action.value, index), cause)
        if action in (Action.EDIT, Action.READ) and value.startswith(("!", "~", "../")):
            cause = "must be a glob from the top of the worktree, such as src/**; it cannot exclude files"
            raise Faulty((key, action.value, index), cause)
    for name, needs in (("adds", (Action.EDIT,)), ("unless", (Action.EDIT, Action.RUN))):
        if name in fields and action not in needs:
            raise Faulty((key, name), f"works only with {' or '.join(needs)}; remove it")
        if name in fields and (fault := regex_fault(fields[name])):
            raise Faulty((key, name), fault)
    return Pattern(action, values, _regex(fields, "adds"), _regex(fields, "unless"))


def _regex(fields: Mapping[str, Any], key: str) -> str | None:
    """A YAML block, `|` or `>`, ends in a line break that nobody means."""
    text: str | None = fields.get(key)
    return text and text.removesuffix("\n")


def alternatives(text: str, action: Action) -> list[str]:
    """People write `a, b` for a list. A comma in braces belongs to a glob; one in a word, to that."""
    if action is Action.RUN:
        return [text] if re.search("['\"]", text) else re.split(r",\s+|\n(?=.)", text)
    return re.findall(r"(?:\{[^{}]*\}|[^,\n])+", text)
