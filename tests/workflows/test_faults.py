"""Counting under contention, kills, a full disk and a read-only checkout."""

import itertools
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys

import pytest

from rematch_git.store.repository import Repository
from rematch_git.workflows.committing import commit_decisions
from rematch_git.workflows.count import count
from rematch_git.workflows.decide import decide
from tests.shop import ENTRY

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and resource limits")


@pytest.fixture(autouse=True)
def lesson(shop):
    shop.add_lesson()


def work(top, file, dying_at=None):
    """What a worker does with one transcript. It is killed just before its write number `dying_at`."""
    writes = itertools.count()

    def watch(event, arguments):
        writing = (
            event == "open"
            and str(arguments[0]).startswith(str(top))
            and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        )
        if (writing or event in ("os.rename", "os.remove") or _changes_git(event, arguments)) and next(
            writes
        ) == dying_at:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    repo = Repository.open(top)
    count(repo, [str(file)])
    decide(repo)
    commit_decisions(repo, typed=False)


def _changes_git(event, arguments):
    verbs = {"hash-object", "update-index", "read-tree", "write-tree", "commit-tree", "update-ref"}
    return event == "subprocess.Popen" and not verbs.isdisjoint(arguments[1])


def started(*arguments):
    process = multiprocessing.get_context("fork").Process(target=work, args=arguments)
    process.start()
    return process


def assert_whole(shop, sessions, *others):
    """Every session is in Git exactly once, with one keep, and Git is unharmed."""
    for worktree in (shop, *others):
        worktree.run("sync")
    lines = {}
    for worktree in (shop, *others):
        for path in worktree.git("ls-files", ".rematch/counters").splitlines():
            lines[path] = worktree.git("show", f"HEAD:{path}").splitlines()
        assert worktree.git("status", "--porcelain") == ""
    counted = [json.loads(line)["session"] for rows in lines.values() for line in rows]
    assert len(counted) == len(set(counted)) == sessions
    assert shop.counters() == (sessions, 0, 0)
    assert shop.git("log", "--all", "--format=%s").count(f"rematch: keep {ENTRY}") == 1
    assert not [lock for lock in shop.path.glob(".git/**/*.lock") if "rematch" not in lock.parts]
    shop.git("fsck", "--strict")


@pytest.mark.long
def test_32_workers_at_once_across_worktrees_lose_and_double_nothing(shop, tmp_path):
    worktrees = [shop]
    for name in "abc":
        shop.git("worktree", "add", str(tmp_path / name))
        worktrees.append(shop.beside(tmp_path / name))
    jobs = [(worktree.path, worktree.session()) for worktree in worktrees * 6]

    workers = [started(*job) for job in jobs + jobs[:8]]

    assert [worker.join() or worker.exitcode for worker in workers] == [0] * 32
    assert_whole(shop, 24, *worktrees[1:])


@pytest.mark.long
@pytest.mark.parametrize("first", range(4))
def test_a_kill_before_any_write_loses_and_doubles_nothing(shop, tmp_path, first):
    shop.work(times=3)
    file = shop.session()
    saved = shutil.copytree(shop.path, tmp_path / "saved")

    for step in itertools.count(first, 4):
        shutil.rmtree(shop.path)
        shutil.copytree(saved, shop.path)
        worker = started(shop.path, file, step)
        worker.join()
        assert worker.exitcode in (0, -signal.SIGKILL)

        shop.run("count", file)

        assert_whole(shop, 4)
        if worker.exitcode == 0:
            break
    assert step > 20


def attempt(shop, *arguments, before=(), limit=None):
    import resource

    return subprocess.run(
        [*before, sys.executable, "-m", "rematch_git", *map(str, arguments)],
        cwd=shop.path,
        capture_output=True,
        text=True,
        preexec_fn=None
        if limit is None
        else lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )


@pytest.mark.parametrize("room", [0, 10_000])
def test_a_disk_that_takes_no_more_gives_one_line_and_loses_nothing(shop, room):
    shop.work(times=3)
    file = shop.session()

    failed = attempt(shop, "count", file, limit=room)

    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1), failed.stderr
    assert "nothing is lost" in failed.stderr
    shop.run("count", file)
    assert_whole(shop, 4)


def test_a_read_only_checkout_can_be_read_and_says_why_it_cannot_count(shop):
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("root may write anywhere, and setpriv is not there to take that away")
    before = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
    shop.work(times=3)
    file = shop.session()
    shutil.rmtree(shop.repo.cache)
    subprocess.run(["chmod", "-R", "a-w", shop.path], check=True)

    listed, failed = attempt(shop, "ls", "--json", before=before), attempt(shop, "count", file, before=before)
    loaded = attempt(shop, "load", before=before)

    subprocess.run(["chmod", "-R", "u+w", shop.path], check=True)
    assert json.loads(listed.stdout)[0]["matched"] == 3
    assert ENTRY in loaded.stdout
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1), failed.stderr
    assert "Permission denied" in failed.stderr
    shop.run("count", file)
    assert_whole(shop, 4)
