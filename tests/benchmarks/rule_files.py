"""Many rules, rule files and entries: how the audit and a commit grow with them, in processor time."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.processes import cost_of, rematch

SHAPES = (
    "Never run `tool{0} clean`.",
    "Run `make lint{0}` before committing.",
    "Keep module {0} small, and see `pkg{0}/src/f1.py`.",
    "Do not edit `pkg{0}/gen/`.",
)
IDENTITY = {"NAME": "Dev", "EMAIL": "dev@example.com"}


def git(top, *arguments, stdin=None):
    done = subprocess.run(["git", "-C", top, *arguments], input=stdin, text=True, capture_output=True)
    assert not done.returncode, done.stderr
    return done.stdout.strip()


def rules(first, count):
    numbers = range(first, first + count)
    return "".join(
        ("\n## Rules\n\n" if n % 20 == 0 else "") + f"- {SHAPES[n % 4].format(n)}\n" for n in numbers
    )


def rule_file(top, number, together):
    if together and number:
        return Path(top, f".claude/rules/pkg{number}.md")
    return Path(top, f"pkg{number}" if number else "", "CLAUDE.md")


def lay_out(top, files, rules_in_each, paths, together):
    """The other paths are only in Git's index and commit, as in a sparse checkout, which is quick to make."""
    git(top, "init", "-q")
    for number in range(files):
        file = rule_file(top, number, together)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(rules(number * rules_in_each, rules_in_each))
    git(top, "add", ".")
    empty = git(top, "hash-object", "-w", "--stdin", stdin="")
    names = [f"pkg{n % files}/src/f{n // files}.py" for n in range(paths)]
    git(top, "update-index", "--index-info", stdin="".join(f"100644 {empty}\t{name}\n" for name in names))
    git(top, "update-index", "--skip-worktree", "--stdin", stdin="".join(f"{name}\n" for name in names))
    git(top, "commit", "-qm", "Start")
    cost_of(rematch(top, "init", "--no-hooks", "--no-builtins"))


def measured(files, rules_in_each, paths=0, *, tracking=False, together=False):
    with tempfile.TemporaryDirectory() as top:
        lay_out(top, files, rules_in_each, paths, together)
        costs = {"audit": cost_of(rematch(top, "audit"))}
        if tracking:
            costs["audit --track"] = cost_of(rematch(top, "audit", "--track"))
            costs["ls"] = cost_of(rematch(top, "ls"))
        with rule_file(top, min(1, files - 1), together).open("a") as file:
            file.write("- Never run `make clean`.\n")
        git(top, "add", "-u")
        costs["one-line commit"] = cost_of(rematch(top, "hook", "git", "pre-commit"))
    figures = "; ".join(f"{name} {cost}" for name, cost in costs.items())
    print(f"{files} files, {files * rules_in_each:,} rules, {paths:,} paths: {figures}", flush=True)
    return costs


def growth(what, small, large):
    ratios = ", ".join(f"{name} {large[name].seconds / small[name].seconds:.1f}" for name in small)
    print(f"{what} take this many times as long: {ratios}.")


def main(parts):
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_{key}": value for key, value in IDENTITY.items()})
    if "rules" in parts:
        growth("Nine times the rules", measured(1, 100), measured(1, 900))
    if "entries" in parts:
        growth("Four times the entries", measured(1, 32, tracking=True), measured(1, 128, tracking=True))
    if "files" in parts:
        growth("Ten times the files and paths", measured(30, 20, 10_000), measured(300, 20, 100_000))
    if "folder" in parts:
        print("With the rule files together in .claude/rules:")
        measured(300, 20, 100_000, together=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["rules", "entries", "files", "folder"])
