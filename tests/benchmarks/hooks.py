"""What the agents' hooks cost, as ratios to `python -c "import json"` in the same run.

python -m tests.benchmarks.hooks [ROWS [ROUNDS]]
"""

import compileall
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import rematch_git
from rematch_git.shipped_files import ENTRIES
from rematch_git.workflows.briefing import refresh_briefing
from tests.benchmarks.library import build

TARGET = 1.2
BASELINE = [sys.executable, "-c", "import json"]
HOOK = [str(Path(sys.executable).with_name("rematch")), "hook", "claude-code"]
GUARDS = {
    "no-npm": {"action": "block", "command": r"\bnpm (install|i|add)\b"},
    "no-force": {"action": "block", "command": r"git push.*(--force|-f\b)"},
    "no-dist": {"action": "block", "path": "^dist/"},
    "no-log": {"path": r"\.js$", "text": r"console\.log"},
}
CASES = {
    "session start": ("SessionStart", "", {}),
    "session end": ("SessionEnd", "", {}),
    "guard, a command": ("PreToolUse", "Bash", {"command": "git status --short"}),
    "guard, an edit": ("PreToolUse", "Write", {"file_path": "src/cart.js", "content": "let a = 1;\n" * 200}),
    "guard, a hit (no target)": ("PreToolUse", "Bash", {"command": "npm install"}),
}


def add_guards(repo):
    for name, guard in GUARDS.items():
        repo.write(f"entries/{name}.yaml", json.dumps({"text": f"Mind {name}.", "guard": guard}).encode())
    repo.write("entries/stop-repeating.yaml", (ENTRIES / "stop-repeating.yaml").read_bytes())
    return refresh_briefing(repo)


def timed(argv, top, request=None):
    """The seconds that the host would wait, the processor's seconds, and what the process printed."""
    payload = json.dumps(request).encode()
    started, used = time.perf_counter(), processor_seconds()
    done = subprocess.run(argv, input=payload, cwd=top, stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - started, processor_seconds() - used, done.stdout


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def wait_for_workers(top):
    """So that no run shares the processor with the last one's worker."""
    ours = ["rematch_git.hook.worker", str(top)]
    psutil.wait_procs([p for p in psutil.process_iter(["cmdline"]) if (p.info["cmdline"] or [])[3:5] == ours])


def measure(top, event, tool, arguments, rounds):
    """The median over pairs of runs, so that a busy moment slows both sides."""
    request = {"hook_event_name": event, "session_id": "s", "cwd": str(top), "model": "claude-sonnet-4-5"}
    request |= {"tool_name": tool, "tool_input": arguments}
    pairs = []
    for number in range(rounds):
        *baseline, _ = timed(BASELINE, top)
        *seconds, printed = timed(HOOK, top, request | {"session_id": f"s{number}"})
        assert bool(printed) == (event == "SessionStart" or "npm" in str(arguments)), printed
        pairs.append((seconds, baseline))
        if event != "PreToolUse":
            wait_for_workers(top)
    ratios = [statistics.median(hook[kind] / baseline[kind] for hook, baseline in pairs) for kind in (0, 1)]
    return *ratios, 1000 * statistics.median(baseline[0] for _, baseline in pairs)


def main(rows=100_000, rounds=31):
    compileall.compile_dir(Path(rematch_git.__file__).parent, quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = folder
        top = Path(folder).resolve() / "shop"
        briefing = add_guards(build(top, rows))
        entries, guards = len(briefing["cards"]), len(briefing["guards"])
        print(f"{entries} entries, {guards} guards, {rows:,} rows; target {TARGET}")
        for name, case in CASES.items():
            waited, processor, baseline = measure(top, *case, rounds)
            print(f"{name:26}{waited:5.2f}x waited {processor:5.2f}x processor  (baseline {baseline:.1f} ms)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
