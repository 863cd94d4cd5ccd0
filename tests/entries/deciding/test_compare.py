import re
import statistics
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from rematch_git.entries.counters import Counters, Flag, Tally
from rematch_git.entries.deciding import compare
from rematch_git.entries.deciding.arms import Rates
from rematch_git.entries.deciding.decision_rules import COMPARE
from rematch_git.entries.deciding.weighing import WATCHED_MATCHES
from rematch_git.entries.decision import Status, Stratum
from rematch_git.entries.policy import Thresholds
from rematch_git.reporting.comparison import recurrence_without
from tests.benchmarks import rules
from tests.entries.builders import START, day, outcomes, trial

KEPT, RETIRED, DORMANT = Status.KEPT, Status.RETIRED, Status.DORMANT
PAST = [Stratum(inputs=1, sessions=15, recurrence=6, harm=5)]


def verdict(
    sessions, status=Status.PROVISIONAL, past=PAST, thresholds=None, may_keep=lambda _: True, **entry
):
    sessions = outcomes(sessions) if isinstance(sessions, str) else sessions
    return compare.next_verdict(
        trial(status, past, **entry), START, sessions, thresholds or Thresholds(), may_keep
    )


def becomes(*arguments, **options):
    found = verdict(*arguments, **options)
    return found and found.status


def test_less_recurrence_keeps_an_entry_in_spite_of_background_harm():
    found = verdict("chcRcchwcchcccccc")
    assert found.status is KEPT
    assert found.because == (
        "recurrence was lower with it than in similar sessions without it: "
        "recurrence in 0 of 10 sessions with the entry "
        "and 7 of 17 controls; harm in 3 of 10 and 5 of 17 (controls: 15 past, 2 withheld)"
    )


def test_clean_matches_alone_are_no_evidence():
    never_needed = [Stratum(1, 15, 0, 0)]
    assert becomes("cccw" * 10, past=never_needed) is DORMANT
    assert becomes(("cccw" * 10)[:-1], past=never_needed) is None
    assert becomes("c" * 40, past=[]) is DORMANT


def test_withheld_sessions_are_a_control_where_there_is_no_history():
    assert becomes("cccRcccwcccRcccR", past=[]) is KEPT


@pytest.mark.parametrize(("keep_matches", "needed"), [(1, 4), (4, 4), (7, 7)])
def test_however_strong_the_evidence_a_keep_needs_four_clean_matches(keep_matches, needed):
    options = {"past": [Stratum(1, 100, 100, 90)], "thresholds": Thresholds(keep_matches=keep_matches)}
    assert becomes("hhh" + "c" * (needed - 1), **options) is None
    assert becomes("hhh" + "c" * needed, **options) is KEPT


def test_a_keep_needs_four_sessions_without_the_entry():
    assert becomes("RRR" + "c" * 20, past=[]) is None
    assert becomes("RRR" + "c" * 4, past=[Stratum(1, 1, 1, 0)]) is KEPT


def test_more_harm_retires_and_the_same_harm_does_not():
    assert becomes("h" * 8) is RETIRED
    assert becomes("h" * 8, past=[Stratum(1, 15, 0, 13)]) is None


def test_three_harms_are_never_evidence():
    calm = [Stratum(1, 200, 0, 0)]
    assert becomes("hhh", past=calm) is None
    assert becomes("hhhh", past=calm) is RETIRED


def test_an_entry_that_helps_but_harms_is_not_kept_early():
    assert becomes("hch" * 6) is None
    assert becomes("hch" * 14) is RETIRED


def test_modest_evidence_keeps_only_at_the_end_of_the_trial():
    sessions = "rcccc" * 8
    assert becomes(sessions[:-1]) is None
    assert becomes(sessions) is KEPT


def test_recurrence_alone_never_retires():
    assert becomes("r" * 40) is DORMANT


@pytest.mark.parametrize("status", [Status.PROVISIONAL, KEPT])
def test_two_disables_retire_whatever_the_arms_say(status):
    assert becomes("dcc", status, past=[]) is None
    assert verdict("dccd", status, past=[]).because.startswith("disabled in 2 matched sessions")


@pytest.mark.parametrize(
    "flags",
    [
        Flag.HIT,
        Flag.WITHHELD,
        Flag.HIT | Flag.WITHHELD | Flag.EXPORTED,
        Flag.HIT | Flag.WITHHELD | Flag.MOTIVATING,
        Flag.MATCHED | Flag.MOTIVATING,
    ],
)
def test_a_session_that_is_no_fair_control_or_trial_is_in_neither_arm(flags):
    unfair = [replace(outcome, flags=flags | Flag.RECURRENCE) for outcome in outcomes("c" * 10)]
    both = compare.arms(trial(), unfair)
    assert (both.with_entry, both.controls) == (Counters(), Counters())
    assert becomes(unfair + outcomes("c" * 10, 1), past=[]) is None


def test_a_session_that_got_the_entry_after_all_is_no_control():
    both = compare.arms(trial(), [replace(outcomes("c")[0], flags=Flag.MATCHED | Flag.WITHHELD)])
    assert (both.with_entry.matched, both.controls.matched) == (1, 0)


def test_arms_are_raw_counts():
    both = compare.arms(trial(without=[*PAST, Stratum(9, 2, 1, 2)]), outcomes("crhb.pwRH"))
    assert both.with_entry == Counters(4, 2, 2)
    assert (both.history, both.withheld) == (Counters(17, 7, 7), Counters(3, 1, 1))
    assert both.controls == Counters(20, 8, 8)


def test_without_means_what_it_does_in_a_report():
    unchosen = [replace(outcome, flags=Flag.HIT | Flag.RECURRENCE) for outcome in outcomes("pppp")]
    sessions = unchosen + outcomes("ccw", 1)
    told, reported = str(compare.arms(trial(), sessions)), recurrence_without(Tally.of(sessions))
    assert reported.sessions == 5
    assert "0 of 1 controls" in told
    assert re.findall(r"(\d+ of \d+) without", told) == ["4 of 5"]


def test_a_small_fall_in_a_common_mistake_is_no_keep_but_an_old_one_stands():
    past, sessions = [Stratum(1, 100, 80, 0)], outcomes("rrcrc" * 8)
    assert becomes(sessions, past=past) is DORMANT
    assert COMPARE.supports_keep(trial(without=past), sessions, Thresholds())
    assert not COMPARE.supports_keep(trial(without=past), outcomes("rrrrc" * 8), Thresholds())


def test_long_sessions_are_not_blamed_on_the_entry():
    past = [Stratum(1, 50, 0, 6), Stratum(20, 9, 0, 6)]
    assert becomes(outcomes("hch" * 14, inputs=20), past=past) is DORMANT
    assert becomes(outcomes("hch" * 14, inputs=1), past=past) is RETIRED


def test_short_sessions_earn_the_entry_no_credit():
    past = [Stratum(1, 10, 0, 0), Stratum(20, 20, 15, 0)]
    assert becomes(outcomes("c" * 40, inputs=1), past=past) is DORMANT
    assert becomes(outcomes("c" * 40, inputs=20), past=past) is KEPT


def test_the_redirect_itself_does_not_make_a_session_longer():
    past = [Stratum(2, 9, 0, 0), Stratum(3, 6, 6, 0)]
    assert becomes(outcomes("c" * 15, inputs=2), past=past) is KEPT


def test_the_gap_agrees_with_a_table_worked_by_hand():
    rates = Rates()
    for inputs, counts in ((1, (6, 4, 9, 1)), (20, (1, 4, 9, 6))):
        cells = [(False, False), (False, True), (True, False), (True, True)]
        for (with_entry, showed), sessions in zip(cells, counts, strict=True):
            rates.add(with_entry, inputs, showed, sessions)
    # Differences of -0.3 and -0.4 weigh 10*10/20 and 5*15/20. The variances are hypergeometric.
    assert rates.gap().difference == pytest.approx((-0.3 * 5 - 0.4 * 3.75) / 8.75)
    assert rates.gap().error == pytest.approx(((10 * 10 * 5 * 15 + 5 * 15 * 10 * 10) / 7600) ** 0.5 / 8.75)


def test_a_kept_entry_outlives_noise_but_not_a_rise_in_harm():
    noise = "cchcchrcch" * 200
    assert becomes(noise, KEPT) is None
    found = verdict(noise + "hhhc" * 25, KEPT)
    assert found.status is RETIRED
    assert len(found.sessions) == WATCHED_MATCHES


def test_a_keep_can_be_replayed_from_the_sessions_that_it_lists():
    random, keeps = Random(5), 0
    for _ in range(100):
        sessions = outcomes(random.choices("ccccchhrwRH..p", k=70), inputs=1)
        found = verdict(sessions)
        if found and found.status is KEPT:
            keeps += 1
            assert verdict([outcome for outcome in sessions if outcome.session in found.sessions]) == found
            assert becomes(sessions[: sessions.index(found.after) + 1], KEPT) is None
    assert keeps > 30


@pytest.mark.parametrize("sessions", ["c" * 40, "h" * 40, "dd"])
def test_pinned_and_archived_entries_get_no_decision(sessions):
    assert becomes(sessions, pinned=True) is None
    assert becomes(sessions, DORMANT) is None
    assert becomes(sessions, RETIRED) is None


def test_a_built_in_is_never_shelved_and_faces_the_high_bars_after_its_trial():
    assert becomes("c" * 40, builtin=True) is KEPT
    assert becomes("h" * 40, builtin=True) is RETIRED
    assert becomes(outcomes("." * 12, 30), builtin=True) is None
    assert becomes("rccrc" * 8 + "rcccc" * 30, builtin=True) is None


def test_an_entry_that_hardly_applies_lapses_as_under_the_table():
    assert becomes(outcomes("c") + outcomes(".", 30)) is DORMANT
    swept = verdict(outcomes("w" + "." * 10) + outcomes(".", 30))
    assert (swept.status, len(swept.sessions)) == (DORMANT, 12)


def test_an_entry_does_not_lapse_for_the_matches_that_were_withheld():
    assert becomes(outcomes("cwc") + outcomes(".", 30)) is None
    assert becomes(outcomes("cw") + outcomes(".", 30)) is DORMANT


def test_a_keep_that_must_wait_is_not_shelved():
    sessions = outcomes("c" * 45) + outcomes(".", 3)
    assert becomes(sessions, may_keep=lambda _: False) is None
    assert verdict(sessions, may_keep=lambda at: at > day(2)).after == sessions[-1]


def outlook(letters, status=Status.PROVISIONAL, past=PAST, **entry):
    return " ".join(compare.outlook(trial(status, past, **entry), outcomes(letters), Thresholds()))


def test_the_outlook_comes_true():
    assert outlook("chw") == (
        "It can be kept after 10 more matched sessions with no recurrence and no harm. "
        "It will be retired if someone disables it in 2 more sessions. "
        "It will be retired once harm is clearly above its rate without the entry. "
        "That takes at least 6 more sessions with harm. "
        "It will be shelved if nothing is clear after 37 more matching sessions."
    )
    assert [becomes("chw" + "c" * run) for run in (9, 10)] == [None, KEPT]
    assert [becomes("chw" + "h" * run) for run in (5, 6)] == [None, RETIRED]


def test_the_outlook_says_when_a_keep_is_out_of_reach_or_nothing_is_pending():
    assert "in sessions without the entry (so far in 0 of 1)" in outlook("cw", past=[])
    assert outlook("d", KEPT, past=[]) == "It will be retired if someone disables it in 1 more session."
    assert outlook("c" * 15).startswith("It is due to be kept")
    assert "shelved" not in outlook("c", builtin=True)
    assert outlook("", pinned=True).startswith("It is pinned")
    assert "rematch revive use-pnpm" in outlook("", DORMANT)


def test_the_rule_imports_no_numerical_library():
    code = "import sys, rematch_git.entries.deciding.compare; "
    code += "sys.exit(bool({'numpy', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.long
def test_the_rule_meets_its_targets_on_a_short_run_of_the_benchmark():
    run = {"rule": "compare", "trials": 400, "seed": 2}
    assert rules.endings(rules.GOOD, **run).kept >= 0.8
    assert rules.endings(rules.USELESS, **run).kept <= compare.USELESS_KEPT
    assert rules.endings(rules.USELESS_RARE, **run).kept <= compare.USELESS_KEPT
    assert rules.endings(rules.HARMFUL, **run).retired >= 0.85
    assert rules.still_kept(rules.GOOD, "compare", 150, 2) >= 0.9


@pytest.mark.long
def test_an_expectation_that_works_is_kept_soon_and_a_useless_one_seldom():
    lives = rules.lives(rules.OBEYED, "compare", 1000, 2)
    assert statistics.fmean(life.status_after(rules.LIVE) is KEPT for life in lives) >= 0.9
    assert statistics.median(life.sessions for life in lives) <= 12
    assert rules.endings(rules.IGNORED, "compare", 400, 2).kept <= 0.08


def test_the_table_retires_most_good_entries_on_the_same_benchmark():
    assert rules.endings(rules.GOOD, "table", 200, 2).retired > 0.7
