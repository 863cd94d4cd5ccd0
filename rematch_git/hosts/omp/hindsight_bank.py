"""Which Hindsight server and bank omp uses for a repository."""

import os
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import Any

from dotenv import dotenv_values

from rematch_git.base.errors import RematchError
from rematch_git.hosts import settings_files
from rematch_git.hosts.omp.setup import config_root, read_config, settings_folder

_USUAL_URL = "http://localhost:8888"
_SCOPINGS = ("global", "per-project", "per-project-tagged")


@dataclass(frozen=True, slots=True)
class Bank:
    url: str
    id: str
    tag: str | None  # of this project's memories, where projects share the bank
    token: str | None = field(repr=False)


def bank_for(checkout: Path, top: Path) -> Bank:
    """Work out omp's Hindsight bank.

    `checkout` is the clone's first worktree, after which omp names the project.
    """
    users, projects = _settings(read_config()), _projects_settings(top)
    settings, variables = users | projects, _variables()
    url = variables.get("HINDSIGHT_API_URL")
    # A repository is other people's work, and must not say where the user's token is sent.
    if not url and settings.get("apiUrl") != users.get("apiUrl"):
        raise RematchError(
            f"hindsight: {top / '.omp'} names a server of its own; to trust it, set HINDSIGHT_API_URL to it"
        )
    if not (url or users.get("apiUrl") or settings.get("backend") == "hindsight"):
        raise RematchError(
            "hindsight: omp is not set to use it; set its `memory.backend`, or HINDSIGHT_API_URL"
        )
    token = variables.get("HINDSIGHT_API_TOKEN") or users.get("apiToken")
    base = variables.get("HINDSIGHT_BANK_ID") or settings.get("bankId") or "omp"
    chosen = (variables.get("HINDSIGHT_SCOPING"), settings.get("scoping"))
    scoping = next((each for each in chosen if each in _SCOPINGS), "per-project-tagged")
    project = checkout.name.lower()
    suffix = project if scoping == "per-project" else ""
    name = "-".join(filter(None, [settings.get("bankIdPrefix"), base, suffix]))
    tag = f"project:{project}" if scoping == "per-project-tagged" else None
    return Bank(url or users.get("apiUrl") or _USUAL_URL, name, tag, token)


def _projects_settings(top: Path) -> dict[str, str]:
    folder = top / ".omp"
    return _settings(settings_files.read_json(folder / "settings.json")) | _settings(read_config(folder))


def _settings(config: dict[str, Any]) -> dict[str, str]:
    """Return the settings under `hindsight` and `memory` as one mapping."""
    groups = (group for name in ("memory", "hindsight") if isinstance(group := config.get(name), dict))
    return {key: str(value).strip() for group in groups for key, value in group.items() if value is not None}


def _variables() -> dict[str, str]:
    """Return the variables in the user's .env files, overridden by the environment."""
    folders = (Path.home(), config_root(), settings_folder())
    texts = (settings_files.read_text(folder / ".env") for folder in folders)
    pairs = [
        pair for text in texts for pair in dotenv_values(stream=StringIO(text), interpolate=False).items()
    ]
    return {name: value.strip() for name, value in (*pairs, *os.environ.items()) if value and value.strip()}
