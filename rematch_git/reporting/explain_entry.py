"""`rematch why ENTRY`: lists the sessions behind an entry's counters, and what would decide it next."""

from dataclasses import dataclass
from datetime import datetime

from rematch_git.auditing.running import tracked_records
from rematch_git.entries.counters import Flag, Outcome
from rematch_git.entries.deciding.arms import count_arms
from rematch_git.entries.decision import Status
from rematch_git.entries.library import Trial
from rematch_git.replaying.latest_results import standing
from rematch_git.replaying.shown_result import Shown
from rematch_git.reporting.explain_session import causes_in
from rematch_git.rules.advice import sessions_with
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.aging import late_start
from rematch_git.workflows.decide import Domains, rule_for, spared
from rematch_git.workflows.listing import Listed, listed, located
from rematch_git.workflows.proposals.enforcing import enforcement_offers


@dataclass(frozen=True, slots=True)
class CountedSession:
    """What one session added to the counters of an entry, and why."""

    session: str
    at: datetime
    branch: str
    family: str
    matched: bool
    recurrence: list[str]  # one cause for each
    harm: list[str]
    guard_hits: int
    skill_opened: bool
    model: str = ""


@dataclass(frozen=True, slots=True)
class EntryStory:
    entry: Listed
    because: str | None  # of the decision that gave the status
    loaded: int  # sessions, whether or not the predicate hit
    matched: list[CountedSession]
    missed: list[CountedSession]
    guarded: int  # sessions in which its guard was hit
    opened: int | None  # sessions in which its skill was opened; None without one
    evidence: int  # near-duplicates that were proposed
    arms: str | None  # its rates beside those of the controls, where the decision rule uses them
    next: list[str]
    replays: tuple[Shown, ...] = ()  # the latest for each host and model


def explain_entry(repo: Repository, entry_id: str, latest: int | None = None) -> EntryStory:
    """Explain an entry's counters. `latest` limits how many matched and missed sessions are listed."""
    view = repo.view()
    trial = view.library[entry_id]
    outcomes, tally = view.ledger.outcomes(trial.key), view.ledger.tally(trial.key)
    matched = [outcome for outcome in outcomes if outcome.matched]
    missed = [o for o in outcomes if Flag.RECURRENCE in o.flags and Flag.HIT not in o.flags]
    start = -latest if latest else 0
    (row,) = located(repo, view, [listed(view, trial)], lambda: tracked_records(repo))
    return EntryStory(
        entry=row,
        because=trial.standing.because
        if trial.standing and trial.recorded is not Status.PROVISIONAL
        else None,
        loaded=sessions_with(trial, view.ledger)
        if trial.entry.in_place and not trial.status.archived
        else tally.having(Flag.LOADED),
        matched=[_counted_session(repo, view, trial, outcome) for outcome in matched[start:]],
        missed=[_counted_session(repo, view, trial, outcome) for outcome in missed[start:]],
        guarded=tally.having(Flag.GUARDED),
        opened=tally.having(Flag.OPENED) if trial.entry.procedure or trial.entry.script else None,
        evidence=len(view.ledger.evidence_for(entry_id)),
        arms=_arms(view, trial, outcomes),
        next=_advice(row) or _next(repo, view, trial, outcomes),
        replays=tuple(standing(view, entry_id)),
    )


def _counted_session(repo: Repository, view: View, trial: Trial, outcome: Outcome) -> CountedSession:
    observation = view.ledger.observation(outcome.session)
    assert observation, "an outcome comes from a row"
    result = next(result for result in observation.results if result.trial == trial.key)
    recurrence, harm = causes_in(observation, result, repo.journal.digest(outcome.session), trial.admission)
    where = (outcome.session, outcome.at, outcome.branch, outcome.family)
    return CountedSession(
        *where, outcome.matched, recurrence, harm, result.guarded, result.opened, observation.row.model
    )


def _arms(view: View, trial: Trial, outcomes: list[Outcome]) -> str | None:
    rule, arms = rule_for(view, trial), count_arms(trial.history, outcomes)
    if not rule.controlled:
        return None
    return str(arms) if rule.withholds else arms.rates


def _advice(row: Listed) -> list[str]:
    if not row.rule or not row.advice:
        return []
    verdict = row.rule.trouble(row.id) or f"{row.advice.finding}: {row.advice.words}"
    return [
        (
            f"Only you decide. The rule stays in its file, at {row.rule.place}, so rematch can only advise "
            "you."
        ),
        verdict,
    ]


def _next(repo: Repository, view: View, trial: Trial, outcomes: list[Outcome]) -> list[str]:
    name, policy = trial.entry.id, view.policy
    if trial.replaced_by:
        return [
            (
                f"It stays out of use while {trial.replaced_by} is kept. `rematch rollback "
                f"{trial.replaced_by}` undoes that."
            )
        ]
    if trial.status.archived:
        if offers := enforcement_offers(repo, [name]):
            return offers
        return [
            (
                f"It stays out of use. `rematch revive {name}` tries it again, and `rematch edit {name}` "
                "tries a new version."
            )
        ]
    lines = (
        [f"It is disabled in this clone until `rematch enable {name}`."]
        if name in repo.settings.muted
        else []
    )
    if trial.entry.pinned:
        return [*lines, f"It stays in use while it is pinned. `rematch unpin {name}` lets the policy decide."]
    if question := next((found for found in spared(repo) if found.id == name), None):
        return [*lines, str(question)]
    if trial.blocks:
        lines.append("It blocks tool calls, so rematch never retires or shelves it without asking you.")
    if view.policy_problems:
        lines.append(f"rematch decides nothing until you fix the policy: {view.policy_problems[0]}")
    if trial.status is Status.PROVISIONAL and not Domains(repo, view).has_room(
        view.library, trial, clock.now()
    ):
        lines.append(
            "It has earned a keep, but its domain is full (kept_per_domain is "
            f"{policy.caps.kept_per_domain}). Retire an entry in that domain, or run `rematch policy caps "
            "set kept_per_domain N`."
        )
    return lines + rule_for(view, trial).outlook(trial, outcomes, policy.thresholds) + late_start(view, trial)
