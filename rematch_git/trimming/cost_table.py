"""What sessions load before and after an edit, with the reasons for figures that could surprise."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rematch_git.hosts import host_named
from rematch_git.output.blocks import Block, Bullets, Cell, Table
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Code, Text, codes
from rematch_git.trimming.checking import Cost


def cost_blocks(costs: Sequence[Cost]) -> list[Block]:
    costs = [cost for cost in costs if cost.before or cost.after]
    costs = [cost for cost in costs if _is_concerned(cost)] or costs
    columns = ["Agent", "Tokens at the start, before", "After"]
    if any(cost.expected and cost.expected != cost.after for cost in costs):
        columns += ["With moved text, on average", "With all moved text"]
    rows = [[*map(Cell, _row(cost))][: len(columns)] for cost in costs]
    notes = [*_notes(costs), *(_older_text(costs) if columns[3:] else ())]
    return [Table(columns, rows, "<>>>>"[: len(columns)]), Bullets(notes)]


def _is_concerned(cost: Cost) -> bool:
    return cost.before != cost.after or cost.expected not in (None, cost.after)


def newly_loaded_lines(costs: Sequence[Cost]) -> Iterator[Text]:
    for cost in costs:
        title = host_named(cost.host).title
        for file in cost.newly_loaded:
            what = counted(file.instructions, "instruction") if file.instructions else "text"
            yield (
                f"This change gives {title} the {what} in ",
                Code(file.name),
                f", a file that it did not load before. That costs about {counted(file.tokens, 'token')} in "
                "every session.",
            )


def _row(cost: Cost) -> list[str]:
    percent = round(100 * (cost.after / cost.before - 1)) if cost.before else 0
    change = f" ({percent:+}%)" if percent else ""
    average, most = "no past sessions", f"{cost.most:,}"
    if cost.expected is not None:
        average = f"{'at most ' if cost.always_opened else ''}{cost.expected:,}"
    return [host_named(cost.host).title, f"{cost.before:,}", f"{cost.after:,}{change}", average, most]


def _older_text(costs: Sequence[Cost]) -> Iterator[Text]:
    sizes = defaultdict(list)
    for cost in costs:
        for text in cost.older_text:
            size = f"{counted(text.tokens, 'token')} in {host_named(cost.host).title}"
            sizes[text.name, text.is_counted].append(size)
    for (name, is_counted), each in sizes.items():
        yield (
            Code(name),
            f" already held about {' and '.join(each)}. ",
            "The figures with moved text count that too, since nothing led an agent there before."
            if is_counted
            else "No figure counts that, since agents could load it before too. A session that opens the "
            "file only because of this change pays for it as well.",
        )


def _notes(costs: Sequence[Cost]) -> Iterator[Text]:
    if pages := [*dict.fromkeys(page for cost in costs for page in cost.always_opened)]:
        yield (
            '"At most" limits the average over all sessions, and not what one session loads. It supposes '
            "that every session opens ",
            codes(pages),
            ", because past sessions do not show how many would.",
        )
    changed = [cost for cost in costs if cost.before != cost.after]
    for cost in (cost for cost in changed if cost.was_cut):
        title = host_named(cost.host).title
        yield (
            f"{title} has a size limit, and did not read the end of ",
            codes(cost.was_cut),
            " before. So it may save less than was moved.",
        )
    if len({cost.before - cost.after for cost in changed if cost.after < cost.before}) > 1:
        yield "The savings differ because models count tokens differently, or agents load different files."
