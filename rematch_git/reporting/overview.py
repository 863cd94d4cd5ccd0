"""What `rematch` shows without a command: the repository's state, and the most useful next step."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rematch_git.auditing.cache import AuditCache
from rematch_git.entries.decision import Status
from rematch_git.hosts import HOSTS, setups, transcripts
from rematch_git.rules.files.rulebook import rule_file_names
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows import approve
from rematch_git.workflows.decide import spared
from rematch_git.workflows.listing import Listed, listing
from rematch_git.workflows.proposals import inbox


@dataclass(frozen=True, slots=True)
class NextStep:
    command: str
    purpose: str  # continues a sentence that starts with the command


@dataclass(frozen=True, slots=True)
class Standing:
    on: bool
    rule_files: list[str]
    entries: dict[Status, int]  # without tracked rules, which no decision reaches
    tracked: int
    sessions: int  # those that were counted
    next: NextStep


def standing(repo: Repository) -> Standing:
    view, rule_files = repo.view(), rule_file_names(repo)
    # An entries folder may be someone else's until there is a policy.
    rows = listing(view) if view.has_policy else []
    sessions = sum(view.ledger.sessions_by_day().values()) if view.has_policy else 0
    return Standing(
        on=repo.settings.enabled and view.has_policy,
        rule_files=rule_files,
        entries=dict(Counter(row.status for row in rows if not row.advice)),
        tracked=sum(bool(row.advice) for row in rows),
        sessions=sessions,
        next=next(_steps(repo, view, rows, bool(rule_files), sessions)),
    )


def _steps(
    repo: Repository, view: View, rows: list[Listed], has_rules: bool, sessions: int
) -> Iterator[NextStep]:
    """Yield the possible next steps, the most pressing first."""
    if not view.has_policy or not repo.settings.get("enabled"):
        yield NextStep("rematch init", "sets up this clone and your agents")
    if not repo.settings.enabled:
        yield NextStep("rematch on", "resumes in this clone")
    if view.problems:
        yield NextStep("rematch check", "names the files that cannot be read")
    if all(row.builtin for row in rows):
        yield _first_step(repo, has_rules)
    if not any(map(setups.installed, HOSTS)):
        yield NextStep("rematch init --host NAME", f"connects your agent: {', '.join(HOSTS)}")
    for approval in approve.awaiting(repo):
        yield NextStep(f"rematch approve {approval.id}", "shows what waits for your approval")
    if inbox.waiting(repo) or spared(repo):
        yield NextStep("rematch proposals", "lists the drafted entries that wait for your answer")
    for row in rows:
        if row.advice and row.advice.finding == "ignored" and not view.library[row.id].blocks:
            yield NextStep(f"rematch why {row.id}", "shows where the agent ignored this rule")
    if not sessions:
        yield NextStep("rematch ls", "shows the counters, once you have worked with your agent")
    yield NextStep("rematch report", "says whether your entries are paying off")


def _first_step(repo: Repository, has_rules: bool) -> NextStep:
    if not repo.journal.digests(latest=1) and transcripts.discover(repo.worktrees()).found:
        return NextStep("rematch import --history", "reads your agents' past sessions, for the audit")
    audit = AuditCache(repo).read()
    if has_rules and not audit:
        return NextStep("rematch audit", "says which of your rules work, and which are ignored")
    if audit and any(result.expectation for result in audit.results):
        return NextStep("rematch audit --track", "checks your rules in every new session")
    if inbox.waiting(repo):
        return NextStep("rematch proposals", "lists the drafted entries that wait for your answer")
    return NextStep(
        'rematch add ID --text "…"', "adds an entry, which is a lesson that rematch gives to your agent"
    )
