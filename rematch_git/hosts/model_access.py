"""What a host needs in order to reach its model, picked out of the user's settings and environment."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from rematch_git.hosts.sandbox.proxy import Address
from rematch_git.shipped_files import HOOKS


@dataclass(frozen=True)
class ModelAccess:
    addresses: Sequence[Address]
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    files: Sequence[Path] = ()  # that the settings name, or that the host reads from a fixed place
    # Why a run cannot reach the model with this alone, and the remedy. Empty when it can.
    obstacle: str = ""


def borrowed(host: str, kind: str) -> list[str]:
    """One of the lists in `hooks/replay/borrowed.toml`."""
    names: list[str] = tomllib.loads((HOOKS / "replay" / "borrowed.toml").read_text("utf-8"))[host][kind]
    return names


def only(names: Sequence[str], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings with these names. In a name, `*` stands for any text."""
    return {key: value for key, value in settings.items() if any(fnmatchcase(str(key), n) for n in names)}


def table(settings: Mapping[str, Any], key: str) -> dict[str, Any]:
    """The mapping under a key, or an empty one if the user wrote anything else there."""
    value = settings.get(key)
    return value if isinstance(value, dict) else {}
