"""The rule files and skills that Codex reads by itself."""

from __future__ import annotations

import os

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD
from rematch_git.hosts.loading import Loading, listed, setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rematch_git.hosts.loading import Settings

RIVALS = ("AGENTS.override.md", AGENTS_MD)
_MOST_BYTES = 32_768
PERSONAL = AGENTS_MD


class _Loading(Loading):
    skill_folders = (".agents", ".codex")
    home_skill_folders = (".agents", ".codex")
    rivals = RIVALS
    personal_settings = personal_server_files = ("config.toml",)
    project_settings = server_files = (".codex/config.toml",)
    servers_key = "mcp_servers"
    agent_folders = (".codex/agents",)
    personal_agent_folders = ("agents",)
    agent_files = "*.toml"

    def personal_files(self, folder: str) -> list[str]:
        return exports.existing(folder, RIVALS)[:1]

    def stand_ins(self, settings: Settings) -> list[str]:
        return listed(settings, "project_doc_fallback_filenames")

    def most_bytes(self, settings: Settings) -> int:
        most = setting(settings, "project_doc_max_bytes")
        return max(0, most) if isinstance(most, int) else _MOST_BYTES


LOADING = _Loading()


def read_at(top: str, cwd: str, request: dict[str, object]) -> dict[str, bytes]:
    """Codex lists skills without their descriptions, so a skill alone does not give it the lesson."""
    read = exports.contents(exports.existing(top, RIVALS)[:1], _MOST_BYTES)
    return (
        exports.contents(read, _room(top, cwd))
        if any(b"[rematch" in text for text in read.values())
        else read
    )


def _room(top: str, cwd: str) -> int:
    """How many bytes of the project's rule file Codex reads: none where the user does not trust it."""
    home = os.path.expanduser(os.environ.get("CODEX_HOME") or "~/.codex")
    folders = [home, *(os.path.join(folder, ".codex") for folder in exports.upwards(cwd, top))]
    room = _MOST_BYTES
    for text in exports.contents(os.path.join(folder, "config.toml") for folder in folders).values():
        if b"untrusted" not in text and b"project_doc_max_bytes" not in text:
            continue
        import tomllib

        try:
            config = tomllib.loads(text.decode("utf-8-sig"))
            projects = config.get("projects", {}).items()
            untrusted = {
                os.path.realpath(path) for path, it in projects if it.get("trust_level") == "untrusted"
            }
            room = min(room, max(0, config.get("project_doc_max_bytes", room)))
        except (ValueError, TypeError, AttributeError):
            return 0
        # A linked worktree goes by the trust in its main one, which lies somewhere else.
        if untrusted & set(exports.upwards(cwd)) or (untrusted and os.path.isfile(os.path.join(top, ".git"))):
            return 0
    return room
