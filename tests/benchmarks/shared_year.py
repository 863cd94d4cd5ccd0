"""`audit` in a fresh clone, with 100 tracked rules and a year of 20 people, against a new repository.

Every session is both counted and shared, and each person shares once a week.
"""

import compileall
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from datetime import timedelta
from pathlib import Path

import msgspec

import rematch_git
from rematch_git.base.hashes import session_hash
from rematch_git.entries.rows import FORMAT, EntryResult, SessionRow, line_of
from rematch_git.expectations.outcomes import Outcome, Seen
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.store.committing.rename_detection import respaced
from rematch_git.store.formats.history_files import CheckFacts
from rematch_git.store.formats.sidecars import sidecar_of
from rematch_git.store.repository import Repository
from rematch_git.store.team_history import history_file
from rematch_git.workflows.rule_evidence import check_of, entry_hash, wording_hash
from tests.benchmarks.library import START
from tests.benchmarks.processes import cost_of, rematch
from tests.benchmarks.year import ROWS, fresh_clone
from tests.plain_git import git

RULES, PEOPLE, APPLIED = 100, 20, 10  # the last is how many rules apply in a session


def new_repository(top):
    top.mkdir()
    git(top, "init", "--initial-branch=main")
    (top / "AGENTS.md").write_text(
        "".join(f"- Run `make check{n}` before committing.\n" for n in range(RULES))
    )
    git(top, "add", ".")
    git(top, "commit", "--message=Start", "--date", START.isoformat())
    for command in (["init", "--no-hooks", "--no-builtins"], ["audit", "--track"]):
        subprocess.run(rematch(top, *command), check=True, capture_output=True)
    return Repository.open(top)


def a_year(repo):
    """Returns the shared history's commits and the sidecars' commits, and how many outcomes are breaches."""
    entries = {entry.text: entry for entry in repo.view().library.entries}
    pairs = [(rule, entries[rule.text]) for rule in RuleFiles(repo).book.rules]
    checks = [check_of(rule, entry.expect) for rule, entry in pairs]
    facts = [
        CheckFacts(check, entry_hash(entry), wording_hash(rule), START, START)
        for check, (rule, entry) in zip(checks, pairs, strict=True)
    ]
    chance, weeks, rows, breaches = random.Random(1), defaultdict(dict), [], 0
    for number in range(ROWS):
        at = START + timedelta(seconds=60 + number * 365 * 86_400 // ROWS)
        broke = {index: chance.random() < 0.2 for index in chance.sample(range(RULES), APPLIED)}
        verdicts = [
            {True: "broken", False: "followed"}.get(broke.get(n), "no-occasion") for n in range(RULES)
        ]
        model, end = (
            chance.choice(["claude-opus-4-5", "gpt-5"]),
            at + timedelta(seconds=chance.randrange(3600)),
        )
        seen = Seen(
            session_hash(str(number)), "omp", model, at.timestamp(), end.timestamp(), chance.randrange(500)
        )
        weeks[(at - START).days // 7, number % PEOPLE][seen] = [Outcome(each, each) for each in verdicts]
        results = tuple(
            EntryResult(
                pairs[n][1].id, pairs[n][1].version, loaded=True, hit=True, occasions=1, broken=int(bad)
            )
            for n, bad in broke.items()
        )
        row = SessionRow(
            FORMAT, seen.session, end, "main", "omp", "claude", seen.events, 3, 9, 50_000, "embedded"
        )
        rows.append(line_of(msgspec.structs.replace(row, results=results, model=model)))
        breaches += sum(broke.values())
    shares = [
        [history_file(START + timedelta(weeks=week + 1), checks, [] if week else facts, sessions)]
        for (week, _), sessions in weeks.items()
    ]
    sidecars = [sidecar_of(f"task-{n // 8}", respaced(rows[n : n + 2])) for n in range(0, ROWS, 2)]
    return shares, [sidecars[n : n + 4] for n in range(0, len(sidecars), 4)], breaches


def commit_all(repo, commits):
    """Returns the megabytes that they add to the working tree, and to a packed clone."""
    before, stream, at = packed(repo), [], int(START.timestamp())
    for number, files in enumerate(commits):
        head = f"commit refs/heads/main\ncommitter B <b@example.com> {at} +0000\ndata 4\nWork\n"
        stream.append((head + ("" if number else "from refs/heads/main^0\n")).encode())
        stream += [f"M 100644 inline {path}\ndata {len(body)}\n".encode() + body for path, body in files]
    repo.git.run("fast-import", "--quiet", stdin=b"".join(stream))
    return sum(len(body) for files in commits for _, body in files) / 1e6, packed(repo) - before


def packed(repo):
    git(repo.top, "repack", "-adfq")
    return sum(file.stat().st_size for file in repo.top.glob(".git/objects/pack/*.pack")) / 1e6


def main(rounds=3):
    compileall.compile_dir(Path(rematch_git.__file__).parent, quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = folder
        top = Path(folder).resolve()
        (top / ".gitconfig").write_text("[user]\nname = B\nemail = b@example.com\n[gc]\nauto = 0\n")
        new = new_repository(top / "new")
        git(top, "clone", "--quiet", "new", "year")
        year = Repository.open(top / "year")
        shares, sidecars, breaches = a_year(new)
        for name, commits in (("shared history", shares), ("counters", sidecars)):
            files, pack = commit_all(year, commits)
            print(
                f"{name}: {len(commits):,} commits, {files:.1f} MB of files, {pack:.1f} MB packed", flush=True
            )
        pairs = [[cost_of(rematch(fresh_clone(r), "audit")) for r in (new, year)] for _ in range(rounds)]
        few, many = (statistics.median(cost.seconds for cost in side) for side in zip(*pairs, strict=True))
        print(f"audit in a fresh clone: new {few:.2f} s, a year {many:.2f} s, ratio {many / few:.2f}")
        rules = json.loads(subprocess.check_output(rematch(year.top.with_suffix(".ci"), "audit", "--json")))[
            "rules"
        ]
        assert sum(rule["since"]["sessions"] for rule in rules) == ROWS * APPLIED
        assert sum(rule["since"]["broken"] for rule in rules) == breaches


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
