"""An entry's preview on past sessions, in words."""

from collections.abc import Iterable, Iterator

from rematch_git.base.times import day
from rematch_git.entries.entry import Entry
from rematch_git.entries.evidence.preview import PastConduct, PastExample, Preview
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.phrases import as_named, doing
from rematch_git.expectations.wording import in_words
from rematch_git.output.numbers import counted

_WEEKS_SHOWN = 8


def preview_lines(entry: Entry, preview: Preview) -> Iterator[str]:
    if entry.expect:
        yield f"It expects the agent to: {in_words(entry.expect)}."
    yield from history_lines(entry, preview)


def history_lines(entry: Entry, preview: Preview) -> Iterator[str]:
    past = counted(preview.sessions, "past session")
    if not preview.sessions:
        if entry.expect or entry.guard:
            yield "There are no past sessions to try it on."
        return
    if entry.expect and preview.expect:
        yield from _conduct(entry, entry.expect, preview.expect, preview.sessions)
    else:
        yield f"It would have matched {preview.matched} of {past}."
    if entry.guard and (hits := preview.guard):
        verb = "stopped" if entry.guard.action == "block" else "warned at"
        where = f" in {counted(hits.sessions, 'session')}" if hits.calls else ""
        yield f"Its guard would have {verb} {counted(hits.calls, 'past call')}{where}."
        yield from _examples(hits.examples)


def _conduct(entry: Entry, expectation: Expectation, past: PastConduct, sessions: int) -> Iterator[str]:
    known = counted(sessions - past.unknown, "past session")
    if past.sessions:
        yield (
            f"The agent broke it in {past.broken:,} of {counted(past.sessions, 'session')} where it "
            f"applied ({past.broken_occasions:,} of {counted(past.occasions, 'time')}). rematch checked "
            f"{known}."
        )
    elif sessions > past.unknown and not past.untriggered:
        yield f"It never applied in {known}."
    if past.untriggered:
        yield (
            f"Its trigger leaves out {counted(past.untriggered, 'past session')} in which the "
            "expectation applied."
        )
    if past.unknown:
        yield f"rematch cannot check {counted(past.unknown, 'session')}, whose transcripts are gone."
    yield from _examples(past.examples)
    if len(past.weeks) > 1 and past.broken:
        weeks = (f"{week.monday[5:]} {week.broken}/{week.sessions}" for week in past.weeks[-_WEEKS_SHOWN:])
        yield f"Sessions that broke it, by week: {', '.join(weeks)}."
    if expectation.can_be_enforced and (past.would_stop or (expectation.enforce and past.sessions)):
        verb = "warned at" if expectation.enforce == "warn" else "stopped"
        effect = f"{verb} {counted(past.would_stop, 'past call')}"
        if expectation.settled_at_end:
            effect = f"reminded the agent at the end of {counted(past.would_stop, 'past session')}"
        means = (
            f"enforce: {expectation.enforce}"
            if expectation.enforce
            else f"rematch edit {entry.id} --enforce block"
        )
        yield f"`{means}` would have {effect}."
    if "must" in past.unseen and past.sessions:
        wanted = doing(as_named(expectation.patterns["must"]), ing=True)
        yield f"No past session shows the agent {wanted}; check that spelling."


def _examples(examples: Iterable[PastExample]) -> Iterator[str]:
    return (f"  {day(each.at)} {each.session[:8]} {each.conduct}: {each.quote}" for each in examples)
