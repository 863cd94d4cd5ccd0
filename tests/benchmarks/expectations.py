"""Fifty expectations over a real project's sessions, from the journal, against reading their transcripts."""

import json
import os
import tempfile
from collections import Counter
from time import process_time

from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.judge import judge
from rematch_git.store.repository import Repository
from rematch_git.workflows.digests import past_sessions
from rematch_git.workflows.history_import import import_history
from tests.benchmarks.real_projects import unpacked

COMMANDS = [
    "go test",
    "go build",
    "go vet",
    "git push -f",
    "git add -A|.",
    "mise run lint*",
    "mise run test*",
]
COMMANDS += ["gofmt -w", "gh pr create", "python* -c"]
GLOBS = [
    "**/*.go",
    "*_test.go",
    "docs/**",
    "cmd/**/strategy/*.go",
    "*.md",
    "*.{json,yaml}",
    "cmd/**",
    "go.mod",
]
GLOBS += ["**/checkpoint/**", "scripts/*"]


def fifty():
    for number, (command, glob) in enumerate(zip(COMMANDS, GLOBS, strict=True)):
        run, edit = {"run": command}, {"edit": glob}
        yield {"never": run, "when": {"run": COMMANDS[number - 1]}}
        yield {"after": edit, "must": run, "before": {"run": "git commit"}}
        yield {"after": edit, "must": run, "before": "end"}
        yield {"when": edit, "must": {"edit": GLOBS[number - 1]}}
        yield {"when": {**edit, "adds": r"^func \w+", "unless": "Chdir"}, "holds": r"^// \w+"}


def main():
    with tempfile.TemporaryDirectory() as folder:
        top, home = unpacked("cli", folder)
        os.environ["HOME"] = str(home)
        import_history(Repository.open(top))
        start = process_time()
        past = past_sessions(Repository.open(top))
        expectations = list(map(Expectation.of, fifty()))
        outcomes = Counter(
            judge(each, digest.steps).outcome.value for each in expectations for digest in past
        )
        judging, start = process_time() - start, process_time()
        for digest in past:
            with open(digest.source, "rb") as lines:
                list(map(json.loads, lines))
        decoding = process_time() - start
    steps = sum(len(digest.steps) for digest in past)
    print(f"{len(expectations)} expectations, {len(past)} sessions, {steps:,} steps: {dict(outcomes)}")
    print(f"{judging:.2f} s of processor time, {judging / decoding:.2f} times json.loads of the transcripts")


if __name__ == "__main__":
    main()
