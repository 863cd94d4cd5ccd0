"""The part of the user's Claude Code settings, variables and login that a replayed run gets."""

import os
import sys
from pathlib import Path
from typing import Any

from rematch_git.hosts import settings_files
from rematch_git.hosts.claude_code.setup import settings_folder
from rematch_git.hosts.logins import Login
from rematch_git.hosts.model_access import ModelAccess, borrowed, only, table
from rematch_git.hosts.sandbox.proxy import Address

LOGIN = ".credentials.json"

_HOST = "claude-code"
_KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")
_RENEWS_LOGINS = Address("platform.claude.com", 443)
_CLOUDS = ("BEDROCK", "VERTEX", "FOUNDRY")


def access(model: str | None) -> ModelAccess:
    given = _users_variables()
    variables = only(borrowed(_HOST, "variables"), given)
    files = list(map(Path, borrowed(_HOST, "files")))
    if cloud := next((c for c in _CLOUDS if given.get(f"CLAUDE_CODE_USE_{c}") in ("1", "true")), None):
        url, obstacle = given.get(f"ANTHROPIC_{cloud}_BASE_URL"), ""
        if cloud == "BEDROCK":
            variables |= only(["AWS_REGION", "AWS_BEARER_TOKEN_BEDROCK"], given)
            url = url or f"https://bedrock-runtime.{given.get('AWS_REGION') or 'us-east-1'}.amazonaws.com"
        if not (variables.get("AWS_BEARER_TOKEN_BEDROCK") or given.get(f"CLAUDE_CODE_SKIP_{cloud}_AUTH")):
            obstacle = f"it logs in to {cloud.title()} with your cloud credentials, which a run does not get"
        return ModelAccess([Address.of(url)] if url else [], variables, files, obstacle)
    addresses = [Address.of(given.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com")]
    if login(model):
        return ModelAccess([*addresses, _RENEWS_LOGINS], variables, files)
    return ModelAccess(addresses, variables, files, "" if _has_key() else _why_no_login())


def login(model: str | None) -> Login:
    """Return only the Claude login from the credentials file, which also holds the logins of MCP servers."""
    return {} if _has_key() else only(["claudeAiOauth"], settings_files.read_json(settings_folder() / LOGIN))


def settings() -> dict[str, Any]:
    """Return the settings for a run.

    Allow rules are left out: a run needs none, and they may quote secrets.
    """
    users = _users_settings()
    return only(borrowed(_HOST, "settings"), users) | {
        "permissions": only(["deny"], table(users, "permissions")),
        "pluginConfigs": only(["*@builtin"], table(users, "pluginConfigs")),
    }


def state() -> dict[str, Any]:
    """Return the part of `.claude.json` that a run gets."""
    folder = settings_folder() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()
    return only(borrowed(_HOST, "state"), settings_files.read_json(folder / ".claude.json"))


def _users_settings() -> dict[str, Any]:
    return settings_files.read_json(settings_folder() / "settings.json")


def _users_variables() -> dict[str, str]:
    return {**os.environ, **{name: str(value) for name, value in table(_users_settings(), "env").items()}}


def _has_key() -> bool:
    return any(map(_users_variables().get, _KEYS))


def _why_no_login() -> str:
    if "apiKeyHelper" in _users_settings():
        return "its apiKeyHelper cannot read your secrets in a run, so set ANTHROPIC_API_KEY instead"
    if sys.platform == "darwin" and "primaryApiKey" not in state():
        return (
            "its login is in the keychain, which a run cannot open, "
            "so run `claude setup-token` and set CLAUDE_CODE_OAUTH_TOKEN"
        )
    return ""
