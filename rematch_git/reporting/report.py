"""The report: are lessons paying off in this repository?"""

from dataclasses import replace
from datetime import date

from rematch_git.auditing.running import run_audit
from rematch_git.hosts import HOSTS, all_hosts
from rematch_git.replaying.latest_results import standing
from rematch_git.reporting.comparison import Tallies
from rematch_git.reporting.local_figures import Local, local_of
from rematch_git.reporting.report_data import Report, report_of
from rematch_git.rules.advice import RuleInPlace
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.sessions import delivery
from rematch_git.shipped_files import ENTRIES
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.backtest import background_warning
from rematch_git.workflows.briefing import cards_of
from rematch_git.workflows.digests import past_sessions
from rematch_git.workflows.late_history import late_history
from rematch_git.workflows.listing import listing, located
from rematch_git.workflows.team_records import records_in_git

LOCAL_SESSIONS = 500


def report(repo: Repository, *, local: bool = True) -> Report:
    """Build the report, changing nothing. Without `local`, this clone's digests are not read."""
    view = repo.view(personal=False)
    ledger = view.ledger
    tallies = {
        trial: Tallies(ledger.tally(trial), ledger.by("family", trial), ledger.by("week", trial))
        for trial in {decision.trial for decision in view.library.decisions}
    }
    days = {date.fromisoformat(day): sessions for day, sessions in ledger.sessions_by_day().items()}
    cap = max(host.cap for host in all_hosts())
    delivered = delivery.render(cards_of(view), repo.branch(), None, None, cap)
    shipped = [file.stem for file in ENTRIES.glob("*.yaml")]
    found = report_of(
        repo.top.name, clock.now(), view.library, view.policy, tallies, days, delivered, shipped
    )
    warnings = []
    if problems := len(view.problems) + len(ledger.problems()):
        warnings.append(
            f"This leaves out files that have errors ({problems} in all). `rematch check` names them."
        )
    if local:
        warnings += [
            f"{line}." for line in (background_warning(repo), *late_history(repo, view.library)) if line
        ]
        if personal := len(repo.view().personal_ids):
            warnings.append(f"This leaves out personal entries ({personal} in all). `rematch ls` shows them.")
    found = replace(found, warnings=tuple(warnings), replays=tuple(standing(view)))
    audited = run_audit(repo) if local else None
    team = audited.team_records if audited else records_in_git(repo, view)
    rows = located(repo, view, listing(view, branches=False), lambda: team)
    found = replace(
        found,
        team=tuple(team),
        in_place={row.id: RuleInPlace(row.rule, row.advice) for row in rows if row.rule and row.advice},
        model_names={row.id: row.model_names for row in rows if row.model_names},
    )
    if not audited:
        book = RuleFiles(repo).book
        tokens = {host: book.tokens_per_session(host) for host in HOSTS}
        return replace(found, rule_tokens=tokens)
    return replace(found, local=_local(repo, view), audit=audited, rule_tokens=audited.tokens_per_session)


def _local(repo: Repository, view: View) -> Local | None:
    digests = past_sessions(repo, LOCAL_SESSIONS)
    if not digests:
        return None
    return local_of(digests, view.library, repo.journal.digest_count())
