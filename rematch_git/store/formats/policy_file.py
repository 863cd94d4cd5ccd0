"""`.rematch/policy.yaml`: bytes to a Policy, and changes to single settings."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from difflib import get_close_matches
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.base.problems import BadFile, Problem
from rematch_git.entries.entry import WINDOWS_DEVICE
from rematch_git.entries.policy import Caps, Policy, Thresholds
from rematch_git.store.formats.documents import LIMITS, YamlDocument, read_document, schema_of
from rematch_git.store.formats.globs import glob_fault
from rematch_git.store.formats.yaml_edits import edited
from rematch_git.store.formats.yaml_tree import NewerFormat

_FOLDER = re.compile(r"[\w.@+][\w.@+ -]*(?<![. ])")
_MOST_BLOCKS = 30


def parse_policy(data: bytes, path: str) -> tuple[Policy, list[Problem]]:
    """Read the policy.

    A bad setting keeps its default and is reported. Only a newer format raises an error.
    """
    try:
        document = _checked(data, path)
    except NewerFormat:
        raise
    except BadFile as error:
        document = YamlDocument(path, _salvaged(data, path), problems=[error.problem])
    values = document.values
    policy = Policy(
        **{key: value for key, value in values.items() if key != "format" and not isinstance(value, dict)},
        thresholds=Thresholds(**values.get("thresholds", {})),
        caps=Caps(**values.get("caps", {})),
        domains={name: tuple(globs) for name, globs in values.get("domains", {}).items()},
    )
    return policy, sorted(document.problems, key=lambda problem: problem.line)


def policy_bytes(policy: Policy) -> bytes:
    """Write a policy as the commented template, with the settings that differ from the defaults filled in."""
    defaults = dict(_settings(Policy()))
    changes = {key: value for key, value in _settings(policy) if value != defaults.get(key)}
    template = files(__package__).joinpath("policy_template.yaml").read_text(encoding="utf-8")
    return edited(template.encode(), "policy_template.yaml", changes)


def with_setting(data: bytes, path: str, key: str, value: str) -> bytes:
    """Change one setting.

    `key` is dotted, or the bare name of a cap or threshold. An empty value removes a domain.
    """
    key = setting_named(key)
    if not value.strip():
        if key.startswith("domains."):
            return edited(data, path, {key: None}, LIMITS["policy"].format)
        raise RematchError(f"{key} needs a value")
    alone = _checked(edited(b"", path, {key: value}), path)
    if alone.problems:
        raise RematchError(alone.problems[0].message)
    group, _, name = key.partition(".")
    return edited(
        data, path, {key: alone.values[group][name] if name else alone.values[group]}, LIMITS["policy"].format
    )


def setting_named(key: str) -> str:
    """The dotted name of a setting."""
    if key.lower().startswith("domains."):
        return key.lower()
    names = {
        spelling: name for name, _ in _settings(Policy()) for spelling in (name.rpartition(".")[2], name)
    }
    if name := names.get(key.lower().replace("-", "_")):
        return name
    close = get_close_matches(key, [*names, "domains.NAME"], n=1)
    remedy = f"did you mean {close[0]}?" if close else "`rematch policy` lists them"
    raise RematchError(f"there is no setting {key}; {remedy}")


def _settings(policy: Policy) -> Iterator[tuple[str, object]]:
    for key, value in asdict(policy).items():
        if schema_of("policy")["properties"][key]["type"] == "object":
            yield from ((f"{key}.{name}", part) for name, part in value.items())
        else:
            yield key, value


def _checked(data: bytes, path: str) -> YamlDocument:
    """Read the policy file, and also make the checks that its schema cannot express."""
    document = read_document(data, path, "policy")
    values = document.values
    if folder := values.pop("entries_dir", None):
        if fault := _folder_fault(PurePosixPath(folder)):
            document.problems.append(document.problem(("entries_dir",), f"entries_dir {fault}"))
        else:
            values["entries_dir"] = str(PurePosixPath(folder))
    for name, globs in list(values.get("domains", {}).items()):
        if fault := next(filter(None, map(glob_fault, globs)), None):
            document.problems.append(document.problem(("domains", name), fault))
            del values["domains"][name]
    return document


def _folder_fault(folder: PurePosixPath) -> str | None:
    parts = [part.lower() for part in folder.parts]
    if not parts or folder.is_absolute() or ".." in parts:
        return "must be a folder inside the repository, such as docs/lessons"
    if ".git" in parts or parts == [".rematch"] or parts[:2] == [".rematch", "counters"]:
        return "names a folder that Git or rematch uses; choose another, such as .rematch/entries"
    if not all(_FOLDER.fullmatch(part) and not WINDOWS_DEVICE.fullmatch(part) for part in parts):
        return "must be a name that works on every system: letters, digits, '-', '_' and '.', with / between"
    return None


def _salvaged(data: bytes, path: str) -> dict[str, Any]:
    """Read each top-level key of a broken file by itself, so that a typo elsewhere does not reset
    `entries_dir`.
    """
    values: dict[str, Any] = {}
    blocks = re.split(rb"(?m)^(?=[\w<=>|])", data, maxsplit=_MOST_BLOCKS)
    for block in blocks[:_MOST_BLOCKS] if len(data) <= LIMITS["policy"].size else ():
        try:
            values = _checked(block, path).values | values
        except NewerFormat:
            raise
        except BadFile:
            continue
    return values
