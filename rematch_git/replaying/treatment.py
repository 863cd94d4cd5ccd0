"""The treatment is the entry or rule that a replay tests.

This module also finds and removes its words in a text.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rematch_git.base.hashes import short_hash
from rematch_git.entries.entry import Evidence
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.patterns import Pattern

_TELLING = 4  # words; a shorter lesson is recognised only on a line of its own
_GAP = r"[\W_]"
_LINE_START = r"^(?:[^\w\n]|_|\d+[.)])*"
_LINE_END = r"[^\w\n]*$\n?"
_HASHED_KEYS = ("never", "after", "when", "must", "before", "holds", "enforce")


@dataclass(frozen=True)
class Treatment:
    id: str
    version: str
    text: str  # for a rule in place, as its file has it
    expects: tuple[Expectation, ...] = ()  # a rule may make several demands
    tasks: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    source: str = ""  # the rule file that gives it to the agent; empty when rematch does
    lines: range = range(0)  # its lines in that file, counted from 1
    procedure: str = ""
    rule: str = ""  # the rule's id in that file
    hosts: frozenset[str] = frozenset()  # those that load that file, or a copy of the rule

    def reaches(self, host: str) -> bool:
        return not self.source or host in self.hosts

    def is_in(self, text: str) -> bool:
        """Whether the text contains the lesson, however it is wrapped, marked up or capitalised."""
        return self._words.search(text) is not None

    def stands_in(self, text: str) -> bool:
        """Whether the text has the lesson on lines of its own, with no word added."""
        return self._whole_lines.search(text) is not None

    def taken_from(self, text: str) -> str:
        """Remove the lesson from a text, along with any line that has the marker of one of its versions."""
        if f"={self.id}@" in text:
            text = re.sub(rf"(?m)^.*\[rematch \w+={re.escape(self.id)}@.*\n?", "", text)
        return self._words.sub("", self._whole_lines.sub("", text)) if self.is_in(text) else text

    @cached_property
    def _parts(self) -> list[str]:
        return re.findall(r"[^\W_]+", re.sub(r"^\s*\d+[.)]\s", "", self.text)) or [re.escape(self.text)]

    @cached_property
    def _whole_lines(self) -> re.Pattern[str]:
        return re.compile(_LINE_START + f"{_GAP}+".join(self._parts) + _LINE_END, re.I | re.M)

    @cached_property
    def _words(self) -> re.Pattern[str]:
        if len(self._parts) < _TELLING:
            return self._whole_lines
        return re.compile(f"{_GAP}+".join(self._parts), re.I)


def rule_version(rule_id: str, expects: Sequence[Expectation]) -> str:
    """The version under which a replay of a rule is stored.

    Stored results are found by this hash, so the text that is hashed must never change for an existing
    expectation. A new key takes part only when it is set.
    """
    listed = ", ".join(map(_hashed_text, expects)) + ("," if len(expects) == 1 else "")
    return short_hash(f"({rule_id!r}, ({listed}))", 8)


def _hashed_text(expectation: Expectation) -> str:
    def text(part: object) -> str:
        if not isinstance(part, Pattern):
            return repr(part)
        action = f"<Action.{part.action.name}: {part.action.value!r}>"
        text = f"action={action}, values={part.values!r}, adds={part.adds!r}, unless={part.unless!r}"
        text += f", {(part.within, part.outside, part.passes)}" if part.needs_format_3 else ""
        text += f", {part.fields()}" if part.others or part.by or part.new is not None else ""
        return f"Pattern({text})"

    parts = dict.fromkeys(_HASHED_KEYS) | expectation.fields() | expectation.patterns
    return f"Expectation({', '.join(f'{key}={text(part)}' for key, part in parts.items())})"
