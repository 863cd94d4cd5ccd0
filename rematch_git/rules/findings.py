"""What rematch can find about a rule, and what it then advises.

The audit fills a `RuleRecord` from past sessions, and a tracked rule fills one from its counters.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from rematch_git.expectations.measurement import Breaks
from rematch_git.rules.never_loaded import NeverLoaded

ENOUGH_SESSIONS = 4  # with an occasion, to say that a rule is ignored or followed
FEWEST_BROKEN = 2  # sessions, to say that it is ignored
IDLE_SESSIONS = 20  # without one, to say that a rule never comes up
DEAREST_REPLAY = 5_000_000  # tokens; a replay that would cost more is not advised


@dataclass(frozen=True, slots=True)
class RuleRecord:
    """All that a rule's finding and its advice depend on."""

    id: str  # what the user types to name it: the rule's id, or its entry's
    has_expectation: bool = True
    since: Breaks = field(default_factory=Breaks)
    given_to: int = 0  # sessions that had the rule, with or without an occasion
    improved: bool = False  # it is broken less often than before it was written
    may_miss: bool = False  # its expectation is so narrow that it may overlook occasions
    is_ban: bool = False
    sees_obeying: bool = True  # False if a session in which the agent was never tempted also counts as kept
    may_lack_tool: bool = False  # it asks for a skill or tool, and no session has obeyed
    dead_globs: tuple[str, ...] = ()  # they match no file
    is_stale: bool = False
    is_loaded: bool = True  # False if a host that the user works with does not load it
    replay_tokens: int = 0  # what a replay would cost; without a price, none is advised
    entry: str | None = None  # the entry that tracks it
    enforced: str | None = None  # warn or block
    can_be_enforced: bool = True


@dataclass(frozen=True, slots=True)
class Remedy:
    words: str = ""
    command: str = ""

    def __str__(self) -> str:
        return f"{self.words}: `{self.command}`" if self.command else self.words


About = TypeVar("About")


@dataclass(frozen=True, slots=True)
class Finding(Generic[About]):
    name: str
    tone: Literal["bad", "good", "open", "quiet"]
    advice: Callable[[About], Remedy]
    # Without a condition, it is no verdict on a rule. `auditing/cards.py` then shows it beside the verdicts.
    holds: Callable[[RuleRecord], bool] | None = None


def _when_ignored(rule: RuleRecord) -> Remedy:
    enforce = _enforcing(rule)
    if rule.enforced == "block":  # the breaches may all be older than the block
        return Remedy("it is blocked already, so reword it if new sessions still break it", _history(rule))
    if rule.enforced:
        return Remedy("if warnings do not help, block it", f"{enforce} --enforce block")
    if rule.may_lack_tool:
        return Remedy("no session obeyed, so check that every agent has that skill or tool, or drop the rule")
    first = "reword it" if rule.is_loaded else "have the agent load its file"
    if not rule.can_be_enforced:
        return Remedy(f"{first}, since this check cannot be enforced")
    return Remedy(f"{first}, or enforce it", f"{enforce} --enforce warn")


def _when_wrong(rule: RuleRecord) -> Remedy:
    if rule.id == rule.entry:
        return Remedy("correct the glob", f"rematch edit {rule.id} --help")
    return Remedy("correct the glob", f"rematch audit --rule {rule.id}")


def _keep(rule: RuleRecord) -> Remedy:
    if rule.entry:
        return Remedy("keep it", _history(rule))
    return Remedy("keep it, and track it in new sessions", f"rematch audit --track {rule.id}")


def _when_working(rule: RuleRecord) -> Remedy:
    if not _is_often_broken(rule):
        return _keep(rule)
    remedy = _when_ignored(rule)
    return Remedy(f"it is still broken often; {remedy.words}", remedy.command)


def _when_idle(rule: RuleRecord) -> Remedy:
    if rule.is_ban:  # the ban itself may be why the agent never came near
        return _or_replay("keep it", rule)
    return Remedy("move it to a nested rule file or a skill, to save its tokens")


def _when_too_few(rule: RuleRecord) -> Remedy:
    if not rule.is_loaded:
        return Remedy("have the agent load its file, or move the rule to a file that it loads")
    if rule.since.broken and not rule.sees_obeying and rule.can_be_enforced and not rule.enforced:
        return Remedy("to stop these breaches, enforce it", f"{_enforcing(rule)} --enforce warn")
    return _or_replay("wait for more sessions", rule)


def _or_replay(words: str, rule: RuleRecord) -> Remedy:
    if not 0 < (tokens := rule.replay_tokens) <= DEAREST_REPLAY:
        return Remedy(words)
    price = f"roughly {round(tokens, 2 - len(str(tokens))):,} tokens"
    return Remedy(f"{words}, or test it with a replay for {price}", f"rematch replay {rule.id}")


def _when_unchecked(rule: RuleRecord) -> Remedy:
    if rule.id == rule.entry:
        return Remedy("give it an expectation, so that it can be checked", f"rematch edit {rule.id} --help")
    return Remedy()


def _when_failing(session: str) -> Remedy:
    return Remedy("look at its last failure, then fix the command or the rule", f"rematch why {session}")


def _when_unread(file: NeverLoaded) -> Remedy:
    return Remedy(file.fix, file.command)


def _as_given(remedy: Remedy) -> Remedy:
    """For a repeated mistake, whose advice `auditing/mistake_cards.py` chooses."""
    return remedy


def _enforcing(rule: RuleRecord) -> str:
    return f"rematch edit {rule.id}" if rule.id == rule.entry else f"rematch audit --track {rule.id}"


def _history(rule: RuleRecord) -> str:
    """The command that shows a tracked rule's counters, unless the user is looking at them already."""
    return "" if rule.id == rule.entry else f"rematch show {rule.entry}"


def _has_enough(rule: RuleRecord) -> bool:
    return rule.since.sessions >= ENOUGH_SESSIONS


def _is_often_broken(rule: RuleRecord) -> bool:
    return rule.since.broken >= FEWEST_BROKEN and 4 * rule.since.broken >= rule.since.sessions


def _is_ignored(rule: RuleRecord) -> bool:
    is_explained = rule.improved or rule.is_stale or rule.dead_globs
    return _has_enough(rule) and _is_often_broken(rule) and not is_explained


def _is_followed(rule: RuleRecord) -> bool:
    return _has_enough(rule) and rule.sees_obeying


def _is_idle(rule: RuleRecord) -> bool:
    occasions = rule.since.sessions if rule.sees_obeying else rule.since.broken
    return not occasions and rule.given_to >= IDLE_SESSIONS and not rule.may_miss


# A rule gets the first finding that holds, and the audit shows findings in this order.
_TABLE: tuple[Finding[Any], ...] = (
    Finding("misleading", "bad", _as_given),
    Finding("unread", "bad", _when_unread),
    Finding("worse", "bad", lambda revert: Remedy("undo that change, or the whole commit", revert)),
    Finding("ignored", "bad", _when_ignored, _is_ignored),
    Finding("stale", "bad", lambda _: Remedy("update the rule, or delete it"), lambda rule: rule.is_stale),
    Finding("error", "bad", _when_wrong, lambda rule: bool(rule.dead_globs)),
    Finding("failing", "bad", _when_failing),
    Finding("mistake", "bad", _as_given),
    Finding("works", "good", _when_working, lambda rule: rule.improved),
    Finding("no-occasion", "open", _when_idle, _is_idle),
    Finding("followed", "open", _keep, _is_followed),
    Finding("past-mistake", "quiet", _as_given),
    Finding("unchecked", "quiet", _when_unchecked, lambda rule: not rule.has_expectation),
    Finding("too-few", "quiet", _when_too_few, lambda _: True),
)
FINDINGS = {finding.name: finding for finding in _TABLE}


def finding_of(rule: RuleRecord) -> Finding[RuleRecord]:
    return next(finding for finding in _TABLE if finding.holds and finding.holds(rule))
