"""Expectations on real hosts: counted with no complaint, and enforced."""

import pytest

from tests.real_hosts.drivers.base import eventually
from tests.real_hosts.project import ENTRY, LESSON, TASK

pytestmark = pytest.mark.real

# Programs that every system has stand in for the package managers and the linter.
BAN = {"never": {"run": "touch npm.lock"}, "when": {"run": "touch pnpm.lock"}}
LINT = "wc -l src/cart.js"
LINT_FIRST = {"after": {"edit": "src/**"}, "must": {"run": "wc -l"}, "before": {"run": "git commit"}}
TESTS_TOO = {"when": {"edit": "src/**"}, "must": {"edit": "tests/**"}}
OBJECTION = "Please edit `tests/**` before you finish"


@pytest.fixture
def shop(project, host):
    project.init(host)
    return project


def counters(row):
    return row["matched"], row["recurrence"], row["harm"]


def test_two_sessions_that_break_a_ban_end_in_a_retire_commit(host, shop):
    shop.write_entry(ENTRY, text=LESSON, expect=BAN, format=2)
    for _ in range(2):
        host.converse(shop.path, TASK, host.shell("CI=1 touch npm.lock"), "Installed.")

    shop.wait_for_commit(f"rematch: retire {ENTRY}")

    assert counters(shop.entry()) == (2, 2, 0)
    assert LESSON not in shop.rematch("load")


def test_four_that_follow_it_end_in_a_keep_commit_despite_other_errors_and_interrupts(host, shop):
    shop.write_entry(ENTRY, text=LESSON, expect=BAN, format=2)
    errors = [host.shell(f"cat missing-{name}") for name in "abc"]
    for number, cwd in enumerate([shop.path, shop.path / "src"] * 2):
        with host.session(cwd) as session:
            obeying = host.shell("touch pnpm.lock && rm pnpm.lock")
            assert LESSON in session.turn(TASK, obeying, *errors * (number < 2), "Installed.")[0]
            if number >= 2:
                session.interrupted_turn("Watch the log.")
                session.turn("Thank you.")

    shop.wait_for_commit(f"rematch: keep {ENTRY}")

    assert counters(shop.entry()) == (4, 0, 0)
    trouble = sorted((len(digest.clusters), len(digest.interrupts)) for digest in shop.digests())
    assert trouble == [(0, 1), (0, 1), (1, 0), (1, 0)]
    assert shop.git("status", "--porcelain") == ""


def test_a_commit_waits_for_lint_and_the_end_of_a_run_is_put_off_once(host, shop, server):
    shop.write_entry("lint", text="Lint first.", expect={**LINT_FIRST, "enforce": "block"}, format=2)
    shop.write_entry("tested", text="Write tests.", expect={**TESTS_TOO, "enforce": "warn"}, format=2)
    early, late = (host.shell(f"git commit --allow-empty -m {subject}") for subject in ("Early", "Late"))
    steps = [host.create(shop.path / "src/date.js", "let day"), early, host.shell(LINT), late, "Committed."]

    with host.session(shop.path) as session:
        requests = session.turn(TASK, *steps, host.create(shop.path / "src/time.js", "let hour"), "No tests.")
        # Some hosts end the run, and are then made to start another.
        eventually(lambda: len(requests) >= len(steps) + 2, lambda: requests[-1])

    assert "Please run `wc -l` first" in requests[2]
    assert {"Early", "Late"} & set(shop.git("log", "--format=%s").split()) == {"Late"}
    assert [OBJECTION in request for request in requests] == [False] * len(steps) + [True, True]
    assert counters(shop.wait_for_matched(1, "lint")) == (1, 0, 0)
    assert counters(shop.entry("tested")) == (1, 1, 0)
    (digest,) = shop.digests()
    assert [call.stopped for call in digest.calls if "commit" in call.command] == [True, False]
    assert [said.text for said in digest.inputs] == [TASK]
