"""A rule, the file that holds it, and all the rules of a repository.

A rule is identified by its words, not by its place, so it stays the same rule when it moves or is wrapped
anew. To ask whether two texts are the same rule, compare their `wording`. `Rule.id` is the short name that
users see and type.
"""

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

from rematch_git.base.hashes import short_hash
from rematch_git.base.words import words
from rematch_git.entries.entry import one_line

# An agent can follow or break an instruction. A description only says how things are.
Kind = Literal["instruction", "description"]
BYTES_PER_TOKEN = 4


@dataclass(frozen=True, slots=True)
class Rule:
    """A list item, paragraph or table row of a rule file."""

    text: str  # Markdown: `lead`, then the prose on one line, with code blocks as they were written
    line: int = 1
    last_line: int = 1
    headings: tuple[str, ...] = ()  # the headings above it, outermost first
    title: str = ""  # the level-one heading above it, if there is one
    lead: str = ""  # the start of `text` that was copied from a heading or lead-in, such as "Never:"
    tokens: int = 0  # what its own lines cost, without `lead`
    source: str = ""  # the name of its file
    paths: tuple[str, ...] = ()  # globs; with any, the rule applies only to work on those files
    id: str = ""  # see `rule_id`

    @property
    def own_words(self) -> str:
        """The text without `lead`, which it shares with the other items of its list."""
        return self.text.removeprefix(self.lead).strip()

    @property
    def wording(self) -> str:
        return wording(self.text)

    @property
    def place(self) -> str:
        return f"{self.source}:{self.line}"


@dataclass(frozen=True, slots=True)
class FileSection:
    """The part of a rule file under one heading."""

    heading: str
    line: int
    tokens: int


@dataclass(frozen=True, slots=True)
class RuleFile:
    """What a rule file costs, and who loads it."""

    source: str
    tokens: int
    sections: tuple[FileSection, ...] = ()
    hosts: tuple[str, ...] = ()  # the hosts that load it without being asked
    paths: tuple[str, ...] = ()  # globs; with any, it is loaded only for work on those files
    included: bool = False  # it is read only because another file pulls it in with `@path`


@dataclass(frozen=True, slots=True)
class UnreadFile:
    """A rule file that could not be read. Nothing is known of its rules, so it must not pass for empty."""

    source: str
    message: str  # "cause; remedy", without the path of the worktree


@dataclass(frozen=True, slots=True)
class Rulebook:
    """All rules of a repository, in the order of their files."""

    rules: tuple[Rule, ...] = ()
    files: tuple[RuleFile, ...] = ()
    problems: tuple[str, ...] = ()  # a message for each file that could not be read
    notes: tuple[str, ...] = ()  # messages about files that were left out on purpose
    unread: tuple[UnreadFile, ...] = ()

    def file(self, source: str) -> RuleFile | None:
        return next((file for file in self.files if file.source == source), None)

    def is_unread(self, source: str) -> bool:
        return any(file.source == source for file in self.unread)

    def tokens_per_session(self, host: str) -> int:
        """The size of the files that this host loads in every session."""
        return sum(file.tokens for file in self.files if host in file.hosts and not file.paths)


def tokens_in(text: str) -> int:
    """Estimate the tokens of a text. Each model cuts text up in its own way, so no count is exact."""
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


def wording(text: str) -> str:
    """The text without wrapping, emphasis and case. Signs stay, since ✅ in place of ❌ reverses a rule."""
    return re.sub(r"[\s*_`]", "", one_line(text)).casefold().rstrip(".")


def rule_id(text: str, taken: Container[str] = ()) -> str:
    """A name such as `r3fa9c`, hashed from the words alone. A second rule in the same words gets another."""
    hashed = " ".join(words(text)) or text
    while (name := f"r{short_hash(hashed, 5)}") in taken:
        hashed += "+"
    return name
