"""How an entry would have fared in past sessions. `add` and `edit` print this at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from rematch_git.base.plain import plain_line
from rematch_git.base.times import day
from rematch_git.entries import guards
from rematch_git.entries.entry import Entry, Guard
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.measurement import JudgedSession, measure
from rematch_git.expectations.wording import quote
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import Trigger, match

EXAMPLES = 3
_MOST_TIMEOUTS = 8


@dataclass(frozen=True, slots=True)
class PastExample:
    session: str
    at: datetime
    conduct: str  # "followed", "broken" or "stopped"; "matched" for a guard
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
    would_stop: int  # calls that a block would stop, or sessions if it is checked only at the end
    unknown: int  # sessions whose steps are not recorded
    unseen: tuple[str, ...]  # the keys whose pattern matched no step at all
    weeks: tuple[BrokenWeek, ...]
    examples: tuple[PastExample, ...]  # at most one for each session; broken ones first, then the latest
    untriggered: int  # sessions with an occasion that are left out, because the trigger missed them


@dataclass(frozen=True, slots=True)
class PastHits:
    calls: int
    sessions: int
    examples: tuple[PastExample, ...]


@dataclass(frozen=True, slots=True)
class Preview:
    sessions: int
    matched: int
    expect: PastConduct | None
    guard: PastHits | None  # None also for a guard that counts failures, or is too slow to try


def preview_of(entry: Entry, past: Sequence[Digest]) -> Preview:
    """Try the entry on `past`, which is oldest first.

    Guards and blocks are tried even where the trigger misses.
    """
    hit = {d.session for d in past if entry.trigger == Trigger() or match(entry.trigger, d.task).hit}
    conduct = _conduct(entry.expect, past, hit) if entry.expect else None
    guard = _hits(entry.guard, past) if entry.guard and not entry.guard.failures else None
    return Preview(len(past), conduct.sessions if conduct else len(hit), conduct, guard)


def _conduct(expectation: Expectation, past: Sequence[Digest], hit: set[str]) -> PastConduct:
    everything = measure(expectation, past)
    matched = everything.where(lambda digest: digest.session in hit).with_occasion()
    weeks = matched.grouped(lambda digest: day(digest.at - timedelta(days=digest.at.weekday())))
    worst_first = sorted(
        matched, key=lambda each: (bool(each.judgement.broken), each.digest.at), reverse=True
    )
    return PastConduct(
        sessions=matched.breaks.sessions,
        broken=matched.breaks.broken,
        occasions=len(matched.occasions),
        broken_occasions=len(matched.broken_occasions),
        would_stop=sum(len({o.step and o.step.number for o in each.judgement.broken}) for each in everything),
        unknown=len(everything) - len(everything.known()),
        unseen=everything.unseen_keys(),
        weeks=tuple(
            BrokenWeek(monday, week.breaks.sessions, week.breaks.broken)
            for monday, week in sorted(weeks.items())
        ),
        examples=tuple(
            _example(expectation, each)
            for each in worst_first[:EXAMPLES]
            if each.judgement.broken or each.judgement.occasions[0].step
        ),
        untriggered=everything.breaks.sessions - matched.breaks.sessions,
    )


def _example(expectation: Expectation, session: JudgedSession) -> PastExample:
    digest, occasion = session.digest, (session.judgement.broken or session.judgement.occasions)[0]
    return PastExample(digest.session, digest.at, occasion.conduct, quote(expectation, occasion))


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
            examples.append(PastExample(digest.session, digest.at, "matched", plain_line(words)))
    return PastHits(calls, len(examples), tuple(examples[:EXAMPLES]))
