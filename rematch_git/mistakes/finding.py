"""Finds the mistakes that repeat in past sessions, and measures each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from math import comb
from pathlib import Path

from rematch_git.base.plain import plain_line
from rematch_git.entries.entry import Evidence
from rematch_git.entries.lint import hazards, unsafe_advice
from rematch_git.expectations.forms import ErrorCheck, Expectation, Faulty
from rematch_git.expectations.judge import judge
from rematch_git.mistakes.attempts import Attempts
from rematch_git.mistakes.causes import Cause, causes_in
from rematch_git.mistakes.in_rules import rule_about
from rematch_git.mistakes.in_skills import skill_causing
from rematch_git.mistakes.known_errors import Kind
from rematch_git.mistakes.lessons import drafts_for, lesson_for
from rematch_git.mistakes.mistake import Mistake
from rematch_git.rules.rule import Rule
from rematch_git.rules.told import Told
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.session import Ending
from rematch_git.sessions.steps import is_inside
from rematch_git.store.git import Git

_QUOTED = 160  # characters
_BY_CHANCE = 0.02
_LONG_AGO, _MANY_SESSIONS = timedelta(days=30), 20
# The sessions that an entry names as its evidence are no controls for it, so it names few.
_EVIDENCE = 1

WhenTold = Callable[[Rule, Digest], Told | None]


def repeated_mistakes(
    digests: Sequence[Digest], rules: Callable[[], Sequence[Rule]], top: Path, told: WhenTold | None = None
) -> list[Mistake]:
    """Those that a rule causes come first, and then the most frequent. `digests` are oldest first."""
    found: dict[str, Mistake] = {}
    attempts = Attempts(digests)
    for cause in sorted(causes_in(digests), key=lambda cause: -len(cause.sessions)):
        for mistake in _measured(cause, digests, attempts, rules(), top, told):
            found.setdefault(mistake.id, mistake)
    return sorted(found.values(), key=lambda each: not (each.rule and each.rule.role == "causes"))


def _measured(
    cause: Cause,
    digests: Sequence[Digest],
    attempts: Attempts,
    rules: Sequence[Rule],
    top: Path,
    told: WhenTold | None,
) -> Iterator[Mistake]:
    """Yields nothing if no expectation describes the mistake, or if its lesson would not be safe to give."""
    if not (expectation := _expectation(cause, digests)):
        return
    latest, example = digests[cause.sessions[-1]], cause.example
    lesson = lesson_for(
        cause, expectation, tuple(Evidence(digests[n].session) for n in cause.sessions[-_EVIDENCE:])
    )
    if hazards(lesson) or unsafe_advice(lesson):
        return
    tried = attempts.of(cause, expectation)
    slip = example.slip
    call = example.call.command or f"{slip.head} {slip.named or slip.culprit}"
    command = slip.command.text if slip.command else call
    rule = rule_about(cause, rules)
    if rule and told:
        whole = next(each for each in rules if each.id == rule.id)
        failing = (digests[number] for number in cause.sessions)
        rule = replace(
            rule, told=sum(_failed_though(told(whole, each), expectation, each) for each in failing)
        )
    if not rule or rule.role != "causes":
        rule = skill_causing(cause, digests, top) or rule
    yield Mistake(
        command=plain_line(cause.masked(command), _QUOTED),
        error=plain_line(cause.masked(slip.line), _QUOTED),
        sessions=len(cause.sessions),
        attempts=len(tried),
        next=cause.fix and plain_line(cause.masked(cause.fix)),
        last=latest.at,
        session=latest.session,
        stopped=_is_put_right(cause, top) or _has_stopped(cause, tried, digests),
        lesson=lesson,
        rule=rule,
    )


def _failed_though(told: Told | None, expectation: Expectation, digest: Digest) -> bool:
    """Whether the agent made the mistake when it had the rule. It may have opened the file only later."""
    if not told:
        return False
    whole = judge(expectation, digest.steps)
    return not whole.broken or bool(whole.once_told(told.calls, told.threads, due_by_end=False).broken)


def _expectation(cause: Cause, digests: Sequence[Digest]) -> Expectation | None:
    for fields in drafts_for(cause):
        try:
            expectation = Expectation.of(fields)
        except Faulty:  # a command or a file with signs that mean something else in a pattern
            continue
        # One that does not even see the mistake's own sessions would keep any lesson.
        if not any(judge(expectation, digests[number].steps).broken for number in reversed(cause.sessions)):
            continue
        if isinstance(expectation, ErrorCheck) or cause.kind is Kind.PATH:
            return expectation
        if _mostly_fails(expectation, cause, digests):
            return expectation
    return None


def _mostly_fails(expectation: Expectation, cause: Cause, digests: Sequence[Digest]) -> bool:
    """Whether what it forbids failed at least twice as often as it worked."""
    worked = sum(
        any(
            each.step and each.step.call.ending is Ending.OK and not each.step.call.error
            for each in judge(expectation, digest.steps).broken
        )
        for digest in digests[cause.sessions[0] :]
    )
    return len(cause.sessions) >= 2 * worked


def _is_put_right(cause: Cause, top: Path) -> bool:
    """Whether the repository has changed since: the path is no longer ignored, or the file is there now."""
    path = cause.culprit
    if not is_inside(path) or cause.kind not in (Kind.IGNORED, Kind.PATH):
        return False
    if cause.kind is Kind.PATH and not (top / path).exists():
        return False
    # A file that is there but ignored is built or copied into place, and so can be missing again.
    return not Git(top).ignored([path, f"{path}/"])


def _has_stopped(cause: Cause, tried: Sequence[int], digests: Sequence[Digest]) -> bool:
    """Whether so many sessions have passed without it that luck does not explain it."""
    last = cause.sessions[-1]
    later = digests[last + 1 :]
    if cause.kind is Kind.PATH and any(cause.culprit in digest.paths for digest in later):
        return True  # the file exists by now
    if len(later) >= _MANY_SESSIONS and digests[-1].at - digests[last].at > _LONG_AGO:
        return True
    clean = sum(number > last for number in tried)
    earlier = sum(number >= cause.sessions[0] for number in tried) - clean
    # The chance that all its sessions would come before all the clean ones, if the order were random.
    failed = len(cause.sessions) - 1  # the first is left out, since the count starts there
    return comb(earlier - 1, failed) / comb(earlier - 1 + clean, failed) < _BY_CHANCE
