"""The throw-away repository of `rematch demo`, the only one whose branches rematch switches."""

from pathlib import Path

from rematch_git.store.git import Git


def create(folder: Path, first_message: str) -> None:
    git = Git(folder)
    git.run("init", "--initial-branch=main", "--template=")
    for name, value in {
        "user.name": "Demo",
        "user.email": "demo@example.com",
        "commit.gpgSign": "false",
    }.items():
        git.run("config", name, value)
    git.run("commit", "--allow-empty", f"--message={first_message}")


def switch(git: Git, branch: str, *, create: bool = False) -> None:
    git.run("switch", *(["--create"] if create else []), branch)
