"""Splitting a Markdown document into rules that each make sense alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from rematch_git.core.entry import one_line
from rematch_git.core.words import words
from rematch_git.hosts.lessons.lesson import Lesson

_LISTS = ("bullet_list", "ordered_list")
_CODE = ("fence", "code_block")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_CODE_OR_TAG = re.compile(r"`[^`\n]+`|<(?P<closes>/?)(?P<name>[A-Za-z][\w:-]*)(?:[ /][^<>\n]*)?>")
_CHECKBOX = re.compile(r"^\[[ xX]\] ")
# Under "Don't" or "Before you push", an item means something else than it does alone.
_GOVERNING_HEADING = re.compile(
    r"(?i)^\W*(?:never|avoid|don['’]?ts?|do not|forbidden|prohibited|banned|disallowed|not allowed"
    r"|anti-?patterns|common mistakes|when|before|after|if)\b"
    r"|\b(?:not to do|to avoid)\b"
)
_POINTS_AHEAD = re.compile(r"(?i)\b(?:the following|any of these)(?: \w+)?\.$")
_NAMES_RULES = re.compile(r"(?i)\b(?:rules|guidelines|conventions|principles)\b")


def rules_in(markdown: str) -> list[Lesson]:
    """One rule for each list item, paragraph and table row, with the words that introduce it."""
    # Text pasted from a web page has no-break spaces, after which a dash starts no list.
    tree = Node(MarkdownIt("commonmark").enable("table").parse(markdown.replace("\u00a0", " ")))
    return [rule for rule in _rules(tree.children, "") if _says_something(rule.text)]


def _rules(nodes: Sequence[Node], lead: str) -> Iterator[Lesson]:
    heading, governing = "", dict[str, str]()
    for node, attached in _with_attachments(nodes):
        context = _joined(lead, *governing.values())
        if node.type == "heading":
            heading = _text(node).strip("*_: ")
            governing = {level: text for level, text in governing.items() if level < node.tag}
            if _GOVERNING_HEADING.search(heading):
                governing[node.tag] = f"{heading}:"
        elif node.type == "paragraph":
            yield from _paragraph(node, attached, context)
        elif node.type in (*_LISTS, "blockquote"):
            yield from _rules(node.children, context)
        elif node.type == "list_item":
            yield from _item(node, context)
        elif node.type == "table":
            yield from _table(node, context)
        elif node.type == "html_block":
            yield from _between_tags(node, context)
        elif node.type in _CODE and heading:
            yield _rule([node], context or f"{heading}:")


def _with_attachments(nodes: Sequence[Node]) -> list[tuple[Node, list[Node]]]:
    """Code belongs to the paragraph before it, and any other block to the paragraph that announces it."""
    groups: list[tuple[Node, list[Node]]] = []
    for node in nodes:
        owner, attached = groups[-1] if groups else (None, [])
        if owner and owner.type == "paragraph" and _continues(owner, attached, node):
            attached.append(node)
        else:
            groups.append((node, []))
    return groups


def _continues(owner: Node, attached: list[Node], node: Node) -> bool:
    if node.type in _CODE:
        return all(other.type in (*_CODE, "paragraph") for other in attached)
    if node.type == "paragraph":
        return not attached and _text(owner).endswith(":") and not _announces(node)
    return not attached and node.type in (*_LISTS, "table", "blockquote") and _announces(owner)


def _paragraph(node: Node, attached: list[Node], lead: str) -> Iterator[Lesson]:
    if attached and attached[0].type not in _CODE and not _are_steps(node, attached[0]):
        yield from _rules(attached, _joined(lead, _as_lead(node)))
    elif attached or not (_is_reference(node) or _text(node).endswith(":")):
        yield _rule([node, *attached], lead)


def _item(item: Node, lead: str) -> Iterator[Lesson]:
    """An item that only announces its list gives way to that list. Any other is one rule with its details."""
    parts = item.children
    if len(parts) == 1 or any(_announces(part) for part in parts[:1]):
        yield from _rules(parts, lead)
    elif parts and _is_reference(parts[0]):
        yield from _rules(parts[1:], lead)
    elif parts:
        yield _rule(parts, lead)


def _table(table: Node, lead: str) -> Iterator[Lesson]:
    header, *rows = (row for section in table.children for row in section.children)
    for row in rows:
        cells = zip(map(_text, header.children), map(_text, row.children), strict=False)
        said = "; ".join(f"{name}: {cell}".removeprefix(": ") for name, cell in cells if cell)
        yield Lesson(_joined(lead, said), _line(row)).fitted()


def _between_tags(block: Node, lead: str) -> Iterator[Lesson]:
    """People wrap rules in tags such as <important>, which Markdown takes for HTML."""
    bare = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), block.content)
    closed = {tag["name"] for tag in _CODE_OR_TAG.finditer(bare) if tag["closes"]}
    unindented = "\n".join(_unwrapped(line, closed) for line in bare.split("\n"))
    tree = Node(MarkdownIt("commonmark", {"html": False}).parse(unindented))
    for rule in _rules(tree.children, lead):
        yield replace(rule, line=_line(block) + (rule.line or 1) - 1)


def _unwrapped(line: str, closed: set[str]) -> str:
    """A tag among words is one of them, as in Vec<String>, unless it has an end tag."""
    if not _CODE_OR_TAG.sub(lambda found: "" if found["name"] else found[0], line).strip():
        return ""
    return _CODE_OR_TAG.sub(lambda found: "" if found["name"] in closed else found[0], line).strip()


def _rule(nodes: Sequence[Node], lead: str) -> Lesson:
    whole = "\n\n".join(filter(None, [lead, *map(_markdown, nodes)]))
    return Lesson(_joined(lead, *map(_text, nodes)), _line(nodes[0])).fitted(whole)


def _text(node: Node) -> str:
    """The node on one line."""
    if node.type == "inline":
        comments = [child.content for child in node.children if child.type == "html_inline"]
        said = _COMMENT.sub("", node.content) if any(map(_COMMENT.match, comments)) else node.content
        return _CHECKBOX.sub("", one_line(said))
    if node.type in _CODE:
        return ", ".join(f"`{line.strip()}`" for line in node.content.splitlines() if line.strip())
    parts = list(filter(None, map(_text, node.children)))
    if node.type == "ordered_list":
        return " ".join(f"({number}) {part}" for number, part in enumerate(parts, 1))
    return ("; " if node.type == "bullet_list" else " ").join(parts)


def _markdown(node: Node) -> str:
    return f"```{node.info}\n{node.content}```" if node.type in _CODE else _text(node)


def _announces(node: Node) -> bool:
    text = _text(node)
    is_label = bool(re.fullmatch(r"\*\*[^*]+[^*.!]\*\*", text))
    goes_on = text.rstrip("*_").endswith((":", "：")) or bool(_POINTS_AHEAD.search(text))
    return node.type == "paragraph" and (is_label or goes_on)


def _as_lead(paragraph: Node) -> str:
    return re.sub(r"^\*\*([^*]+)\*\*:?$", r"\1", _text(paragraph)).rstrip(":：.") + ":"


def _are_steps(paragraph: Node, listing: Node) -> bool:
    return listing.type == "ordered_list" and not _NAMES_RULES.search(_text(paragraph))


def _is_reference(node: Node) -> bool:
    """A table of contents, a row of badges, or an import such as @AGENTS.md."""
    inline = [child for block in node.children if block.type == "inline" for child in block.children]
    outside_links = "".join(child.content or _text(child) or "x" for child in inline if _is_said(child))
    return node.type == "paragraph" and not words(re.sub(r"(?<!\S)@\S+", "", outside_links))


def _is_said(node: Node) -> bool:
    empty = node.type == "text" and not node.content
    return not empty and node.type not in ("link", "image", "softbreak", "hardbreak", "html_inline")


def _says_something(text: str) -> bool:
    found = words(text)
    return len(found) > 1 or any(len(word) > 3 and not word.isascii() for word in found)


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _line(node: Node) -> int:
    return node.map[0] + 1 if node.map else 1
