"""The loader that entries, decisions and the policy share. The schema says how each value is read."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from difflib import get_close_matches
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from rematch_git.base.problems import BadFile, Problem
from rematch_git.base.times import utc
from rematch_git.shipped_files import SCHEMA
from rematch_git.store.formats.yaml_faults import QUOTE_IT
from rematch_git.store.formats.yaml_tree import Limits, Node, key_of, parse_tree

LIMITS = {
    "entry": Limits(format=3),
    "policy": Limits(format=1),
    "replay": Limits(),
    "decision": Limits(size=4 * 1024 * 1024, values=120_000, format=3),
}

Schema = Mapping[str, Any]
Place = tuple[str | int, ...]

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_CURLY = re.compile(r"[“”„]([^“”„]*)[“”]|[‘’]((?:[^‘’]|(?<=\w)’(?=\w))*)[‘’]")
_TYPES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number such as 0.25",
    "boolean": "true or false",
    "array": "a list",
    "object": "`key: value` lines, indented below it",
}


@dataclass(slots=True)
class YamlDocument:
    """A YAML file that was read against its schema.

    `values` has what is valid, and `problems` names the rest.
    """

    path: str
    values: dict[str, Any] = field(default_factory=dict)
    lines: dict[Place, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def problem(self, place: Place, message: str, remedy: str | None = None) -> Problem:
        known = next((place[:n] for n in range(len(place), 0, -1) if place[:n] in self.lines), ())
        line = self.lines.get(known, 1)
        return (
            Problem.of(self.path, line, message)
            if remedy is None
            else Problem(self.path, line, message, remedy)
        )

    def time(self, key: str) -> datetime:
        try:
            return utc(datetime.fromisoformat(self.values[key]))
        except ValueError:
            raise BadFile(self.problem((key,), f"{key} must be a time like 2026-12-05T16:02:11Z")) from None

    def valid_values(self) -> dict[str, Any]:
        if self.problems:
            raise BadFile(self.problems[0])
        return self.values


@cache
def schema_of(kind: str) -> Schema:
    """Load a JSON Schema, with each `$ref` replaced by its target so that the reader can walk it directly."""
    text = (SCHEMA / f"{kind}.json").read_bytes()
    shared = json.loads(text).get("$defs", {})

    def resolved(part: dict[str, Any]) -> dict[str, Any]:
        named = shared.get(part.pop("$ref", "").rpartition("/")[2], {})
        return {**json.loads(json.dumps(named), object_hook=resolved), **part} if named else part

    schema: Schema = json.loads(text, object_hook=resolved)
    return schema


def read_document(data: bytes, path: str, kind: str) -> YamlDocument:
    """Read a YAML file against the schema of its kind. Raises BadFile if nothing in it can be read."""
    tree = parse_tree(data, path, LIMITS[kind])
    document = YamlDocument(path)
    document.values = _Reading(document, tree.source).mapping(tree.root, schema_of(kind), ())
    for error in list(Draft202012Validator(schema_of(kind)).iter_errors(document.values)):
        error = _telling(error)
        place = tuple(error.absolute_path)
        if "propertyNames" in error.absolute_schema_path:
            place = (*place, str(error.instance))
        document.problems.append(document.problem(place, *_explained(error, place)))
        _drop(document.values, place)
    return document


@dataclass(frozen=True, slots=True)
class _Reading:
    """Converts YAML nodes to values.

    It follows the schema, so YAML aliases cannot make it recurse without limit.
    """

    document: YamlDocument
    source: str

    def mapping(self, node: Node, schema: Schema, place: Place) -> dict[str, Any]:
        known, values = schema.get("properties", {}), {}
        for key, value in node.pairs or ():
            name = key_of(key) if known else (key.text or "").lower()
            here = (*place, name)
            part = known.get(name, schema.get("additionalProperties"))
            if here in self.document.lines:
                first = self.document.lines[here]
                self._complain(key, f"{_name(here)} is already set on line {first}; keep one of the two")
            elif not part:
                self._complain(key, self._unknown(key, schema, place))
            else:
                self.document.lines[here] = key.line
                if not (value.plain and (value.text or "").lower() in ("", "~", "null")):
                    values[name] = self._value(value, part, here)
        return values

    def _value(self, node: Node, schema: Schema, place: Place) -> Any:
        if "anyOf" in schema:
            wanted = "object" if node.pairs is not None else "string" if node.items is None else "array"
            schema = next((each for each in schema["anyOf"] if each["type"] == wanted), schema["anyOf"][0])
        if schema["type"] == "array":
            return self._list(node, schema["items"], place)
        if node.text is not None:
            return _typed(self._text(node, place), schema)
        if node.pairs is not None and schema["type"] == "object":
            return self.mapping(node, schema, place)
        return None  # None fits no type, so validation will name the expected one

    def _list(self, node: Node, schema: Schema, place: Place) -> list[Any]:
        # A list may be written as text: `stems: install, package`. Commas in a glob's braces or in a task do
        # not split.
        if node.text is not None and place != ("tasks",):
            parts = re.findall(r"(?:\{[^{}]*\}|[^,\n])+", self._text(node, place))
            return [_typed(part.strip(), schema) for part in parts if part.strip()]
        items = [item for item in (node.items if node.items is not None else [node]) if not item.empty]
        self.document.lines.update({(*place, index): item.line for index, item in enumerate(items)})
        return [self._value(item, schema, (*place, index)) for index, item in enumerate(items)]

    def _text(self, node: Node, place: Place) -> str:
        text = node.text or ""
        if not node.plain:  # JSON escapes an emoji as two halves
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = text.replace("\xa0", " ").strip(" ")  # pasted from a page or a chat
        if place[0] in ("text", "guard", "expect") and re.match(
            r" #[^\s#]", self.source[node.end : node.end + 3]
        ):
            self._complain(node, f"YAML drops the rest of the line from ` #` on; {QUOTE_IT}")
        if quoted := _CURLY.fullmatch(text):
            return quoted[1] or quoted[2] or ""
        if place[-1] not in ("text", "reason", "because") and text.startswith(("“", "”", "„", "‘")):
            self._complain(node, f"curly quotes do not quote in YAML; {QUOTE_IT}")
        return text

    def _unknown(self, key: Node, schema: Schema, place: Place) -> str:
        name, known = key_of(key), schema["properties"]
        if re.search(r"[^\S ]", name):
            return "a non-breaking space stands where YAML needs a plain one; replace it"
        parents = [parent for parent, part in known.items() if name in part.get("properties", ())]
        if parents:
            remedy = f"indent it below `{parents[0]}:`"
        elif name == "status":
            remedy = "a status is not written by hand: use `rematch pin` or `rematch retire`"
        elif name == "id":
            remedy = "the file's name is the id, so remove this line"
        elif close := get_close_matches(name[:100], known, n=1):
            remedy = f"did you mean {close[0]}?"
        else:
            remedy = f"the keys here are {', '.join(known)}"
        return f"unknown key {_name((*place, name[:60]))}; {remedy}"

    def _complain(self, node: Node, message: str) -> None:
        self.document.problems.append(Problem.of(self.document.path, node.line, message))


def _typed(text: str, schema: Schema) -> object:
    """Convert text to the schema's type. If that fails, return the text, and validation will report it."""
    word = text.strip().lower()
    match schema["type"]:
        case "boolean":
            return _BOOLEANS.get(word, text)
        case "integer" | "number" if re.fullmatch(r"[+-]?[0-9]{1,18}(\.0*)?", word):
            return int(word.partition(".")[0])
        case "number" if re.fullmatch(r"[+-]?[0-9]*\.?[0-9]+(e-[0-9]+)?", word):
            return float(word)
    return word if word in schema.get("enum", ()) else text


def missing(name: str) -> str:
    return f"{name} is missing; add it"


def _telling(error: ValidationError) -> ValidationError:
    """If the schema allows several shapes, pick the error for the shape that the author seems to
    have meant.
    """
    meant = [inner for inner in error.context if inner.path or inner.validator == "maxLength"]
    return _telling(meant[0]) if meant else error


def _explained(error: ValidationError, place: Place) -> tuple[str, str | None]:
    name, limit, given = _name(place), error.validator_value, error.instance
    schema: Any = error.schema
    found = "" if given is None or isinstance(given, dict | list) else f", not {str(given)[:60]!r}"
    match error.validator:
        case "required":
            lacking = next(key for key in schema["required"] if key not in given)  # type: ignore[operator]
            return missing(_name((*place, lacking))), None
        case "type":
            remedy = f"if it holds a colon or brackets, {QUOTE_IT}" if limit == "string" else ""
            return f"{name} must be {_TYPES[schema['type']]}{found}", remedy
        case "enum":
            return f"{name} must be {' or '.join(map(str, schema['enum']))}{found}", ""
        case "minimum" | "maximum":
            return (
                f"{name} must be at {'least' if error.validator == 'minimum' else 'most'} {limit}{found}",
                "",
            )
        case "maxItems" | "maxLength":
            unit = "items" if error.validator == "maxItems" else "characters"
            return f"{name} has more than {limit} {unit}", "shorten it"
        case "minLength":
            return f"{name} is empty", "fill it in or remove it"
    return f"{name} must be like {' or '.join(map(_example, schema['examples']))}{found}", ""


def _example(value: object) -> str:
    return json.dumps(value).replace('"', "")


def _name(place: Place) -> str:
    return ".".join(part for part in place if isinstance(part, str))


def _drop(values: dict[str, Any], place: Place) -> None:
    """Remove an invalid value. If it is an item of a list, remove the whole list."""
    for key, below in zip(place, [*place[1:], None], strict=False):
        if not isinstance(below, str):
            values.pop(str(key), None)
            return
        values = values.get(str(key), {})
