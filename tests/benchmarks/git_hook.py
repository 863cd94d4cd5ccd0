"""What the Git pre-commit hook costs, as ratios to `python -c "import json"` in the same run."""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from rematch_git.setup.installing import own_command
from rematch_git.store.hooks import git_hooks
from tests.benchmarks.hooks import BASELINE, timed
from tests.benchmarks.library import build
from tests.plain_git import git, write


def measure(name, top, rounds):
    pairs = [(timed([top / ".git/hooks/pre-commit"], top), timed(BASELINE, top)) for _ in range(rounds)]
    waited, processor = (statistics.median(hook[at] / base[at] for hook, base in pairs) for at in (0, 1))
    print(f"{name:32}{waited:6.2f}x waited {processor:6.2f}x processor")


def main(rows=100_000, rounds=31):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = folder
        repo = build(Path(folder).resolve() / "shop", rows)
        git_hooks.install(repo.git, own_command())
        print(f"20 entries, {rows:,} rows; target 1.2 with nothing to do")
        write(repo.top, "app.txt", "work\n")
        git(repo.top, "add", "app.txt")
        measure("nothing to do", repo.top, rounds)
        repo.write("entries/lesson-0.yaml", repo.read("entries/lesson-0.yaml") + b"# a comment\n")
        git(repo.top, "add", "entries")
        measure("an entry staged (no target)", repo.top, 5)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
