"""Git as the user runs it, with their hooks, and a picture of everything that is theirs."""

import os
import subprocess
from pathlib import Path


def attempt(top, *arguments, **variables):
    environment = os.environ | {"GIT_EDITOR": "true"} | variables
    command = ["git", "-c", "core.quotePath=false", *map(str, arguments)]
    return subprocess.run(
        command, cwd=top, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )


def git(top, *arguments, **variables):
    done = attempt(top, *arguments, **variables)
    assert done.returncode == 0, f"git {arguments}: {done.stdout}{done.stderr}"
    return done.stdout.rstrip("\n")


def write(top, path, text):
    file = Path(top, path)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return file


def script(top, path, body):
    file = write(top, path, f"#!/bin/sh\n{body}\n")
    file.chmod(0o755)
    return file


def commit_file(top, path, text, *options):
    """Returns what the hooks printed."""
    write(top, path, text)
    git(top, "add", path)
    done = attempt(top, "commit", "-qm", f"Change {path}", *options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def new_repository(top):
    top.mkdir(parents=True, exist_ok=True)
    git(top, "init", "-q")
    commit_file(top, "app.txt", "one\n")
    return top


def changed_by(top, revision="HEAD"):
    return git(top, "show", "--format=", "--name-only", "--no-renames", revision).splitlines()


def start_work(top):
    """A stash, a file that is staged and then changed again, and an untracked one."""
    write(top, "app.txt", "stashed\n")
    git(top, "stash", "-q")
    write(top, "app.txt", "staged\n")
    git(top, "add", "app.txt")
    write(top, "app.txt", "unstaged\n")
    write(top, "notes.txt", "untracked\n")


def work_of(top):
    return {
        "status": git(top, "status", "--porcelain", "-uall", GIT_OPTIONAL_LOCKS="0"),
        "staged": git(top, "diff", "--cached"),
        "unstaged": git(top, "diff-files", "-p"),
        "stash": git(top, "stash", "list", "--format=%H"),
    }


def stop_in(top, operation):
    """Leave the repository in the middle of an operation, on a conflict where it can have one."""
    git(top, "switch", "-qc", "other")
    commit_file(top, "app.txt", "theirs\n")
    git(top, "switch", "-q", "main")
    commit_file(top, "app.txt", "ours\n")
    commit_file(top, "app.txt", "ours again\n")
    arguments = {
        "revert": ["revert", "HEAD~"],
        "bisect": ["bisect", "start"],
        "detached": ["switch", "--detach"],
        "squash": ["merge", "--squash", "other"],
    }
    attempt(top, *arguments.get(operation, [operation, "other"]))
