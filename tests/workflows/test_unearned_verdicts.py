"""Wrong dates, visited branches and slow pull requests decide nothing."""

import json
from datetime import timedelta

import pytest

from rematch_git.base.hashes import short_hash
from rematch_git.base.times import iso
from rematch_git.store import clock
from rematch_git.workflows.decide import decide
from tests import hooked
from tests.plain_git import commit_file, git
from tests.shop import ENTRY, LESSON, OTHER_TASK, START

YEAR = timedelta(days=365)


def status(shop, *options):
    return shop.entry(ENTRY, *options)["status"]


def commit_rows(shop, count, at, **result):
    """As a teammate's rematch would, or a forger."""
    row = {"kind": "session", "format": 1, "at": iso(at), "branch": "main", "host": "omp", "family": "claude"}
    row |= {"events": 2, "inputs": 1, "turns": 1, "tokens": 1, "labels": "embedded"}
    if result:
        row["results"] = [
            {"entry": ENTRY, "version": shop.repo.view().library[ENTRY].entry.version, **result}
        ]
    body = "".join(json.dumps(row | {"session": f"{number:016}"}) + "\n" for number in range(count))
    commit_file(shop.path, f".rematch/counters/main/2026-11-02-{short_hash(body, 12)}.jsonl", body)


def test_a_transcript_dated_a_year_ahead_counts_as_of_today(shop):
    shop.add_lesson()
    with clock.standing_at(START + YEAR):
        transcript = shop.session()
    shop.set_clock(START + timedelta(hours=1))
    shop.run("count", transcript)
    assert (status(shop), shop.counters()) == ("provisional", (1, 0, 0))
    assert list(shop.repo.view().ledger.sessions_by_day()) == ["2026-11-02"]


@pytest.mark.parametrize("result", [{}, {"loaded": True}, {"loaded": True, "hit": True}])
def test_committed_rows_from_the_future_age_nothing(shop, result):
    shop.add_lesson()
    commit_rows(shop, 1 if result.get("hit") else 12, START + YEAR, **result)
    shop.work()
    shop.wait(days=31)
    assert (decide(shop.repo), status(shop)) == ([], "provisional")


def test_a_disable_falls_on_the_latest_session_that_has_a_sound_date(shop):
    shop.add_lesson()
    commit_rows(shop, 1, START + YEAR, loaded=True, hit=True)
    shop.work()
    shop.run("disable", ENTRY)
    view = shop.repo.view()
    assert [outcome.at.year for outcome in view.ledger.troubles(view.library[ENTRY].key)] == [START.year]


def with_a_wrong_clock(shop, *options):
    shop.add_lesson()
    shop.wait(days=365)
    shop.run("count", shop.session(), *options)
    assert status(shop) == "dormant"
    shop.set_clock(START + timedelta(days=1))


def test_a_shelving_by_a_wrong_clock_ends_when_the_clock_is_put_right(shop):
    with_a_wrong_clock(shop, "--no-commit")
    shop.run("sync")
    assert status(shop) == status(shop, "--rev", "HEAD") == "provisional"
    shop.wait(days=40)
    assert status(shop) == "provisional"


def test_check_refuses_a_shelving_from_the_future_and_what_is_removed_stays_removed(shop):
    with_a_wrong_clock(shop)
    [finding] = shop.json("check", code=1)
    assert (finding["kind"], "yet to come" in finding["cause"]) == ("unsupported-ending", True)

    shop.git("rm", "-r", finding["path"], ".rematch/counters", "package.json")
    shop.git("commit", "-m", "Drop what the wrong clock made")

    assert not [found for found in shop.json("check", "--base", "HEAD~") if found["level"] == "error"]
    assert (shop.json("sync")["commits"], status(shop), shop.counters()) == ([], "provisional", (0, 0, 0))


def test_a_committed_shelving_from_the_future_has_no_effect(shop):
    with_a_wrong_clock(shop)
    assert "rematch: shelve use-pnpm" in shop.subjects()
    assert status(shop) == status(shop, "--rev", "HEAD") == "provisional"
    assert LESSON in shop.run("load").stdout
    shop.work(times=3)
    assert status(shop, "--rev", "HEAD") == "kept"


def test_a_clock_that_is_far_behind_undoes_no_shelving(shop):
    with_a_wrong_clock(shop)
    shop.set_clock(START - YEAR)
    assert status(shop) == "dormant"


def test_a_visited_branchs_short_trial_shelves_no_entry_that_only_the_calendar_makes_old(shop):
    shop.git("switch", "-c", "proposal")
    shop.add_lesson()
    shop.git("switch", "main")
    shop.wait(days=40)
    shop.git("merge", "proposal")
    shop.git("switch", "-c", "theirs")
    shop.run("policy", "set", "trial_days", "1")
    shop.work()
    assert status(shop) == "dormant"

    shop.git("switch", "main")
    shop.git("branch", "-D", "theirs")
    shop.run("sync")

    assert status(shop) == status(shop, "--rev", "HEAD") == "provisional"


def other_policy(shop):
    shop.run("policy", "set", "retire_harms", "1")


def invented_rows(shop):
    commit_rows(shop, 2, clock.now(), loaded=True, hit=True, harm=["interrupt"])


@pytest.mark.parametrize("committed_there", [False, True])
@pytest.mark.parametrize("difference", [other_policy, invented_rows])
def test_a_visited_branchs_retirement_neither_counts_nor_travels(shop, difference, committed_there):
    shop.add_lesson()
    shop.work(interrupted=True)
    shop.git("switch", "-c", "theirs")
    difference(shop)
    shop.run("decide", *[] if committed_there else ["--no-commit"])
    assert LESSON not in shop.run("load").stdout

    shop.git("switch", "main")
    assert LESSON in shop.run("load").stdout
    shop.git("switch", "theirs")
    assert LESSON not in shop.run("load").stdout
    shop.git("switch", "main")
    shop.git("branch", "-D", "theirs")
    shop.run("init")
    hooked.commit(shop)
    shop.run("sync")

    assert status(shop) == status(shop, "--rev", "HEAD") == "provisional"
    shop.work(interrupted=True)
    assert (status(shop, "--rev", "HEAD"), shop.json("check")) == ("retired", [])


def test_a_keep_that_only_a_visited_branchs_cap_had_room_for_goes_on_waiting(shop):
    shop.run("policy", "caps", "set", "kept_per_domain", "1")
    shop.run("add", "cart", "--text", "Round money half to even.", "--stems", "cart")
    shop.work(OTHER_TASK, times=4)
    shop.add_lesson()
    shop.work(times=4)
    shop.git("switch", "-c", "theirs")
    shop.run("policy", "caps", "set", "kept_per_domain", "2")
    shop.run("decide", "--no-commit")
    assert status(shop) == "kept"
    shop.git("switch", "main")
    assert status(shop) == "provisional"


def test_a_decision_goes_along_once_its_policy_is_merged(shop):
    shop.add_lesson()
    shop.git("switch", "-c", "theirs")
    other_policy(shop)
    shop.work(interrupted=True, commit=False)
    shop.git("switch", "main")
    shop.git("merge", "theirs")
    shop.run("sync")
    assert (status(shop, "--rev", "HEAD"), shop.json("check")) == ("retired", [])


def test_a_revert_on_a_visited_branch_revives_nothing_elsewhere(shop):
    shop.add_lesson()
    shop.work(times=2, interrupted=True)
    shop.git("switch", "-c", "theirs")
    shop.git("revert", "--no-edit", "HEAD")
    for branch, expected in (("theirs", "provisional"), ("main", "retired"), ("theirs", "provisional")):
        shop.git("switch", branch)
        shop.run("decide", "--no-commit")
        assert status(shop) == expected
    shop.git("switch", "main")
    shop.run("sync")
    assert (status(shop, "--rev", "HEAD"), shop.git("status", "--porcelain")) == ("retired", "")


@pytest.mark.parametrize("difference", [other_policy, invented_rows])
def test_check_refuses_a_retirement_that_came_without_its_policy_or_rows(shop, difference):
    shop.add_lesson()
    shop.git("switch", "-c", "theirs")
    difference(shop)
    shop.work(interrupted=True)
    shop.git("switch", "-c", "request", "main")
    shop.git("cherry-pick", "theirs")
    [finding] = shop.json("check", "--base", "main", code=1)
    assert (finding["kind"], f"rematch retire {ENTRY}" in finding["remedy"]) == ("unsupported-ending", True)


@pytest.mark.parametrize(("matches", "sessions_meanwhile"), [(0, 13), (1, 0)])
def test_an_entry_ages_from_when_its_slow_pull_request_is_merged(shop, matches, sessions_meanwhile):
    shop.git("switch", "-c", "proposal")
    shop.add_lesson()
    shop.run("count", *(shop.session() for _ in range(matches)))
    shop.git("switch", "main")
    shop.run("count", *(shop.session(OTHER_TASK) for _ in range(sessions_meanwhile)))
    shop.wait(days=31)
    shop.work(OTHER_TASK)
    shop.git("merge", "--no-edit", "proposal")

    shop.work(OTHER_TASK, times=12)
    assert status(shop) == "provisional"
    assert "Only 3 of the trial's 30 days" in shop.run("why", ENTRY).stdout

    shop.wait(days=30)
    shop.work(OTHER_TASK)
    assert (status(shop), shop.json("check")) == ("dormant", [])


def test_sessions_in_a_clone_that_has_not_pulled_the_entry_do_not_age_it(shop, tmp_path):
    git(tmp_path, "clone", "-q", shop.path, "behind")
    behind = shop.beside(tmp_path / "behind")
    shop.add_lesson()
    shop.work()
    shop.wait(days=31)
    behind.work(OTHER_TASK)
    behind.run("sync")
    shop.git("pull", "--no-rebase", "--no-edit", behind.path)
    shop.work(OTHER_TASK)
    assert status(shop) == "provisional"


def test_the_sweep_takes_sessions_without_markers_to_have_had_what_was_there(shop):
    shop.add_lesson()
    shop.wait(days=31)
    shop.work(OTHER_TASK, times=12, loaded=False)
    assert (status(shop), shop.json("check")) == ("dormant", [])
