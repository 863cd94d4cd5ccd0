"""Splits a real project's sessions among three clones, and holds a fourth against one that has them all.

python -m tests.benchmarks.shared_project CLONE, where CLONE publishes its transcripts.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.drafts import expectations
from tests.benchmarks.processes import rematch
from tests.benchmarks.real_projects import laid_out
from tests.plain_git import git

FIGURES = ("finding", "before", "since", "split", "given_to", "untold", "models", "improved", "same_models")
FIGURES += ("may_miss", "not_loaded_by", "dead_globs", "change")
DRAFTS = 24
PARTS = {"merged": (0, 0.6), "squashed": (0.5, 0.9), "rebased": (0.8, 1)}  # of the shuffled sessions


class Clone:
    def __init__(self, top, home):
        self.top, self.variables = top, {"HOME": str(home), "PATH": "/usr/bin:/bin"}
        home.mkdir(exist_ok=True)
        (home / ".gitconfig").write_text("[user]\nname = B\nemail = b@example.com\n")

    def run(self, *arguments, check=True):
        command = rematch(self.top, *arguments)
        done = subprocess.run(command, env=self.variables, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done.stdout

    def git(self, *arguments):
        return git(self.top, *arguments, **self.variables)

    def clone(self, name, *options):
        """A copy of a project may lack its largest old files, so a full clone borrows the objects."""
        source = [*options, self.top.as_uri()] if options else ["--shared", self.top]
        self.git("clone", "--quiet", *source, self.top.with_name(name))
        return Clone(self.top.with_name(name), self.top.with_name(f"{name}-home"))

    def take(self, transcripts, origin):
        """Copies them, as if they had been recorded in this clone."""
        files = [Path(self.variables["HOME"], file.name) for file in transcripts]
        for source, file in zip(transcripts, files, strict=True):
            file.write_bytes(source.read_bytes().replace(bytes(origin.top), bytes(self.top)))
        self.run("import", "--history", *files, check=False)

    def figures(self):
        rules = json.loads(self.run("audit", "--json"))["rules"]
        return {rule["id"]: {name: rule[name] for name in FIGURES} for rule in rules if rule["tracked_as"]}


def track_rules(origin, file):
    """Those that code reads, and others with a script's drafts."""
    origin.run("audit", "--track", check=False)
    rules = json.loads(origin.run("expect", "todo", "--json"))["rules"][:DRAFTS]
    pairs = zip(rules, expectations(origin.top), strict=False)
    drafts = [{"rule": rule["id"], "expect": each} for rule, each in pairs]
    file.write_text(json.dumps(drafts))
    refused = {
        each["rule"] for each in json.loads(origin.run("expect", "try", file, "--json")) if each["problems"]
    }
    file.write_text(json.dumps([each for each in drafts if each["rule"] not in refused]))
    origin.run("expect", "save", file)


def compare(name, found, expected, fields):
    differences = [
        f"  {rule} {field}: {found[rule][field]}, not {figures[field]}"
        for rule, figures in expected.items()
        for field in fields
        if found[rule][field] != figures[field]
    ]
    print(
        f"{name}: {len(differences)} of {len(expected) * len(fields)} values differ", *differences, sep="\n"
    )
    return not differences


def main(source, folder):
    top, home = laid_out(source, folder / "project")
    origin, transcripts = Clone(top, home), sorted(home.rglob("*.jsonl"))
    random.Random(1).shuffle(transcripts)
    origin.git("switch", "--quiet", "-C", "trunk")
    origin.run("init", "--no-hooks", "--no-builtins", "--no-history")
    track_rules(origin, folder / "drafts.json")
    whole, mates = origin.clone("whole"), {name: origin.clone(name) for name in PARTS}
    whole.take(transcripts, origin)
    expected = whole.figures()
    for name, mate in mates.items():
        first, last = (round(share * len(transcripts)) for share in PARTS[name])
        mate.take(transcripts[first:last], origin)
        mate.git("switch", "--quiet", "-c", name)
        print(
            f"{name}: {json.loads(mate.run('audit', '--share', '--json'))['sessions']} sessions", flush=True
        )
        mate.git("push", "--quiet", "origin", name)
    origin.git("merge", "--no-ff", "merged")
    origin.git("merge", "--squash", "squashed")
    origin.git("commit", "--quiet", "--no-edit")
    mates["rebased"].git("pull", "--quiet", "--rebase", "origin", "trunk")
    origin.git("pull", "--quiet", "--ff-only", mates["rebased"].top, "rebased")
    size = sum(file.stat().st_size for file in top.glob(".rematch/history/*"))
    applied = sum(each[side]["sessions"] for each in expected.values() for side in ("before", "since"))
    print(f"{len(transcripts)} transcripts, {len(expected)} checks, {applied} outcomes, {size / 1000:.0f} kB")
    assert applied
    agree = [
        compare("a fourth clone", origin.clone("fourth").figures(), expected, FIGURES),
        compare("one of the three", mates["rebased"].figures(), expected, FIGURES),
        # It lacks the commits that changed a rule.
        compare("a shallow clone", origin.clone("shallow", "--depth=1").figures(), expected, FIGURES[:-1]),
    ]
    assert all(agree)


if __name__ == "__main__" and sys.argv[1:]:
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(temporary).resolve())
