"""Skills on disk, where an agent can open them.

They lie in the worktree, because hosts ask before reading outside it, in a folder that ignores itself. No
host looks there by itself, so an agent learns of a skill only from an entry that was delivered to it.
"""

import shutil
from collections.abc import Iterable
from pathlib import Path

from rematch_git.entries.entry import Entry
from rematch_git.entries.skill import PREFIX, skill_files, skill_name
from rematch_git.store.repository import Repository
from rematch_git.store.trees import inside

FOLDER = ".rematch/skills"
_IGNORE = f"{FOLDER}/.gitignore"


def skill_path(repo: Repository, entry: Entry) -> Path:
    return repo.top / FOLDER / skill_name(entry.id) / "SKILL.md"


def write_skills(repo: Repository, entries: Iterable[Entry]) -> list[Path]:
    """Leave just these entries' skills in the worktree. Returns the files that they consist of."""
    files = {
        f"{FOLDER}/{skill_name(entry.id)}/{name}": text.encode()
        for entry in entries
        for name, text in skill_files(entry).items()
    }
    if files:
        files = {_IGNORE: b"# Written by rematch from the entries. Edits here are undone.\n*\n", **files}
    _remove_others(repo, files)
    for path, data in files.items():
        if repo.read(path) != data:
            repo.write(path, data)
            if data.startswith(b"#!"):
                (repo.top / path).chmod(0o755)
    return [repo.top / path for path in files]


def _remove_others(repo: Repository, files: dict[str, bytes]) -> None:
    for folder in inside(repo.top, FOLDER).glob(f"{PREFIX}*"):
        skill = f"{FOLDER}/{folder.name}"
        if f"{skill}/SKILL.md" not in files:
            shutil.rmtree(inside(repo.top, skill), ignore_errors=True)
            continue
        for script in inside(repo.top, f"{skill}/scripts").glob("run*"):
            if f"{skill}/scripts/{script.name}" not in files:
                script.unlink(missing_ok=True)
