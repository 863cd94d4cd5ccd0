from dataclasses import replace
from itertools import permutations

import pytest

from rematch_git.base.errors import RematchError
from rematch_git.entries.decision import Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library
from tests.entries.builders import day, decision, library

OLD = Entry("old", "The old way.")
NEW = Entry("new", "The new way.", replaces="old")


@pytest.mark.parametrize(
    ("weaker", "stronger"),
    [(Status.PROVISIONAL, Status.DORMANT), (Status.DORMANT, Status.KEPT), (Status.KEPT, Status.RETIRED)],
)
def test_the_strongest_decision_stands_whichever_came_first(weaker, stronger):
    for first, second in permutations((weaker, stronger)):
        decisions = [decision(OLD, first, day(1)), decision(OLD, second, day(2))]
        assert Library([OLD], decisions)["old"].status is stronger


def test_a_revival_starts_a_round_that_late_decisions_of_the_last_do_not_reach():
    decisions = [decision(OLD), decision(OLD, at=day(2), round=2), decision(OLD, Status.RETIRED, day(3))]
    trial = Library([OLD], decisions)["old"]
    assert (trial.status, trial.key) == (Status.PROVISIONAL, f"old@{OLD.version}.2")


def test_an_edit_starts_a_new_trial_and_undoing_it_returns_to_the_old_one():
    decisions = library((OLD, Status.KEPT)).decisions
    edited = Library([replace(OLD, text="Reworded.")], decisions)
    assert (edited["old"].status, edited["old"].admission) == (Status.PROVISIONAL, None)
    assert edited.admission_of(f"old@{OLD.version}").text == OLD.text
    assert Library([OLD], decisions)["old"].status is Status.KEPT


def test_the_order_and_repetition_of_decisions_do_not_matter_and_the_earliest_admission_stands():
    decisions = [decision(OLD, at=day(1)), decision(OLD), decision(OLD, baseline=frozenset("x"))]
    trials = {Library([OLD], order * 2)["old"] for order in permutations(decisions)}
    assert [trial.admission for trial in trials] == [decisions[1]]


@pytest.mark.parametrize("successor", list(Status))
def test_an_entry_is_dormant_only_while_a_kept_entry_replaces_it(successor):
    expected = Status.DORMANT if successor is Status.KEPT else Status.KEPT
    assert library((OLD, Status.KEPT), (NEW, successor))["old"].status is expected


def test_being_replaced_does_not_soften_a_retirement():
    assert library((OLD, Status.RETIRED), (NEW, Status.KEPT))["old"].status is Status.RETIRED


def test_in_a_chain_of_replacements_only_the_last_is_live():
    chain = library(*((entry, Status.KEPT) for entry in (OLD, NEW, Entry("newest", "N.", replaces="new"))))
    assert [trial.entry.id for trial in chain if trial.status is Status.KEPT] == ["newest"]


def test_an_unknown_id_gets_a_suggestion():
    with pytest.raises(RematchError, match=r"did you mean old\?"):
        library(OLD)["olde"]
    with pytest.raises(RematchError, match="rematch ls"):
        library(OLD)["zzz"]
