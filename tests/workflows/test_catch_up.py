import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rematch_git.hosts import transcripts
from rematch_git.setup.background_work import work
from rematch_git.store import log, pending
from rematch_git.workflows.catch_up import catch_up
from tests.shop import ENTRY


@pytest.fixture(autouse=True)
def lesson(shop):
    shop.add_lesson()


def announce(shop, file, *, pid=None, ended=False, top=None):
    where = {"top": str(top or shop.path), "branch": "main"}
    session = {"format": 1, "host": "omp", "session": file.stem, "transcript": str(file), **where}
    pending.note(shop.repo.location, {**session, "pid": pid, "ended": ended})


def in_store(shop, home):
    sample = shop.start().reply()
    return sample.save(home / f".omp/agent/sessions/shop/{sample.id}.jsonl")


def test_the_worker_commits_under_auto_and_leaves_the_commit_under_ride(shop):
    shop.run("policy", "set", "commit", "ride")
    for _ in range(4):
        announce(shop, shop.session(), ended=True)

    work(shop.repo)
    assert (shop.entry()["status"], shop.subjects()[0]) == ("kept", "rematch: set commit")
    assert shop.git("status", "--porcelain") == ""

    shop.run("policy", "set", "commit", "auto")
    work(shop.repo)
    assert shop.subjects()[0] == f"rematch: keep {ENTRY}"
    assert pending.sessions(shop.repo.location) == []


def test_background_commits_end_when_a_remote_is_added_until_the_user_asks_for_them(shop):
    shop.run("policy", "set", "commit", "auto")
    shop.git("remote", "add", "origin", "../elsewhere")
    head = shop.git("rev-parse", "HEAD")
    for _ in range(4):
        announce(shop, shop.session(), ended=True)

    work(shop.repo)
    assert (shop.entry()["status"], shop.git("rev-parse", "HEAD")) == ("kept", head)

    shop.run("policy", "set", "commit", "auto")
    work(shop.repo)
    assert shop.subjects()[0] == f"rematch: keep {ENTRY}"


def test_a_session_whose_host_still_runs_waits_until_it_is_idle(shop, home):
    file = in_store(shop, home)
    announce(shop, file, pid=os.getpid())

    shop.run("count")
    assert shop.counters() == (0, 0, 0)

    for path in (file, *shop.repo.data.glob("pending/*")):
        os.utime(path, (time.time() - 4000,) * 2)
    shop.run("count")
    assert shop.counters() == (1, 0, 0)


def test_a_session_whose_host_died_is_counted(shop):
    with subprocess.Popen([sys.executable, "-c", ""]) as host:
        announce(shop, shop.session(), pid=host.pid)

    shop.run("count")

    assert shop.counters() == (1, 0, 0)
    assert pending.sessions(shop.repo.location) == []


def test_the_session_that_is_starting_is_left_alone(shop):
    file = shop.session()
    announce(shop, file)

    assert catch_up(shop.repo, starting=file.stem) == {}


def test_a_session_of_a_removed_worktree_is_counted(shop, tmp_path):
    announce(shop, shop.session(), ended=True, top=tmp_path / "gone")

    shop.run("count")

    assert shop.counters() == (1, 0, 0)


def test_a_session_of_which_no_hook_told_is_found_and_read_once(shop, home):
    in_store(shop, home)

    assert len(shop.json("count")["sessions"]) == 1
    assert shop.json("count")["sessions"] == []
    assert shop.counters() == (1, 0, 0)


def test_sessions_from_a_pause_are_not_counted(shop, home):
    shop.run("off")
    os.utime(in_store(shop, home), (time.time() - 5,) * 2)
    shop.run("on")

    assert shop.json("count")["sessions"] == []


def test_catching_up_resumes_after_the_journal_was_deleted(shop, home):
    shop.repo.journal.path.unlink()
    shop.run("count")
    later = time.time() + 1
    os.utime(in_store(shop, home), (later, later))

    shop.run("count")

    assert shop.counters() == (1, 0, 0)


def test_a_path_that_no_file_can_have_stops_no_other_session(shop):
    announce(shop, Path("/a\0b.jsonl"), ended=True)
    announce(shop, shop.session(), ended=True)

    work(shop.repo)

    assert shop.counters() == (1, 0, 0)
    assert pending.sessions(shop.repo.location) == []


def test_a_transcript_that_crashes_its_reader_stops_no_other_session(shop, monkeypatch):
    bad, read = shop.session(), transcripts.read
    monkeypatch.setattr(transcripts, "read", lambda source: [][0] if source == str(bad) else read(source))
    announce(shop, bad, ended=True)
    announce(shop, shop.session(), ended=True)

    work(shop.repo)

    assert shop.counters() == (1, 0, 0)
    errors = [message for _, level, message in log.read(shop.repo.location) if level == log.ERROR]
    assert len(errors) == 1
    assert "IndexError" in errors[0]
