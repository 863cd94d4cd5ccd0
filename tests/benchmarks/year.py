"""Commands after a year of a 20-person team, against a new repository: python -m tests.benchmarks.year"""

import compileall
import os
import random
import shutil
import statistics
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from msgspec.structs import replace

import rematch_git
from rematch_git.entries.rows import line_of
from rematch_git.hosts.omp.sample import Sample
from rematch_git.setup.installing import own_command
from rematch_git.store.formats.sidecars import sidecar_of
from rematch_git.store.hooks import git_hooks
from rematch_git.workflows.briefing import load
from rematch_git.workflows.committing import sync
from rematch_git.workflows.decide import decide
from tests.benchmarks.hooks import HOOK, timed, wait_for_workers
from tests.benchmarks.library import START, row_of, with_entries
from tests.plain_git import git

BRANCHES = 2_300
SIDECARS_IN_BRANCH = 4
ROWS_IN_SIDECAR = 2
ROWS = BRANCHES * SIDECARS_IN_BRANCH * ROWS_IN_SIDECAR
REMATCH = [sys.executable, "-m", "rematch_git"]
WORKER = [sys.executable, "-m", "rematch_git.hook.worker"]
DIFF = [*REMATCH, "diff", "origin/main...HEAD", "--format", "markdown"]


def build(folder, branches):
    """`main` has a commit for each merged branch. `request` is checked out, and brings 8 rows."""
    repo, entries = with_entries(folder)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=Start")
    chance, numbers = random.Random(1), count()

    def sidecar(branch):
        rows = [row_of(next(numbers), ROWS + 8, branch, entries, chance) for _ in range(ROWS_IN_SIDECAR)]
        errors = tuple(f"{chance.getrandbits(32):08x}" for _ in range(chance.randint(0, 4)))
        return sidecar_of(branch, (line_of(replace(r, errors=errors, model=f"{r.family}-5")) for r in rows))

    def commits(target, names):
        stream, parent = [], f"from {git(folder, 'rev-parse', 'main').strip()}\n"
        for number, name in enumerate(names):
            at = int((START + timedelta(days=365 * number / BRANCHES)).timestamp())
            head = f"commit refs/heads/{target}\ncommitter B <b@example.com> {at} +0000\ndata 4\nWork\n"
            stream.append((head + ("" if number else parent)).encode())
            for path, body in (sidecar(name) for _ in range(SIDECARS_IN_BRANCH)):
                stream.append(f"M 100644 inline {path}\ndata {len(body)}\n".encode() + body)
        repo.git.run("fast-import", "--quiet", stdin=b"".join(stream))

    commits("main", (f"person-{number % 20}/task-{number}" for number in range(branches)))
    git(folder, "reset", "--quiet", "--hard")
    decide(repo)
    sync(repo)
    commits("request", ["person-0/request"])
    git(folder, "switch", "--quiet", "request")
    git(folder, "config", "uploadpack.allowFilter", "true")
    git_hooks.install(repo.git, own_command())
    return repo


def processor(argv, top, request=None):
    return timed(argv, top, request)[1]


def fresh_clone(repo, *options):
    clone = repo.top.with_suffix(".ci")
    shutil.rmtree(clone, ignore_errors=True)
    git(repo.top, "clone", "--quiet", *options, repo.top.as_uri(), str(clone))
    return clone


def ls(repo):
    return processor([*REMATCH, "ls"], repo.top)


def cold_check_and_diff(repo):
    clone = fresh_clone(repo)
    return processor([*REMATCH, "check", "--base", "origin/main"], clone) + processor(DIFF, clone)


def start_hook(repo):
    request = {"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(repo.top)}
    seconds = processor(HOOK, repo.top, request)
    wait_for_workers(repo.top)
    return seconds


def idle_worker(repo):
    return processor([*WORKER, str(repo.top), ""], repo.top)


def count_a_session(repo):
    sample = Sample(os.urandom(8).hex(), repo.top, datetime.now(UTC))
    sample.say("Work on part1.").inject(load(repo)).reply()
    return processor([*REMATCH, "count", sample.save(repo.top.parent / f"{sample.id}.jsonl")], repo.top)


def commit_with_a_row(repo):
    count_a_session(repo)
    (repo.top / "app.txt").write_text(os.urandom(8).hex())
    git(repo.top, "add", "app.txt")
    return processor(["git", "commit", "--quiet", "--message=Work"], repo.top)


def fetches_when_blobless(repo):
    """Each leaves a pack. With a checkout, Git would have fetched the files before rematch started."""
    clone = fresh_clone(repo, "--filter=blob:none", "--no-checkout")
    before = set(clone.glob(".git/objects/pack/*.pack"))
    timed(DIFF, clone)
    return len(set(clone.glob(".git/objects/pack/*.pack")) - before)


def report(new, year, rounds):
    print(f"{'processor time':22}{'new':>8}{'a year':>8}{'ratio':>7}")
    for case in (cold_check_and_diff, ls, start_hook, idle_worker, count_a_session, commit_with_a_row):
        pairs = [(case(new), case(year)) for _ in range(rounds)]
        few, many = map(statistics.median, zip(*pairs, strict=True))
        print(f"{case.__name__.replace('_', ' '):22}{few:7.2f}s{many:7.2f}s{many / few:7.2f}", flush=True)
    for repo in (new, year):
        clone = repo.top.with_suffix(".ci")
        lines = timed(DIFF, clone)[2].count(b"\n")
        cache = sum(file.stat().st_size for file in clone.glob(".git/rematch/cache/*")) / 1e6
        fetches = fetches_when_blobless(repo)
        print(f"{repo.top.name}: a diff of {lines} lines, {cache:.1f} MB of cache in CI, {fetches} fetches")


def main(rounds=3):
    compileall.compile_dir(Path(rematch_git.__file__).parent, quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = folder
        top = Path(folder).resolve()
        report(build(top / "new", 1), build(top / "year", BRANCHES), rounds)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
