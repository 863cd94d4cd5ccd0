"""`rematch trace` against `json.loads` on each line: `python -m tests.benchmarks.trace [--megabytes N]`.

Each transcript is a real one, repeated with new ids until it has the size. Both sides are whole processes,
start-up included, and are compared by their least CPU time, which other work on the machine disturbs least.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.hosts.transcript_files import PUBLIC, recording

MEGABYTE = 1_000_000
MOST_TIME, MOST_MEGABYTES = 1.0, 150
LOADS = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"
# The largest public transcript of each format, and for the newest formats a recording.
SAMPLES = {
    "pi and omp": PUBLIC / "pi/pi-mono--before-compaction.jsonl",
    "Claude Code 2.1.33": PUBLIC / "claude-code/cli--d0-161e0df1cb-0.jsonl",
    "Codex 0.142": PUBLIC / "codex/agentv--33-5841c2d678-0.jsonl",
    "Claude Code 2.1.358, recording": recording("claude-code", "clean"),
    "Codex 0.177, recording": recording("codex", "clean"),
}
# Transcripts seldom grow this large by conversation. They do by screenshots, logs and whole files.
LONG_RESULTS = "pi and omp, with 50 KB more in each tool result"
SAMPLES[LONG_RESULTS] = SAMPLES["pi and omp"]
RESULT = re.compile(rb'"role":"toolResult".*?"text":"')
LOG = rb"src/cart.py:12: total = sum(item[\"price\"] for item in items)\n" * 800
ID = re.compile(rb'("(?:uuid|id|call_id|tool_use_id|toolCallId)":\s?")')


def repeat(name, path, size):
    sample = SAMPLES[name].read_bytes()
    if name == LONG_RESULTS:
        sample = RESULT.sub(lambda start: start[0] + LOG, sample)
    header, _, body = sample.rstrip().partition(b"\n")
    pieces = ID.sub(b"\\1\0", body + b"\n").split(b"\0")
    with path.open("wb") as file:
        file.write(header + b"\n")
        while file.tell() < size:
            file.write((b"%x" % (file.tell() // len(body))).join(pieces))


def cost(*arguments):
    """CPU seconds and peak megabytes of a Python process."""
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    return used.ru_utime + used.ru_stime, used.ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    ) / MEGABYTE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=200)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print("| Transcript | `json.loads` | `trace` | Ratio | Peak memory | Target |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "session.jsonl")
        # An installed package has its bytecode, which the first run makes here.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        for name, sample in SAMPLES.items():
            if not sample.exists():
                print(f"| {name} | | | | | skipped: no public transcripts beside the checkout |")
                continue
            # A process's peak memory starts at its parent's, so this one must stay small.
            with ProcessPoolExecutor(1) as elsewhere:
                elsewhere.submit(repeat, name, path, options.megabytes * MEGABYTE).result()
            runs = [
                (cost("-c", LOADS, path)[0], *cost("-m", "rematch_git", "trace", "--json", path))
                for _ in range(options.runs)
            ]
            loads, traces, peaks = zip(*runs, strict=True)
            ratio = min(traces) / min(loads)
            verdict = "met" if ratio <= MOST_TIME and max(peaks) < MOST_MEGABYTES else "missed"
            times = f"{min(loads):.2f} s | {min(traces):.2f} s"
            print(f"| {name} | {times} | {ratio:.2f} | {max(peaks):.0f} MB | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
