"""The record of each tracked rule that a change deletes or rewords, for `trim --check` and `diff`."""

from collections.abc import Sequence

from rematch_git.output.blocks import Block, Bullets, Prose, Section
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Code, Strong, Text
from rematch_git.rules.team_record import TeamRecord

_METHOD = (
    'These count the sessions in which the rule applied, in its old wording. "Before" is before it was '
    "written. Sessions from other clones are those that were counted, or shared with `rematch audit --share`."
)


def records_section(records: Sequence[TeamRecord]) -> Section:
    blocks: list[Block] = [Bullets([*map(_line, records)]), Prose(_METHOD, method=True)]
    return Section("The record of the tracked rules that are deleted or reworded", blocks)


def _line(record: TeamRecord) -> Text:
    if record.since.sessions:
        figures = f"Broken in {record.since} sessions since it was written"
        figures += f", and in {record.before} before." if record.before.sessions else "."
    else:
        figures = "No known session had it and an occasion to follow it."
        if record.given_to:
            figures = f"It never applied in the {counted(record.given_to, 'session')} that had it."
        figures += (
            f" Broken in {record.before} sessions before it was written." if record.before.sessions else ""
        )
    if total := record.before.sessions + record.since.sessions:
        figures += f" {record.own.of(total)}"
    return (
        Code(f"{record.source}:{record.line}"),
        f" ({record.entry}): ",
        Strong(record.finding),
        f". {figures}",
    )
