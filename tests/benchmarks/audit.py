"""The first day on a real project: history and audit, beside 0.2.0 and with ten times the sessions."""

import argparse
import compileall
import io
import os
import shutil
import subprocess
import tarfile
import tempfile
import time
import uuid
from pathlib import Path

from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.measurement import measure
from rematch_git.store.repository import Repository
from rematch_git.workflows.digests import past_sessions
from tests.benchmarks.processes import cost_of, rematch
from tests.benchmarks.real_projects import laid_out, unpacked

CHECKOUT = Path(__file__).parents[2]
RELEASE = "e9be982"  # 0.2.0
COMMANDS = ("go test", "go vet", "go build", "gofmt", "git status", "git diff", "git add", "mise run lint")
COMMANDS += ("mise run test", "mise run fmt", "gh pr create", "grep -r", "rm -rf", "git push -f", "ls")


def git(top, *arguments):
    return subprocess.run(["git", "-C", top, *arguments], check=True, capture_output=True).stdout


def release_in(folder):
    with tarfile.open(fileobj=io.BytesIO(git(CHECKOUT, "archive", RELEASE))) as archive:
        archive.extractall(folder, filter="data")
    return folder


def first_day(name, source, top, home):
    """Processor seconds for history and audit, with the rematch in the folder `source`."""
    compileall.compile_dir(Path(source, "rematch_git"), quiet=1)
    variables = {"HOME": str(home), "PYTHONPATH": str(source)}
    steps = {
        "init and history": cost_of(rematch(top, "init", "--no-hooks", "--history"), **variables),
        "audit": cost_of(rematch(top, "audit"), **variables),
        "second audit": cost_of(rematch(top, "audit"), **variables),
    }
    print(f"{name}: {'; '.join(f'{step} {cost}' for step, cost in steps.items())}", flush=True)
    return steps["init and history"].seconds + steps["audit"].seconds


def start_again(top, commit):
    shutil.rmtree(Path(top, ".git/rematch"))
    git(top, "reset", "--hard", commit)


def sixty_expectations(top):
    """Four forms for each command, judged on every session, as when a user's agent tries its drafts."""
    drafts = [
        fields
        for run in ({"run": command} for command in COMMANDS)
        for word in [run["run"].split()[-1]]
        for fields in (
            {"never": run},
            {"after": {"edit": "**/*.go"}, "must": run, "before": {"run": "git commit"}},
            {"when": {"edit": f"**/*{word}*"}, "must": run},
            {"never": {"edit": "**/*.go", "adds": rf"\b{word}\("}},
        )
    ]
    start = time.process_time()
    digests = past_sessions(Repository.open(top), None)
    broken = sum(measure(Expectation.of(fields), digests).breaks.broken for fields in drafts)
    seconds = time.process_time() - start
    print(f"{len(drafts)} expectations over {len(digests)} sessions: {seconds:.2f} s, {broken:,} breaches.")


def compare(old, top, home):
    start = git(top, "rev-parse", "HEAD").decode().strip()
    was = first_day("0.2.0", old, top, home)
    start_again(top, start)
    now = first_day("now", CHECKOUT, top, home)
    print(f"History and audit take {now / was:.2f} of the processor time of 0.2.0.")
    sixty_expectations(top)
    start_again(top, start)
    return now


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--old", help="A checkout of 0.2.0. Default: take it from this repository's Git.")
    options.add_argument("--clone", help="A clone that publishes its transcripts. Default: the pack of cli.")
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as release:
        top, home = laid_out(given.clone, folder) if given.clone else unpacked("cli", folder)
        once = compare(os.path.abspath(given.old or release_in(release)), top, home)
        if given.clone:
            return  # ten copies of whole transcripts would fill gigabytes
        for file in list(home.glob(".claude/projects/*/*.jsonl")):
            for name in (str(uuid.uuid4()) for _ in range(9)):
                file.with_stem(name).write_bytes(file.read_bytes().replace(file.stem.encode(), name.encode()))
        print(
            f"Ten times the sessions take {first_day('10 x', CHECKOUT, top, home) / once:.1f} times as long."
        )


if __name__ == "__main__":
    main()
