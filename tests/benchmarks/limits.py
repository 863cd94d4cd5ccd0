"""How quickly files past a limit are refused: `python -m tests.benchmarks.limits` (Linux).

Each file is parsed in a new process whose address space is capped. Times are ratios to a one-line entry.
"""

import resource
import subprocess
import sys
import time

MEMORY_CAP = 256 * 2**20
DOUBLING = "".join(f"&a{n + 1} [*a{n}, *a{n}], " for n in range(40))
FILES = {
    "one line (accepted)": "text: x",
    "30 MB": "text: " + "x" * 30_000_000,
    "100,000 opening brackets": "text: " + "[" * 100_000,
    "100,000 list items": "text: x\ncues: [" + "a," * 100_000 + "]",
    "aliases that double 40 times": f"text: x\ncues: [&a0 [x], {DOUBLING}]",
    "a glob of a billion names": "text: x\ntrigger: {paths: ['{1..999999999}']}",
    "250,000 characters on one line, unclosed": "text: '" + "x " * 125_000,
}
PARSE = """
import sys
from rematch_git.base.problems import BadFile
from rematch_git.store.formats.entry_files import parse_entry
try:
    parse_entry(sys.stdin.buffer.read(), "a.yaml")
except BadFile as error:
    print(error.problem.message.partition(";")[0])
"""


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def measure(text):
    start = time.perf_counter()
    command = [sys.executable, "-c", PARSE]
    done = subprocess.run(
        command, input=text, capture_output=True, text=True, check=True, preexec_fn=cap_memory
    )
    return time.perf_counter() - start, done.stdout.strip()


if __name__ == "__main__":
    runs = [{name: measure(text) for name, text in FILES.items()} for _ in range(5)]
    best = {name: min(run[name] for run in runs) for name in FILES}
    usual = next(iter(best.values()))[0]
    print("| File | Time | Message |\n|---|--:|---|")
    for name, (seconds, message) in best.items():
        print(f"| {name} | {seconds / usual:.1f}× | {message} |")
