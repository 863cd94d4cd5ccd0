"""What `audit --track` says."""

from collections.abc import Iterator, Sequence

from rematch_git.auditing.results import Audit
from rematch_git.auditing.tracking import Tracked
from rematch_git.entries.library import Library
from rematch_git.expectations.wording import in_words
from rematch_git.hosts import host_named
from rematch_git.output.blocks import Block, Bullets, Document, Prose
from rematch_git.rules.shortening import shortened

_STATES = {
    "tracked": "is tracked at",
    "changed": "is updated, and tracked at",
    "unchanged": "is already tracked at",
}
_NEXT = (
    "A tracked rule stays in its file, and rematch counts new sessions for it. In `rematch ls`, "
    '"matched" counts the sessions in which it applied, and "recurrence" those in which it was broken.'
)


def tracking_page(outcomes: Sequence[Tracked], audit: Audit, library: Library) -> Document:
    blocks = [block for each in outcomes for block in _blocks(each, audit, library)]
    return Document("", [*blocks, Prose(_NEXT if any(each.wrote_entry for each in outcomes) else "")])


def _blocks(tracked: Tracked, audit: Audit, library: Library) -> Iterator[Block]:
    if not tracked.id:
        return
    state = f"{tracked.id} {_STATES[tracked.outcome]} {tracked.place}"
    yield Prose(f"{state}; {tracked.message}." if tracked.message else f"{state}.")
    if expect := library[tracked.id].entry.expect:
        yield Bullets([f"expects: {in_words(shortened(expect))}"])
    result = audit.named(tracked.rule)
    for host in map(host_named, result.figures.not_loaded_by):
        yield Bullets([f"{host.title} does not load {result.rule.place}. Its sessions count once it does."])
