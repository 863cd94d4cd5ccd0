"""`ls`, `diff`, `count` and `report` with 1,000, 10,000 and 100,000 rows, warm and cold."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from rematch_git.hosts.omp.sample import Sample
from rematch_git.workflows.briefing import load
from tests.benchmarks.library import build

SIZES = (1_000, 10_000, 100_000)
ROUNDS = 9
COMMANDS = ("ls", "diff", "count", "report")
_numbers = count()


def seconds(repo, name):
    arguments = [name, "HEAD~1", "HEAD"] if name == "diff" else [name]
    if name == "count":
        sample = Sample(f"new-{next(_numbers)}", repo.top, datetime.now(UTC))
        sample.say("Work on part1.").inject(load(repo)).reply()
        arguments.append(sample.save(repo.top.parent / f"{sample.id}.jsonl"))
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "rematch_git", *arguments], cwd=repo.top, check=True, capture_output=True
    )
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        repos = {rows: build(Path(folder, str(rows)), rows) for rows in SIZES}
        small, middle, large = repos.values()
        print(f"{'':8}{'warm 1k':>9}{'100k':>8}{'ratio':>7}{'cold 10k':>11}{'100k':>8}{'ratio':>7}")
        for name in COMMANDS:
            cold = []
            for repo in (small, middle, large):
                shutil.rmtree(repo.cache)
                cold.append(seconds(repo, name))
            pairs = [(seconds(small, name), seconds(large, name)) for _ in range(ROUNDS)]
            few, many = map(statistics.median, zip(*pairs, strict=True))
            warm = f"{few:8.2f}s{many:7.2f}s{many / few:7.2f}"
            print(f"{name:8}{warm}{cold[1]:10.1f}s{cold[2]:7.1f}s{cold[2] / cold[1]:7.1f}", flush=True)


if __name__ == "__main__":
    main()
