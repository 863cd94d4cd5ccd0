"""Small edits within a rule file that code can be sure of: repeats, stale names and includes."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rematch_git.base.words import words
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, block_lines, prose_of
from rematch_git.rules.files.layout import Layout
from rematch_git.rules.rule import Rule
from rematch_git.rules.stale.name import StaleName
from rematch_git.trimming.matching import exact_words
from rematch_git.trimming.staying import WORDS, is_instruction

_BULLET = re.compile(r"[-*+] ")
_ENTRY_OF_A_LIST = re.compile(r"[-*+] +\**`([^`]+)`\**\s*(?:[:–—-][^`]*)?")
_CODE_OR_INCLUDE = re.compile(r"`[^`\n]+`|(?<!\S)@(\S+?)(?=[.,;:)]*(?:\s|$))")
_CODE_OR_LINK = re.compile(r"`[^`\n]+`|\]\([^\s)]+\)")


@dataclass(frozen=True, slots=True)
class SureEdit:
    source: str
    line: int
    what: str  # a sentence for the user
    lines: Mapping[int, str]  # the new text of each line that changes; empty to delete it
    created: Mapping[str, str] = field(default_factory=dict)  # the text of each new file


def raw_lines(layout: Layout, name: str) -> list[str]:
    """The file's lines, each with its own line end."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", layout.tree.content(name).decode("utf-8-sig"))


def line_edits(
    layout: Layout, sources: Sequence[str], stale: Mapping[Rule, Sequence[StaleName]]
) -> Iterator[SureEdit]:
    """`sources` are the files that may be edited. Of two edits of one line, the first is the better."""
    lines = {name: raw_lines(layout, name) for name in sources}
    yield from _repeats(layout, lines)
    for name in sources:
        for rule in layout.rules_of(name):
            yield from _stale_item(rule, lines[name], stale.get(rule, ()))
            yield from _renamed(rule, lines[name], stale.get(rule, ()))
            yield from _mentions(rule, lines[name], layout)


def _repeats(layout: Layout, lines: Mapping[str, Sequence[str]]) -> Iterator[SureEdit]:
    """The copy that stays is earlier in the same file, or in a file that this one includes.

    Any other file will not do, since a tool that rematch does not know may read only one of the two.
    """
    for name in lines:
        copies: dict[tuple[str, ...], list[Rule]] = {}
        for rule in (
            rule for other in _included_by(name, layout) if other in lines for rule in layout.rules_of(other)
        ):
            copies.setdefault(exact_words(rule), []).append(rule)
        for rule in layout.rules_of(name):
            earlier = copies.setdefault(exact_words(rule), [])
            staying = (each for each in earlier if _covers(each, rule, lines))
            if (first := next(staying, None)) and _can_go(rule, lines[name]):
                where = f"line {first.line}" if first.source == name else f"`{first.place}`"
                yield SureEdit(name, rule.line, f"Remove this item, which repeats {where}.", _removal(rule))
            else:
                earlier.append(rule)


def _included_by(name: str, layout: Layout) -> list[str]:
    """The files that it pulls in for every host that loads it."""
    loads = [layout.loaded(host).files for host in layout.hosts if name in layout.loaded(host).files]
    file = layout.files.book.file(name)
    return [other for other in (file.includes if file else ()) if all(other in files for files in loads)]


def _covers(first: Rule, second: Rule, lines: Mapping[str, Sequence[str]]) -> bool:
    """Under another heading or lead-in, the same words may be about something else."""
    own = lines[first.source]
    if first.source == second.source and all(map(_is_in_a_list, own[first.line - 1 : second.line])):
        return True
    above = next((line for line in reversed(own[: first.line - 1]) if not _is_in_a_list(line)), "#")
    topics = _topics(first)
    return above.startswith("#") and _topics(second)[: len(topics)] == topics


def _topics(rule: Rule) -> list[str]:
    general = WORDS.phrases("general-headings")
    return [each for each in rule.headings if each != rule.title and not general.fullmatch(each)]


def _is_in_a_list(line: str) -> bool:
    return bool(_BULLET.match(line)) or line[:1].isspace()


def _can_go(rule: Rule, lines: Sequence[str]) -> bool:
    """Whether it is a whole list item, and not the only one of its list."""
    before, after = ("".join(lines[max(at, 0) : at + 1]) for at in (rule.line - 2, rule.last_line))
    if not _BULLET.match(lines[rule.line - 1]) or (after[:1].isspace() and after.strip()):
        return False
    return any(line.strip() and _is_in_a_list(line) for line in (before, after))


def _removal(rule: Rule) -> dict[int, str]:
    return dict.fromkeys(range(rule.line, rule.last_line + 1), "")


def _stale_item(rule: Rule, lines: Sequence[str], gone: Sequence[StaleName]) -> Iterator[SureEdit]:
    entry = _ENTRY_OF_A_LIST.fullmatch(lines[rule.line - 1].strip()) if rule.line == rule.last_line else None
    removed = [each.name for each in gone if each.commit and not each.new_name]
    if entry and entry[1] in removed and _can_go(rule, lines) and not is_instruction(rule):
        what = f"Remove the item that describes `{entry[1]}`, which the repository no longer has."
        yield SureEdit(rule.source, rule.line, what, _removal(rule))


def _renamed(rule: Rule, lines: Sequence[str], gone: Sequence[StaleName]) -> Iterator[SureEdit]:
    """Names change in backticks, links and commands. In a drawn tree, the new one may belong elsewhere.

    A rule that has the new name already is about the renaming itself.
    """
    names = {
        each.name: each.new_name
        for each in gone
        if each.commit and each.new_name and not re.search(_whole([each.new_name]), rule.text)
    }
    if not names:
        return
    old = re.compile(_whole(sorted(names, key=len, reverse=True)))
    used: dict[str, None] = {}

    def with_new_names(text: str) -> str:
        used.update(dict.fromkeys(old.findall(text)))
        return old.sub(lambda name: names[name[0]], text)

    # A link starts from its file's folder, and a new name may start from the top.
    quoted = CODE_SPAN if "/" in rule.source else _CODE_OR_LINK
    shell = (block for block in FENCE.finditer(rule.text) if block["language"].strip())
    commands = {command for block in shell for command, _ in block_lines(block)}
    changes = {}
    for number in range(rule.line, rule.last_line + 1):
        line = lines[number - 1]
        is_command = line.partition(" #")[0].strip() in commands
        new = with_new_names(line) if is_command else quoted.sub(lambda m: with_new_names(m[0]), line)
        if new != line:
            changes[number] = new
    if changes:
        what = ", and ".join(f"`{name}` with `{names[name]}`" for name in used)
        yield SureEdit(rule.source, min(changes), f"Replace {what}, as a commit renamed it.", changes)


def _whole(names: Sequence[str]) -> str:
    """A pattern for these names, except where one is part of a longer name."""
    ends = (re.escape(name) + ("" if name.endswith("/") else r"(?![\w/-]|[.:][^\W\d])") for name in names)
    return rf"(?<![\w./@-])(?:{'|'.join(ends)})"


def _mentions(rule: Rule, lines: Sequence[str], layout: Layout) -> Iterator[SureEdit]:
    """An `@file` in a sentence becomes a mention, if that file is the README or holds no instruction."""
    prose, unpulled = prose_of(rule.text), []

    def mention(found: re.Match[str]) -> str:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(rule.source), found[1] or ""))
        if not found[1] or path not in layout.rule_files or len(words(prose.replace(found[0], ""))) < 2:
            return found[0]
        is_reference = WORDS.phrases("referring").search(prose) and not any(
            map(is_instruction, layout.rules_of(path))
        )
        if posixpath.basename(path) != "README.md" and not is_reference:
            return found[0]
        unpulled.append(f"`{found[1]}`")
        return unpulled[-1]

    numbers = range(rule.line, rule.last_line + 1) if "@" in prose else ()
    new = {
        n: _CODE_OR_INCLUDE.sub(mention, lines[n - 1]) for n in numbers if not _is_code(lines[n - 1], rule)
    }
    if changes := {number: line for number, line in new.items() if line != lines[number - 1]}:
        what = f"Name {' and '.join(unpulled)} without `@`, which pulls the whole file into every session."
        yield SureEdit(rule.source, min(changes), what, changes)


def _is_code(line: str, rule: Rule) -> bool:
    return any(line.strip() in block["code"] for block in FENCE.finditer(rule.text))
