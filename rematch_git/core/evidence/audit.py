"""How a rule that was never an entry fared in past sessions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache

from rematch_git.core import guards
from rematch_git.core.digest import Digest
from rematch_git.core.entry import Entry, Guard
from rematch_git.core.learning.cues import cues_for_text
from rematch_git.core.learning.subjects import subjects
from rematch_git.core.predicate import Trigger, match, matching_paths
from rematch_git.core.rulebook.audited import Correction
from rematch_git.core.rulebook.measuring import JudgedSession
from rematch_git.core.words import Vocabulary

_SHORT = 12  # content words; a longer input is a new task or a pasted log
_QUOTED = re.compile(r"`([^`]+)`")
# `npm run` says nothing without the name of the script.
_COMMAND = re.compile(r"[a-z][\w-]*(?: (?:run )?[a-z][\w:-]*(?= |$))?(?= |$)")
_PATH = re.compile(
    r"[\w*.-]+/[\w*./-]*|[\w*.-]*\.(?:json|ya?ml|toml|lock|md|txt|cfg|ini|env|[a-z]{1,2}|[jt]sx)"
)


@dataclass(frozen=True, slots=True)
class Record:
    applied: tuple[datetime, ...]  # one time for each session
    corrections: tuple[Correction, ...]  # the first of each session, newest first


@dataclass(frozen=True)
class Past:
    """A session, with what every rule is held against worked out once."""

    digest: Digest

    @cached_property
    def redirects(self) -> list[tuple[int, str, dict[str, str]]]:
        return [
            (at, said.text, subjects(said.text)) for at, said in enumerate(self.digest.inputs) if said.kind
        ]

    @cached_property
    def commands(self) -> set[str]:
        """Each program that the agent ran, alone and with its first arguments."""
        starts = (each.words for call in self.digest.calls for each in call.commands or ())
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
        digest, guard = past.digest, self.guard
        has_trigger = bool(self.trigger.stems or self.trigger.paths)
        if not (has_trigger or self.commands or self.files or guard):
            return True
        return (
            not past.commands.isdisjoint(self.commands)
            or (has_trigger and match(self.trigger, digest.task).hit)
            or (bool(self.files) and any(_covers(self.files, path) for path in digest.paths))
            or bool(guard and any(guards.matches(guard, d.command, d.edited, d.added) for d in digest.calls))
        )

    def __str__(self) -> str:
        parts = [str(self.trigger)] if self.trigger != Trigger() else []
        parts += [f"the agent ran {', '.join(self.commands)}"] if self.commands else []
        parts += [f"it touched {', '.join(self.files)}"] if self.files else []
        parts += ["the guard matched a call"] if self.guard else []
        return "; or ".join(parts) or "always"


@lru_cache(maxsize=4096)
def _covers(globs: tuple[str, ...], path: str) -> bool:
    return bool(matching_paths(globs, [path]))


def record_of(
    rule: Entry,
    sessions: Sequence[Past],
    *,
    instructs: bool = True,
    judged: Sequence[JudgedSession] | None = None,
    asked: Sequence[str] = (),
) -> Record:
    """A session in which the user corrected the agent on a rule is one to which the rule applied.

    Nobody is corrected on a description, nor on a measured rule in a run that kept it. `asked` holds the
    commands or other code that such a rule is about.
    """
    signs, own = Signs.of(rule), subjects(rule.text)
    breaches = {
        each.digest.session: {occasion.step.call.input for occasion in each.judgement.broken if occasion.step}
        for each in judged or ()
    }
    names = [set(subjects(code)) for code in asked if subjects(code)]
    applied, corrections = [], []
    for past in sessions:
        runs = None if judged is None else breaches.get(past.digest.session, set())
        correction = _correction(rule, own, past, runs, names) if instructs else None
        if correction:
            corrections.append(correction)
        if correction or signs.shown_by(past):
            applied.append(past.digest.at)
    return Record(tuple(applied), tuple(sorted(corrections, key=lambda found: found.at, reverse=True)))


def _correction(
    rule: Entry, own: dict[str, str], past: Past, broken_runs: set[int] | None, asked: list[set[str]]
) -> Correction | None:
    """Only where it is nearly sure. Two texts about one project share a few words by chance."""
    digest = past.digest
    for index, text, said in past.redirects:
        shared = [root for root in own if root in said]
        if not shared or text.rstrip().endswith("?"):
            continue
        if broken_runs is None:
            is_sure = _restates(rule, len(shared), len(own), text, len(said))
        else:
            is_named = any(name <= said.keys() for name in asked)
            is_sure = index - 1 in broken_runs and is_named and len(said) <= _SHORT
        if is_sure and (not rule.trigger.paths or matching_paths(rule.trigger.paths, digest.paths)):
            return Correction(digest.session, digest.at, text, tuple(own[root] for root in shared))
    return None


def _restates(rule: Entry, shared: int, in_rule: int, text: str, in_text: int) -> bool:
    """The complaint is about little else. A rule's only word must come in the rule's own phrase."""
    if shared == in_rule == 1:
        return in_text <= 2 and any(map(Vocabulary([text]).__contains__, cues_for_text(rule.text)))
    most_of_rule = shared >= 2 and 3 * shared >= 2 * in_rule and 2 * shared >= in_text
    return most_of_rule or 3 <= shared == in_text
