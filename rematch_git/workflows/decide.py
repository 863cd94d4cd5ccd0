"""Deciding: the policy's decision rule, applied to the ledger's sessions in time order."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, cached_property

from rematch_git.base.plain import plain_line
from rematch_git.entries.counters import Outcome, Tally
from rematch_git.entries.deciding.decision_rules import DecisionRule, deciding_rule
from rematch_git.entries.deciding.decision_table import Verdict
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.library import Library, Trial
from rematch_git.store import clock, revisions
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.admit import admit_unseen, record_decision
from rematch_git.workflows.aging import aging_sessions
from rematch_git.workflows.few_controls import uncompared_retirements
from rematch_git.workflows.reverts import honour_reverts

_TOLD_IGNORED = "told-ignored"


def decide(repo: Repository) -> list[Decision]:
    """Write every decision that the counters call for. Nothing is committed."""
    with repo.lock():
        decisions = honour_reverts(repo)
        admit_unseen(repo)
        view = repo.view()
        if view.policy_problems:
            return decisions  # decisions are final, so none is made while the policy has errors
        domains = Domains(repo, view)
        library = view.library
        # The earliest first, because one keep can fill a domain and a retirement can make room in it.
        while due := [found for trial in library if (found := _next_decision(view, library, trial, domains))]:
            decision = min(
                due, key=lambda decision: (decision.at, decision.status is Status.KEPT, decision.entry)
            )
            record_decision(repo, view, decision)
            decisions.append(decision)
            library = library.adding(decision)
        _explain_retirements(repo, library, decisions)
        _point_to_exports(repo, library, decisions)
        _ask_the_user(repo, library, decisions)
        return decisions


def _ask_the_user(repo: Repository, library: Library, decisions: list[Decision]) -> None:
    questions = {found.id: str(found) for found in spared(repo)} if any(t.blocks for t in library) else {}
    _tell_of_ignored_rules(repo, library)
    if any(decision.status.archived for decision in decisions):
        from rematch_git.workflows.proposals.enforcing import offer_line, propose_enforcement

        questions |= {proposal.id: offer_line(proposal) for proposal in propose_enforcement(repo)}
    if questions:
        from rematch_git.workflows.briefing import ask

        for entry_id, line in questions.items():
            ask(repo, library[entry_id], line)


def _tell_of_ignored_rules(repo: Repository, library: Library) -> None:
    """Tell the user of each tracked rule that new sessions often break.

    It is told once, though the figures keep changing.
    """
    told = repo.journal.all(_TOLD_IGNORED, bool)
    ledger = cache(lambda: repo.view().ledger)
    for trial in library:
        if not trial.entry.in_place or trial.status.archived or trial.entry.pinned or trial.key in told:
            continue
        from rematch_git.rules.advice import advice_on
        from rematch_git.workflows.briefing import ask

        if (advice := advice_on(trial, ledger())).finding == "ignored":
            # It names no finding, since the audit knows more sessions and is too slow to ask here.
            name, figures = trial.entry.id, f"{advice.since} sessions since you began to track it"
            news = f"{name} in {trial.entry.in_place} was broken in {figures}"
            ask(repo, trial, f"{news}; `rematch why {name}` says what to do")
            repo.journal.put(_TOLD_IGNORED, trial.key, True)


def open_to_background_harm(library: Library, decisions: list[Decision]) -> list[str]:
    """Return the entries just retired that have no expectation.

    Every interrupt counted against those as harm.
    """
    return [d.entry for d in decisions if d.status is Status.RETIRED and not library[d.entry].entry.expect]


def _explain_retirements(repo: Repository, library: Library, decisions: list[Decision]) -> None:
    if not any(decision.status is Status.RETIRED for decision in decisions):
        return
    from rematch_git.workflows.backtest import background_warning
    from rematch_git.workflows.briefing import notify

    for line in uncompared_retirements(repo.view(), decisions):
        notify(repo, line)
    if (retired := open_to_background_harm(library, decisions)) and (warning := background_warning(repo)):
        notify(repo, f"about retiring {', '.join(retired)}: {warning}")


def _point_to_exports(repo: Repository, library: Library, decisions: list[Decision]) -> None:
    """Tell the user about exports that still hold an ended entry, since agents go on reading those."""
    if not any(decision.status.archived or library[decision.entry].entry.replaces for decision in decisions):
        return
    from rematch_git.workflows.briefing import notify
    from rematch_git.workflows.export import stale_exports

    for line in stale_exports(repo, library):
        notify(repo, line)


class Domains:
    """Applies the cap on kept entries in a top-level domain, counting the entries of all local branches."""

    def __init__(self, repo: Repository, view: View) -> None:
        self._repo, self._view = repo, view

    @cached_property
    def _elsewhere(self) -> list[Library]:
        heads = revisions.heads_differing_in(self._repo.git, self._view.policy.entries_dir)
        return [self._repo.at(head).library for head in heads]

    def rivals(self, library: Library, trial: Trial, at: datetime) -> list[str]:
        """The entries in the trial's domain that were kept at that time, or have been since."""
        trials: dict[str, Trial] = {}
        for other in self._elsewhere:
            trials |= {t.entry.id: t for t in other.adding(*library.decisions) if _holds_a_place(t, at)}
        # An entry that is on trial here may be kept on another branch. Any other status on this branch wins.
        trials |= {t.entry.id: t for t in library if t.status is not Status.PROVISIONAL}
        policy, entry = self._view.policy, trial.entry
        return [
            name
            for name, other in trials.items()
            if _holds_a_place(other, at)
            and name not in (entry.id, entry.replaces)
            and (entry.personal or not other.entry.personal)  # every clone must decide alike for the team
            and policy.top_domain_of(other.entry) == policy.top_domain_of(entry)
        ]

    def has_room(self, library: Library, trial: Trial, at: datetime) -> bool:
        cap = self._view.policy.caps.kept_per_domain
        return not trial.entry.capped or len(self.rivals(library, trial, at)) < cap


def _holds_a_place(trial: Trial, at: datetime) -> bool:
    if not trial.entry.capped or not any(d.status is Status.KEPT for d in trial.decisions):
        return False
    # An automatic retirement frees the place from its date on. One by hand also frees it for earlier keeps.
    retired_later = trial.standing and trial.standing.by != "user" and trial.standing.at > at
    return trial.status is Status.KEPT or bool(trial.status is Status.RETIRED and retired_later)


def _next_decision(view: View, library: Library, trial: Trial, domains: Domains) -> Decision | None:
    verdict = _verdict(view, library, trial, domains)
    if not verdict or not trial.standing or (verdict.status.archived and trial.blocks):
        return None
    return _decision(view, trial, verdict, max(verdict.after.at, trial.standing.at))


@dataclass(frozen=True, slots=True)
class Spared:
    """An entry that a decision rule would end, but that stays because it blocks. Only a person ends those."""

    id: str
    status: Status  # the status that it would have had
    because: str

    def __str__(self) -> str:
        return plain_line(
            f"{self.id} stays in use because it blocks tool calls. Otherwise it would be {self.status}: "
            f"{self.because}. `rematch retire {self.id}` ends it; `rematch pin {self.id}` keeps it for good."
        )


def spared(repo: Repository) -> list[Spared]:
    """Return the entries that would have ended by now if they did not block. Pinned ones are left out."""
    view, found = repo.view(), []
    library, domains = view.library, Domains(repo, view)
    for trial in () if view.policy_problems else library:
        if not trial.blocks or trial.status.archived or trial.entry.pinned or trial.entry.in_place:
            continue
        if trial.successor:
            found.append(
                Spared(trial.entry.id, Status.DORMANT, f"{trial.successor} is kept, and replaces it")
            )
        elif (verdict := _verdict(view, library, trial, domains)) and verdict.status.archived:
            found.append(Spared(trial.entry.id, verdict.status, verdict.because))
    return found


def rule_for(view: View, trial: Trial) -> DecisionRule:
    return deciding_rule(view.policy, trial.history, view.ledger.tally(trial.key))


def _verdict(view: View, library: Library, trial: Trial, domains: Domains) -> Verdict | None:
    """Return the decision rule's next verdict.

    A tracked rule gets advice instead, since it stays in its file anyway.
    """
    if not trial.admission or trial.status.archived or trial.entry.pinned or trial.entry.in_place:
        return None
    return rule_for(view, trial).next_verdict(
        trial,
        trial.admission.at,
        steps(view, trial, library),
        view.policy.thresholds,
        lambda at: domains.has_room(library, trial, at),
    )


def steps(view: View, trial: Trial, library: Library | None = None) -> list[Outcome]:
    """Return the sessions after which the verdict could change, in time order.

    The others need not be read.
    """
    ledger = view.ledger
    if trial.recorded is Status.KEPT:
        return ledger.hits(trial.key) if rule_for(view, trial).controlled else ledger.troubles(trial.key)
    found = ledger.hits(trial.key)
    if trial.admission and any(outcome.matched for outcome in found):
        # A keep that waits for room in its domain comes with the session that makes the room.
        for other in library or view.library:
            if (
                other.recorded is Status.RETIRED
                and other.standing
                and other.standing.at >= trial.admission.at
            ):
                found += ledger.first_from(other.standing.at, trial.key)
    by_session = {outcome.session: replace(outcome, days_old=0) for outcome in found}
    by_session |= {outcome.session: outcome for outcome in aging_sessions(view, trial)}
    return sorted(by_session.values(), key=lambda outcome: (outcome.at, outcome.session))


def _decision(view: View, trial: Trial, verdict: Verdict, at: datetime) -> Decision:
    last = (verdict.after.at, verdict.after.session)
    so_far = [outcome for outcome in view.ledger.hits(trial.key) if (outcome.at, outcome.session) <= last]
    # Shelving also rests on the session that showed how old the trial was.
    last_session = [verdict.after.session] if verdict.status is Status.DORMANT else []
    sessions = dict.fromkeys([*verdict.sessions, *last_session])
    observations = filter(None, map(view.ledger.observation, sessions))
    return Decision(
        entry=trial.entry.id,
        status=verdict.status,
        text=trial.entry.text,
        because=verdict.because,
        version=trial.entry.version,
        round=trial.round,
        at=at if at <= clock.horizon() else clock.now(),
        by=rule_for(view, trial).name,
        counters=Tally.of(so_far).counters,
        rows=tuple(ref for observation in observations for ref in observation.refs),
    )
