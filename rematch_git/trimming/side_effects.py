"""What an edit may have broken although every instruction kept its words. Each is a line for a reviewer."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from rematch_git.hosts import host_named
from rematch_git.output.numbers import counted
from rematch_git.rules.code_blocks import CODE_SPAN, prose_of
from rematch_git.rules.files.blocks import includes_in
from rematch_git.rules.files.layout import Layout
from rematch_git.rules.rule import Rule, wording
from rematch_git.trimming.comparing import Comparison, Fate
from rematch_git.trimming.staying import is_instruction, is_only_a_label

_NAMED = 5  # files in one line
_RELATIVE_LINK = re.compile(r"\]\((?!\w+:|/)([^\s)#]+)")
_NUMBERED = re.compile(r"\s*\d+[.)] ")


def side_effects(found: Comparison) -> Iterator[str]:
    yield from _new_headings(found.fates)
    yield from _new_leads(found.fates)
    yield from _repeats_that_others_lack(found)
    yield from _reordered_steps(found)
    yield from _broken_links(found)
    yield from _unreachable_pages(found)
    yield from _dropped_includes(found)


def _new_headings(fates: Sequence[Fate]) -> Iterator[str]:
    """A heading can change what a rule means, as when it moves from "Frontend" to "Optional"."""
    counts: dict[tuple[str, str, str], int] = defaultdict(int)
    for fate in fates:
        rule = fate.rule
        if fate.outcome in ("kept", "moved") and (now := fate.now[0]).headings[-1:] != rule.headings[-1:]:
            was = "".join(rule.headings[-1:])
            if now.headings and was not in now.headings and is_instruction(rule):
                counts[was, now.headings[-1], now.source] += 1
    for (was, heading, name), count in counts.items():
        before = f'"{was}"' if was else "no heading"
        yield f'In `{name}`, "{heading}" now heads {counted(count, "instruction")} that had {before}.'


def _new_leads(fates: Sequence[Fate]) -> Iterator[str]:
    pairs = ((fate.rule, fate.now[0]) for fate in fates if fate.outcome in ("kept", "moved"))
    counts = Counter(
        (old.lead, new.lead, new.source) for old, new in pairs if is_only_a_label(old.lead + new.lead)
    )
    for (was, now, name), count in counts.items():
        if wording(was) != wording(now):
            before, after = (f'"{each.replace("*", "")}"' if each else "no lead-in" for each in (was, now))
            yield f"In `{name}`, {counted(count, 'list item')} went from {before} to {after}."


def _repeats_that_others_lack(found: Comparison) -> Iterator[str]:
    """The hosts in use get the copy that is left, but a teammate's host may not."""
    for fate in (fate for fate in found.fates if fate.outcome == "repeat" and not fate.buried):
        rule = fate.rule
        for host in found.other_hosts:
            ways = (found.new.way(host, copy.source, copy.line) for copy in found.copies_of(rule))
            had = found.old.way(host, rule.source, rule.line).is_automatic
            if had and not any(way.is_automatic for way in ways):
                yield (
                    f"A teammate who uses {host_named(host).title} would no longer get the text of "
                    f"`{rule.place}`, since it does not load the copy at `{fate.now[0].place}`."
                )


def _reordered_steps(found: Comparison) -> Iterator[str]:
    latest: Fate | None = None
    for fate in (fate for fate in found.fates if fate.outcome in ("kept", "moved")):
        rule, now = fate.rule, fate.now[0]
        is_step = _NUMBERED.match(found.old.lines_of(rule.source)[rule.line - 1])
        if is_step and latest and (latest.rule.source, latest.rule.headings) == (rule.source, rule.headings):
            before = latest.now[0]
            if now.source == before.source and now.line < before.line:
                yield f"The numbered step at `{now.place}` used to come after line {before.line}."
        latest = fate if is_step else None


def _broken_links(found: Comparison) -> Iterator[str]:
    def leads_somewhere(link: str, rule: Rule, layout: Layout) -> bool:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(rule.source), unquote(link)))
        return path in layout.files.contents.paths

    for fate in found.fates:
        if fate.now and fate.outcome != "repeat" and (now := fate.now[0]).source != fate.rule.source:
            for link in _RELATIVE_LINK.findall(CODE_SPAN.sub("", prose_of(now.text))):
                if leads_somewhere(link, fate.rule, found.old) and not leads_somewhere(link, now, found.new):
                    yield f"The link to `{link}` at `{now.place}` leads nowhere from that folder."


def _unreachable_pages(found: Comparison) -> Iterator[str]:
    """A page or skill that an agent could find before, and that is still there."""
    known = {fate.rule.source for fate in found.fates}  # their instructions are reported as buried
    for host in found.hosts:
        reachable = {*found.new.pages(host), *found.new.loaded(host).files, *known}
        cut_off = [
            name for name in found.old.pages(host) if name not in reachable and name in found.new.shared
        ]
        if cut_off := cut_off and sorted({*cut_off} - found.new.within_reach(host)):
            more = f" and {len(cut_off) - _NAMED} more" if cut_off[_NAMED:] else ""
            yield (
                f"No pointer or skill description leads {host_named(host).title} to "
                f"`{'`, `'.join(cut_off[:_NAMED])}`{more} any more. Add a pointer if that is still needed."
            )


def _dropped_includes(found: Comparison) -> Iterator[str]:
    """An included file outside the repository is never read, so nobody knows what went with it."""

    def outside(layout: Layout) -> dict[str, str]:
        return {
            path: name
            for name in layout.rule_files
            for path in includes_in(layout.document(name).body)
            if posixpath.normpath(posixpath.join(posixpath.dirname(name), path)).startswith(("/", "../"))
            or path.startswith("~/")
        }

    still = outside(found.new)
    for name in dict.fromkeys(name for path, name in outside(found.old).items() if path not in still):
        yield f"`{name}` no longer includes a file outside the repository, whose text rematch does not read."
