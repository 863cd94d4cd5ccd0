"""What all forms of expectation share, and what each form must say for itself."""

import dataclasses
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any, ClassVar, Self

import msgspec

from rematch_git.expectations.forms.reading import Faulty, read_pattern
from rematch_git.expectations.judge import Occasion
from rematch_git.expectations.patterns import Pattern
from rematch_git.sessions.steps import Action, Steps

_FORMS: list[type["Expectation"]] = []


class Expectation(ABC):
    """Make one with `Expectation.of({"never": {"run": "npm install"}})`.

    A form is a frozen dataclass below this class that sets `form`. Its fields are its keys in an entry's
    file, in the order in which they are written, and a field with a default is optional. The last is
    `enforce`.
    """

    form: ClassVar[str]  # such as "ban"
    noun: ClassVar[str]  # how a message calls the form, such as "a ban"

    enforce: str | None  # "warn" or "block"

    def __init_subclass__(cls) -> None:
        if "form" in vars(cls):
            _FORMS.append(cls)

    # Reading and writing

    @staticmethod
    def of(fields: Mapping[str, Any]) -> "Expectation":
        """Reads the mapping that an entry has under `expect`. Raises Faulty if it cannot work."""
        form = _form_with({key for form in _FORMS for key in _keys(form) if key in fields})
        parts = {key: form.read_part(key, fields[key]) for key in _keys(form) if key in fields}
        if fields.get("enforce") not in (None, "warn", "block"):
            raise Faulty(("enforce",), "must be warn or block")
        parts["enforce"] = fields.get("enforce")
        made = form(**parts)
        if made.enforce and any(pattern.is_about_who for pattern in made.patterns.values()):
            cause = "cannot go with `by` or `subagent:`, since not every host tells a hook who acts"
            raise Faulty(("enforce",), f"{cause}; remove it")
        if made.enforce and not made.can_be_enforced:
            raise Faulty(("enforce",), "cannot go with `new`, which shows only after the call; remove it")
        return made

    @staticmethod
    def from_record(record: Mapping[str, Any]) -> "Expectation":
        """Reads what msgspec wrote for the journal or a cache, where an unused key may be null.

        msgspec only asks for this because `Expectation` is not itself a dataclass.
        """
        given = {key: part for key, part in record.items() if part is not None}
        return msgspec.convert(given, _form_with(given.keys() - {"enforce"}))

    @classmethod
    def read_part(cls, key: str, value: Any) -> object:
        """Reads the value of one key. A form overrides this if it has a key that holds no pattern."""
        return read_pattern(key, value)

    def fields(self) -> dict[str, Any]:
        """The mapping that `of` reads. An entry's version is a hash of it."""
        parts = {key: getattr(self, key) for key in (*_keys(type(self)), "enforce")}
        return {
            key: part.fields() if isinstance(part, Pattern) else part
            for key, part in parts.items()
            if part is not None
        }

    def replacing(self, **parts: Any) -> Self:
        """A copy with other values for some keys, as in `replacing(enforce="warn")`."""
        return type(self)(**vars(self) | parts)

    @property
    def patterns(self) -> dict[str, Pattern]:
        """Each of its patterns, by key."""
        return {key: part for key in _keys(type(self)) if isinstance(part := getattr(self, key), Pattern)}

    @property
    def format(self) -> int:
        """The oldest format of an entry or a decision that can hold it."""
        return 3 if any(pattern.needs_format_3 for pattern in self.patterns.values()) else 2

    # What it is about

    @property
    @abstractmethod
    def subject(self) -> Pattern:
        """The steps that it bans, requires or inspects."""

    @property
    def named(self) -> list[Pattern]:
        """The steps whose trouble, such as an interrupt, counts as harm done by the entry."""
        return [self.subject]

    @property
    def openers(self) -> list[Pattern]:
        """The steps that bring it into play."""
        return [self.subject]

    def demand(self, *, with_deadline: bool = True) -> tuple[object, ...]:
        """A key that is equal for expectations that ask the same, whatever other spellings they allow."""
        return self.form, gist(self.subject)

    def demand_with_exceptions(self) -> tuple[object, ...]:
        """Like `demand`, but "commit only with -s" and "commit only with -n" get different keys."""
        narrowed = ((key, each.unless, each.new, each.by) for key, each in self.patterns.items())
        return self.demand(), tuple(each for each in narrowed if each[1:] != (None, None, None))

    # Judging

    @abstractmethod
    def occasions(self, steps: Steps, first_call: int) -> Iterator[Occasion]:
        """Each chance that the session had to follow or break it. Callers use `judge`."""

    # Wording

    @abstractmethod
    def describe(self) -> str:
        """What it asks, such as: never run `npm install`. Callers use `in_words`."""

    @abstractmethod
    def describe_occasion(self, occasion: Occasion) -> str:
        """What the agent did on an occasion. Callers use `quote`, which makes it safe to print."""

    @abstractmethod
    def remedy(self) -> str:
        """The sentence that tells the agent what to do when the expectation is enforced."""

    # Enforcing

    @property
    def can_be_enforced(self) -> bool:
        """A hook is asked before a call shows whether its file was new, and is not always told who acts."""
        return all(each.new is None and not each.is_about_who for each in self.patterns.values())

    @property
    @abstractmethod
    def broken_by(self) -> Pattern | None:
        """The steps that can break it at once, and that a hook can block. None if only a run's end can."""

    @property
    def settled_at_end(self) -> bool:
        """Whether only the end of a run can show that it is broken."""
        return self.broken_by is None

    @property
    def followed_only_at_end(self) -> bool:
        """Whether a later step can undo an occasion that was followed, so a replay must run to its end."""
        return False


def gist(pattern: Pattern | None) -> tuple[object, ...]:
    """What a pattern is about: its first command in the first spelling, or all of its globs or tools.

    Of `*.{ts,tsx}` only the first ending counts, because the others come and go with the project's files.
    """
    if not pattern:
        return ()
    if pattern.action is Action.RUN:
        return pattern.action, re.sub(r"\|\S+", "", pattern.values[0]).replace(" run ", " ")
    globs = frozenset(re.sub(r"\.\{(\w+),[\w,]+\}$", r".\1", value) for value in pattern.values)
    # A glob without a slash matches at any depth too.
    return pattern.action, frozenset(re.sub(r"^\*\*/(?=[^/]+$)", "", glob) for glob in globs), pattern.adds


@cache
def _keys(form: Any) -> dict[str, bool]:
    """For each key of a form, whether it is required."""
    own = (field for field in dataclasses.fields(form) if field.name != "enforce")
    return {field.name: field.default is dataclasses.MISSING for field in own}


def _required(form: type[Expectation]) -> list[str]:
    return [key for key, is_required in _keys(form).items() if is_required]


def _form_with(given: Collection[str]) -> type[Expectation]:
    """The form that has these keys. Otherwise the fault names the forms that come closest."""
    for form in _FORMS:
        if all(key in given for key in _required(form)) and all(key in _keys(form) for key in given):
            return form
    if not given:
        raise Faulty((), f"is empty: {'; '.join(map(_shape, _FORMS))}")

    def closeness(form: type[Expectation]) -> tuple[bool, int]:
        others = {key for other in _FORMS if other is not form for key in _keys(other)}
        has_own_key = any(key in given and key not in others for key in _keys(form))
        return has_own_key, sum(key in given for key in _required(form))

    closest = [form for form in _FORMS if closeness(form) == max(map(closeness, _FORMS))]
    if stray := sorted(key for key in given if key not in _keys(closest[0])):
        raise Faulty((stray[0],), f"does not belong here: {_shape(closest[0])}")
    lacking = [f"`{key}`" for form in closest for key in _required(form) if key not in given]
    joined = (" or " if len(closest) > 1 else " and ").join(lacking)
    raise Faulty((), f"lacks {joined}: {'; '.join(map(_shape, closest))}")


def _shape(form: type[Expectation]) -> str:
    optional = " and ".join(key for key, is_required in _keys(form).items() if not is_required)
    return f"{form.noun} has {' and '.join(_required(form))}" + (
        f", and may have {optional}" if optional else ""
    )
