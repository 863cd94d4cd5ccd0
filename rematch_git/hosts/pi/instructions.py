"""The rule files and skills that pi reads by itself."""

from __future__ import annotations

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD, SKILLS
from rematch_git.hosts.loading import Loading

RIVALS = ("AGENTS.override.md", AGENTS_MD, CLAUDE_MD)
PERSONAL = AGENTS_MD


class _Loading(Loading):
    home_skill_folders = (".agents", ".pi/agent")
    rivals = files_above = RIVALS

    def personal_files(self, folder: str) -> list[str]:
        return exports.existing(folder, RIVALS)[:1]


LOADING = _Loading()


def read_at(top: str, cwd: str, request: dict[str, object]) -> dict[str, bytes]:
    return exports.contents([*exports.existing(top, RIVALS)[:1], *exports.skills_in(top, SKILLS)])
