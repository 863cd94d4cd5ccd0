"""Shows the old and the new words of a rule, as the lines of a diff."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, unified_diff

from rematch_git.base.negation import are_opposed
from rematch_git.base.plain import plain_line
from rematch_git.base.secrets import redact
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, prose_of
from rematch_git.rules.rule import Rule
from rematch_git.rules.stale.name import StaleName
from rematch_git.trimming.comparing import Fate
from rematch_git.trimming.matching import differ_only_in_lead
from rematch_git.trimming.quoting import LONGEST


def is_shortened(fate: Fate) -> bool:
    """Whether words were only taken out of it."""
    old, new = fate.rule.own_words.split(), " ".join(rule.own_words for rule in fate.now).split()
    rest = iter(old)
    return len(new) < len(old) and all(word in rest for word in new)


def stale_line(stale: StaleName) -> str:
    return f"`{stale.name}` " + (f"was {stale.fate}" if stale.fate else "is not in the repository")


def old_and_new(fate: Fate, evidence: str) -> Iterator[str]:
    old, new = fate.rule, " ".join(rule.text for rule in fate.now)
    notes = ["a negation or an opposite differs"] if are_opposed(old.text, new) else []
    if old.lead != fate.now[0].lead and differ_only_in_lead(old, fate.now[0]):
        notes.append("the same words, but what introduces them differs")
    notes += map(stale_line, fate.gone)
    explained = f"{new} {' '.join(each.name for each in fate.gone)}"
    if dropped := [code for code in CODE_SPAN.findall(prose_of(old.text)) if code not in explained]:
        notes.append(f"it no longer names {plain_line(redact(', '.join(dropped)), LONGEST)}")
    places = {rule.source: rule.place for rule in reversed(fate.now)}
    yield f"  {old.place} → {', '.join(reversed(places.values()))}" + (
        f" ({'; '.join(notes)})" if notes else ""
    )
    if evidence:
        yield f" {evidence}"
    # The diff below does not show where code was cut, nor which part kept the words that introduce it.
    for part in fate.now if fate.now[1:] and FENCE.search(old.own_words) else ():
        start = [line for line in _lines(part) if line and not line.startswith(("```", "~~~"))]
        yield f"  The part at {part.place} starts: {plain_line(' '.join(start[:2]), LONGEST)}"
    lines = _merged(_lines(old), fate.now) if fate.now[1:] else _lines(fate.now[0])
    for line in [*unified_diff(_lines(old), lines, lineterm="", n=2)][3:]:
        if not line.startswith((" ```", " ~~~")):
            yield "  …" if line[0] == "@" else f"{line[0]} {plain_line(line[1:])}"


def _merged(old: Sequence[str], parts: Sequence[Rule]) -> list[str]:
    """The lines of all the parts in the order of the old ones, so that only a changed line differs."""
    kept, new = set[int](), list[tuple[int, str]]()
    for lines in map(_lines, parts):
        blocks = SequenceMatcher(None, old, lines, autojunk=False).get_matching_blocks()
        was_at = {block.b + at: block.a + at for block in blocks for at in range(block.size)}
        kept |= {*was_at.values()}
        for number, line in enumerate(lines):
            if number not in was_at:
                new.append((min((at for n, at in was_at.items() if n > number), default=len(old)), line))
    kept |= {at for at, line in enumerate(old) if not line.strip()}
    return [line for _, line in sorted([*new, *((at, old[at]) for at in kept)], key=lambda each: each[0])]


def _lines(rule: Rule) -> list[str]:
    """The lead-in stands elsewhere in the file, so it gets a line of its own."""
    lead = [f"(under “{redact(rule.lead)}”)"] if rule.lead else []
    return [*lead, *redact(rule.own_words).split("\n")]
