from datetime import date, timedelta

import pytest

from rematch_git.entries.counters import Flag
from rematch_git.entries.decision import Status
from rematch_git.entries.policy import Thresholds
from rematch_git.reporting.kill_criterion import ReportVerdict, Use
from tests.reporting.story import CLEAN, HARMED, RECURRED, Story, on


def verdict(story, day=42):
    return story.report(day).criterion.verdict


@pytest.fixture
def six_weeks():
    """A story that ends in `stop` unless something speaks for going on."""
    story = Story()
    story.use(range(30))
    return story


@pytest.mark.parametrize(
    ("days_used", "today", "expected"),
    [
        (30, 41, "too-early"),
        (30, 42, "stop"),
        (29, 42, "too-early"),
        (29, 400, "too-early"),
        (0, 99, "too-early"),
    ],
)
def test_stop_needs_42_days_and_30_days_of_use(days_used, today, expected):
    story = Story()
    story.use([*range(days_used)] * 2)
    assert verdict(story, today) == expected


@pytest.mark.parametrize(
    ("days", "today"), [([0], 0), ([0], 3), ([0, 1, 2], 40), (range(29), 50), (range(35), 35)]
)
def test_daily_use_reaches_six_weeks_on_the_promised_day(days, today):
    start = date(2026, 3, 2)
    sessions = {start + timedelta(days=day): 1 for day in days}
    day = start + timedelta(days=today)
    promised = Use.of(sessions, day).earliest_stop
    while not Use.of(sessions := sessions | {day: 1}, day).long_enough:
        day += timedelta(days=1)
    assert day == promised


def test_a_keep_still_counts_after_the_entry_is_retired(six_weeks):
    six_weeks.admit("use-pnpm")
    six_weeks.sessions("use-pnpm", *[CLEAN] * 4, HARMED, HARMED)
    criterion = six_weeks.report(42).criterion
    assert (criterion.verdict, len(criterion.kept), criterion.still_kept) == (ReportVerdict.CONTINUE, 1, ())


def test_a_keep_still_counts_after_the_entry_is_edited(six_weeks):
    six_weeks.admit("use-pnpm")
    six_weeks.sessions("use-pnpm", *[CLEAN] * 4)
    first = six_weeks.library["use-pnpm"].key
    six_weeks.admit("use-pnpm", "Use pnpm, always.", day=9)
    criterion = six_weeks.report(42).criterion
    assert ([trial.name for trial in criterion.kept], criterion.still_kept) == ([first], ())


def test_two_clones_that_keep_one_trial_make_one_keep(six_weeks):
    six_weeks.admit("use-pnpm")
    six_weeks.admit("use-pnpm", day=1)
    six_weeks.sessions("use-pnpm", *[CLEAN] * 4)
    six_weeks.decide("use-pnpm", Status.KEPT, on(8), "table")
    assert len(six_weeks.report(42).criterion.kept) == 1


def test_a_keep_by_hand_is_no_evidence(six_weeks):
    six_weeks.admit("use-pnpm")
    six_weeks.sessions("use-pnpm", HARMED, *[CLEAN] * 4)
    six_weeks.decide("use-pnpm", Status.KEPT, on(8), "user")
    assert verdict(six_weeks) is ReportVerdict.STOP


def test_a_lowered_threshold_does_not_lower_the_bar():
    story = Story(thresholds=Thresholds(keep_matches=3))
    story.use(range(30))
    story.admit("use-pnpm")
    story.sessions("use-pnpm", *[CLEAN] * 5)
    assert (story.library["use-pnpm"].status, verdict(story)) == (Status.KEPT, ReportVerdict.STOP)


@pytest.mark.parametrize(
    ("history", "live", "expected"),
    [
        ((4, 2, 0), [RECURRED, CLEAN, CLEAN, CLEAN], "continue"),
        ((3, 3, 0), [RECURRED, CLEAN, CLEAN, CLEAN], "stop"),
        ((4, 4, 0), [CLEAN] * 3, "stop"),
        ((8, 2, 0), [RECURRED, CLEAN, CLEAN, CLEAN], "stop"),
        ((3, 2, 0), [Flag.HIT, RECURRED, CLEAN, CLEAN, CLEAN], "continue"),
        ((3, 2, 0), [Flag.HIT | Flag.WITHHELD, RECURRED, CLEAN, CLEAN, CLEAN], "continue"),
        ((3, 2, 0), [Flag.HIT | Flag.EXPORTED, RECURRED, CLEAN, CLEAN, CLEAN], "stop"),
        ((3, 2, 0), [Flag.RECURRENCE, RECURRED, CLEAN, CLEAN, CLEAN], "stop"),
        ((4, 4, 0), [CLEAN | Flag.MOTIVATING, RECURRED, CLEAN, CLEAN], "stop"),
    ],
)
def test_a_fall_is_a_lower_rate_with_four_sessions_in_each_arm(six_weeks, history, live, expected):
    six_weeks.admit("use-pnpm", history=history)
    six_weeks.sessions("use-pnpm", *live)
    assert verdict(six_weeks) == expected
