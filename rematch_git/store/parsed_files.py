"""Remembers what YAML files were parsed into, by their content, since importing the parser is slow."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

import rematch_git
from rematch_git.base.hashes import short_hash
from rematch_git.base.problems import BadFile, Problem
from rematch_git.entries.decision import Decision
from rematch_git.entries.entry import Entry
from rematch_git.entries.policy import Policy
from rematch_git.store.atomic import read_checked, write_checked
from rematch_git.store.formats.json_records import decode
from rematch_git.store.location import POLICY

_MOST = 5_000


@dataclass(frozen=True, slots=True)
class Parsed:
    problems: tuple[Problem, ...] = ()
    policy: Policy | None = None
    entry: Entry | None = None  # also set if the only problems are the lint's guesses
    decision: Decision | None = None


class ParsedFiles:
    def __init__(self, cache: Path) -> None:
        self._path = cache / "parsed"
        self._release = f"{rematch_git.__version__} {os.stat(rematch_git.__file__).st_mtime_ns}"
        self._grown = False
        self._decoded: dict[
            tuple[str, bytes, bool], Parsed
        ] = {}  # a command takes many views of the same files
        self._known = msgspec.json.decode(read_checked(self._path) or b"{}", type=dict[str, msgspec.Raw])

    def parse(self, path: str, data: bytes | Problem, *, is_decision: bool = False) -> Parsed:
        if isinstance(data, Problem):
            return Parsed((data,))
        if (path, data, is_decision) not in self._decoded:
            self._decoded[path, data, is_decision] = self._remembered(path, data, is_decision)
        return self._decoded[path, data, is_decision]

    def _remembered(self, path: str, data: bytes, is_decision: bool) -> Parsed:
        key = short_hash(f"{self._release} {path} {is_decision} {short_hash(data, 32)}", 24)
        if key in self._known:
            return decode(self._known[key], Parsed)
        parsed = _parse(path, data, is_decision)
        if parsed.entry and parsed.problems:  # it may hold a secret
            return parsed
        with suppress(UnicodeError):  # a file name that is not UTF-8
            self._known[key] = msgspec.Raw(msgspec.json.encode(parsed))
            self._grown = True
        return parsed

    def save(self) -> None:
        if self._grown:
            with suppress(OSError):
                write_checked(self._path, msgspec.json.encode(dict(list(self._known.items())[-_MOST:])))
            self._grown = False


def _parse(path: str, data: bytes, is_decision: bool) -> Parsed:
    from rematch_git.entries.lint import hazards
    from rematch_git.store.formats.decision_files import parse_decision
    from rematch_git.store.formats.entry_files import parse_entry
    from rematch_git.store.formats.policy_file import parse_policy
    from rematch_git.store.formats.yaml_tree import line_of

    try:
        if path == POLICY:
            policy, problems = parse_policy(data, path)
            return Parsed(tuple(problems), policy=policy)
        if is_decision:
            return Parsed(decision=parse_decision(data, path))
        entry = parse_entry(data, path)
    except BadFile as error:
        return Parsed((error.problem,))
    faults = hazards(entry)
    found = tuple(Problem(path, line_of(data, fault.field), fault.cause, fault.remedy) for fault in faults)
    return Parsed(found, entry=entry if all(fault.is_guess for fault in faults) else None)
