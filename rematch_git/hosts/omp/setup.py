"""omp's settings folder and one-shot command."""

import json
import os
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.hosts import one_shot, settings_files
from rematch_git.hosts.one_shot import Answer, Question
from rematch_git.hosts.pi import setup as pi
from rematch_git.hosts.script_adapter import ScriptAdapter
from rematch_git.shipped_files import HOOKS

PROGRAM = "omp"


def config_root() -> Path:
    return Path.home() / (os.environ.get("PI_CONFIG_DIR") or ".omp")


def settings_folder() -> Path:
    root = config_root()
    profile = os.environ.get("OMP_PROFILE", os.environ.get("PI_PROFILE", "")).strip()
    if profile and profile != "default":
        return root / "profiles" / profile / "agent"
    return settings_files.folder_from("PI_CODING_AGENT_DIR", root / "agent")


def skills_folder() -> Path:
    return settings_folder() / "skills"


def adapter() -> ScriptAdapter:
    return pi.extension_in(settings_folder())


def obstacles() -> list[str]:
    if "extension-module:rematch" in (read_config().get("disabledExtensions") or []):
        return [f"{_config_path()} turns rematch's extension off: take it out of `disabledExtensions`."]
    return []


def ask(question: Question) -> Answer:
    overlay = question.file("plain.yml", json.dumps(_plain_config(question.model)))
    flags = [*pi.PLAIN_CALL, "--no-rules", "--no-lsp", "--no-title", "--config", overlay]
    output = one_shot.run([PROGRAM, *flags, *pi.prompt_flags(question)], question.without_file_mentions())
    return pi.read_answer(output)


def _plain_config(model: str | None) -> dict[str, Any]:
    """Settings that keep out what omp's flags let in: MCP servers, context files and memory."""
    from ruamel.yaml import YAML  # slow to import, and most commands need only this module's folders

    plain: dict[str, Any] = YAML(typ="safe").load(HOOKS / "hosts" / "omp-one-shot.yml")
    config = read_config()
    # `cursor` names a source of rules and a model provider alike.
    if str(model or (config.get("modelRoles") or {}).get("default")).startswith("cursor/"):
        plain["disabledProviders"].remove("cursor")
    # This list replaces the user's own.
    plain["disabledProviders"] += config.get("disabledProviders") or []
    return plain


def _config_path(folder: Path | None = None) -> Path:
    candidates = [(folder or settings_folder()) / name for name in ("config.yml", "config.yaml")]
    return next(filter(Path.exists, candidates), candidates[0])


def read_config(folder: Path | None = None) -> dict[str, Any]:
    """The user's settings, or those in a project's `.omp`."""
    return read_yaml(_config_path(folder))


def read_yaml(path: Path) -> dict[str, Any]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        config = YAML(typ="safe").load(settings_files.read_text(path))
    except YAMLError as error:
        raise RematchError(f"{path} is not valid YAML: fix it and try again.") from error
    return config if isinstance(config, dict) else {}
