"""`rematch backtest`: simulates each decision rule on the sessions that this clone has seen."""

from dataclasses import dataclass

from rematch_git.base.errors import RematchError
from rematch_git.entries.deciding.decision_rules import TABLE, rule_of
from rematch_git.entries.deciding.weighing import TRIAL_SESSIONS
from rematch_git.entries.entry import Entry
from rematch_git.entries.evidence.backtest import (
    FEWEST_SESSIONS,
    TRIALS,
    Forecast,
    Ground,
    forecasts,
    table_retires_most,
)
from rematch_git.entries.evidence.history import SessionSample, had_entry, harmed, samples_without
from rematch_git.entries.evidence.simulation import bare_admission
from rematch_git.expectations.wording import in_words
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.admit import readings
from rematch_git.workflows.digests import past_sessions

WARNING_SESSIONS = 200
# No file can have this id, so no session had the entry.
_ANY_LESSON = Entry("*", "An entry without trigger or class.")


class TooFewSessions(RematchError):
    pass


@dataclass(frozen=True, slots=True)
class Backtest:
    rule: str  # the one in force
    entry: str | None  # the entry whose trigger and class were used, if any
    sessions: int  # how many sessions were drawn from; the next two count among them
    recurrence: int
    harm: int
    supposed_recurrence: float | None
    past_matches: int
    live_matches: int
    matches_per_week: float
    trials: int
    seed: int
    forecasts: list[Forecast]
    warning: str | None
    expect: str | None = None  # the entry's expectation, in words
    blocks: bool = False


def backtest(
    repo: Repository,
    entry_id: str | None = None,
    *,
    recurrence: float | None = None,
    trials: int = TRIALS,
    seed: int = 0,
) -> Backtest:
    """Run the simulation, changing nothing.

    `recurrence` assumes a mistake in that share of matching sessions.
    """
    view = repo.view()
    if view.policy_problems:
        raise RematchError(str(view.policy_problems[0]))
    ground = _ground(repo, view, entry_id)
    trial = view.library.get(entry_id)
    expectation = trial.entry.expect if trial else None
    return Backtest(
        rule=view.policy.rule,
        entry=entry_id,
        sessions=len(ground.samples),
        recurrence=ground.recurrence,
        harm=ground.harm,
        supposed_recurrence=recurrence,
        past_matches=ground.past_matches,
        live_matches=TRIAL_SESSIONS,
        matches_per_week=round(ground.matches_per_week, 2),
        trials=trials,
        seed=seed,
        forecasts=forecasts(ground, view.policy, trials, seed, recurrence),
        warning=None if expectation else background_warning(repo),
        expect=in_words(expectation) if expectation else None,
        blocks=bool(trial and trial.blocks),
    )


def _ground(repo: Repository, view: View, entry_id: str | None) -> Ground:
    entry = _ANY_LESSON if entry_id is None else view.library[entry_id].entry
    digests = past_sessions(repo)
    samples = samples_without(bare_admission(entry), readings(view, digests), entry.evidence)
    if len(samples) < FEWEST_SESSIONS:
        which = f" that match {entry_id} and did not have it" if entry_id else ""
        raise TooFewSessions(
            f"too few sessions: a backtest needs {FEWEST_SESSIONS}{which}, and this clone has "
            f"{len(samples)}; `rematch import --history` finds past ones"
        )
    times = [digest.at for digest in digests if not had_entry(digest, entry.id)]
    return Ground.matched(samples, times, bool(entry.expect)) if entry_id else Ground.imagined(samples, times)


def background_warning(repo: Repository) -> str | None:
    """A warning for a team that chose `rule: table`, if its everyday mishaps would retire working entries."""
    policy = repo.view().policy
    digests = repo.journal.digests(latest=WARNING_SESSIONS) if rule_of(policy) is TABLE else []
    samples = [SessionSample(1, False, harm) for harm in harmed(digests)]
    ground = Ground.imagined(samples, (digest.at for digest in digests))
    if not table_retires_most(ground, policy):
        return None
    return (
        f"In {ground.harm} of your last {len(samples)} sessions, you interrupted the agent or it got "
        "stuck on new errors. Your policy has `rule: table`, which blames such a session on every "
        "entry that matched it, and retires an entry after two of them, even if the entry works. To "
        "compare with past sessions first, run `rematch policy set rule checked`"
    )
