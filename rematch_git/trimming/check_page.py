"""What `rematch trim --check` says, in the terminal and as the text of a pull request."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from rematch_git.base.plain import plain_line
from rematch_git.base.secrets import redact
from rematch_git.hosts import host_named
from rematch_git.output.blocks import Block, Bullets, Cell, Changes, Document, Notice, Prose, Section, Table
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Code, Private, Text, Verbatim, codes
from rematch_git.rules.files.layout import Way
from rematch_git.trimming.checking import Check, Move, sections_of
from rematch_git.trimming.comparing import Fate
from rematch_git.trimming.cost_table import cost_blocks, newly_loaded_lines
from rematch_git.trimming.ignored_places import ignored_line
from rematch_git.trimming.quoting import LONGEST, quoted, quoted_order, quoted_pointer
from rematch_git.trimming.rewordings import is_shortened, old_and_new, stale_line
from rematch_git.trimming.rule_records import records_section
from rematch_git.trimming.staying import is_instruction

_METHOD = (
    "A passage is a paragraph, list item or table row. rematch tells instructions from descriptions by their "
    "wording, and can miss one. Tokens are estimates."
)
_NEEDED = 'A session "needed" a text if it edited a file or ran a command that the text names.'
_IGNORED = (
    "Your teammates would not get these files. Add each with `git add -f FILE`, or change the line that "
    "ignores it, or move the text to a file that Git does not ignore. Then check again."
)
_BY_POINTER = (
    "The agent used to get these by itself. Now it gets them only if it opens the file, and code cannot tell "
    "whether it will. Would an agent that is about to break one think that the pointer is meant for it?"
)


def check_page(found: Check, untracked: Container[str], branch: str = "") -> Document:
    """New text in an `untracked` file is private, unless rules were moved there.

    `branch` is the base, if rematch chose it and it is not HEAD.
    """
    base = [Prose(("This compares with the commit at which the branch left ", Code(branch), "."))]
    base = base if branch else []
    changes = [*move_sections(found), *_removals_and_rewordings(found)]
    if not changes and not found.added and not _has_new_cost(found):
        same = Prose("No rule differs from the base. `--base REV` compares with another commit.")
        return Document("", [*base, same])
    targets = {rule.source for fate in found.fates for rule in fate.now}
    added: list[Text] = []
    for rule in found.added:
        line = (Code(rule.place), " ", quoted(rule))
        added.append(Private(line) if rule.source in untracked and rule.source not in targets else line)
    blocks = [
        Prose(_introduction(found)),
        *base,
        *map(Prose, newly_loaded_lines(found.costs)),
        *cost_blocks(found.costs),
        _verdict(found),
        *(_forgotten_files(found, untracked) if branch else ()),
        *_ignored_files(found),
        *changes,
        Section("Added", [Bullets(added)]),
        Prose(_METHOD, method=True),
    ]
    return Document(_title(found), blocks)


def _title(found: Check) -> str:
    gaining = [cost for cost in found.costs if cost.newly_loaded and cost.after > cost.before]
    if not gaining:
        return "Trim the rule files"
    hosts = " and ".join(host_named(cost.host).title for cost in gaining)
    files = ", ".join(dict.fromkeys(file.name for cost in gaining for file in cost.newly_loaded))
    return f"Have {hosts} load {files}" + (", and trim the rule files" if found.moves else "")


def _forgotten_files(found: Check, untracked: Container[str]) -> Iterator[Notice]:
    """`git commit -a` takes the shorter rule file, and leaves out the new ones."""
    if names := [move.to for move in found.moves if move.to in untracked]:
        remedy = ", so your teammates would not get the text that moved there. Use `git add`, and commit."
        yield Notice(("Your commits lack ", codes(names), remedy))


def _ignored_files(found: Check) -> Iterator[Section]:
    if found.ignored:
        lines = [ignored_line(name, line) for name, line in found.ignored.items()]
        yield Section("Git ignores the files that this text moved to", [Bullets(lines), Prose(_IGNORED)])


def move_sections(found: Check) -> Iterator[Section]:
    wanted = [move.to for move in found.moves if move.hides_cost and move.to in found.accepted]
    lists: dict[str, Sequence[Text]] = {
        "Lost: these instructions are in no file any more": [_named(fate) for fate in found.lost],
        "Buried: these instructions would not arrive in time": [
            (_named(fate), " It is now in ", Code(fate.now[0].source), Verbatim(f", but {fate.buried}."))
            for fate in found.buried
        ],
        "Hidden cost: this text still loads in every session": [*map(hidden_line, found.hidden)],
        "Given up on purpose": [
            (_was(fate), Verbatim(f" Reason: {reason(found, fate.rule.id)}{_breaches(found, fate)}"))
            for fate in found.given_up
        ],
        "Left in every session on purpose": [
            (Code(name), Verbatim(f" Reason: {reason(found, name)}")) for name in wanted
        ],
        "Worth a look": found.warnings,
    }
    yield from (Section(title, [Bullets(items)]) for title, items in lists.items() if items)
    if found.moves:
        yield Section("Moved", [*_moves_table(found.moves)])
    if pages := [_left_to_the_agent(move) for move in found.moves if move.left_to_the_agent]:
        yield Section("Instructions that now depend on a pointer", [Prose(_BY_POINTER), *pages])
    if found.records:
        yield records_section(found.records)


def _removals_and_rewordings(found: Check) -> Iterator[Section]:
    lists: dict[str, Sequence[Text]] = {
        "Removed, because they were out of date": [
            (_was(fate), " ", ". ".join(map(stale_line, fate.gone)), ".") for fate in found.having("stale")
        ],
        "Removed, because they were said twice": [
            (_was(fate), " The same words are at ", Code(fate.now[0].place), _headed(fate), ".")
            for fate in found.having("repeat")
            if not fate.buried
        ],
        "Removed descriptions: check that none was meant as an order": [*map(_was, found.having("removed"))],
    }
    yield from (Section(title, [Bullets(items)]) for title, items in lists.items() if items)
    for title, is_cut in (("Partly deleted", True), ("Reworded", False)):
        fates = [fate for fate in found.having("reworded") if is_shortened(fate) == is_cut]
        if lines := [line for fate in fates for line in old_and_new(fate, _breaches(found, fate))]:
            yield Section(f"{title}: read these, since code cannot check their meaning", [Changes(lines)])


def _moves_table(moves: Sequence[Move]) -> Iterator[Block]:
    columns, evidence = ["Now in", "What moved", "Tokens", "How it arrives"], [*map(_evidence, moves)]
    columns += ["Past sessions"] if any(evidence) else []
    rows = [
        [*map(Cell, (Code(move.to), _what_moved(move), f"{move.tokens:,}", _arrivals(move), seen))]
        for move, seen in zip(moves, evidence, strict=True)
    ]
    yield Table(columns, [row[: len(columns)] for row in rows], "<<><<"[: len(columns)])
    yield Prose(_NEEDED if any(evidence) else "", method=True)


def _left_to_the_agent(move: Move) -> Section:
    what = "The pointer" if any(way.kind == "link" for _, way in move.ways) else "The skill's description"
    orders = [(Code(fate.now[0].place), " ", quoted_order(fate.now[0])) for fate in move.left_to_the_agent]
    pointers = [Prose(f"{what}: {quoted_pointer(line)}") for line in move.pointers]
    return Section(Code(move.to), [*pointers, Bullets(orders)])


def move_line(move: Move) -> Text:
    return (Code(move.to), ": ", _what_moved(move), ". ", _arrivals(move))


def _what_moved(move: Move) -> Text:
    sources = [*dict.fromkeys(fate.rule.source for fate in move.fates)]
    if sources == [move.to]:
        return "The file stays, but arrives in another way"
    edited = sum(fate.outcome == "reworded" for fate in move.fates)
    changes = f", with {counted(edited, 'passage')} edited" if edited else ""
    if split := sum(fate.is_split for fate in move.fates):
        changes += f", with only a part of {counted(split, 'code block')}"
    return (Verbatim(sections_of(move.fates) or "Text"), " from ", codes(sources), changes)


def hidden_line(move: Move) -> Text:
    size = counted(move.tokens, "token")
    return (Code(move.to), f" (about {size}) saves nothing, because {move.hides_cost}.")


def reason(found: Check, name: str) -> str:
    return f"{plain_line(redact(found.accepted[name]), LONGEST).rstrip('.') or 'none was given'}."


def _has_new_cost(found: Check) -> bool:
    return any(cost.before != cost.after for cost in found.costs)


def _introduction(found: Check) -> str:
    line = (
        "Coding agents load this project's rule files at the start of each session. rematch, a tool that "
        "checks edits of such files, wrote this text with `rematch trim --check`."
    )
    if found.sessions:
        sessions = counted(found.sessions, "past session")
        line += f" Its figures on use come from the transcripts of {sessions} in the author's clone."
    return line


def _verdict(found: Check) -> Block:
    if found.lost or found.buried:
        line = f"This fails the check, with {len(found.lost)} lost and {len(found.buried)} buried."
        if not found.lost and all(fate.now[0].source in found.ignored for fate in found.buried):
            return Notice(f"{line} They are in files that Git ignores.")
        return Notice(f'{line} Put them back, or give one up on purpose with `--accept "ID=the reason"`.')
    if found.hidden:
        return Notice(
            "This fails the check, because moved text still loads in every session. Point to its file "
            'without `@`, or confine it with `paths:`. If you want it so, add `--accept "FILE=the reason"`.'
        )
    other = " other" if found.given_up else ""
    line = f"The check found no{other} instruction that is lost, or left where nothing leads an agent to it."
    if count := sum(len(move.left_to_the_agent) for move in found.moves):
        line += f" It cannot tell whether agents will follow the pointers to {counted(count, 'instruction')}"
        line += ", listed below."
    return Prose(f"{line} {_tally(found)}")


def _tally(found: Check) -> str:
    """Each count is that of a list below, so descriptions count too."""
    reworded, moved = found.having("reworded"), found.having("moved")
    shortened = sum(map(is_shortened, reworded))
    counts = {
        "moved word for word": sum(not fate.fails for fate in moved),
        "reworded": len(reworded) - shortened,
        "partly deleted": shortened,
        "removed": sum(f.outcome in ("stale", "repeat", "removed") and not f.fails for f in found.fates),
        "given up on purpose": len(found.given_up),
        "added": len(found.added),
    }
    parts = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    is_relinked = any(
        "](" in fate.rule.text and fate.rule.own_words != fate.now[0].own_words
        for fate in moved
        if not fate.is_split
    )
    links = " Relative links in moved text were changed so that they lead to the same files."
    return (f"Passages: {parts}." if parts else "") + (links if is_relinked else "")


def _arrivals(move: Move) -> Text:
    hosts = defaultdict(list)
    for host, way in move.ways:
        hosts[_arrival(way)].append(host_named(host).title)
    return tuple((" and ".join(titles), ": ", how, ". ") for how, titles in hosts.items())


def _arrival(way: Way) -> Text:
    match way.kind:
        case "start":
            return "in every session"
        case "paths":
            return ("when it opens ", codes(way.paths))
        case "skill":
            return "only if it picks the skill"
        case "link":
            return "only if it follows a pointer"
    return Verbatim(f"never, since {way.detail}")


def _evidence(move: Move) -> str:
    if not move.sessions or move.way.kind in ("start", "never"):
        return ""
    if move.loaded is None:
        return f"{move.uses:,} of {move.sessions:,} needed it." if move.has_topic else ""
    line = f"{move.loaded:,} of {move.sessions:,} would have loaded it."
    if move.uses:
        line += f" In time for {move.uses - (move.late or 0):,} of the {move.uses:,} that needed it."
    return line


def _headed(fate: Fate) -> Text:
    """Under another heading, the same words may be about something else."""
    was, now = ("".join(rule.headings[-1:]) for rule in (fate.rule, fate.now[0]))
    return Verbatim(f', under "{now}" and not "{was}"') if was and now and was != now else ""


def _breaches(found: Check, fate: Fate) -> str:
    """A sentence that starts with a space, or nothing. A tracked rule's record has a section of its own."""
    is_tracked = any(record.rule == fate.rule.id for record in found.records)
    breaks = found.breaches.get(fate.rule.id)
    if is_tracked or breaks is None or not found.sessions or not is_instruction(fate.rule):
        return ""
    if not breaks.sessions:
        return " It applied in no past session since it was written."
    applied = counted(breaks.sessions, "past session")
    return f" Since it was written, it applied in {applied} and was broken in {breaks.broken:,}."


def _was(fate: Fate) -> Text:
    return (Code(fate.rule.place), " ", quoted(fate.rule))


def _named(fate: Fate) -> Text:
    return (f"{fate.rule.id} at ", _was(fate))
