"""`rematch report` with 1,000 and with 100,000 rows. Run with `python -m tests.benchmarks.report`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.library import build

ROWS = (1_000, 100_000)
FORMATS = {"text": [], "JSON": ["--json"], "page": ["--html", "-"]}
RUNS = 7
TARGET = 2


def seconds(folder, options):
    start = time.perf_counter()
    command = [sys.executable, "-m", "rematch_git", "report", *options]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main():
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        folders = [build(Path(scratch, str(rows)), rows).top for rows in ROWS]
        print(f"| Format | {ROWS[0]:,} rows | {ROWS[1]:,} rows | Ratio |\n|---|--:|--:|--:|")
        for name, options in FORMATS.items():
            # The sizes take turns, so that other load falls on both. The best run is a warm one.
            runs = [[seconds(folder, options) for folder in folders] for _ in range(RUNS)]
            small, large = map(min, zip(*runs, strict=True))
            ratios.append(large / small)
            print(f"| {name} | {small:.2f} s | {large:.2f} s | {ratios[-1]:.2f} |")
    if max(ratios) > TARGET:
        sys.exit(f"the target is a ratio of at most {TARGET}")


if __name__ == "__main__":
    main()
