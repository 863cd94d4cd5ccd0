"""Rules, the files that hold them, and what those cost."""

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

from rematch_git.core.hashes import short_hash
from rematch_git.core.words import words

Kind = Literal["instruction", "description"]
BYTES_PER_TOKEN = 4
FENCE = re.compile(r"^(?P<mark>`{3,}|~{3,})(?P<language>.*)\n(?P<code>(?:.*\n)*?)(?P=mark)$", re.MULTILINE)
CODE_SPAN = re.compile(r"`([^`\n]+)`")


@dataclass(frozen=True, slots=True)
class Rule:
    """A list item, paragraph or table row of a rule file."""

    text: str  # Markdown: prose on one line, after `lead`, and code blocks as they were
    line: int = 1
    last_line: int = 1
    headings: tuple[str, ...] = ()  # outermost first
    title: str = ""  # the first of them, if it is of the top level
    lead: str = ""  # the words at the start of `text` that come from a heading or a lead-in
    tokens: int = 0  # of its own lines
    source: str = ""  # the file
    paths: tuple[str, ...] = ()  # globs to which its file confines it
    id: str = ""

    @property
    def own_words(self) -> str:
        return self.text.removeprefix(self.lead).strip()

    @property
    def place(self) -> str:
        return f"{self.source}:{self.line}"


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    line: int
    tokens: int


@dataclass(frozen=True, slots=True)
class RuleFile:
    source: str
    tokens: int
    sections: tuple[Section, ...] = ()
    hosts: tuple[str, ...] = ()  # those that read it by themselves
    paths: tuple[str, ...] = ()  # with any, it is loaded only for work on those files


@dataclass(frozen=True, slots=True)
class Rulebook:
    rules: tuple[Rule, ...] = ()
    files: tuple[RuleFile, ...] = ()
    problems: tuple[str, ...] = ()  # files that could not be read
    notes: tuple[str, ...] = ()  # files that were left out on purpose

    def file(self, source: str) -> RuleFile | None:
        return next((file for file in self.files if file.source == source), None)

    def tokens_per_session(self, host: str) -> int:
        return sum(file.tokens for file in self.files if host in file.hosts and not file.paths)


def tokens_in(text: str) -> int:
    """An estimate: each model cuts text up in its own way."""
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


def rule_id(text: str, taken: Container[str] = ()) -> str:
    """It follows the words alone, so it outlasts a move, a rewrap and a change of emphasis."""
    wording = " ".join(words(text)) or text
    while (found := f"r{short_hash(wording, 5)}") in taken:
        wording += "+"
    return found


def prose_of(text: str) -> str:
    return FENCE.sub("", text).strip()
