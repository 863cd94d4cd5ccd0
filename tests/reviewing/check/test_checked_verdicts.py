"""`check` judges the default rule's decisions from Git alone, without the history that one clone has read."""

import pytest

from rematch_git.entries.counters import Counters
from rematch_git.entries.decision import Status, Stratum
from tests.reviewing.check.conftest import PullRequest
from tests.reviewing.check.test_keeps import forge_keep
from tests.shop import CORRECTION, ENTRY, TASK


@pytest.fixture
def pull(shop):
    """The mistake was made in nine of the ten sessions before the entry."""
    past = [shop.session(TASK, *[CORRECTION] * (number < 9), loaded=False) for number in range(10)]
    shop.run("import", "--history", *past)
    shop.add_lesson()
    shop.git("switch", "-c", "feature")
    return PullRequest(shop)


def fresh_clone(shop, tmp_path):
    shop.run("sync")
    shop.git("clone", ".", str(tmp_path / "clone"))
    return shop.beside(tmp_path / "clone")


def errors(shop):
    return [found["cause"] for found in shop.json("check", code=1) if found["level"] == "error"]


def test_a_keep_and_a_later_retirement_pass_in_a_fresh_clone(pull, tmp_path):
    shop = pull.shop
    shop.work(TASK, CORRECTION, times=2)
    why = shop.run("why", ENTRY).stdout
    assert "recurrence in 2 of 2 sessions with the entry and 9 of 10 without" in why
    assert "It can be kept after 4 more matched sessions" in why
    shop.work(times=4)
    assert shop.entry()["status"] == "kept"
    assert "`rule: checked` keeps an entry" in " ".join(shop.run("report").stdout.split())
    shop.work(times=7, interrupted=True)

    clone = fresh_clone(shop, tmp_path)

    assert clone.entry()["status"] == "retired"
    assert clone.json("check") == clone.json("check", "--base", "origin/main") == []
    [keep] = clone.path.glob(f"entries/{ENTRY}/*-kept-*")
    assert "by: checked\nformat: 3\n" in keep.read_text()


def test_a_retirement_for_recurrence_passes_in_a_fresh_clone(pull, tmp_path):
    pull.shop.work(TASK, CORRECTION, times=4)
    clone = fresh_clone(pull.shop, tmp_path)
    assert (clone.entry()["status"], clone.json("check")) == ("retired", [])


def test_verdicts_that_the_rule_has_not_reached_fail_in_a_fresh_clone(pull, tmp_path):
    pull.shop.work(TASK, CORRECTION, times=2)
    pull.shop.work(times=2)
    stated = {"by": "checked", "counters": Counters(4, 2, 0)}
    for status in (Status.KEPT, Status.RETIRED, Status.DORMANT):
        forge_keep(pull, status=status, **stated)
    forge_keep(pull, without=(Stratum(1, 900, 900, 0),), **stated)  # only an admission's controls count
    forge_keep(pull, **stated | {"by": "table"})

    causes = errors(fresh_clone(pull.shop, tmp_path))

    assert len(causes) == 5 and all("does not" in cause for cause in causes)


def test_a_keep_must_state_its_true_counters(pull):
    pull.shop.work(times=4)
    forge_keep(pull, by="checked", counters=Counters(40, 0, 0))
    [cause] = errors(pull.shop)
    assert "states matched 40" in cause


def test_what_the_table_decided_when_it_was_the_default_still_passes(pull, tmp_path):
    pull.shop.work(TASK, CORRECTION, times=2)
    forge_keep(pull, status=Status.RETIRED, by="table", counters=Counters(2, 2, 0))
    clone = fresh_clone(pull.shop, tmp_path)
    assert (clone.entry()["status"], clone.json("check")) == ("retired", [])


def test_without_controls_the_decision_is_the_tables_and_older_releases_can_read_it(shop):
    shop.add_lesson()
    shop.work(TASK, CORRECTION, times=2)
    [retirement] = shop.path.glob(f"entries/{ENTRY}/*-retired-*")
    assert "by: table\nformat: 1\n" in retirement.read_text()
