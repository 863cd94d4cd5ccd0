"""How a rule that was never an entry fared in past sessions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from rematch_git.core import guards
from rematch_git.core.entry import Entry, Guard
from rematch_git.core.learning.cues import cues_for_text, is_everyday
from rematch_git.core.learning.subjects import subjects
from rematch_git.core.predicate import Trigger, match, matching_paths
from rematch_git.core.signals import Reading
from rematch_git.core.words import Vocabulary

LONG_RULE = 8  # content words
_QUOTED = re.compile(r"`([^`]+)`")
# `npm run` says nothing without the name of the script.
_COMMAND = re.compile(r"[a-z][\w-]*(?: (?:run )?[a-z][\w:-]*(?= |$))?(?= |$)")
_PATH = re.compile(
    r"[\w*.-]+/[\w*./-]*|[\w*.-]*\.(?:json|ya?ml|toml|lock|md|txt|cfg|ini|env|[a-z]{1,2}|[jt]sx)"
)


@dataclass(frozen=True, slots=True)
class Correction:
    session: str
    at: datetime
    text: str
    words: tuple[str, ...]  # those that it shares with the rule


@dataclass(frozen=True, slots=True)
class Record:
    applied: tuple[datetime, ...]  # one time for each session
    corrections: tuple[Correction, ...]  # the first of each session, newest first


@dataclass(frozen=True)
class Past:
    """A session, with what every rule is held against worked out once."""

    reading: Reading

    @cached_property
    def redirects(self) -> list[tuple[str, dict[str, str]]]:
        return [(said.text, subjects(said.text)) for said in self.reading.marked.inputs if said.kind]

    @cached_property
    def commands(self) -> set[str]:
        """Each program that the agent ran, alone and with its first arguments."""
        starts = (each.words for call in self.reading.digest.calls for each in call.commands or ())
        return {" ".join(start[:length]) for start in starts for length in (1, 2, 3)}


@dataclass(frozen=True, slots=True)
class Signs:
    """What shows that a rule applied to a session. One is enough, and a rule without any always applies."""

    trigger: Trigger
    commands: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    guard: Guard | None = None

    @classmethod
    def of(cls, rule: Entry) -> "Signs":
        if rule.trigger.paths:
            return cls(rule.trigger)
        quoted = _QUOTED.findall(rule.text)
        commands = dict.fromkeys(found[0] for found in map(_COMMAND.match, quoted) if found)
        # A lone word in backticks is as often a keyword as a program, so it cannot be the only sign.
        if not rule.trigger.stems and not any(" " in command for command in commands):
            commands = {}
        return cls(rule.trigger, tuple(commands), tuple(filter(_PATH.fullmatch, quoted)), rule.guard)

    def shown_by(self, past: Past) -> bool:
        digest, guard = past.reading.digest, self.guard
        if self == Signs(Trigger()):
            return True
        return (
            (self.trigger != Trigger() and match(self.trigger, past.reading.task).hit)
            or not past.commands.isdisjoint(self.commands)
            or bool(matching_paths(self.files, digest.paths))
            or bool(guard and any(guards.matches(guard, d.command, d.edited, d.added) for d in digest.calls))
        )

    def __str__(self) -> str:
        parts = [str(self.trigger)] if self.trigger != Trigger() else []
        parts += [f"the agent ran {', '.join(self.commands)}"] if self.commands else []
        parts += [f"it touched {', '.join(self.files)}"] if self.files else []
        parts += ["the guard matched a call"] if self.guard else []
        return "; or ".join(parts) or "always"


def record_of(rule: Entry, sessions: Sequence[Past]) -> Record:
    """A session in which the user corrected the agent on a rule is one to which the rule applied."""
    signs = Signs.of(rule)
    applied, corrections = [], []
    for past in sessions:
        if correction := _correction(rule, past):
            corrections.append(correction)
        if correction or signs.shown_by(past):
            applied.append(past.reading.digest.at)
    return Record(tuple(applied), tuple(sorted(corrections, key=lambda found: found.at, reverse=True)))


def _correction(rule: Entry, past: Past) -> Correction | None:
    """One shared word is chance, unless it is rare and quoted alone, as in `pnpm`, or the rule's only one.

    An only word that is an everyday one must come in the rule's own phrase, as a recurrence's would.
    """
    if not past.redirects:
        return None
    own, digest = subjects(rule.text), past.reading.digest
    quoted = {root for code in _QUOTED.findall(rule.text) if code.isalnum() for root in subjects(code)}
    telling = {root for root in quoted if not is_everyday(root)}
    needed = 3 if len(own) > LONG_RULE else 2
    for text, said in past.redirects:
        shared = [root for root in own if root in said]
        only = len(shared) == len(own) == 1 and any(
            map(Vocabulary([text]).__contains__, cues_for_text(rule.text))
        )
        if only or len(shared) >= needed or not telling.isdisjoint(shared):
            if rule.trigger.paths and not matching_paths(rule.trigger.paths, digest.paths):
                return None
            return Correction(digest.session, digest.at, text, tuple(own[root] for root in shared))
    return None
