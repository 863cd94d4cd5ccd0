"""Weeks of use, told in a few lines. Every decision comes from the real table."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from rematch_git.entries.counters import Flag, Outcome, Tally
from rematch_git.entries.deciding.decision_table import next_verdict
from rematch_git.entries.decision import Decision, Status, Stratum
from rematch_git.entries.entry import Entry, Guard
from rematch_git.entries.library import Library
from rematch_git.entries.policy import Policy
from rematch_git.reporting.comparison import Tallies
from rematch_git.reporting.local_figures import Quote, local_of
from rematch_git.reporting.report_data import report_of
from rematch_git.sessions import delivery
from rematch_git.sessions.digest import Digest, LabelledInput
from rematch_git.sessions.predicate import Trigger
from rematch_git.sessions.redirects import Kind

START = datetime(2026, 3, 2, 9, tzinfo=UTC)  # a Monday
CLEAN = Flag.MATCHED
RECURRED = Flag.MATCHED | Flag.RECURRENCE
HARMED = Flag.MATCHED | Flag.HARM


def on(day):
    return START + timedelta(days=day)


class Story:
    def __init__(self, **policy):
        self.policy = Policy(**{"rule": "table", **policy})
        self.entries, self.decisions, self.digests = {}, [], []
        self.outcomes, self.days = defaultdict(list), Counter()

    @property
    def library(self):
        return Library(self.entries.values(), self.decisions)

    def admit(self, entry_id, text="Use pnpm.", day=0, history=(), stems=("install",), **fields):
        """`history` is the sessions, recurrences and harms before the entry."""
        entry = self.entries[entry_id] = Entry(entry_id, text, Trigger(stems), **fields)
        without = (Stratum(1, *history),) if history else ()
        admission = Decision(entry_id, Status.PROVISIONAL, text, "added", entry.version, 1, on(day), "user")
        self.decisions.append(replace(admission, trigger=entry.trigger, without=without))

    def decide(self, entry_id, status, at, by, because="by hand"):
        trial = self.library[entry_id]
        counters = Tally.of(self.outcomes[trial.key]).counters
        entry = trial.entry
        self.decisions.append(
            Decision(entry_id, status, entry.text, because, entry.version, trial.round, at, by, counters)
        )

    def session(self, day, flags=None, family="claude"):
        """`flags` says what the session did to each entry."""
        at = on(day) + timedelta(seconds=self.days.total())
        self.days[at.date()] += 1
        for entry_id, seen in (flags or {}).items():
            trial = self.library[entry_id]
            outcomes = self.outcomes[trial.key]
            outcomes.append(Outcome(f"s{self.days.total()}", at, seen, "main", family))
            if self.policy.rule == "table" and (
                verdict := next_verdict(trial, trial.admission.at, outcomes, self.policy.thresholds)
            ):
                self.decide(entry_id, verdict.status, at, "table", verdict.because)

    def sessions(self, entry_id, *flags, day=0):
        """One a day."""
        for offset, seen in enumerate(flags):
            self.session(day + offset, {entry_id: seen})

    def use(self, days):
        for day in days:
            self.session(day)

    def talk(self, day, *corrections, prompts=1, family="claude", **fields):
        """A digest in this clone."""
        inputs = [LabelledInput("Add a settings page")] * prompts
        inputs += [LabelledInput(text, kind=Kind.CORRECTION, topical=True) for text in corrections]
        name = f"d{len(self.digests)}"
        self.digests.append(
            Digest(name, name, "omp", "", on(day), "main", 4, family, (), 900, 2, tuple(inputs), **fields)
        )

    def report(self, day):
        library = self.library
        tallies = {key: _tallies(outcomes) for key, outcomes in self.outcomes.items()}
        everyone = {"branch": None, "families": [], "not_families": [], "withhold": 0}
        cards = [{"trial": t.key, "text": t.entry.text, **everyone} for t in library if not t.status.archived]
        delivered = delivery.render(cards, "main", None, None, 10_000)
        report = report_of("shop", on(day), library, self.policy, tallies, self.days, delivered)
        return replace(
            report, local=local_of(self.digests, library, len(self.digests)) if self.digests else None
        )


def _tallies(outcomes):
    families, weeks = defaultdict(Tally), defaultdict(Tally)
    for outcome in outcomes:
        monday = outcome.at.date() - timedelta(days=outcome.at.weekday())
        families[outcome.family][int(outcome.flags)] += 1
        weeks[monday.isoformat()][int(outcome.flags)] += 1
    return Tallies(Tally.of(outcomes), families, weeks)


def quarter():
    """Twelve weeks in which every part of the report has something to say."""
    story, dice = Story(), random.Random(11)
    # The day of admission, and the chances of a hit, a recurrence and harm.
    odds = {
        "stop-repeating": (0, 1, 0, 0),
        "use-pnpm": (0, 0.5, 0.02, 0.02),
        "no-mocks": (9, 0.3, 0.5, 0.1),
        "new-migration": (24, 0.3, 0.03, 0.03),
        "ask-before-push": (40, 0.15, 0.15, 0.2),
        "small-components": (75, 0.2, 0, 0),
    }
    story.admit(
        "stop-repeating",
        "Do not repeat a call that failed three times.",
        stems=(),
        builtin=True,
        guard=Guard("block", failures=3),
    )
    story.admit(
        "use-pnpm",
        "Add packages with pnpm. npm writes a second lock file.",
        0,
        (22, 9, 5),
        ("install", "package"),
        domain="build",
    )
    story.admit(
        "no-mocks",
        "Test against the real database, never a mock.",
        9,
        (14, 5, 4),
        ("test", "database"),
        domain="tests",
    )
    story.admit(
        "new-migration",
        "Never edit an applied migration. Add a new one.",
        24,
        (9, 2, 1),
        ("migration", "schema"),
        domain="data",
    )
    story.admit("ask-before-push", "Ask before pushing.", 40, (6, 1, 2), ("commit", "push"))
    story.admit("small-components", "Keep a component under 200 lines.", 75, (2, 1, 0), ("component", "page"))
    for day in range(-21, 82):
        for _ in range(dice.randint(1, 3) * (day % 7 < 5)):
            family = "claude" if dice.random() < 0.7 else "gpt"
            said = [
                "No, format dates with date-fns, not moment.",
                "Stop adding comments that restate the code.",
            ]
            said = [text for text in said if dice.random() < 0.09]
            story.talk(
                day,
                *said,
                prompts=dice.choice([1, 1, 4, 11]),
                family=family,
                interrupts=(0,) * (dice.random() < 0.2),
            )
            flags = {
                name: CLEAN | Flag.RECURRENCE * (dice.random() < recurs) | Flag.HARM * (dice.random() < harms)
                for name, (admitted, hits, recurs, harms) in odds.items()
                if day >= admitted and dice.random() < hits and not story.library[name].status.archived
            }
            if day >= 0:
                flags["stop-repeating"] |= Flag.GUARDED * (dice.random() < 0.05)
                story.session(day, flags, family)
    return story


MARKUP = (
    "<script>document.title = 1</script>",
    '"><img src=x onerror=alert(1)> &amp; </title></svg>',
    "**bold** _it_ ~~out~~ `code` [link](x.md) ![image](x.png)",
    "a | b \\| c\n\n# heading\n- item",
    "[bold red]rich[/] :smile: {{ 7 * 7 }}",
)


def told_with(text):
    """A report with the text in every place that holds users' words."""
    story = Story()
    story.admit("entry", text, history=(8, 4, 1), stems=(text,), domain="web")
    for day in range(4):
        story.session(day, {"entry": CLEAN}, family=text)
    story.decide("entry", Status.RETIRED, on(5), "user", because=text)
    story.talk(0, family=text)
    story.talk(1)
    report = story.report(6)
    quotes = (Quote(text, 2, on(1)),)
    domains = tuple(replace(group, name=text) for group in report.domains)
    return replace(
        report, name=text, domains=domains, local=replace(report.local, repeated=quotes, failures=quotes)
    )
