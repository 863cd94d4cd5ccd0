"""A rule, the file that holds it, and all the rules of a repository.

A rule is identified by its words, not by its place, so it stays the same rule when it moves or is wrapped
anew. To ask whether two texts are the same rule, compare their `wording`. `Rule.id` is the short name that
users see and type.
"""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from rematch_git.base.hashes import short_hash
from rematch_git.base.words import words
from rematch_git.entries.entry import one_line
from rematch_git.rules.tokens import BYTES_PER_TOKEN, USUAL_MODELS, bytes_per_token, tokens_of

# An agent can follow or break an instruction. A description only says how things are.
Kind = Literal["instruction", "description"]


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
    is_limited: bool = False  # another paragraph or item makes an exception to it, or says where it holds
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
    is_named: bool = False  # no host looks for it, but the user named it as a file that all agents are given
    is_page: bool = False  # a skill or a linked page, which an agent has only once it opens it
    start_bytes: tuple[tuple[str, int], ...] = ()  # by host, how much of it every session gets
    cuts: tuple[tuple[str, int], ...] = ()  # for each host that cuts it, the first line that is lost
    includes: tuple[str, ...] = ()  # the files that a host pulls in through it


@dataclass(frozen=True, slots=True)
class UnreadFile:
    """A rule file that could not be read. Nothing is known of its rules, so it must not pass for empty."""

    source: str
    message: str  # "cause; remedy", without the path of the worktree


@dataclass(frozen=True)
class Rulebook:
    """All rules of a repository, in the order of their files."""

    rules: tuple[Rule, ...] = ()
    files: tuple[RuleFile, ...] = ()
    problems: tuple[str, ...] = ()  # a message for each file that could not be read
    notes: tuple[str, ...] = ()  # messages about files that were left out on purpose
    unread: tuple[UnreadFile, ...] = ()

    def file(self, source: str) -> RuleFile | None:
        return self._by_source.get(source)

    @cached_property
    def _by_source(self) -> dict[str, RuleFile]:
        return {file.source: file for file in reversed(self.files)}

    def hosts_given(self, rule: Rule) -> set[str]:
        """The hosts that load the rule's file, as far as the rule."""
        file = self.file(rule.source)
        return set(file.hosts) - {host for host, line in file.cuts if line <= rule.line} if file else set()

    def is_unread(self, source: str) -> bool:
        return any(file.source == source for file in self.unread)

    def tokens_per_session(self, host: str) -> int:
        """What this host loads of the files in every session, in the tokens of its usual model."""
        size = sum(dict(file.start_bytes).get(host, 0) for file in self.files)
        return tokens_of(size, bytes_per_token(USUAL_MODELS.get(host, "")))

    @property
    def usual_model(self) -> str:
        """The model to assume where no session names one: Claude, if the project has files for it."""
        is_for_claude = any("claude" in file.source.lower() for file in self.files)
        return USUAL_MODELS["claude-code"] if is_for_claude else ""

    def in_tokens_of(self, model: str) -> "Rulebook":
        """The same book, with the sizes of its rules, files and sections as that model counts them."""
        rate = bytes_per_token(model)

        def scaled(tokens: int) -> int:
            return tokens_of(tokens * BYTES_PER_TOKEN, rate)

        rules = (replace(rule, tokens=scaled(rule.tokens)) for rule in self.rules)
        files = (
            replace(
                file,
                tokens=scaled(file.tokens),
                sections=tuple(replace(each, tokens=scaled(each.tokens)) for each in file.sections),
            )
            for file in self.files
        )
        return replace(self, rules=tuple(rules), files=tuple(files))


def tokens_in(text: str) -> int:
    """An estimate for an unknown model."""
    return tokens_of(len(text.encode(errors="replace")), BYTES_PER_TOKEN)


def wording(text: str) -> str:
    """The text without wrapping, emphasis and case. Signs stay, since ✅ in place of ❌ reverses a rule."""
    return re.sub(r"[\s*_`]", "", one_line(text)).casefold().rstrip(".")


def rule_id(text: str, taken: Container[str] = ()) -> str:
    """A name such as `r3fa9c`, hashed from the words alone. A second rule in the same words gets another."""
    hashed = " ".join(words(text)) or text
    while (name := f"r{short_hash(hashed, 5)}") in taken:
        hashed += "+"
    return name
