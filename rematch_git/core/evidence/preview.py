"""What an entry would have met in past sessions: the answer that `add` and `edit` give at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from rematch_git.core import guards
from rematch_git.core.digest import Digest
from rematch_git.core.entry import Entry, Guard
from rematch_git.core.expect.expectation import Expectation
from rematch_git.core.expect.judge import Judgement, judge
from rematch_git.core.expect.wording import quote
from rematch_git.core.plain import plain_line
from rematch_git.core.predicate import Trigger, match
from rematch_git.core.times import day

EXAMPLES = 3
_MOST_TIMEOUTS = 8


@dataclass(frozen=True, slots=True)
class Example:
    session: str
    at: datetime
    conduct: str  # as of an occasion; "matched" for a guard
    quote: str


@dataclass(frozen=True, slots=True)
class BrokenWeek:
    monday: str
    sessions: int
    broken: int


@dataclass(frozen=True, slots=True)
class PastConduct:
    sessions: int  # with an occasion
    broken: int
    occasions: int
    broken_occasions: int
    would_stop: int  # calls; where the end of a run settles it, sessions
    unknown: int  # sessions whose steps are not recorded
    unseen: tuple[str, ...]  # the keys whose pattern matched no step at all
    weeks: tuple[BrokenWeek, ...]
    examples: tuple[Example, ...]  # broken ones first, the latest first, one for a session
    untriggered: int  # sessions with an occasion that are left out, because the trigger missed them


@dataclass(frozen=True, slots=True)
class PastHits:
    calls: int
    sessions: int
    examples: tuple[Example, ...]


@dataclass(frozen=True, slots=True)
class Preview:
    sessions: int
    matched: int
    expect: PastConduct | None
    guard: PastHits | None  # None also for a guard that counts failures, or is too slow to try


def preview_of(entry: Entry, past: Sequence[Digest]) -> Preview:
    """`past` is oldest first. Enforcement and guards act whether or not the trigger hits."""
    hit = {d.session for d in past if entry.trigger == Trigger() or match(entry.trigger, d.task).hit}
    conduct = _conduct(entry.expect, past, hit) if entry.expect else None
    guard = _hits(entry.guard, past) if entry.guard and not entry.guard.failures else None
    return Preview(len(past), conduct.sessions if conduct else len(hit), conduct, guard)


def _conduct(expectation: Expectation, past: Sequence[Digest], hit: set[str]) -> PastConduct:
    judged = [(digest, judge(expectation, digest.steps, digest.inherited_calls)) for digest in past]
    met = [(digest, found) for digest, found in judged if found.occasions and digest.session in hit]
    weeks = Counter((day(d.at - timedelta(days=d.at.weekday())), bool(found.broken)) for d, found in met)
    worst_first = sorted(met, key=lambda pair: (bool(pair[1].broken), pair[0].at), reverse=True)
    return PastConduct(
        sessions=len(met),
        broken=sum(bool(found.broken) for _, found in met),
        occasions=sum(len(found.occasions) for _, found in met),
        broken_occasions=sum(len(found.broken) for _, found in met),
        would_stop=sum(len({o.step and o.step.number for o in found.broken}) for _, found in judged),
        unknown=sum(not found.known for _, found in judged),
        unseen=tuple(
            key
            for key, pattern in expectation.patterns.items()
            if not any(digest.steps and pattern.among(digest.steps) for digest in past)
        ),
        weeks=tuple(
            BrokenWeek(monday, weeks[monday, False] + weeks[monday, True], weeks[monday, True])
            for monday in sorted({monday for monday, _ in weeks})
        ),
        examples=tuple(
            _example(expectation, digest, found)
            for digest, found in worst_first[:EXAMPLES]
            if found.broken or found.occasions[0].step
        ),
        untriggered=sum(bool(found.occasions) for _, found in judged) - len(met),
    )


def _example(expectation: Expectation, digest: Digest, judgement: Judgement) -> Example:
    occasion = (judgement.broken or judgement.occasions)[0]
    return Example(digest.session, digest.at, occasion.conduct, quote(expectation, occasion))


def _hits(guard: Guard, past: Sequence[Digest]) -> PastHits | None:
    calls, timeouts, examples = 0, 0, []
    for digest in reversed(past):
        hit = []
        for call in (call for call in digest.calls if call.input >= 0 and (call.command or call.edits)):
            found = guards.matches(guard, call.command, call.edited, call.added)
            hit += [call] if found else []
            timeouts += found is None
            if timeouts > _MOST_TIMEOUTS:
                return None
        calls += len(hit)
        for call in hit[:1]:
            words = (
                f"`{plain_line(call.command, 160)}`" if guard.command else f"edit {', '.join(call.edited)}"
            )
            examples.append(Example(digest.session, digest.at, "matched", plain_line(words)))
    return PastHits(calls, len(examples), tuple(examples[:EXAMPLES]))
