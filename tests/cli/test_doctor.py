import os
import time

import pytest

from rematch_git.hosts import setups
from rematch_git.store import log, pending
from tests.plain_git import script, write


@pytest.fixture
def shop(plain_shop):
    plain_shop.run("init", "--host", "omp", "--no-builtins")
    plain_shop.add_lesson()
    return plain_shop


def problems(shop):
    checks = shop.json("doctor", code=1)["checks"]
    return "\n".join(check["message"] for check in checks if check["level"] == "problem")


def test_a_working_loop_is_healthy(shop):
    shop.work()

    assert shop.json("doctor")["healthy"]


def test_a_paused_clone(shop):
    shop.run("off")

    assert "rematch on" in problems(shop)


def test_no_adapter(shop):
    shop.run("uninstall", "--host", "omp")

    assert "rematch init --host" in problems(shop)


def test_an_adapter_that_starts_a_broken_installation(shop, tmp_path):
    script(tmp_path, "broken", "echo 'No module named rematch_git' >&2; exit 1")
    setups.install("omp", [str(tmp_path / "broken")])

    assert "No module named rematch_git" in problems(shop)


def test_sessions_that_get_no_entries(shop):
    shop.wait(days=1)
    shop.work(loaded=False, times=3)

    assert "The last 3 sessions of omp got no entry" in problems(shop)


def test_sessions_that_nothing_counts(shop, home, monkeypatch):
    shop.start().reply().save(home / ".omp/agent/sessions/shop/lost.jsonl")
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)

    assert "lost.jsonl" in problems(shop)


def test_sessions_that_are_kept_in_no_file(shop):
    session = {"format": 1, "host": "omp", "session": "in-redis", "transcript": None, "pid": None}
    pending.note(shop.repo.location, {**session, "top": str(shop.path), "branch": "main", "ended": True})
    shop.run("count")

    assert "Redis" in problems(shop)


def test_a_failure_in_the_background(shop):
    log.write(shop.repo.location, log.ERROR, "the worker failed: OSError: No space left on device")

    assert "No space left" in problems(shop)


def test_a_bad_file(shop):
    write(shop.path, "entries/bad.yaml", "txet: Oops.\n")

    assert "entries/bad.yaml:1" in problems(shop)


def test_a_missing_git_hook(shop):
    os.unlink(shop.path / ".git/hooks/pre-commit")

    assert "pre-commit" in problems(shop)


def test_a_decision_that_cannot_be_committed(shop):
    shop.git("switch", "--detach")
    shop.work(times=4)

    assert "detached" in problems(shop)
