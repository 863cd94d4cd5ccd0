"""What `expect try` costs on a real project, and what `ls` and the hooks cost with 100 tracked rules."""

import argparse
import compileall
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from tests.benchmarks.audit import CHECKOUT, git
from tests.benchmarks.processes import cost_of, rematch
from tests.benchmarks.real_projects import laid_out, unpacked

COMMANDS = ("git status", "git diff", "git add", "git push -f", "gh pr create", "grep -r", "rm -rf", "ls")
COMMANDS += ("bun|npm|go test", "bun|npm|mise run lint", "npx tsc", "curl", "make", "docker run", "cat")
COMMANDS += tuple(f"tool{number} check" for number in range(10))
EVENTS = {
    "session start": {"hook_event_name": "SessionStart", "source": "startup"},
    "a command": {"hook_event_name": "PreToolUse", "tool_name": "Bash"},
}


def expectations(top):
    """Four forms for each command, about the project's commonest kind of file. No rule's words are used."""
    ending = Counter(Path(name).suffix for name in git(top, "ls-files").decode().splitlines()).most_common(1)
    code = f"**/*{ending[0][0]}"
    for number, command in enumerate(COMMANDS):
        run, word = {"run": command}, command.split()[-1]
        yield {"never": run, "when": {"run": "git commit"}}
        yield {"after": {"edit": code}, "must": run, "before": {"run": "git commit"}}
        yield {"when": {"edit": code, "adds": rf"^(func|export|def) \w{{{number + 1}}}"}, "holds": "return"}
        yield {
            "never": {"edit": code, "adds": rf"\b{word}\("},
            "when": {"edit": code, "adds": rf"\b{word}\."},
        }


def seconds_of(command, top, home, payload=b""):
    variables = {"HOME": str(home), "PATH": "/usr/bin:/bin"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=payload, cwd=top, env=variables, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def hook_ratio(top, home, event, rounds=25):
    """To a bare Python that runs in turn with it, since the machine's speed drifts by a third."""
    hook = [str(Path(sys.executable).with_name("rematch")), "hook", "claude-code"]
    ratios = []
    for number in range(rounds):
        call = {"session_id": f"s{number}", "cwd": str(top), "tool_input": {"command": f"true {number}"}}
        bare = seconds_of([sys.executable, "-c", "import json"], top, home)
        ratios.append(seconds_of(hook, top, home, json.dumps(event | call).encode()) / bare)
    return statistics.median(ratios)


def everyday(top, home):
    listing = [seconds_of(rematch(top, "ls"), top, home) for _ in range(6)]
    hooks = {name: hook_ratio(top, home, event) for name, event in EVENTS.items()}
    return {"ls": statistics.median(listing[1:]), **hooks}


def measure(top, home, file):
    def cost(*arguments):
        return cost_of(rematch(top, *arguments), HOME=str(home))

    def printed(*arguments):
        return subprocess.check_output(
            rematch(top, *arguments, "--json"), env={"HOME": str(home), "PATH": "/usr/bin:/bin"}
        )

    work = json.loads(printed("expect", "todo"))
    ids = islice(cycle(rule["id"] for rule in work["rules"]), 100)
    drafts = [{"rule": rule, "expect": each} for rule, each in zip(ids, expectations(top), strict=True)]
    file.write_text(json.dumps(drafts[:60]))
    print(f"60 drafts over {work['history']['sessions']} sessions: {cost('expect', 'try', file)}")
    drafts[0]["expect"] = {"never": {"run": "git stash"}, "when": {"run": "git commit"}}
    file.write_text(json.dumps(drafts[:60]))
    print(f"Again, with one draft changed: {cost('expect', 'try', file)}", flush=True)

    before = everyday(top, home)
    file.write_text(json.dumps(drafts))
    tried = json.loads(printed("expect", "try", file))
    sound = [draft for draft, result in zip(drafts, tried, strict=True) if not result["problems"]]
    file.write_text(json.dumps(sound))
    print(f"Saving {len(sound)} drafts: {cost('expect', 'save', file)}", flush=True)
    for name, now in everyday(top, home).items():
        print(f"{name}: {now / before[name]:.2f} times as much as without them")
    print(f"The next audit: {cost('audit', '--no-model')}")


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--clone", help="A clone that publishes its transcripts. Default: the pack of cli.")
    given = options.parse_args()
    compileall.compile_dir(CHECKOUT / "rematch_git", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        top, home = laid_out(given.clone, folder) if given.clone else unpacked("cli", folder)
        cost_of(rematch(top, "init", "--no-hooks", "--history"), HOME=str(home))
        measure(top, home, Path(folder, "drafts.json"))


if __name__ == "__main__":
    main()
