"""What the rule files cost in tokens, in all and by section."""

from collections.abc import Mapping
from dataclasses import dataclass

from rematch_git.auditing.results import Audit
from rematch_git.hosts import host_named
from rematch_git.output.blocks import Cell, Table


@dataclass(frozen=True, slots=True)
class Cost:
    """The cost of one section of a rule file."""

    source: str
    line: int
    heading: str
    tokens: int
    instructions: int
    always: bool  # some host in use loads it in every session


def per_session(tokens_by_host: Mapping[str, int]) -> str:
    """A sentence, or nothing if no host loads any rule file."""
    hosts: dict[int, list[str]] = {}
    for name, tokens in tokens_by_host.items():
        hosts.setdefault(tokens, []).append(host_named(name).title)
    parts = [f"{tokens:,} tokens in {', '.join(titles)}" for tokens, titles in hosts.items() if tokens]
    return f"Rule files cost every session about {'; '.join(parts)}." if parts else ""


def costs(audit: Audit) -> list[Cost]:
    """Sections that are always loaded come first, and among them the largest."""
    found, by_file = [], dict[str, list[int]]()
    for result in audit.rules:
        if result.kind == "instruction":
            by_file.setdefault(result.rule.source, []).append(result.rule.line)
    for file in audit.files:
        lines = by_file.get(file.source, [])
        always = not file.paths and not audit.tokens_per_session.keys().isdisjoint(file.hosts)
        ends = [*(section.line for section in file.sections[1:]), max(lines, default=0) + 1]
        for section, end in zip(file.sections, ends, strict=False):
            count = sum(section.line <= line < end for line in lines)
            found.append(Cost(file.source, section.line, section.heading, section.tokens, count, always))
    return sorted(found, key=lambda cost: (not cost.always, -cost.tokens))


def cost_table(audit: Audit, most: int | None) -> Table:
    shown = costs(audit)[:most]
    columns = ["Tokens", "Instructions", "Where", "Section"]
    rows = [
        [
            Cell(f"{cost.tokens:,}"),
            Cell(f"{cost.instructions:,}"),
            Cell(f"{cost.source}:{cost.line}"),
            Cell(cost.heading or "(before the first heading)", private=cost.source in audit.private_files),
        ]
        for cost in shown
    ]
    if not all(cost.always for cost in shown):
        columns.append("Loaded")
        for row, cost in zip(rows, shown, strict=True):
            row.append(Cell("always" if cost.always else "on demand or never"))
    return Table(columns, rows, ">><<<"[: len(columns)], cut=["Section"])
