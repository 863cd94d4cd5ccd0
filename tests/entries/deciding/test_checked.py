import statistics
from dataclasses import replace
from random import Random

import pytest

from rematch_git.entries.counters import Flag, Tally
from rematch_git.entries.deciding import checked, decision_table
from rematch_git.entries.deciding.decision_rules import CHECKED, TABLE, deciding_rule, withheld_share
from rematch_git.entries.decision import Status, Stratum
from rematch_git.entries.policy import Policy, Thresholds
from tests.benchmarks import rules
from tests.entries.builders import START, outcomes, trial

KEPT, RETIRED, DORMANT = Status.KEPT, Status.RETIRED, Status.DORMANT
PAST = [Stratum(inputs=1, sessions=15, recurrence=6, harm=5)]
QUIET_PAST = [Stratum(inputs=1, sessions=15, recurrence=0, harm=0)]
BROKEN_PAST = [Stratum(inputs=1, sessions=10, recurrence=9, harm=0)]


def verdict(sessions, status=Status.PROVISIONAL, past=PAST, thresholds=None, **entry):
    sessions = outcomes(sessions) if isinstance(sessions, str) else sessions
    return checked.next_verdict(trial(status, past, **entry), START, sessions, thresholds or Thresholds())


def becomes(*arguments, **options):
    found = verdict(*arguments, **options)
    return found and found.status


def test_it_is_the_default_and_withholds_nothing():
    assert deciding_rule(Policy(), PAST, Tally()) is CHECKED
    assert withheld_share(Policy()) == 0


@pytest.mark.parametrize(
    ("past", "live", "rule"), [(3, "", TABLE), (4, "", CHECKED), (3, "w", CHECKED), (3, "ppcc", TABLE)]
)
def test_the_table_decides_until_there_are_four_controls(past, live, rule):
    assert deciding_rule(Policy(), [Stratum(1, past, 0, 0)], Tally.of(outcomes(live))) is rule


@pytest.mark.parametrize(
    "sessions",
    [outcomes("cccc"), outcomes("c") + outcomes(".", 31), outcomes("." * 11) + outcomes(".", 31)],
    ids=["clean start", "age", "sweep"],
)
def test_a_clean_start_and_the_lapses_act_as_in_the_table(sessions):
    by_table = decision_table.next_verdict(trial(), START, sessions, Thresholds())
    assert by_table and verdict(sessions, past=QUIET_PAST) == by_table


@pytest.mark.parametrize("status", [Status.PROVISIONAL, KEPT])
def test_two_disables_retire_whatever_the_controls_show(status):
    assert [becomes(sessions, status, [Stratum(1, 15, 15, 15)]) for sessions in ("dc", "dcd")] == [
        None,
        RETIRED,
    ]


def test_an_entry_that_works_outlives_two_recurrences_and_its_keep_names_both_rates():
    found = verdict("rr" + "c" * 20, past=BROKEN_PAST)
    assert found.status is KEPT
    assert "recurrence in 2 of 6 sessions with the entry and 9 of 10 without" in found.because


def test_harm_retires_only_when_it_is_clearly_more_frequent_than_in_the_controls():
    assert becomes("hhc" * 4, past=[Stratum(1, 15, 0, 9)]) is None
    found = verdict("hhc" * 4, past=QUIET_PAST)
    assert found.status is RETIRED
    assert "harm in 4 of 5 and 0 of 15" in found.because


def test_harm_in_long_sessions_is_compared_with_long_controls():
    past = [Stratum(1, 30, 0, 0), Stratum(9, 6, 0, 5)]
    assert becomes(outcomes("hhhhhh", inputs=9), past=past) is None
    assert becomes(outcomes("hhhhhh", inputs=1), past=past) is RETIRED


@pytest.mark.parametrize("inputs", [1, 20])
def test_an_ignored_entry_is_retired_even_if_no_control_was_as_long(inputs):
    assert becomes(outcomes("rrr", inputs=inputs), past=BROKEN_PAST) is None
    assert becomes(outcomes("rrrr", inputs=inputs), past=BROKEN_PAST) is RETIRED


@pytest.mark.parametrize("status", [Status.PROVISIONAL, KEPT])
def test_a_clear_fall_is_never_retired_for_being_less_than_half(status):
    assert becomes("rcr" * 30, status, [Stratum(1, 100, 95, 0)]) is not RETIRED


def test_an_unclear_trial_is_shelved_at_forty_matches_unless_it_is_built_in():
    sessions = "h" + "c" * 39
    assert [becomes(sessions[:count], past=QUIET_PAST) for count in (39, 40)] == [None, DORMANT]
    assert becomes(sessions * 2, past=QUIET_PAST, builtin=True) is None


def test_a_kept_entry_stands_through_everyday_trouble_but_not_once_it_stops_working():
    assert becomes("cchcchcccr" * 30, KEPT) is None
    assert becomes("c" * 300 + "r" * 60, KEPT) is RETIRED
    assert becomes("c" * 300 + "h" * 80, KEPT) is RETIRED


def test_a_pinned_entry_is_never_decided():
    assert becomes("r" * 20, pinned=True) is None


@pytest.mark.parametrize("status", [Status.PROVISIONAL, KEPT])
def test_it_never_retires_what_the_table_would_not(status):
    random, retired = Random(3), 0
    thresholds = Thresholds(retire_harms=7, retire_recurrences=9, dormant_matches=40, window_days=10)
    for _ in range(100):
        letters = random.choices("crhb", k=12)
        sessions = [outcomes(letter, 1.5 * number)[0] for number, letter in enumerate(letters)]
        if becomes(sessions, status, QUIET_PAST, thresholds) is RETIRED:
            retired += 1
            assert decision_table.next_verdict(trial(status), START, sessions, thresholds).status is RETIRED
    assert 0 < retired < 100


def test_the_chance_of_a_useless_keep_adds_later_keeps_to_clean_starts():
    assert CHECKED.useless_kept(0.5, Thresholds()) == pytest.approx(1 / 16 + 15 / 16 * 0.1)


def outlook(letters, status=Status.PROVISIONAL, past=PAST, **entry):
    return " ".join(checked.outlook(trial(status, past, **entry), outcomes(letters), Thresholds()))


@pytest.mark.parametrize(
    ("letter", "status", "words"),
    [
        ("c", KEPT, "can be kept after {} more matched"),
        ("r", RETIRED, "at least {} more sessions with recurrence"),
        ("h", RETIRED, "at least {} more sessions with harm"),
    ],
)
def test_the_outlook_comes_true(letter, status, words):
    past = [Stratum(1, 15, 6, 1)]
    run = next(run for run in range(40) if becomes("chr" + letter * run, past=past))
    assert becomes("chr" + letter * run, past=past) is status
    assert words.format(run) in outlook("chr", past=past)


def test_the_outlook_says_what_is_out_of_reach():
    assert "cannot be kept in this round" in outlook("h", past=QUIET_PAST)
    assert "shelved if nothing is clear after 39 more matched sessions" in outlook("h")
    assert "shelved" not in outlook("h", builtin=True)
    assert "be kept" not in outlook("cccc", KEPT)


def test_sessions_that_motivated_the_entry_are_no_evidence():
    motivating = [replace(each, flags=each.flags | Flag.MOTIVATING) for each in outcomes("r" * 8)]
    assert becomes(motivating) is None


@pytest.mark.long
def test_the_rule_meets_its_targets_on_a_short_run_of_the_benchmark():
    run = {"rule": Policy().rule, "trials": 500, "seed": 2}
    good = rules.endings(rules.GOOD, **run)
    assert good.kept >= 0.75 and good.retired <= 0.12
    assert rules.endings(rules.USELESS, **run).kept <= 0.12
    assert rules.endings(rules.HARMFUL, **run).retired >= 0.9
    assert rules.endings(rules.OBEYED, **run).kept >= 0.9
    ignored = rules.lives(rules.ALWAYS_IGNORED, **run)
    assert statistics.median(life.retired_at or life.sessions for life in ignored) <= 8
    assert statistics.fmean(life.first is RETIRED for life in ignored) >= 0.9
    assert rules.still_kept(rules.GOOD, Policy().rule, 150, 2) >= 0.9


@pytest.mark.long
@pytest.mark.parametrize("world", [rules.USELESS, rules.USELESS_RARE, rules.IGNORED])
def test_the_report_does_not_understate_how_many_useless_entries_are_kept_after_a_bad_start(world):
    later = [life for life in rules.lives(world, "checked", 500, 2) if life.sessions > 4]
    assert statistics.fmean(life.first is KEPT for life in later) <= checked.USELESS_KEPT
