from dataclasses import astuple
from datetime import timedelta

import pytest

from rematch_git.entries.decision import Status
from rematch_git.entries.evidence.backtest import Ground, forecasts, table_retires_most
from rematch_git.entries.evidence.history import SessionSample
from rematch_git.entries.evidence.simulation import Fork, Life, live
from rematch_git.entries.policy import Policy, Thresholds
from tests.entries.builders import day

CLEAN, REDIRECTED, HARMED = (
    SessionSample(1, False, False),
    SessionSample(2, True, False),
    SessionSample(1, False, True),
)


def ground(clean, redirected=0, harmed=0):
    samples = [CLEAN] * clean + [REDIRECTED] * redirected + [HARMED] * harmed
    return Ground.imagined(samples, [day(n / 4) for n in range(len(samples))])


def endings(sessions, policy=None, trials=100, **options):
    found = forecasts(sessions, policy or Policy(), trials, **options)
    return {(forecast.rule, forecast.entry): forecast.endings for forecast in found}


def test_in_flawless_sessions_the_table_keeps_anything_and_compare_nothing():
    found = endings(ground(60), trials=10)
    assert found["table", "useless"].kept == found["compare", "perfect"].dormant == 1


def test_background_harm_undoes_the_table_but_not_compare():
    found = endings(ground(21, 21, 18))
    assert found["table", "perfect"].retired > 0.9
    assert found["compare", "perfect"].kept > 0.8
    assert found["compare", "useless"].kept < 0.2
    assert [sum(astuple(ends)[:4]) for ends in found.values()] == pytest.approx([1] * 6)


def test_the_tables_keeps_agree_with_the_chance_of_four_clean_matches():
    perfect = forecasts(ground(42, 0, 18), Policy(withhold=0), 400)[1].endings
    assert perfect.kept + perfect.kept_then_retired == pytest.approx(0.7**4, abs=0.05)


def test_a_supposed_mistake_replaces_the_real_redirects():
    found = endings(ground(60), recurrence=0.5)
    assert found["compare", "perfect"].kept > 0.9
    assert found["table", "useless"].retired > 0.9


def test_the_seed_settles_the_result():
    runs = [endings(ground(30, 15, 15), trials=30, seed=seed) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_weeks_without_sessions_do_not_slow_the_pace():
    times = [day(-365)] * 10 + [day(0)] * 30
    assert Ground.imagined([CLEAN] * 40, times) == Ground((CLEAN,) * 40, 10, 5)


def test_sparse_sessions_still_try_the_rules_but_a_real_predicate_keeps_its_pace():
    samples, times = [CLEAN, HARMED] * 10, [day(14 * n) for n in range(40)]
    assert table_retires_most(Ground.imagined(samples, times), Policy())
    assert Ground.matched(samples, times).matches_per_week == 0.5


def test_the_warning_needs_ten_sessions_and_enough_harm_for_the_policy_in_force():
    assert table_retires_most(ground(7, 0, 3), Policy())
    assert not table_retires_most(ground(6, 0, 3), Policy())
    assert not table_retires_most(ground(99, 0, 1), Policy())
    assert not table_retires_most(ground(20, 40), Policy())
    assert not table_retires_most(ground(7, 0, 3), Policy(thresholds=Thresholds(retire_harms=30)))


def test_only_compare_withholds_and_only_while_the_entry_is_on_trial():
    def life(rule, sessions):
        return live(Policy(rule=rule, withhold=0.5), [], sessions, timedelta(hours=1), "name")

    cured = [Fork(CLEAN, REDIRECTED)] * 30
    assert life("table", cured) == Life(Status.KEPT, 4)
    assert life("compare", cured).first is Status.KEPT
    # Were it still withheld, the sessions without it would be just as bad and would excuse it.
    assert life("compare", cured + [Fork(HARMED, HARMED)] * 70).status_after(100) is Status.RETIRED
