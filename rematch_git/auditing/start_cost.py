"""The whole cost of a session's start, for the host that ran most sessions, as a table and as a chart."""

from collections import Counter
from collections.abc import Iterator

from rematch_git.auditing.results import Audit, Extension, StartFile
from rematch_git.hosts import host_named
from rematch_git.output.blocks import Block, Cell, Chart, Prose, Table
from rematch_git.output.charts import Amounts
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Private

_KINDS = {"agent": "subagent", "mcp": "MCP server"}
_OWNERS = {"project": "project", "user": "you", "other": "built in or gone"}
_METHOD = (
    "A skill, command or subagent costs its description until it is used. The agent's own instructions and "
    "tools come on top, and so do those of MCP servers that a transcript does not list."
)


def start_sentence(audit: Audit) -> str:
    """Empty if the host lists no extension."""
    extensions = [each for each in _items(audit) if isinstance(each, Extension)]
    if not (tokens := sum(each.tokens or 0 for each in extensions)):
        return ""
    unused = sum(each.unused for each in extensions)
    idle = f" Unused in this project: {unused:,} of them." if unused else ""
    title = host_named(audit.main_host).title
    return f"Skills, commands, subagents and MCP servers add about {tokens:,} tokens in {title}.{idle}"


def start_table(audit: Audit, most: int | None) -> Iterator[Block]:
    if not (items := _items(audit)):
        return
    total, title = sum(each.tokens or 0 for each in items), host_named(audit.main_host).title
    yield Prose(f"A session of {title} starts with about {total:,} tokens from these.")
    rows = [_row(audit, each) for each in items[:most]]
    if rest := items[len(rows) :]:
        tokens = sum(each.tokens or 0 for each in rest)
        rows.append([*map(Cell, (counted(len(rest), "other"), "", "", f"{tokens:,}", ""))])
    yield Table(("Name", "Kind", "Whose", "Tokens", "Sessions that used it"), rows, "<<<>>", cut=["Name"])
    yield Prose(_METHOD, method=True)


def start_chart(audit: Audit) -> Iterator[Chart]:
    tokens = Counter[str]()
    for each in _items(audit):
        kind = _KINDS.get(each.kind, each.kind)
        label = kind if kind == "memory" else f"{kind}s"
        tokens[f"{label[0].upper()}{label[1:]} ({_OWNERS[each.owner]})"] += each.tokens or 0
    if amounts := (+tokens).most_common():
        yield Chart(Amounts("tokens", amounts))


def _items(audit: Audit) -> list[StartFile | Extension]:
    extensions = (each for each in audit.extensions if audit.main_host in each.hosts)
    items: list[StartFile | Extension] = [*audit.start_files, *extensions]
    return sorted(items, key=lambda each: -(each.tokens or 0))


def _row(audit: Audit, item: StartFile | Extension) -> list[Cell]:
    used = "loaded in all"
    if isinstance(item, Extension):
        is_known = item.sessions is not None and audit.sessions
        used = f"{item.sessions:,} of {audit.sessions:,}" if is_known else "unknown"
    is_unused = isinstance(item, Extension) and item.unused
    return [
        Cell(item.name if item.owner == "project" else Private(item.name, "(not shown)")),
        Cell(_KINDS.get(item.kind, item.kind)),
        Cell(_OWNERS[item.owner]),
        Cell("unknown" if item.tokens is None else f"{item.tokens:,}"),
        Cell(f"unused: {used}", tone="warning") if is_unused else Cell(used),
    ]
