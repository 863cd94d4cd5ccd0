"""How often each rule is right: `python -m tests.benchmarks.rules [--trials N] [--seed S] [--rule R]`.

Invented sessions go through the real rules and the real withholding. An entry has 60 past sessions of which
15 match, then one matching session a day. The bars of `checked` were chosen on seeds 0 and 1, and
those of `compare` on other random streams than this program's.
"""

import argparse
import math
import statistics
import time
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from random import Random
from unittest.mock import patch

from rematch_git.entries.counters import Flag, Outcome
from rematch_git.entries.deciding import arms
from rematch_git.entries.deciding.decision_rules import RULES
from rematch_git.entries.decision import Decision, Status, Stratum
from rematch_git.entries.entry import Entry
from rematch_git.entries.evidence.history import SessionSample
from rematch_git.entries.evidence.simulation import Endings, Fork, live
from rematch_git.entries.library import Trial
from rematch_git.entries.policy import Policy, Thresholds

LIVE = 40
LATER = 100
USUAL_LENGTH = 3  # the median number of prompts; lengths are log-normal
SLOPE = 1.15  # log-odds per log of length: harm in about 12% at one or two prompts, 66% at ten or more


@dataclass(frozen=True)
class World:
    recurrence: tuple[float, float]  # without the entry, and with it
    harm: tuple[float, float] = (0.3, 0.3)
    slope: float = SLOPE
    live_length: float = USUAL_LENGTH
    past_matches: int = 15
    withhold: float = Policy().withhold
    days_apart: float = 1
    later_harm: float | None = None  # with the entry, from the 41st session on


GOOD = World((0.35, 0.07))
USELESS = World((0.35, 0.35))
USELESS_RARE = World((0.1, 0.1))
HARMFUL = World((0.35, 0.35), harm=(0.3, 0.65))
# With an expectation, a mistake shows whether or not the user complains, and little harm involves its calls.
OBEYED = World((0.6, 0.1), harm=(0.05, 0.05))
IGNORED = World((0.6, 0.6), harm=(0.05, 0.05))
ALWAYS_IGNORED = World((0.9, 0.9), harm=(0.05, 0.05))
EXPECTATIONS = {
    "broken 60% to 10%": OBEYED,
    "useless (60%)": IGNORED,
    "useless (90%)": ALWAYS_IGNORED,
    "broken 90% to 60%": replace(OBEYED, recurrence=(0.9, 0.6)),
}
TARGETS = {
    "good (recurrence 35% to 7%)": GOOD,
    "useless (35%)": USELESS,
    "useless (10%)": USELESS_RARE,
    "harmful (harm 30% to 65%)": HARMFUL,
}


def length(random, median):
    return max(1, round(random.lognormvariate(math.log(median), 1)))


@cache
def chance(rate, slope, prompts):
    """The chance of a signal in a session of this length, where `rate` is its mean at the usual lengths."""
    return _logistic(_intercept(rate, slope) + slope * math.log(prompts)) if rate else 0


@cache
def _intercept(rate, slope):
    random = Random(0)
    lengths = Counter(length(random, USUAL_LENGTH) for _ in range(20_000))
    low, high = -20, 20
    for _ in range(40):
        middle = (low + high) / 2
        mean = sum(n * _logistic(middle + slope * math.log(size)) for size, n in lengths.items()) / 20_000
        low, high = (middle, high) if mean < rate else (low, middle)
    return low


def _logistic(x):
    return 1 / (1 + math.exp(-x))


def fork(random, world, median):
    prompts, luck, other_luck = length(random, median), random.random(), random.random()

    def sample(arm):
        recurred = luck < chance(world.recurrence[arm], world.slope, prompts)
        harmed = other_luck < chance(world.harm[arm], world.slope, prompts)
        # A redirect is one more input, and so is what follows an interrupt, which is two harms in three.
        interrupted = harmed and other_luck * 1000 % 1 < 2 / 3
        extra = recurred + interrupted if world.slope else 0
        return SessionSample(prompts + extra, recurred, harmed)

    return Fork(sample(1), sample(0))


def lives(world, rule, trials, seed, sessions=LIVE):
    random = Random(f"rules {seed}")
    policy = Policy(rule=rule, withhold=world.withhold)
    later = replace(world, harm=(world.harm[0], world.later_harm)) if world.later_harm else world
    return [
        live(
            policy,
            [fork(random, world, USUAL_LENGTH).without for _ in range(world.past_matches)],
            [fork(random, world if n < LIVE else later, world.live_length) for n in range(sessions)],
            timedelta(days=world.days_apart),
            f"{seed}-{trial}",
        )
        for trial in range(trials)
    ]


def endings(world, rule, trials, seed):
    return Endings.of(lives(world, rule, trials, seed), LIVE)


def still_kept(world, rule, trials, seed, later=LATER):
    """Of the entries that were kept, the share that is still kept so many matched sessions later."""
    kept = [life for life in lives(world, rule, trials, seed, LIVE + later) if life.first is Status.KEPT]
    return statistics.fmean(life.status_after(life.sessions + later) is Status.KEPT for life in kept)


def print_table(title, worlds, rules, trials, seed):
    print(f"\n{title}\n")
    columns = "kept | retired | dormant | sessions"
    print("| Entry | " + " | ".join(f"{rule}: {columns}" for rule in rules) + " |")
    print("|---" * (1 + 4 * len(rules)) + "|")
    for name, world in worlds.items():
        cells = [name]
        for rule in rules:
            all_lives = lives(world, rule, trials, seed)
            ends = Endings.of(all_lives, LIVE)
            kept = f"{ends.kept:.1%}"
            if rule != "compare":
                kept += f" ({ends.kept + ends.kept_then_retired:.1%})"
            took = statistics.median(life.sessions for life in all_lives)
            cells += [kept, f"{ends.retired:.1%}", f"{ends.dormant:.1%}", f"{took:.0f}"]
        print("| " + " | ".join(cells) + " |", flush=True)


def print_confounder(rule, trials, seed):
    print(f"\nLive sessions of another length than the past ones (median 3 prompts), under {rule}\n")
    print("| Entry | kept | retired | kept, length ignored | retired, length ignored |\n" + "|---" * 5 + "|")
    for name, world in {
        "good, median 7 prompts": replace(GOOD, live_length=7),
        "useless, median 7 prompts": replace(USELESS, live_length=7),
        "useless, median 1.5 prompts": replace(USELESS, live_length=1.5),
        "harmful, median 1.5 prompts": replace(HARMFUL, live_length=1.5),
    }.items():
        adjusted = endings(world, rule, trials, seed)
        with patch.object(arms, "BANDS", (0,)):
            crude = endings(world, rule, trials, seed)
        shares = (adjusted.kept, adjusted.retired, crude.kept, crude.retired)
        print(f"| {name} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)


def print_cost(matches=10_000):
    entry, start, random = Entry("kept", "Kept."), datetime(2026, 1, 1, tzinfo=UTC), Random(0)
    admission = Decision("kept", Status.PROVISIONAL, "", "", entry.version, 1, start, "user")
    admission = replace(admission, without=(Stratum(1, 50, 20, 25),))
    trial = Trial(entry, 1, (admission, replace(admission, status=Status.KEPT)))
    seconds = {}
    for rule, harm in (
        ("checked", 0.3),
        ("compare", 0.3),
        ("table", 0),
    ):  # any harm would end it under the table
        flags = [Flag.MATCHED | (Flag.HARM if random.random() < harm else 0) for _ in range(matches)]
        outcomes = [Outcome(str(n), start + timedelta(hours=n), flag) for n, flag in enumerate(flags)]
        began = time.process_time()
        assert RULES[rule].next_verdict(trial, start, outcomes, Thresholds()) is None
        seconds[rule] = time.process_time() - began
    print(f"\nDeciding on a kept entry with {matches:,} matches, against the table's time:")
    for rule in ("checked", "compare"):
        print(f"{rule}: {seconds[rule] / seconds['table']:.1f} times ({seconds[rule] * 1000:.0f} ms)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--rule", action="append", choices=list(RULES), help="default: all")
    parser.add_argument("--brief", action="store_true", help="only the main entries")
    arguments = parser.parse_args()
    run, rules = (arguments.trials, arguments.seed), arguments.rule or list(RULES)
    print(f"Status after {LIVE} matching sessions; in brackets, ever kept. Sessions: median to a decision.")
    print_table("Long sessions show more harm and recurrence", TARGETS, rules, *run)
    print_table(
        "Length means nothing", {name: replace(w, slope=0) for name, w in TARGETS.items()}, rules, *run
    )
    print_table("Expectations, with 5% harm", EXPECTATIONS, rules, *run)
    print()
    for rule in rules:
        shares = [still_kept(world, rule, *run) for world in (GOOD, replace(GOOD, slope=0))]
        print(f"Good entries still kept {LATER} matches later, {rule}: {shares[0]:.1%} and {shares[1]:.1%}")
    if arguments.brief:
        return
    for rule in (name for name in rules if RULES[name].controlled):
        lasting = still_kept(GOOD, rule, arguments.trials // 4, arguments.seed, 1000)
        print(f"\nGood entries still kept 1,000 matches later, {rule}: {lasting:.1%}")
        turned = still_kept(replace(GOOD, later_harm=0.65), rule, *run)
        print(f"Entries still kept {LATER} matches later if harm rises to 65% after the trial: {turned:.1%}")
        print_confounder(rule, *run)
    smaller = {
        **{f"recurrence {a:.0%} to {b:.0%}": World((a, b)) for a, b in ((0.35, 0.18), (0.35, 0.25))},
        **{f"recurrence {a:.0%} to 0%": World((a, 0)) for a in (0.35, 0.2, 0.1, 0.05)},
        **{f"harm 30% to {b:.0%}": replace(USELESS, harm=(0.3, b)) for b in (0.5, 0.4)},
        "recurrence 35% to 7%, harm 30% to 65%": replace(GOOD, harm=(0.3, 0.65)),
    }
    print_table("Other effects", smaller, rules, *run)
    settings = {
        "good, no history": replace(GOOD, past_matches=0),
        "useless, no history": replace(USELESS, past_matches=0),
        "good, 100 past matches": replace(GOOD, past_matches=100),
        "good, nothing withheld": replace(GOOD, withhold=0),
        "good, a match a week": replace(GOOD, days_apart=7),
        "good, 2% background harm": replace(GOOD, harm=(0.02, 0.02)),
        "useless (10%), 2% background harm": replace(USELESS_RARE, harm=(0.02, 0.02)),
    }
    print_table("Other settings", settings, rules, *run)
    print_cost()


if __name__ == "__main__":
    main()
