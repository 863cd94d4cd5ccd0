"""Reading a file of drafts. A fault in one draft is kept with that draft, so that the others can go on."""

import json
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from rematch_git.base.errors import RematchError
from rematch_git.entries.entry import one_line
from rematch_git.expectations.forms import Expectation
from rematch_git.store.formats.expectations import checked_expectation
from rematch_git.store.formats.yaml_faults import syntax_fault

LARGEST = 1024 * 1024  # bytes
_MOST_DRAFTS = 2_000
_LONGEST_REASON = 300
_SHAPE = '{"rule": ID, "expect": {...}}, {"rule": ID, "skip": REASON} or {"rule": ID, "same_as": ID}'


@dataclass(frozen=True, slots=True)
class Expects:
    rule: str
    expectation: Expectation
    # Whether the rule holds beyond the folder or the globs of its file. None keeps what was saved.
    everywhere: bool | None = None


@dataclass(frozen=True, slots=True)
class Skips:
    rule: str
    reason: str


@dataclass(frozen=True, slots=True)
class Repeats:
    rule: str
    original: str  # a checked rule that asks the same


@dataclass(frozen=True, slots=True)
class Malformed:
    rule: str  # if the draft names none, its number in the list, as in "draft 3"
    cause: str


Draft = Expects | Skips | Repeats | Malformed


def read_drafts(data: bytes, name: str) -> list[Draft]:
    """Read JSON or YAML. `name` is what a message calls the file."""
    if len(data) > LARGEST:
        raise RematchError(f"{name} is larger than the limit of {LARGEST // 1024:,} KiB; split it")
    items = _parsed(data, name)
    if isinstance(items, dict) and "rule" in items:
        items = [items]
    if not isinstance(items, list):
        raise RematchError(
            f"{name} is {'empty' if items is None else 'not a list'}; write a list of {_SHAPE}"
        )
    if len(items) > _MOST_DRAFTS:
        raise RematchError(f"{name} has more than {_MOST_DRAFTS:,} drafts; split it")
    return drafts_from(items)


def drafts_from(items: list[Any]) -> list[Draft]:
    """Make drafts from parsed JSON. An item whose `expect` is a list gives a draft for each of its parts."""
    return [draft for number, item in enumerate(items, 1) for draft in _drafts(number, item)]


def _parsed(data: bytes, name: str) -> object:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        json_fault = error
    try:
        with warnings.catch_warnings(action="ignore"):
            return YAML(typ="safe", pure=True).load(data)
    except MarkedYAMLError as error:
        if not isinstance(json_fault, json.JSONDecodeError):
            raise syntax_fault(error, "", name) from None
        if not json_fault.doc.lstrip().startswith(("[", "{")):
            raise syntax_fault(error, json_fault.doc, name) from None
        is_escape = "escape" in json_fault.msg
        remedy = "write each backslash twice" if is_escape else "check the commas, quotes and brackets"
        cause = f"this is not valid JSON ({json_fault.msg}, column {json_fault.colno})"
        raise RematchError(f"{name}:{json_fault.lineno}: {cause}; {remedy}") from None
    except YAMLError:
        raise RematchError(
            f"{name} is not UTF-8 text, or has a control character; save it as UTF-8"
        ) from None
    except (AssertionError, OverflowError, RecursionError, TypeError, ValueError):
        raise RematchError(f"{name} is neither JSON nor YAML; write a list of {_SHAPE}") from None


def _drafts(number: int, item: object) -> Iterator[Draft]:
    if not isinstance(item, dict) or not isinstance(item.get("rule"), str) or not item["rule"].strip():
        yield Malformed(f"draft {number}", f"it names no rule; write {_SHAPE}")
        return
    rule = item["rule"].strip()
    if stray := [key for key in item if key not in ("rule", "expect", "skip", "same_as", "everywhere")]:
        yield Malformed(rule, f"`{stray[0]}` does not belong beside `rule`; write {_SHAPE}")
    elif sum(item.get(key) is not None for key in ("expect", "skip", "same_as")) != 1:
        yield Malformed(rule, f"it needs exactly one of `expect`, `skip` and `same_as`; write {_SHAPE}")
    elif not isinstance(everywhere := item.get("everywhere"), bool | None):
        yield Malformed(rule, "`everywhere` must be true or false")
    elif (original := item.get("same_as")) is not None:
        is_named = isinstance(original, str) and original.strip()
        yield Repeats(rule, original.strip()) if is_named else Malformed(rule, "`same_as` must name one rule")
    elif item.get("skip") is not None:
        yield _skip(rule, item["skip"])
    else:
        given = item["expect"]
        yield from (
            _expects(rule, each, everywhere)
            for each in (given if given and isinstance(given, list) else [given])
        )


def _skip(rule: str, reason: object) -> Draft:
    if not isinstance(reason, str) or not 0 < len(one_line(reason)) <= _LONGEST_REASON:
        return Malformed(
            rule, f"`skip` must give the reason in words, in at most {_LONGEST_REASON} characters"
        )
    return Skips(rule, one_line(reason))


def _expects(rule: str, fields: object, everywhere: bool | None) -> Draft:
    if not isinstance(fields, Mapping):
        return Malformed(rule, '`expect` must be an object, such as {"never": {"run": "npm install"}}')
    if "enforce" in fields:
        return Malformed(rule, "a draft cannot have `enforce`; the user turns that on with `rematch edit`")
    try:
        return Expects(rule, checked_expectation(fields), everywhere)
    except RematchError as error:
        return Malformed(rule, str(error))
    except (RecursionError, TypeError, ValueError):  # YAML has values that JSON lacks, such as dates
        return Malformed(rule, "`expect` has a value that is neither text nor a list; put it in quotes")
