"""Splits a Markdown document into rules that each make sense alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from markdown_it.tree import SyntaxTreeNode as Node

from rematch_git.base.words import words
from rematch_git.rules.english.headings import (
    announces_a_list,
    announces_rules,
    governs_its_items,
    is_rule_by_itself,
    with_limits,
)
from rematch_git.rules.english.reader import kind_of
from rematch_git.rules.files.blocks import (
    CODE,
    LISTS,
    is_reference,
    lines_of,
    parse,
    text_of,
    tidied,
    untagged,
)
from rematch_git.rules.files.javascript import is_javascript, markdown_lines
from rematch_git.rules.rule import Rule, tokens_in

_LONE_TAG = re.compile(r"<(/?)([\w-]+)[^<>]*>")


def rules_in(markdown: str) -> list[Rule]:
    """One rule for each list item, paragraph and table row, with the words that introduce it."""
    if not is_javascript(markdown):
        return list(_markdown_rules(markdown))
    numbers, lines = zip(*markdown_lines(markdown), strict=True)
    return [
        replace(rule, line=numbers[rule.line - 1], last_line=numbers[rule.last_line - 1])
        for rule in _markdown_rules("\n".join(lines))
    ]


@lru_cache(maxsize=1_000)  # most files are the same on both sides of a change
def _markdown_rules(markdown: str) -> tuple[Rule, ...]:
    lines = markdown.split("\n")
    rules = []
    for rule in _rules(parse(markdown).children, Rule("")):
        # A word alone, such as one of the allowed labels, means something only with its heading.
        if len(words(rule.text)) == 1 and rule.headings and rule.text.isascii():
            rule = replace(rule, text=f"{rule.headings[-1]}: {rule.text}", lead=f"{rule.headings[-1]}:")
        own = "\n".join(lines[rule.line - 1 : rule.last_line]).rstrip()
        if _says_something(rule.text):
            rules.append(replace(rule, last_line=rule.line + own.count("\n"), tokens=tokens_in(own)))
    return tuple(with_limits(rules))


def _rules(nodes: Sequence[Node], outer: Rule) -> Iterator[Rule]:
    """`outer` carries the headings and the lead of the place where the nodes stand."""
    headings, tag = dict[str, str](), ""
    for (node, attached), (following, _) in pairwise([*_with_attachments(nodes), (None, [])]):
        assert node
        if node.type == "heading":
            headings = {level: text for level, text in headings.items() if level < node.tag}
        leads = [f"{text}:" for text in [*headings.values(), tag] if governs_its_items(text)]
        here = replace(
            outer, headings=(*outer.headings, *headings.values()), lead=_joined(outer.lead, *leads)
        )
        here = replace(here, title=headings.get("h1", outer.title))
        if node.type == "heading":
            headings[node.tag] = text_of(node).strip("*_: ")
            is_empty = not following or (following.type == "heading" and following.tag <= node.tag)
            if is_rule_by_itself(headings[node.tag], has_content=not is_empty):
                yield _rule([node], here)
        elif node.type == "paragraph":
            yield from _paragraph(node, attached, here)
        elif node.type in (*LISTS, "blockquote"):
            yield from _rules(node.children, here)
        elif node.type == "list_item":
            yield from _item(node, here)
        elif node.type == "table":
            yield from _table(node, here)
        elif node.type == "html_block":
            tags = _LONE_TAG.findall(node.content)
            tag = next((re.sub("[_-]", " ", name) for closes, name in tags[:1] if not closes), "")
            yield from _between_tags(node, _led(here, f"{tag}:") if governs_its_items(tag) else here)
            tag = "" if any(closes for closes, _ in tags) else tag
        elif node.type in CODE:
            yield _rule([node], here if here.lead or not headings else _led(here, f"{here.headings[-1]}:"))


def _with_attachments(nodes: Sequence[Node]) -> list[tuple[Node | None, list[Node]]]:
    """Attach each code block to the paragraph before it, and any other block to a paragraph that announces
    it.
    """
    groups: list[tuple[Node | None, list[Node]]] = []
    for node in nodes:
        owner, attached = groups[-1] if groups else (None, [])
        if owner and owner.type == "paragraph" and _continues(owner, attached, node):
            attached.append(node)
        else:
            groups.append((node, []))
    return groups


def _continues(owner: Node, attached: list[Node], node: Node) -> bool:
    if node.type in CODE:
        return all(other.type in (*CODE, "paragraph") for other in attached)
    if node.type == "paragraph":
        return not attached and text_of(owner).endswith(":") and not _announces(node)
    return not attached and node.type in (*LISTS, "table", "blockquote") and _announces(owner)


def _paragraph(node: Node, attached: list[Node], here: Rule) -> Iterator[Rule]:
    text = text_of(node)
    if attached and attached[0].type not in CODE and not _are_steps(node, attached[0]):
        yield from _rules(attached, _led(here, _as_lead(text)))
    elif attached:
        yield _rule([node, *attached], here)
    elif not is_reference(node) and (not text.endswith(":") or kind_of(text) == "instruction"):
        yield from _line_by_line(node, here) or [_rule([node], here)]


def _line_by_line(paragraph: Node, here: Rule) -> list[Rule]:
    """Split a paragraph that has one rule on each line, without list marks. Returns nothing for any other."""
    lines = [line.strip() for line in paragraph.children[0].content.split("\n")]
    is_list = paragraph.parent and paragraph.parent.is_root and "<!--" not in "".join(lines)
    if not is_list or not all(line[:1].isupper() and kind_of(line) == "instruction" for line in lines):
        return []
    if len({line.endswith((".", "!")) for line in lines}) > 1 or any(line[-1] in ":," for line in lines):
        return []
    return [
        replace(here, text=_joined(here.lead, " ".join(line.split())), line=number, last_line=number)
        for number, line in enumerate(lines, lines_of(paragraph)[0])
    ]


def _item(item: Node, here: Rule) -> Iterator[Rule]:
    """Split a list item.

    One that only introduces a list gives that list's rules. Any other is one rule with its details.
    """
    parts = item.children
    if len(parts) == 1 or any(_announces(part) for part in parts[:1]):
        yield from _rules(parts, here)
    elif parts and is_reference(parts[0]):
        yield from _rules(parts[1:], here)
    elif parts:
        yield _rule(parts, here)


def _table(table: Node, here: Rule) -> Iterator[Rule]:
    header, *rows = (row for section in table.children for row in section.children)
    for row in rows:
        cells = zip(map(text_of, header.children), map(text_of, row.children), strict=False)
        said = "; ".join(f"{name}: {cell}".removeprefix(": ") for name, cell in cells if cell)
        yield replace(_rule([row], here), text=_joined(here.lead, said))


def _between_tags(block: Node, here: Rule) -> Iterator[Rule]:
    """Yield the rules inside tags such as <important>, which Markdown takes for HTML."""
    above = lines_of(block)[0] - 1
    for rule in _rules(parse(untagged(block.content), html=False).children, here):
        yield replace(rule, line=above + rule.line, last_line=above + rule.last_line)


def _rule(nodes: Sequence[Node], here: Rule) -> Rule:
    text = tidied(_joined(here.lead, *map(text_of, nodes)))
    return replace(here, text=text, line=lines_of(nodes[0])[0], last_line=lines_of(nodes[-1])[1])


def _led(here: Rule, lead: str) -> Rule:
    return replace(here, lead=_joined(here.lead, lead))


def _announces(node: Node) -> bool:
    return node.type == "paragraph" and announces_a_list(text_of(node))


def _as_lead(text: str) -> str:
    return re.sub(r"^\*\*([^*]+)\*\*:?$", r"\1", text).rstrip(":：.") + ":"


def _are_steps(paragraph: Node, listing: Node) -> bool:
    """Whether a list gives the steps of one rule."""
    return listing.type == "ordered_list" and not announces_rules(text_of(paragraph))


def _says_something(text: str) -> bool:
    found = words(text)
    return len(found) > 1 or any(len(word) > 3 and not word.isascii() for word in found)


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))
