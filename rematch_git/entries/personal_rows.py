"""Keeps what a row says about personal entries out of the rows that go into Git."""

from collections.abc import Container, Iterable, Iterator

from msgspec.structs import replace

from rematch_git.entries.rows import PERSONAL, MarkRow, Row, SessionRow


def set_apart(rows: Iterable[Row], is_personal: Container[str]) -> Iterator[Row]:
    """Yields each row without the personal entries, and a row for the journal alone that has them.

    `is_personal` holds the ids of those entries.
    """
    for row in rows:
        if isinstance(row, SessionRow):
            own = tuple(result for result in row.results if result.entry in is_personal)
            yield replace(row, results=tuple(each for each in row.results if each not in own)) if own else row
            if own:
                yield replace(row, results=own, branch=PERSONAL)
        elif isinstance(row, MarkRow):
            shared = row.entries and tuple(name for name in row.entries if name not in is_personal)
            yield row if shared == row.entries else replace(row, entries=shared)
            if shared != row.entries:
                yield replace(row, branch=PERSONAL)
        else:
            yield replace(row, branch=PERSONAL) if row.entry in is_personal else row
