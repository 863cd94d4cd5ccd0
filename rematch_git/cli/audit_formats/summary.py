"""An audit's sentences about the rule files as a whole."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rematch_git.cli.report_formats.document import Cell, Table, counted
from rematch_git.core.rulebook.audited import Audit
from rematch_git.core.times import day
from rematch_git.hosts import host_named

_FILES_NAMED = 3


@dataclass(frozen=True, slots=True)
class Cost:
    place: str
    heading: str
    tokens: int
    instructions: int
    always: bool  # every session of some host in use pays it


def headline(audit: Audit) -> str:
    rules = [rule for rule in audit.rules if "-" not in rule.id]
    sources = list(dict.fromkeys(rule.source for rule in rules))
    files = ", ".join(sources) if len(sources) <= _FILES_NAMED else counted(len(sources), "file")
    instructions = sum(rule.kind == "instruction" for rule in rules)
    checked = len({rule.id.partition("-")[0] for rule in audit.rules if rule.expect})
    return (
        f"{files}: {counted(instructions, 'instruction')}, {checked} of them checkable, "
        f"and {counted(len(rules) - instructions, 'description')}."
    )


def basis(audit: Audit) -> str:
    if not audit.first or not audit.last:
        return "There are no sessions to hold them against; `rematch import --history` reads your past ones."
    return f"Held against {counted(audit.sessions, 'session')}, {day(audit.first)} to {day(audit.last)}."


def per_session(tokens_by_host: Mapping[str, int]) -> str:
    hosts: dict[int, list[str]] = {}
    for name, tokens in tokens_by_host.items():
        hosts.setdefault(tokens, []).append(host_named(name).title)
    parts = [f"{tokens:,} tokens in {', '.join(titles)}" for tokens, titles in hosts.items() if tokens]
    return f"Rule files cost every session about {'; '.join(parts)}." if parts else ""


def costs(audit: Audit) -> list[Cost]:
    """Of each section, dearest first."""
    found = []
    for file in audit.files:
        lines = [
            r.line or 1
            for r in audit.rules
            if (r.source, r.kind) == (file.source, "instruction") and "-" not in r.id
        ]
        always = not file.paths and not audit.tokens_per_session.keys().isdisjoint(file.hosts)
        ends = [*(section.line for section in file.sections[1:]), max(lines, default=0) + 1]
        for section, end in zip(file.sections, ends, strict=False):
            instructions = sum(section.line <= line < end for line in lines)
            found.append(
                Cost(f"{file.source}:{section.line}", section.heading, section.tokens, instructions, always)
            )
    return sorted(found, key=lambda cost: (not cost.always, -cost.tokens))


def cost_table(audit: Audit, most: int | None) -> Table:
    rows = [
        [
            Cell(cost.heading or "The start", cost.place + ("" if cost.always else ", not in every session")),
            Cell(f"{cost.tokens:,}"),
            Cell(f"{cost.instructions:,}"),
        ]
        for cost in costs(audit)[:most]
    ]
    return Table(("Section", "Tokens", "Instructions"), rows, "<>>")


def remarks(audit: Audit) -> Iterator[str]:
    yield from audit.notes
    if audit.uncompiled:
        more = counted(audit.uncompiled, "more instruction")
        yield f"A model could try to make {more} checkable; choose one with `rematch model`."
