"""The environment of a run: a few harmless variables of the user's, and the run's own folders."""

import os
from pathlib import Path

from rematch_git.hosts.sandbox.toolchain import allowed

_GIT_SETTINGS = {
    "url.replays-never-push://.pushInsteadOf": "",
    "credential.helper": "",
    "commit.gpgSign": "false",
    "user.name": "replay",
    "user.email": "replay@example.invalid",
}
# Claude Code on macOS and zsh would use /tmp, whatever TMPDIR says.
_FOLDERS = {"tmp": ("TMPDIR", "CLAUDE_CODE_TMPDIR"), "cache": ("XDG_CACHE_HOME", "npm_config_cache")}


def _users(names: list[str]) -> dict[str, str]:
    return {name: os.environ[name] for name in names if name in os.environ}


def users_proxies() -> dict[str, str]:
    """Return the user's proxy variables, for a program that may use the open network."""
    names = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
    return _users([*names, *map(str.upper, names)])


def environment(folder: Path) -> dict[str, str]:
    """Return a run's environment.

    Temporary files and caches go in `folder`, which this prepares, and Git cannot push.
    """
    variables = _users([*allowed("variables"), *allowed("path_variables")])
    for name, names in _FOLDERS.items():
        if not os.path.lexists(folder / name):
            (folder / name).mkdir(parents=True)
        variables |= dict.fromkeys(names, str(folder / name))
    variables["TMPPREFIX"] = str(folder / "tmp" / "zsh")
    for number, (key, value) in enumerate(_GIT_SETTINGS.items()):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables | {"GIT_CONFIG_COUNT": str(len(_GIT_SETTINGS)), "REMATCH_DISABLE": "1"}
