from dataclasses import replace

import pytest

from rematch_git.entries.counters import Flag
from rematch_git.entries.deciding.decision_table import next_verdict
from rematch_git.entries.decision import Status
from rematch_git.entries.policy import Thresholds
from tests.entries.builders import SECOND, START, day, outcomes, trial

KEPT, RETIRED, DORMANT = Status.KEPT, Status.RETIRED, Status.DORMANT


def verdict(sessions, status=Status.PROVISIONAL, thresholds=None, may_keep=lambda _: True, **entry):
    sessions = outcomes(sessions) if isinstance(sessions, str) else sessions
    return next_verdict(trial(status, **entry), START, sessions, thresholds or Thresholds(), may_keep)


def becomes(*arguments, **options):
    found = verdict(*arguments, **options)
    return found and found.status


@pytest.mark.parametrize(
    ("sessions", "status"),
    [
        ("cccc", KEPT),
        ("c.c.pc.c", KEPT),
        ("rr", RETIRED),
        ("hh", RETIRED),
        ("bb", RETIRED),
        ("cccrcccr", RETIRED),
        ("hb", RETIRED),
        ("r" + "c" * 11, DORMANT),
        ("ccch" + "c" * 8, DORMANT),
        ("rh" + "c" * 10, DORMANT),
        ("h" + "c" * 10 + "h", RETIRED),  # the twelfth match satisfies two lines, and the first wins
    ],
)
def test_a_trial_ends_on_exactly_the_session_that_completes_a_line(sessions, status):
    assert becomes(sessions) is status
    assert becomes(sessions[:-1]) is None


@pytest.mark.parametrize("flags", [Flag.LOADED, Flag.HIT])
def test_recurrence_and_harm_count_only_in_matched_sessions(flags):
    unmatched = [replace(o, flags=flags | Flag.RECURRENCE | Flag.HARM) for o in outcomes("ccc")]
    assert becomes(unmatched + outcomes("cccc", 1)) is KEPT


def test_a_backlog_stops_where_live_counting_would():
    sessions = outcomes("c.ccchh")
    found = verdict(sessions)
    assert (found.status, found.after) == (KEPT, sessions[4])
    assert found.because == "4 matched sessions, no recurrence, no harm"
    assert found.sessions == tuple(sessions[index].session for index in (0, 2, 3, 4))


@pytest.mark.parametrize(
    ("matches", "age", "status"),
    [("c", 30, DORMANT), ("cc", 30, DORMANT), ("c", 30 - SECOND, None), ("ccc", 30, None), ("", 30, None)],
)
def test_one_or_two_matches_in_thirty_days_shelve_an_entry(matches, age, status):
    assert becomes(outcomes(matches) + outcomes(".", age)) is status


def test_two_harms_retire_before_age_can_shelve():
    assert becomes(outcomes("h") + outcomes("h", 31)) is RETIRED


def test_time_alone_changes_nothing():
    assert next_verdict(trial(), day(-400), [], Thresholds()) is None


@pytest.mark.parametrize("letter", "hr")
@pytest.mark.parametrize(("apart", "status"), [(0.1, RETIRED), (30, RETIRED), (30 + SECOND, None)])
def test_a_kept_entry_is_retired_by_two_signals_within_thirty_days(letter, apart, status):
    assert becomes(outcomes("cccc") + outcomes(letter, 5) + outcomes(letter, 5 + apart), KEPT) is status


def test_any_two_close_harms_retire_a_kept_entry_even_in_a_backlog():
    sessions = [outcome for at in (1, 40, 50, 100) for outcome in outcomes("h", at)]
    assert verdict(sessions, KEPT).after == sessions[2]


def test_one_harm_and_one_recurrence_do_not_add_up_and_a_kept_entry_never_goes_dormant():
    assert becomes("cccchr" + "c" * 20, KEPT) is None
    assert becomes(outcomes("c") + outcomes("." * 20, 60), KEPT) is None


def test_an_older_row_that_arrives_late_does_not_undo_a_keep():
    assert becomes("hcccc", KEPT) is None


@pytest.mark.parametrize("status", [RETIRED, DORMANT])
@pytest.mark.parametrize("sessions", ["cccc", "hh"])
def test_an_archived_entry_stays_as_it_is(status, sessions):
    assert becomes(sessions, status) is None


@pytest.mark.parametrize(
    ("earlier", "age", "status"),
    [
        ("." * 11, 30, DORMANT),
        ("." * 11, 30 - SECOND, None),
        ("." * 10, 30, None),
        ("pp" + "." * 9, 30, DORMANT),
        ("ppp" + "." * 20, 30, None),
    ],
)
def test_the_sweep_needs_thirty_days_twelve_sessions_and_at_most_two_hits(earlier, age, status):
    assert becomes(outcomes(earlier) + outcomes(".", age)) is status


def test_the_sweep_does_not_count_sessions_before_the_admission():
    assert becomes(outcomes("." * 12, -1) + outcomes(".", 30)) is None


def test_the_sweep_counts_one_branch_for_a_branch_entry_and_all_for_a_shared_one():
    sessions = outcomes("." * 11, branch="main") + outcomes(".", 30, branch="fix")
    assert becomes(sessions) is DORMANT
    assert becomes(sessions, branch="main") is None
    assert becomes(sessions + outcomes(".", 31, branch="main"), branch="main") is DORMANT


@pytest.mark.parametrize("sessions", ["cccc", "hh", "r" + "c" * 11])
@pytest.mark.parametrize("status", [Status.PROVISIONAL, KEPT])
def test_a_pinned_entry_gets_no_decision(sessions, status):
    assert becomes(sessions, status, pinned=True) is None


def test_a_built_in_is_kept_and_retired_but_never_shelved():
    assert becomes("cccc", builtin=True) is KEPT
    assert becomes("r" + "c" * 20 + "r", builtin=True) is RETIRED
    for sessions in ("r" + "c" * 20, outcomes("c.", 30), outcomes("." * 12, 30)):
        assert becomes(sessions) is DORMANT
        assert becomes(sessions, builtin=True) is None


def test_a_keep_that_must_wait_is_not_shelved_and_comes_with_the_next_session():
    sessions = outcomes("c" * 15) + outcomes(".", 3)
    assert becomes(sessions, may_keep=lambda _: False) is None
    assert verdict(sessions, may_keep=lambda at: at >= day(2)).after == sessions[-1]
    assert becomes("cccchh", may_keep=lambda _: False) is RETIRED


def test_the_policy_moves_the_thresholds():
    strict = Thresholds(keep_matches=6, retire_harms=3, window_days=5)
    assert [becomes(s, thresholds=strict) for s in ("ccccc", "cccccc", "hh", "hhh")] == [
        *(None, KEPT, None, RETIRED)
    ]
    assert becomes(outcomes("hh") + outcomes("h", 6), KEPT, strict) is None
