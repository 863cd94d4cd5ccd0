"""YAML as a tree of untyped text that remembers where it stood.

Nothing is guessed here: `no`, `1e10` and `00123456` stay as written until a schema says what they are.
"""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import Reader, ReaderError

from rematch_git.base.problems import BadFile, Problem
from rematch_git.store.formats.yaml_faults import QUOTE_IT, bad, cause_in, line_at, syntax_fault

NEWEST_FORMAT = 2
DEEPEST = 16
MOST_ALIASES = 50
_CONFLICT = re.compile(r"^<{7}(?: |\r?$)", re.MULTILINE)


class NewerFormat(BadFile):
    """The file was written by a newer rematch, so nothing in it may be used or changed."""


@dataclass(frozen=True, slots=True)
class Limits:
    size: int = 256 * 1024
    values: int = 5_000
    format: int = NEWEST_FORMAT  # the newest that is read


@dataclass(frozen=True, slots=True)
class Node:
    """Text, a list (`items`) or a mapping (`pairs`)."""

    line: int
    start: int
    end: int
    text: str | None = None
    items: tuple["Node", ...] | None = None
    pairs: tuple[tuple["Node", "Node"], ...] | None = None
    plain: bool = False  # text without quotes
    flow: bool = False  # a collection in brackets or braces
    alias: bool = False

    @property
    def empty(self) -> bool:
        return self.plain and self.text == ""


@dataclass(frozen=True, slots=True)
class YamlTree:
    root: Node
    source: str
    encoding: str


def parse_tree(data: bytes, path: str, limits: Limits) -> YamlTree:
    if len(data) > limits.size:
        raise bad(path, 1, f"the file is larger than the limit of {limits.size // 1024:,} KiB; shorten it")
    encoding = _encoding(data, path)
    source = data.decode(encoding)
    if (conflict := _CONFLICT.search(source)) and re.search(r"(?m)^>{7}", source):
        line = source.count("\n", 0, conflict.start()) + 1
        raise bad(path, line, "a merge conflict is not resolved; keep one side and remove the markers")
    try:
        with warnings.catch_warnings(action="ignore"):
            root = _Builder(source, path, limits).document()
    except MarkedYAMLError as error:
        raise syntax_fault(error, source, path) from None
    except (AssertionError, OverflowError, ValueError):  # ruamel.yaml, on `%YAML 1.9` or "\Uffffffff"
        raise bad(path, 1, "this is not valid YAML: an escape or a % directive is out of range") from None
    if root.pairs is None:
        cause = cause_in(line_at(source, root.line)) or "the file must consist of `key: value` lines"
        raise bad(path, root.line, cause)
    _refuse_newer(root, path, limits.format)
    return YamlTree(root, source, encoding)


def key_of(key: Node) -> str:
    """Normalise a key's spelling, so that `Sibling-Of` is read as `sibling_of`."""
    return (key.text or "").lower().replace("-", "_")


def line_of(data: bytes, field: str) -> int:
    """Return the line of a key such as `text` or `trigger.paths`, or else that of its parent, or else 1."""
    try:
        node = parse_tree(data, "", Limits()).root
    except BadFile:
        return 1
    line = 1
    for name in field.split(".", 1):
        for key, value in node.pairs or ():
            if key_of(key) == name:
                line, node = key.line, value
    return line


def _refuse_newer(root: Node, path: str, newest: int) -> None:
    for key, value in root.pairs or ():
        number = value.text or ""
        if key_of(key) == "format" and re.fullmatch(r"[0-9]{1,9}", number) and int(number) > newest:
            message = (
                f"the file has format {number} and this rematch reads format {newest}; upgrade rematch-git"
            )
            raise NewerFormat(Problem.of(path, key.line, message))


def _encoding(data: bytes, path: str) -> str:
    try:
        return str(Reader(data).encoding)
    except ReaderError as error:
        before = data[: error.position]
        if error.encoding == "unicode" and error.character and not 0x80 <= error.character < 0xA0:
            line = data.decode(errors="replace").count("\n", 0, error.position) + 1
            raise bad(
                path, line, f"the control character U+{error.character:04X} is not allowed; remove it"
            ) from None
        raise bad(path, before.count(b"\n") + 1, "the file is not UTF-8 text; save it as UTF-8") from None


class _Builder:
    """Builds the tree from the parser's events, so that it can stop as soon as a limit is exceeded."""

    def __init__(self, source: str, path: str, limits: Limits) -> None:
        self._events: Iterator[Any] = YAML(typ="base", pure=True).parse(source)
        self._source = source
        self._path = path
        self._limits = limits
        self._anchors: dict[str, Node] = {}
        self._aliases: list[str] = []
        self._values = 0

    def document(self) -> Node:
        roots = [self._node(event, 0) for event in self._events if isinstance(event, events.NodeEvent)]
        roots = [root for root in roots if not root.empty]
        if len(roots) > 1:
            raise bad(self._path, roots[1].line, "a second YAML document starts here; give each its own file")
        for name, node in self._anchors.items():
            if node.plain and name not in self._aliases:
                raise bad(self._path, node.line, f"YAML drops a first word that starts with &; {QUOTE_IT}")
        return roots[0] if roots else Node(1, len(self._source), len(self._source), pairs=())

    def _node(self, event: Any, depth: int) -> Node:
        line, start, end = event.start_mark.line + 1, event.start_mark.index, event.end_mark.index
        self._values += 1
        if self._values > self._limits.values:
            raise bad(self._path, line, f"the file has more than {self._limits.values:,} values; shorten it")
        if isinstance(event, events.AliasEvent):
            return replace(self._aliased(event.anchor, line), line=line, start=start, end=end, alias=True)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise bad(self._path, line, f"YAML takes a first word that starts with ! for a tag; {QUOTE_IT}")
        if isinstance(event, events.ScalarEvent):
            end = start + len(self._source[start:end].rstrip(" \r\n"))
            node = Node(line, start, end, text=event.value, plain=not event.style and not event.tag)
        else:
            node = self._collection(event, Node(line, start, end, flow=bool(event.flow_style)), depth)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _collection(self, opening: Any, node: Node, depth: int) -> Node:
        if depth >= DEEPEST:
            raise bad(self._path, node.line, f"values are nested more than {DEEPEST} deep; flatten them")
        children: list[Node] = []
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            child = self._node(event, depth + 1)
            if child.empty and children and isinstance(opening, events.MappingStartEvent):
                # The parser places a missing value at whatever comes next, past any comments.
                after_key = self._source.find(":", children[-1].end, child.start) + 1 or child.start
                child = replace(child, start=after_key, end=after_key)
            children.append(child)
        # The parser ends a block after the comments that follow it, so use the end of its last child instead.
        node = replace(node, end=event.end_mark.index if node.flow else children[-1].end)
        if isinstance(opening, events.SequenceStartEvent):
            return replace(node, items=tuple(children))
        return replace(node, pairs=tuple(zip(children[::2], children[1::2], strict=True)))

    def _aliased(self, name: str, line: int) -> Node:
        self._aliases.append(name)
        if len(self._aliases) > MOST_ALIASES:
            raise bad(
                self._path, line, f"the file has more than {MOST_ALIASES} aliases; write the values out"
            )
        if name not in self._anchors:
            raise bad(self._path, line, f"YAML takes a value that starts with * for an alias; {QUOTE_IT}")
        return self._anchors[name]
