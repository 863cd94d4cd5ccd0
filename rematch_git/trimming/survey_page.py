"""What `rematch trim` says before anything is edited."""

from collections.abc import Container, Iterator, Mapping, Sequence

from rematch_git.hosts import host_named
from rematch_git.output.blocks import Bullets, Cell, Document, Prose, Section, Table
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Code, Private, Text
from rematch_git.rules.stale.name import first_line
from rematch_git.trimming.audit_notes import AuditNotes
from rematch_git.trimming.ignored_places import SCOPED_RULES, ignored_line
from rematch_git.trimming.line_edits import SureEdit
from rematch_git.trimming.rewordings import stale_line
from rematch_git.trimming.survey import SectionUse, Survey

_METHOD = (
    '"Needed" counts the sessions that edited a file or ran a command that the section names, and is "?" if '
    "it names none or there are no sessions. Use it to choose a place, and never as a reason to delete. The "
    "lines to keep are checks before a commit or review, rules about Git, bans on commands, everyday "
    "commands, rules that agents often break, and blocks that another tool manages. Globs are a first "
    "guess: widen them to every file where the text applies."
)
_WHY_IT_STAYS = {
    "small": "stay: too small to move",
    "kept-lines": "stay: mostly lines to keep",
    "any-task": "stay: it concerns any task",
    "most-sessions": "stay: most sessions need it",
}
_IGNORED = (
    "Text that you move there would reach no teammate, and `rematch trim --check` fails if it holds an "
    "instruction. Choose another place, or add each new file with `git add -f FILE`."
)
_NEXT = (
    "Move text by hand, or type `/rematch trim` in your agent. Then `rematch trim --check` says whether an "
    "instruction was lost."
)


def survey_page(
    found: Survey,
    edits: Sequence[SureEdit],
    notes: AuditNotes,
    tracked: Container[str],
    unusable: Mapping[str, str],
) -> Document:
    """`unusable` are the places that Git ignores, each with the line that says so."""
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
        basis = "This clone has no past sessions."
        basis += (
            " `rematch import --history` reads those that your agents have stored."
            if notes.can_import
            else ""
        )
    columns = ("Lines", "Tokens", "Needed", "Section", "Suggestion")
    scoped = _scoped_place(found.hosts, unusable)
    places = Bullets([ignored_line(*each) for each in unusable.items()])
    tables = [
        Section(
            name,
            [Table(columns, [_row(s, scoped) for s in found.sections if s.source == name], "<>><<")],
            private=name not in tracked,
        )
        for name in dict.fromkeys(section.source for section in found.sections)
    ]
    stale = [
        (Code(f"{rule.source}:{first_line(gone, rule.line)}"), " ", ". ".join(map(stale_line, gone)))
        for rule, gone in found.stale
        if rule.source in tracked
    ]
    ignored = [
        (Code(rule.place), f" ({rule.id}) was broken in {breaks} sessions.")
        for rule, breaks in notes.ignored
        if rule.source in tracked and any(section.source == rule.source for section in found.sections)
    ]
    return Document(
        "",
        [
            Prose(f"The project's rule files cost every session about {costs}. {basis}"),
            *tables,
            Prose(_METHOD, method=True),
            Section("Places that Git ignores", [places, Prose(_IGNORED)] if unusable else []),
            Section("Names that the repository no longer has", [Bullets(stale)]),
            Section("Rules that name something which fails: correct them", [Bullets([*_misleading(notes)])]),
            Section("Rules that agents often break: do not move them", [Bullets(ignored)]),
            Section("Edits that `rematch trim --write` would make", [Bullets([*map(edit_line, edits)])]),
            Prose(_NEXT),
        ],
    )


def survey_json(found: Survey, edits: Sequence[SureEdit], notes: AuditNotes) -> dict[str, object]:
    return {
        "tokens": found.tokens,
        "sessions": found.sessions,
        "sections": found.sections,
        "stale": [{"source": rule.source, "line": rule.line, "names": gone} for rule, gone in found.stale],
        "ignored": [{"source": r.source, "line": r.line, "breaches": breaks} for r, breaks in notes.ignored],
        "misleading": [
            {"source": each.rule.source, "line": each.rule.line, "command": each.command, "next": each.next}
            for each in notes.misleading
            if each.rule
        ],
        "edits": [{"source": edit.source, "line": edit.line, "what": edit.what} for edit in edits],
    }


def edit_line(edit: SureEdit) -> Text:
    return (Code(f"{edit.source}:{edit.line}"), " ", edit.what)


def _misleading(notes: AuditNotes) -> Iterator[Text]:
    """The lines are private, since they quote sessions."""
    for each in notes.misleading:
        if rule := each.rule:
            failed = f" failed in {each.sessions:,} of the {each.attempts:,} sessions that tried it."
            worked = (" ", Code(each.next), " worked.") if each.next else ""
            yield Private((Code(f"{rule.source}:{rule.line}"), " ", Code(each.command), failed, worked))


def _scoped_place(hosts: Sequence[str], unusable: Container[str]) -> str:
    """Where text can go that only some files need."""
    places = {"*/AGENTS.md": "a nested AGENTS.md"}
    if [*hosts] == ["claude-code"]:
        places = {SCOPED_RULES: SCOPED_RULES, "*/CLAUDE.md": "a nested CLAUDE.md"}
    usable = (words for place, words in places.items() if place not in unusable)
    return next(usable, f"{next(iter(places.values()))} (which Git ignores)")


def _suggestion(section: SectionUse, scoped: str) -> str:
    place = "a page"
    if section.advice in _WHY_IT_STAYS:
        place = _WHY_IT_STAYS[section.advice]
    elif section.advice == "paths":
        place = f"{scoped} for {', '.join(section.paths)}"
        place += "" if section.loaded is None else f" (loads in {section.loaded:,})"
    elif section.advice == "orders":
        place = f"stay: mostly orders; or {scoped} if only some files need them"
    elif section.instructions > len(section.stays) - len(section.stays_in_part):
        place += f", but its orders stay or go to {scoped}"
    whole = [line for line in section.stays if line not in section.stays_in_part]
    for what, lines in (("", whole), ("the everyday commands of the code at ", section.stays_in_part)):
        if lines:
            place += f"; keep {what}{'lines' if lines[1:] else 'line'} {', '.join(map(str, lines))}"
    return place


def _row(section: SectionUse, scoped: str) -> list[Cell]:
    place = _suggestion(section, scoped)
    needed = "?" if section.needed is None else f"{section.needed:,}"
    heading = section.heading or "(before the first heading)"
    return [
        *map(Cell, (f"{section.line}-{section.last_line}", f"{section.tokens:,}", needed, heading, place))
    ]
