"""What `rematch trim` says before anything is edited."""

from collections.abc import Container, Sequence

from rematch_git.hosts import host_named
from rematch_git.output.blocks import Bullets, Cell, Document, Prose, Section, Table
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Code, Text
from rematch_git.trimming.check_page import stale_line
from rematch_git.trimming.line_edits import SureEdit
from rematch_git.trimming.survey import SMALL, SectionUse, Survey

_METHOD = (
    '"Needed" counts the sessions that edited a file or ran a command that the section names. Use it to '
    "choose a place, and never as a reason to delete. Lines that must stay are checks before a commit, "
    "bans on commands, and blocks that another tool manages."
)
_NEXT = (
    "Move text by hand, or type `/rematch trim` in your agent. Then `rematch trim --check` says whether an "
    "instruction was lost."
)


def survey_page(found: Survey, edits: Sequence[SureEdit], tracked: Container[str]) -> Document:
    if not found.sections:
        return Document(
            "", [Prose("Git has no rule file that every session loads, so there is nothing to trim.")]
        )
    costs = "; ".join(
        f"{tokens:,} tokens in {host_named(host).title}" for host, tokens in found.tokens.items()
    )
    hosts = ", ".join(host_named(host).title for host in found.hosts)
    basis = f"This clone has {counted(found.sessions, 'past session')}, of {hosts}."
    if not found.sessions:
        basis = "This clone has no past sessions; `rematch import --history` reads them."
    columns = ("Lines", "Tokens", "Needed", "Section", "Could go to")
    tables = [
        Section(
            name,
            [Table(columns, [_row(s) for s in found.sections if s.source == name], "<>><<")],
            private=name not in tracked,
        )
        for name in dict.fromkeys(section.source for section in found.sections)
    ]
    stale = [
        (Code(rule.place), " ", ". ".join(map(stale_line, gone)))
        for rule, gone in found.stale
        if rule.source in tracked
    ]
    return Document(
        "",
        [
            Prose(f"The project's rule files cost every session about {costs}. {basis}"),
            *tables,
            Prose(_METHOD, method=True),
            Section("Names that the repository no longer has", [Bullets(stale)]),
            Section("Edits that `rematch trim --write` would make", [Bullets([*map(edit_line, edits)])]),
            Prose(_NEXT),
        ],
    )


def survey_json(found: Survey, edits: Sequence[SureEdit]) -> dict[str, object]:
    return {
        "tokens": found.tokens,
        "sessions": found.sessions,
        "sections": found.sections,
        "stale": [{"source": rule.source, "line": rule.line, "names": gone} for rule, gone in found.stale],
        "edits": [{"source": edit.source, "line": edit.line, "what": edit.what} for edit in edits],
    }


def edit_line(edit: SureEdit) -> Text:
    return (Code(f"{edit.source}:{edit.line}"), " ", edit.what)


def _row(section: SectionUse) -> list[Cell]:
    place = "a page or skill"
    if section.paths:
        place = ", ".join(section.paths) + (
            "" if section.loaded is None else f" (loads in {section.loaded:,})"
        )
    if section.tokens < SMALL or len(section.stays) >= max(section.instructions, 1):
        place = "stay"
    elif section.stays:
        place += (
            f"; keep {'line' if len(section.stays) == 1 else 'lines'} {', '.join(map(str, section.stays))}"
        )
    needed = "?" if section.needed is None else f"{section.needed:,}"
    heading = section.heading or "(before the first heading)"
    return [
        *map(Cell, (f"{section.line}-{section.last_line}", f"{section.tokens:,}", needed, heading, place))
    ]
