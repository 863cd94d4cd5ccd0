"""What `rematch trim --check` says: in the terminal, as JSON, and as the text of a pull request."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from difflib import unified_diff

from rematch_git.base.negation import are_opposed
from rematch_git.base.plain import plain_line
from rematch_git.base.secrets import redact
from rematch_git.hosts import host_named
from rematch_git.output.blocks import Block, Bullets, Changes, Document, Notice, Prose, Section
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Code, Private, Text, Verbatim
from rematch_git.rules.code_blocks import CODE_SPAN, prose_of
from rematch_git.rules.files.layout import Way
from rematch_git.rules.rule import Rule
from rematch_git.rules.stale.name import StaleName
from rematch_git.trimming.checking import Check, Cost, Move
from rematch_git.trimming.comparing import Fate
from rematch_git.trimming.rule_records import records_section
from rematch_git.trimming.staying import is_instruction

_QUOTED = 300  # characters
_HEADINGS = 6
_METHOD = (
    "`rematch trim --check` compared each paragraph, list item and table row of the two versions. A session "
    '"needed" a text if it edited a file or ran a command that the text names. Tokens are estimates.'
)


def check_page(found: Check, untracked: Container[str]) -> Document:
    """New text in an `untracked` file is private, unless rules were moved there."""
    changes = [*move_sections(found), *_removals_and_rewordings(found)]
    if not changes and not found.added and not _has_new_cost(found):
        return Document(
            "", [Prose("No rule differs from the base. `--base REV` compares with another commit.")]
        )
    targets = {rule.source for fate in found.fates for rule in fate.now}
    added: list[Text] = []
    pointers = {way.detail for move in found.moves for _, way in move.ways}  # their moves quote them
    for rule in (rule for rule in found.added if rule.own_words not in pointers):
        line = (Code(rule.place), " ", quoted(rule))
        added.append(Private(line) if rule.source in untracked and rule.source not in targets else line)
    blocks = [
        Bullets([_cost(cost) for cost in found.costs if cost.before or cost.after]),
        _verdict(found),
        *changes,
        Section("Added", [Bullets(added)]),
        Prose(_METHOD, method=True),
    ]
    return Document("Trim the rule files", blocks)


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
        "Moved": [move_line(move) for move in found.moves],
    }
    yield from (Section(title, [Bullets(items)]) for title, items in lists.items() if items)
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
    if reworded := found.having("reworded"):
        lines = [line for fate in reworded for line in _old_and_new(fate, _breaches(found, fate))]
        yield Section("Reworded: read these, since code cannot check their meaning", [Changes(lines)])


def move_line(move: Move) -> Text:
    instructions = sum(is_instruction(fate.rule) for fate in move.fates)
    reworded = sum(fate.outcome == "reworded" for fate in move.fates)
    how = f"with {counted(reworded, 'rewording')}" if reworded else "word for word"
    size = f"about {counted(move.tokens, 'token')}, {counted(instructions, 'instruction')}"
    sources = [*dict.fromkeys(fate.rule.source for fate in move.fates)]
    hosts = defaultdict(list)
    for host, way in move.ways:
        hosts[way].append(host_named(host).title)
    what: Text = (Code(move.to), f" ({size}) stays where it is, but arrives in another way. ")
    if sources != [move.to]:
        what = (
            Code(move.to),
            Verbatim(f" takes {_headings(move)} from "),
            _codes(sources),
            f", {how} ({size}). ",
        )
    return (what, *(_arrival(" and ".join(titles), way) for way, titles in hosts.items()), _evidence(move))


def hidden_line(move: Move) -> Text:
    size = counted(move.tokens, "token")
    return (Code(move.to), f" (about {size}) saves nothing, because {move.hides_cost}.")


def reason(found: Check, name: str) -> str:
    return f"{plain_line(redact(found.accepted[name]), _QUOTED).rstrip('.') or 'none was given'}."


def stale_line(stale: StaleName) -> str:
    return f"`{stale.name}` " + (f"was {stale.fate}" if stale.fate else "is not in the repository")


def quoted(rule: Rule) -> str:
    return f"“{plain_line(redact(_flat(rule.text)), _QUOTED)}”"


def check_json(found: Check) -> dict[str, object]:
    def entry(fate: Fate, **more: object) -> dict[str, object]:
        rule = fate.rule
        return {"id": rule.id, "source": rule.source, "line": rule.line, "text": redact(rule.text), **more}

    def place(rule: Rule) -> dict[str, object]:
        return {"source": rule.source, "line": rule.line, "text": redact(rule.text)}

    def tokens(cost: Cost) -> dict[str, int | None]:
        return {"before": cost.before, "after": cost.after, "expected": cost.expected}

    figures = ("to", "sessions", "loaded", "uses", "late", "tokens")
    return {
        "tokens": tokens(found.costs[0]),
        "hosts": {cost.host: tokens(cost) for cost in found.costs},
        "lost": [entry(fate) for fate in found.lost],
        "buried": [entry(fate, to=fate.now[0].source, why=fate.buried) for fate in found.buried],
        "hidden": [{"to": move.to, "tokens": move.tokens, "why": move.hides_cost} for move in found.hidden],
        "moved": [
            {name: getattr(move, name) for name in figures}
            | {"arrives": {host: way.kind for host, way in move.ways}, "paths": move.way.paths}
            for move in found.moves
        ],
        "reworded": [
            entry(fate, now=[*map(place, fate.now)], breaches=found.breaches.get(fate.rule.id))
            for fate in found.having("reworded")
        ],
        "removed": [
            entry(fate, why="description" if fate.outcome == "removed" else fate.outcome)
            for fate in found.fates
            if fate.outcome in ("stale", "repeat", "removed") and not fate.buried
        ],
        "accepted": [
            entry(fate, why=found.accepted[fate.rule.id], breaches=found.breaches.get(fate.rule.id))
            for fate in found.given_up
        ],
        "added": [*map(place, found.added)],
        "warnings": found.warnings,
        "records": found.records,
    }


def _has_new_cost(found: Check) -> bool:
    return any(cost.before != cost.after for cost in found.costs)


def _cost(cost: Cost) -> str:
    title = host_named(cost.host).title
    if cost.before == cost.after:
        return f"Every session of {title} loads about {cost.after:,} tokens of rule files, as before."
    change = f" ({cost.after / cost.before - 1:+.0%})" if cost.before else ""
    line = f"Every session of {title} now starts with about {cost.after:,} tokens of rule files"
    line += f" instead of {cost.before:,}{change}."
    if cost.expected and cost.is_at_most:
        line += (
            f" An average session gets at most {cost.expected:,} in all. That supposes that every session "
            "opens the pages that name no file or command."
        )
    elif cost.expected and cost.expected != cost.after:
        line += f" An average session gets about {cost.expected:,} in all, with moved text that loads later."
    return line


def _verdict(found: Check) -> Block:
    if found.lost or found.buried:
        return Notice(
            f"This fails the check, with {len(found.lost)} lost and {len(found.buried)} buried. Put them "
            'back, or give one up on purpose with `--accept "ID=the reason"`.'
        )
    if found.hidden:
        return Notice(
            "This fails the check, because moved text still loads in every session. Point to its file "
            'without `@`, or confine it with `paths:`. If you want it so, add `--accept "FILE=the reason"`.'
        )
    edited = {fate.rule.source for fate in found.fates if fate.outcome != "kept"}
    fates = [fate for fate in found.fates if fate.rule.source in edited and is_instruction(fate.rule)]
    counts = {
        "unchanged": sum(fate.outcome == "kept" and not fate.fails for fate in fates),
        "moved word for word": sum(fate.outcome == "moved" and not fate.fails for fate in fates),
        "reworded": sum(fate.outcome == "reworded" and not fate.fails for fate in fates),
        "removed as stale or repeated": sum(f.outcome in ("stale", "repeat") and not f.fails for f in fates),
        "given up on purpose": sum(fate.fails for fate in fates),
    }
    parts = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    other = " other" if counts["given up on purpose"] else ""
    return Prose(
        f"No{other} instruction is lost or buried." + (f" In the edited files: {parts}." if parts else "")
    )


def _arrival(hosts: str, way: Way) -> Text:
    said = f"“{plain_line(redact(way.detail), _QUOTED)}” "
    match way.kind:
        case "start":
            return f"In {hosts}, every session loads it. "
        case "paths":
            return (f"In {hosts}, it loads when the agent opens ", _codes(way.paths), ". ")
        case "skill":
            return f"In {hosts}, the agent may open it as a skill: {said}"
        case "link":
            return f"In {hosts}, the agent has to follow this pointer: {said}"
    return Verbatim(f"In {hosts}, it never arrives: {way.detail}. ")


def _evidence(move: Move) -> str:
    if not move.sessions or move.way.kind in ("start", "never"):
        return ""
    past = counted(move.sessions, "past session")
    if move.loaded is None:
        return f"Of {past}, {move.uses:,} needed it." if move.has_topic else ""
    line = f"Of {past}, {move.loaded:,} would have loaded it."
    if move.uses:
        in_time = move.uses - (move.late or 0)
        line += f" {move.uses:,} needed it, and {in_time:,} of those would have had it by then."
    return line


def _headings(move: Move) -> str:
    """The outermost headings of the moved text."""
    paths = dict.fromkeys(fate.rule.headings for fate in move.fates if fate.rule.headings)
    outer = [path for path in paths if not any(path[:end] in paths for end in range(2, len(path)))]
    names = [f'"{name}"' for name in dict.fromkeys(path[-1].replace("`", "") for path in outer)]
    more = f" and {len(names) - _HEADINGS} more" if names[_HEADINGS:] else ""
    return f"text under {', '.join(names[:_HEADINGS])}{more}" if names else "text"


def _headed(fate: Fate) -> Text:
    """Under another heading, the same words may be about something else."""
    was, now = ("".join(rule.headings[-1:]) for rule in (fate.rule, fate.now[0]))
    return Verbatim(f', under "{now}" and not "{was}"') if was and now and was != now else ""


def _breaches(found: Check, fate: Fate) -> str:
    """A sentence that starts with a space, or nothing. A tracked rule's record has a section of its own."""
    is_tracked = any(record.rule == fate.rule.id for record in found.records)
    if is_tracked or not found.sessions or not is_instruction(fate.rule):
        return ""
    if not (breaks := found.breaches.get(fate.rule.id)):
        return " rematch has no check that counts its breaches."
    if not breaks.sessions:
        return " It applied in no past session since it was written."
    applied = counted(breaks.sessions, "past session")
    return f" Since it was written, it applied in {applied} and was broken in {breaks.broken:,}."


def _old_and_new(fate: Fate, evidence: str) -> Iterator[str]:
    new = " ".join(rule.text for rule in fate.now)
    notes = ["a negation or an opposite differs"] if are_opposed(fate.rule.text, new) else []
    notes += map(stale_line, fate.gone)
    explained = f"{new} {' '.join(each.name for each in fate.gone)}"
    if dropped := [code for code in CODE_SPAN.findall(prose_of(fate.rule.text)) if code not in explained]:
        notes.append(f"it no longer names {plain_line(redact(', '.join(dropped)), _QUOTED)}")
    yield f"  {fate.rule.place} → {fate.now[0].place}" + (f" ({'; '.join(notes)})" if notes else "")
    if evidence:
        yield f" {evidence}"
    lines = [line for rule in fate.now for line in redact(rule.text).split("\n")]
    changes = [*unified_diff(redact(fate.rule.text).split("\n"), lines, lineterm="", n=2)][3:]
    yield from ("  …" if line[0] == "@" else f"{line[0]} {plain_line(line[1:])}" for line in changes)


def _flat(text: str) -> str:
    return " ".join(re.sub(r"(?m)^(?:`{3,}|~{3,}).*$", "`", text).split())


def _was(fate: Fate) -> Text:
    return (Code(fate.rule.place), " ", quoted(fate.rule))


def _named(fate: Fate) -> Text:
    return (f"{fate.rule.id} at ", _was(fate))


def _codes(names: Sequence[str]) -> Text:
    return tuple(part for name in names for part in (", ", Code(name)))[1:]
