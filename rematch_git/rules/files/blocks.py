"""Markdown's blocks as rule files use them: their text, their lines, and the files that they pull in."""

import re
from functools import cache, lru_cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from rematch_git.base.words import words
from rematch_git.entries.entry import one_line
from rematch_git.rules.code_blocks import CODE_SPAN
from rematch_git.rules.rule import FileSection, tokens_in

LISTS = ("bullet_list", "ordered_list")
CODE = ("fence", "code_block")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_CODE_OR_TAG = re.compile(r"`[^`\n]+`|<(?P<closes>/?)(?P<name>[A-Za-z][\w:-]*)(?:[ /][^<>\n]*)?>")
_CHECKBOX = re.compile(r"^\[[ xX]\] ")
# Item marks that Markdown does not know. A tick or a cross says something, so it stays.
_BULLET = re.compile(
    r"^(\s*)(?:[•‣◦▪▫■□●○◆◇►▶▸➤・·∙⁃☐①-⑳]\s*|[–—→]\s+|\(\d+\)\s+|\d+[、．]\s*|(?=[✅❌✓✔✗✘🚫⛔⚠]))"
)
_INCLUDE = re.compile(r"(?<![^\s*_(])@((?:\\ |[^\s*])+)")
_EDGE = "\0"  # marks each end of a code block, until `tidied` turns it into a line break
_LONG_SECTION = 1_000  # tokens


@cache
def _parser(html: bool = True, inline: bool = True) -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": html}).enable("table").disable([] if inline else ["inline"])


def parse(markdown: str, html: bool = True) -> Node:
    # Text pasted from a web page has no-break spaces, after which a dash starts no list.
    lines = markdown.replace("\u00a0", " ").split("\n")
    if marked := [at for at, line in enumerate(lines) if _BULLET.match(line)]:
        blocks = _parser(html, inline=False).parse(markdown)
        code = {at for block in blocks if block.type == "fence" and block.map for at in range(*block.map)}
        for at in set(marked) - code:
            lines[at] = _BULLET.sub(r"\1- ", lines[at], count=1)
    return Node(_parser(html).parse("\n".join(lines)))


def lines_of(node: Node) -> tuple[int, int]:
    return (node.map[0] + 1, node.map[1]) if node.map else (1, 1)


def text_of(node: Node) -> str:
    """The node's prose on one line, and its code in fences."""
    if node.type == "inline":
        comments = [child.content for child in node.children if child.type == "html_inline"]
        said = _COMMENT.sub("", node.content) if any(map(_COMMENT.match, comments)) else node.content
        return _CHECKBOX.sub("", one_line(said))
    if node.type in CODE:
        mark = node.markup or "```"
        return f"{_EDGE}{mark}{node.info}\n{node.content.rstrip()}\n{mark}{_EDGE}"
    parts = list(filter(None, map(text_of, node.children)))
    if node.type == "ordered_list":
        return " ".join(f"({number}) {part}" for number, part in enumerate(parts, 1))
    return ("; " if node.type == "bullet_list" else " ").join(parts)


def tidied(text: str) -> str:
    """Finish a text that was joined from `text_of`, by putting each code fence on a line of its own."""
    return re.sub(f" ?{_EDGE}[ ;{_EDGE}]*", "\n", text).strip()


def untagged(html: str) -> str:
    """Remove HTML tags and comments, and keep the text on the lines where it stood."""
    bare = without_comments(html)
    closed = {tag["name"] for tag in _CODE_OR_TAG.finditer(bare) if tag["closes"]}
    return "\n".join(_unwrapped(line, closed) for line in bare.split("\n"))


def _unwrapped(line: str, closed: set[str]) -> str:
    """Remove the tags of a line. One without an end tag stays if it is among words, as in Vec<String>."""
    if not _CODE_OR_TAG.sub(lambda found: "" if found["name"] else found[0], line).strip():
        return ""
    return _CODE_OR_TAG.sub(lambda found: "" if found["name"] in closed else found[0], line).strip()


def is_reference(node: Node) -> bool:
    """Whether a paragraph only points elsewhere: links, a row of badges, or an include like @AGENTS.md."""
    inline = [child for block in node.children if block.type == "inline" for child in block.children]
    outside_links = "".join(child.content or text_of(child) or "x" for child in inline if _is_said(child))
    return node.type == "paragraph" and not words(
        re.sub(r"(?<!\S)@[^\s@]+", "", outside_links.replace("@", " @"))
    )


def _is_said(node: Node) -> bool:
    empty = node.type == "text" and not node.content
    return not empty and node.type not in ("link", "image", "softbreak", "hardbreak", "html_inline")


def includes_in(markdown: str) -> list[str]:
    """What follows each @ outside code and comments. Only those that name a file are includes."""
    if "@" not in markdown:
        return []
    prose = (block.content for block in _parser(inline=False).parse(markdown) if block.type == "inline")
    found = (name for text in prose for name in _INCLUDE.findall(_COMMENT.sub("", CODE_SPAN.sub("", text))))
    return list(dict.fromkeys(name.replace("\\ ", " ").partition("#")[0].rstrip(".,;:!?)") for name in found))


def without_block_comments(markdown: str) -> str:
    """Blank each HTML comment that starts a block. Those in code or within a paragraph stay."""
    if "<!--" not in markdown:
        return markdown
    lines = markdown.split("\n")
    for block in _parser(inline=False).parse(markdown):
        if block.type == "html_block" and block.map and not block.level and "-->" in block.content:
            first, end = block.map
            if block.content.lstrip().startswith("<!--"):
                lines[first:end] = without_comments("\n".join(lines[first:end])).split("\n")
    return "\n".join(lines)


def without_comments(markdown: str) -> str:
    """Remove HTML comments, and keep the rest on the lines where it stood."""
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), markdown)


@lru_cache(maxsize=1_000)
def sections_in(markdown: str) -> tuple[FileSection, ...]:
    """Split a file at its headings of levels one and two. A long section is split again at level three."""
    lines = markdown.split("\n")
    starts = [
        (opening.map[0], opening.tag, title.content)
        for opening, title in pairwise(_parser(inline=False).parse(markdown))
        if opening.type == "heading_open" and opening.map and opening.tag <= "h3"
    ]
    groups: list[list[FileSection]] = []
    for (start, level, heading), (end, _, _) in pairwise([(0, "", ""), *starts, (len(lines), "", "")]):
        if text := "\n".join(lines[start:end]).strip():
            groups += [] if groups and level == "h3" else [[]]
            groups[-1].append(FileSection(heading, start + 1, tokens_in(text)))
    return tuple(section for group in groups for section in _merged(group))


def _merged(parts: list[FileSection]) -> list[FileSection]:
    tokens = sum(part.tokens for part in parts)
    return parts if tokens > _LONG_SECTION else [FileSection(parts[0].heading, parts[0].line, tokens)]
