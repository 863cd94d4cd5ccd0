"""The part of the user's Codex settings, variables and login that a replayed run gets."""

import json
import os
from pathlib import Path
from typing import Any

from rematch_git.hosts import settings_files
from rematch_git.hosts.codex.setup import read_config, settings_folder
from rematch_git.hosts.logins import Login
from rematch_git.hosts.model_access import ModelAccess, borrowed, only, table
from rematch_git.hosts.sandbox.proxy import Address

LOGIN = "auth.json"

_KEYS = ("CODEX_API_KEY", "CODEX_ACCESS_TOKEN")
_NAMING_FILES = ("model_instructions_file", "model_catalog_json")
_LOCAL = {"ollama": "localhost:11434", "lmstudio": "localhost:1234"}


def access(model: str | None) -> ModelAccess:
    config, provider = _config(), _provider()
    names = [provider.get("env_key"), *table(provider, "env_http_headers").values()]
    urls = [provider.get("base_url") or _LOCAL.get(config.get("model_provider", ""))]
    obstacle = ""
    if _logs_in_to_openai():
        names += [*_KEYS, "OPENAI_BASE_URL", "OPENAI_ORGANIZATION", "OPENAI_PROJECT"]
        usual = "https://api.openai.com"
        if login(model).get("tokens") or os.environ.get("CODEX_ACCESS_TOKEN"):
            usual = config.get("chatgpt_base_url") or "https://chatgpt.com"
            urls.append("https://auth.openai.com")  # which renews the login
        urls[0] = urls[0] or config.get("openai_base_url") or os.environ.get("OPENAI_BASE_URL") or usual
        in_keyring = read_config().get("cli_auth_credentials_store") in ("keyring", "auto")
        if in_keyring and not (login(model) or any(map(os.environ.get, _KEYS))):
            obstacle = "its login is in your keyring, which a run cannot open, so set CODEX_API_KEY"
    elif not urls[0]:
        obstacle = f"rematch does not know the address of its provider {config['model_provider']}"
    elif "auth" in provider:
        obstacle = "a command fetches its key, and that command cannot read your secrets in a run"
    files = [*borrowed("codex", "files"), *(config[key] for key in _NAMING_FILES if key in config)]
    return ModelAccess(
        [Address.of(str(url)) for url in urls if url],
        {name: os.environ[name] for name in names if name and name in os.environ},
        list(map(Path, files)),
        obstacle,
    )


def login(model: str | None) -> Login:
    if not _logs_in_to_openai() or any(map(os.environ.get, _KEYS)):
        return {}
    return settings_files.read_json(settings_folder() / LOGIN)


def config_text() -> str:
    return "".join(f"{_toml(key)} = {_toml(value)}\n" for key, value in _config().items())


def _config() -> dict[str, Any]:
    """Return the Codex settings for a run, with the default profile applied and only the provider in use."""
    users = read_config()
    users |= table(table(users, "profiles"), users.get("profile", ""))
    config = only(borrowed("codex", "settings"), users)
    config["model_providers"] = only([users.get("model_provider", "")], table(users, "model_providers"))
    for key in config.keys() & _NAMING_FILES:
        config[key] = str(settings_folder() / os.path.expanduser(config[key]))
    return config


def _provider() -> dict[str, Any]:
    config = _config()
    return table(config["model_providers"], config.get("model_provider", ""))


def _logs_in_to_openai() -> bool:
    is_default = _config().get("model_provider", "openai") == "openai"
    return is_default or bool(_provider().get("requires_openai_auth"))


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
