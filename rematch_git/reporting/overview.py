"""What `rematch` shows without a command: the repository's state, and the most useful next step."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from rematch_git.auditing.last_audit import LastAudit, last_audit
from rematch_git.entries.decision import Status
from rematch_git.hosts import HOSTS, setups
from rematch_git.output.numbers import counted
from rematch_git.rules.files.rulebook import rule_file_names
from rematch_git.store import revisions, working_tree
from rematch_git.store.committing.waiting import has_uncommitted_history
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows import approve
from rematch_git.workflows.decide import spared
from rematch_git.workflows.history_import import has_unread_history
from rematch_git.workflows.listing import Listed, listing
from rematch_git.workflows.proposals import inbox

_STEPS_SHOWN = 3  # so that a step which the user declines hides no other
_MANY_RULES = 5
_LONG_RULES = 2_000  # tokens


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
    read: int  # the sessions that this clone has read, past ones too
    trusted: str | None  # the commit whose entries agents get, after `init --trust`
    steps: list[NextStep]  # at least one, the most useful first


def standing(repo: Repository) -> Standing:
    view, rule_files = repo.view(), rule_file_names(repo)
    # An entries folder may be someone else's until there is a policy.
    rows = listing(view) if view.has_policy else []
    sessions = sum(view.ledger.sessions_by_day().values()) if view.has_policy else 0
    if blocker := _blocker(repo, view):
        steps = [blocker]
    else:
        steps = list(islice(_steps(repo, view, rows, rule_files), _STEPS_SHOWN))
    return Standing(
        on=repo.settings.enabled and view.has_policy,
        rule_files=rule_files,
        entries=dict(Counter(row.status for row in rows if not row.advice)),
        tracked=sum(bool(row.advice) for row in rows),
        sessions=sessions,
        read=repo.journal.digest_count(),
        trusted=repo.settings.trusted,
        steps=steps or [_last_step(repo, rows, bool(rule_files), sessions)],
    )


def _blocker(repo: Repository, view: View) -> NextStep | None:
    """The step without which no other makes sense."""
    if not view.has_policy or not repo.settings.get("enabled"):
        return NextStep("rematch init", "sets up this clone and your agents, and reads your past sessions")
    if not repo.settings.enabled:
        return NextStep("rematch on", "resumes in this clone")
    if view.problems:
        return NextStep("rematch check", "names the files that cannot be read")
    return None


def _steps(repo: Repository, view: View, rows: list[Listed], rule_files: list[str]) -> Iterator[NextStep]:
    """Yield what there is to do, in the order of the main road."""
    audit = last_audit(repo)
    if edited := _edited(repo, {*rule_files, *(audit.files if audit else ())}):
        files = edited[0] if len(edited) == 1 else counted(len(edited), "rule file")
        purpose = (
            f"checks that your edit of {files} lost no instruction. When that passes, add "
            "`--format markdown` for the pull request's text, and commit"
        )
        yield NextStep("rematch trim --check", purpose)
    if repo.settings.get("history") != "false" and has_unread_history(repo):
        yield NextStep("rematch import --history", "reads your agents' past sessions, for the audit")
    if rule_files and not (audit and audit.files):
        yield NextStep("rematch audit", "says which of your rules work, and which are ignored")
    elif not (audit and audit.had_sessions) and repo.journal.digests(latest=1):
        yield NextStep("rematch audit", "shows what your sessions say, such as mistakes that repeat")
        audit = None
    if not any(map(setups.installed, HOSTS)):
        yield NextStep("rematch init --host NAME", f"connects your agent: {', '.join(HOSTS)}")
    for approval in approve.awaiting(repo)[:1]:
        yield NextStep(f"rematch approve {approval.id}", "shows what waits for your approval")
    if audit and audit.files and not audit.is_current(repo):
        yield NextStep("rematch audit", "checks your rules again, since they or their checks have changed")
        audit = None
    if audit:
        yield from _steps_for_rules(audit, is_tracking=any(row.advice for row in rows))
    if inbox.waiting(repo) or spared(repo):
        yield NextStep("rematch proposals", "lists the drafted entries that wait for your answer")
    yield from _sharing(repo, audit)
    for row in rows:
        if row.advice and row.advice.finding == "ignored" and not view.library[row.id].blocks:
            yield NextStep(f"rematch why {row.id}", "shows where the agent broke this rule")
            break


def _edited(repo: Repository, rule_files: set[str]) -> list[str]:
    """Those that the last commit has in another form. A new file has nothing to lose."""
    if not rule_files or not revisions.find_commit(repo.git, "HEAD"):
        return []
    return sorted(rule_files.intersection(working_tree.edited_since(repo.git, "HEAD")))


def _sharing(repo: Repository, audit: LastAudit | None) -> Iterator[NextStep]:
    command, unshared = "rematch audit --share", audit.still_unshared(repo) if audit else 0
    if unshared:
        shown = f"what {counted(unshared, 'session')} of yours showed"
        yield NextStep(command, f"commits {shown}, so that your team gets those figures")
    elif unshared is None or has_uncommitted_history(repo):
        yield NextStep(command, "commits any outcomes of your sessions that your team still lacks")


def _steps_for_rules(audit: LastAudit, *, is_tracking: bool) -> Iterator[NextStep]:
    if audit.open_rules >= _MANY_RULES or audit.open_rules > audit.checked:
        rules = counted(audit.open_rules, "unchecked instruction")
        yield NextStep(_skill(), f"in your agent writes checks for {rules}")
    elif audit.checked and not is_tracking:
        yield NextStep("rematch audit --track", "checks your rules in every new session")
    if audit.tokens >= _LONG_RULES:
        loaded = f"the {audit.tokens:,} tokens of rules that a session starts with"
        yield NextStep("rematch trim", f"shows how to shorten {loaded}")


def _skill() -> str:
    return "$rematch" if list(filter(setups.installed, HOSTS)) == ["codex"] else "/rematch"


def _last_step(repo: Repository, rows: list[Listed], has_rules: bool, sessions: int) -> NextStep:
    """What is left when nothing is waiting."""
    if not sessions and not repo.journal.digests(latest=1):
        wanted = (
            "worked with your agent" if has_rules else "written a CLAUDE.md or AGENTS.md and used your agent"
        )
        return NextStep("rematch audit", f"will say which rules work, once you have {wanted}")
    if all(row.builtin for row in rows):
        return NextStep(
            'rematch add ID --text "…"', "adds an entry, which is a lesson that rematch gives to your agent"
        )
    if not sessions:
        return NextStep("rematch ls", "shows the counters, once you have worked with your agent")
    return NextStep("rematch report", "says whether your entries are paying off")
