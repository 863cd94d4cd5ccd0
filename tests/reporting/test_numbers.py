import random

import pytest

from rematch_git.base.statistics import Rate
from rematch_git.entries.counters import Counters, Flag
from rematch_git.entries.decision import Status
from rematch_git.sessions.clusters import Failure
from tests.reporting.story import CLEAN, HARMED, RECURRED, Story, on


def test_chance_foretells_how_many_useless_entries_the_table_keeps():
    dice, kept, foretold = random.Random(5), 0, 0
    for _ in range(400):
        story = Story()
        history = [(dice.random() < 0.1, dice.random() < 0.15) for _ in range(60)]
        story.admit("useless", history=(60, *map(sum, zip(*history, strict=True))))
        live = [
            CLEAN | Flag.RECURRENCE * (dice.random() < 0.1) | Flag.HARM * (dice.random() < 0.15)
            for _ in range(4)
        ]
        story.sessions("useless", *live)
        chance = story.report(9).chance
        kept, foretold = kept + chance.kept, foretold + chance.keeps
    assert 100 < kept < 180
    assert foretold == pytest.approx(kept, rel=0.15)


def test_chance_counts_only_trials_that_could_have_been_kept():
    story = Story()
    for name, fields in {
        "kept": {},
        "young": {},
        "rare": {},
        "pinned": {"pinned": True},
        "shipped": {"builtin": True},
    }.items():
        story.admit(name, history=(10, 5, 0), **fields)
    story.admit("no-history")
    for name in ("kept", "pinned", "shipped", "no-history"):
        story.sessions(name, *[CLEAN] * 4)
    story.sessions("young", CLEAN, CLEAN)
    story.sessions("rare", CLEAN, day=31)
    chance = story.report(32).chance
    assert story.library["rare"].status is Status.DORMANT
    assert [(odds.trial.name, odds.keep) for odds in chance.judged] == [
        ("kept", 0.5**4),
        ("no-history", None),
    ]
    assert (chance.keeps, chance.kept) == (0.5**4, 1)


def test_a_trial_under_compare_has_a_chance_once_it_is_decided():
    story = Story(rule="compare")
    story.admit("use-pnpm")
    story.sessions("use-pnpm", *[CLEAN] * 10)
    assert story.report(10).chance.keeps is None
    story.decide("use-pnpm", Status.KEPT, on(10), "compare")
    assert story.report(10).chance.keeps == 0.1


def test_sums_leave_out_built_ins_and_follow_top_level_domains():
    story = Story()
    story.admit("shipped", builtin=True)
    story.admit("css", domain="web.css")
    story.admit("react", domain="web.react")
    story.session(0, {"shipped": HARMED, "css": RECURRED, "react": CLEAN}, family="gpt")
    story.session(7, {"shipped": CLEAN, "css": HARMED, "react": Flag.HIT | Flag.RECURRENCE})
    report = story.report(8)
    assert [(g.name, g.entries, g.counters) for g in report.families] == [
        ("gpt", 2, Counters(2, 1, 0)),
        ("claude", 1, Counters(1, 0, 1)),
    ]
    assert [(g.name, g.entries, g.counters) for g in report.domains] == [("web", 2, Counters(3, 1, 1))]
    assert [(week.with_entry, week.without) for week in report.weeks] == [
        (Rate(1, 2), Rate(0, 0)),
        (Rate(0, 1), Rate(1, 1)),
    ]


def test_corrections_that_an_entry_covers_are_not_listed():
    story = Story()
    story.admit("use-pnpm", redirect_class="package-manager", cues=("pnpm",))
    for day in range(3):
        story.talk(day, "No, we use pnpm here.", "Format dates with date-fns, not moment.")
    story.talk(4, "The changelog is generated; leave it alone.", "We use pnpm!")
    local = story.report(5).local
    assert [(q.text, q.sessions) for q in local.repeated] == [("Format dates with date-fns, not moment.", 3)]
    assert [q.text for q in local.single] == ["The changelog is generated; leave it alone."]


@pytest.mark.parametrize("before", [0, 28])
def test_quotes_lose_their_secrets_even_where_they_are_cut(before):
    story = Story()
    text = "wrong " * before + "deploy key sk-" + "a1B2" * 12
    for day in range(2):
        story.talk(day, text, clusters=((Failure("bash", "curl", text),),))
    story.talk(2, "billing " * (before * 3 // 4) + "invoice sk-" + "a1B2" * 12)
    local = story.report(3).local
    quotes = [quote.text for quote in (*local.repeated, *local.single, *local.failures)]
    assert [("[secret]" in quote, "a1B2" in quote) for quote in quotes] == [(True, False)] * 3
