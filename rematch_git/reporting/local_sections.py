"""The sections that come from this clone's transcripts. On the first day they are most of the report.

Their counts can be shared. Their quotes are private, so Markdown and the page leave them out by default.
"""

from collections.abc import Iterator, Sequence

from rematch_git.base.times import day
from rematch_git.output.blocks import Block, Cell, Prose, Quotes, Table
from rematch_git.output.numbers import counted, percent
from rematch_git.reporting.charts import corrected_sessions
from rematch_git.reporting.local_figures import Friction, Local, Quote
from rematch_git.reporting.report_data import Report


def failures(local: Local | None) -> Iterator[Block]:
    if local and local.failures:
        yield _quotes(local.failures)


def corrections(local: Local | None) -> Iterator[Block]:
    if not local or not (local.repeated or local.single):
        return
    if local.repeated:
        yield Prose("You made these corrections in more than one session:", private=True)
        yield _quotes(local.repeated)
    if local.single:
        lead = "" if local.repeated else "No correction came up in two sessions. "
        yield Prose(f"{lead}These are the latest that you made only once:", private=True)
        yield _quotes(local.single)
    advice = "`rematch add` turns a correction into an entry, and `rematch reflect` drafts entries for you."
    yield Prose(advice, private=True)


def _quotes(quotes: Sequence[Quote]) -> Quotes:
    return Quotes(
        [
            Cell(q.text, f"{q.sessions:,} sessions, last on {day(q.last)}" if q.sessions > 1 else day(q.last))
            for q in quotes
        ]
    )


def sessions(report: Report) -> Iterator[Block]:
    if not (local := report.local):
        return
    overall = local.overall
    read = counted(overall.sessions, "session")
    if local.stored > overall.sessions:
        read = f"the latest {overall.sessions:,} of {local.stored:,} sessions"
    first, last = day(local.first), day(local.last)
    span = f"on {first}" if first == last else f"from {first} to {last}"
    hosts = ", ".join(f"{count:,} in {host}" for host, count in local.hosts)
    yield Prose(
        f"This covers {read} {span} ({hosts}). You corrected the agent in {overall.redirected:,} of them, "
        f"with {local.redirects:,} of your {counted(local.inputs, 'input')}."
    )
    yield corrected_sessions(report, local)
    # A split into one part would only repeat the first row.
    parts = [part for split in (local.by_length, local.by_model) if len(split) > 1 for part in split]
    columns = ("", "Sessions", "Corrected", "Interrupted", "Stuck")
    yield Table(columns, [_friction(part) for part in (overall, *parts)], "<>>>>")
    yield Prose(
        "The table includes past sessions, whichever entries the agent had. The agent counts as stuck when 3 "
        "of 6 tool calls in a row failed. Long sessions have more trouble of every kind, so a model that "
        "gets the long tasks will look worse.",
        method=True,
    )


def _friction(part: Friction) -> list[Cell]:
    counts = (part.redirected, part.interrupted, part.clustered)
    return [
        Cell(part.name),
        Cell(f"{part.sessions:,}"),
        *(Cell(f"{count:,} ({percent(count / part.sessions)})") for count in counts),
    ]
