"""What the agents' hooks cost, as ratios to `python -c "import json"` in the same run.

python -m tests.benchmarks.hooks [ROWS [ROUNDS [WORDS OF A CASE]]]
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

BASELINE = [sys.executable, "-c", "import json"]
HOOK = [str(Path(sys.executable).with_name("rematch")), "hook", "claude-code"]
GUARDS = {
    "no-npm": {"action": "block", "command": r"\bnpm (install|i|add)\b"},
    "no-force": {"action": "block", "command": r"git push.*(--force|-f\b)"},
    "no-dist": {"action": "block", "path": "^dist/"},
    "no-log": {"path": r"\.js$", "text": r"console\.log"},
}
EXPECTED = {
    "lint-first": {
        "after": {"edit": "**/*.go"},
        "must": {"run": "make lint"},
        "before": {"run": "git commit"},
    },
    "no-pip": {"never": {"run": "pip install"}},
    "tested": {"when": {"edit": "lib/**"}, "must": {"edit": "tests/**"}},
    "parallel": {"when": {"edit": "**/*_test.go", "adds": "^func Test"}, "holds": "Parallel"},
}
CODE = "let a = 1;\n" * 200
# Event, tool, arguments, target, and whether the hook says anything.
CASES = {
    "session start": ("SessionStart", "", {}, 1.2, True),
    "session end": ("SessionEnd", "", {}, 1.2, False),
    "a command that concerns nothing": ("PreToolUse", "Bash", {"command": "git status #N"}, 1.2, False),
    "an edit that concerns nothing": (
        "PreToolUse",
        "Write",
        {"file_path": "#N.js", "content": CODE},
        1.2,
        False,
    ),
    "an edit that is noted": ("PreToolUse", "Write", {"file_path": "#N.go", "content": CODE}, None, False),
    "a call that repeats": ("PreToolUse", "Bash", {"command": "git status"}, 2, False),
    "a guard's hit": ("PreToolUse", "Bash", {"command": "npm install #N"}, 2, True),
    "a ban's hit": ("PreToolUse", "Bash", {"command": "pip install #N"}, None, True),
    "an order's hit": ("PreToolUse", "Bash", {"command": "git commit #N"}, None, True),
    "the end of a run": ("Stop", "", {}, None, False),
}
SESSION_CALLS = (20, 20_000)


def add_guards(repo):
    for name, guard in GUARDS.items():
        repo.write(f"entries/{name}.yaml", json.dumps({"text": f"Mind {name}.", "guard": guard}).encode())
    for name, expect in EXPECTED.items():
        entry = {"format": 2, "text": f"Mind {name}.", "expect": expect | {"enforce": "block"}}
        repo.write(f"entries/{name}.yaml", json.dumps(entry).encode())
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


def write_transcript(path, top, calls):
    """An edit of a Go file, and then commands with 2 KB of output each."""
    with path.open("w") as file:
        for number in range(calls):
            tool, arguments = ("Bash", {"command": "ls"}) if number else ("Write", {"file_path": "a.go"})
            use = {"type": "tool_use", "id": f"t{number}", "name": tool, "input": arguments}
            result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": CODE}
            for role, block in (("assistant", use), ("user", result)):
                row = {"type": role, "uuid": f"{role}{number}", "sessionId": "s", "cwd": str(top)}
                print(json.dumps(row | {"message": {"content": [block]}}), file=file)


def measure(top, transcript, case, rounds):
    """The median over pairs of runs, so that a busy moment slows both sides; and the first run."""
    event, tool, arguments, _, speaks = case
    request = {"hook_event_name": event, "session_id": transcript.stem, "cwd": str(top), "tool_name": tool}
    request |= {"transcript_path": str(transcript), "model": "claude-sonnet-4-5", "stop_hook_active": False}
    pairs = []
    for number in range(rounds):
        *baseline, _ = timed(BASELINE, top)
        numbered = json.loads(json.dumps(arguments).replace("#N", f"n{number}"))
        *seconds, printed = timed(HOOK, top, request | {"tool_input": numbered})
        assert bool(printed) == speaks, printed
        pairs.append((seconds, baseline))
        if event.startswith("Session"):
            wait_for_workers(top)
    ratios = [statistics.median(hook[kind] / baseline[kind] for hook, baseline in pairs) for kind in (0, 1)]
    baseline = statistics.median(baseline[1] for _, baseline in pairs)
    return *ratios, pairs[0][0][1] / baseline, 1000 * baseline


def main(rows=100_000, rounds=31, only=""):
    compileall.compile_dir(Path(rematch_git.__file__).parent, quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = folder
        top = Path(folder).resolve() / "shop"
        briefing = add_guards(build(top, int(rows)))
        entries, guards, expected = (len(briefing[key]) for key in ("cards", "guards", "expected"))
        print(f"{entries} entries, {guards} guards, {expected} enforced expectations, {int(rows):,} rows")
        for calls in SESSION_CALLS:
            write_transcript(transcript := Path(folder, f"s{calls}.jsonl"), top, calls)
            print(f"a session of {calls:,} calls, {transcript.stat().st_size / 1e6:.1f} MB")
            for name, case in CASES.items():
                if only in name and (calls == SESSION_CALLS[0] or not case[0].startswith("Session")):
                    waited, processor, first, baseline = measure(top, transcript, case, int(rounds))
                    ratios = f"{waited:5.2f}x waited {processor:5.2f}x processor {first:5.1f}x at first"
                    print(f"  {name:33}{ratios}  (target {case[3]}, baseline {baseline:.1f} ms)")


if __name__ == "__main__":
    main(*sys.argv[1:])
