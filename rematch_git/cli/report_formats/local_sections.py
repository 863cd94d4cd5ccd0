"""The sections that come from this clone's digests. On the first day they are most of the report."""

from collections.abc import Iterator, Sequence

from rematch_git.cli.report_formats.document import (
    Block,
    Cell,
    Figure,
    Prose,
    Quotes,
    Table,
    counted,
    percent,
)
from rematch_git.core.report.local import Friction, Local, Quote
from rematch_git.core.statistics import Rate
from rematch_git.core.times import day


def failures(local: Local) -> Iterator[Block]:
    if local.failures:
        yield _quotes(local.failures)


def corrections(local: Local) -> Iterator[Block]:
    if local.repeated:
        yield Prose("You made these in more than one session:")
        yield _quotes(local.repeated)
    if local.single:
        yield Prose("The latest others:" if local.repeated else "None came up in two sessions. The latest:")
        yield _quotes(local.single)
    if local.repeated or local.single:
        yield Prose("`rematch add` turns one into an entry, and `rematch reflect` drafts entries for you.")
        yield Prose(
            "Quoted from your transcripts, with known secrets removed. `--no-local` leaves them out.", True
        )


def _quotes(quotes: Sequence[Quote]) -> Quotes:
    return Quotes(
        [
            Cell(q.text, f"{q.sessions:,} sessions, last on {day(q.last)}" if q.sessions > 1 else day(q.last))
            for q in quotes
        ]
    )


def sessions(local: Local) -> Iterator[Block]:
    overall = local.overall
    read = counted(overall.sessions, "session")
    if local.stored > overall.sessions:
        read = f"The latest {overall.sessions:,} of {local.stored:,} sessions"
    first, last = day(local.first), day(local.last)
    span = f"on {first}" if first == last else f"from {first} to {last}"
    hosts = ", ".join(f"{host} {count:,}" for host, count in local.hosts)
    yield Prose(
        f"{read}, {span} ({hosts}). You redirected the agent in {overall.redirected:,} of them, "
        f"with {local.redirects:,} of your {counted(local.inputs, 'input')}."
    )
    yield Figure("sessions")
    # A split into one part would only repeat the first row.
    parts = [part for split in (local.by_length, local.by_model) if len(split) > 1 for part in split]
    columns = ("", "Sessions", "Redirected", "Interrupted", "Error cluster")
    yield Table(columns, [_friction(part) for part in (overall, *parts)], "<>>>>")
    yield Prose(
        "History and live sessions, whatever was loaded. An error cluster is 3 tool errors within 6 results. "
        "Long sessions have more of everything, so a model that gets the long tasks will look worse.",
        method=True,
    )


def _friction(part: Friction) -> list[Cell]:
    rates = (Rate(count, part.sessions) for count in (part.redirected, part.interrupted, part.clustered))
    return [
        Cell(part.name),
        Cell(f"{part.sessions:,}"),
        *(Cell(f"{r.count:,} ({percent(r.share)})") for r in rates),
    ]
