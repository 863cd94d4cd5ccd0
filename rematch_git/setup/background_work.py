"""The background worker that a hook leaves behind: count, learn, decide, and commit if the policy says so."""

from rematch_git.learning.reflection_progress import all_progress
from rematch_git.learning.reflection_queue import reflect, suggest, worktrees_set_up
from rematch_git.store import log
from rematch_git.store.briefing import last_briefing
from rematch_git.store.past_trees import note_start
from rematch_git.store.repository import Repository
from rematch_git.workflows import delivery_checks
from rematch_git.workflows.briefing import notify, refresh_briefing
from rematch_git.workflows.catch_up import catch_up, wait_for_hosts
from rematch_git.workflows.committing import commit_decisions, commits_in_background
from rematch_git.workflows.decide import decide
from rematch_git.workflows.digests import read_again

_SUGGESTED = ("clone", "suggested-from")


def work(repo: Repository, starting: str | None = None) -> None:
    """Do the background work. `starting` is the id of the session whose start hook started the worker."""
    if starting:
        briefing = last_briefing(repo.location)  # the start hook has just brought it up to date
        # This comes first, before the agent has edited anything.
        note_start(repo, starting, tuple(briefing["lacked"]) if briefing else ())
    wait_for_hosts(repo)
    counted = catch_up(repo, starting)
    for result in (result for results in counted.values() for result in results):
        level = log.ERROR if result.outcome == "refused" else log.NOTE
        log.write(repo.location, level, "; ".join([f"{result.outcome} {result.source}", *result.notes[:3]]))
    worktrees = [Repository.open(top) for top in dict.fromkeys([str(repo.top), *counted])]
    try:
        # A decision is final, so the model's better labels come before it.
        worktrees += _reflect(repo)
    finally:
        for worktree in {worktree.top: worktree for worktree in worktrees}.values():
            settle(worktree)
    read_again(repo)
    _suggest(repo)
    for line in delivery_checks.warnings(repo):
        notify(repo, line)
        refresh_briefing(repo)


def _reflect(repo: Repository) -> list[Repository]:
    """Reflect on the waiting sessions, and return the worktrees that may have been written to."""
    results = []
    for result in reflect(repo):
        results.append(result)
        log.write(repo.location, log.NOTE, f"reflection on {result.session}: {result.message}")
    if proposed := [result.id for result in results if result.id and result.outcome == "proposed"]:
        _tell_of(repo, proposed)
    return list(worktrees_set_up(repo)) if results else []


def _suggest(repo: Repository) -> None:
    """Make the proposals that need no model.

    This is skipped if the journal is unchanged, as it reads every digest.
    """
    stamp = f"{repo.journal.stamp()} {sum(p.given_up for p in all_progress(repo).values())}"
    if stamp != repo.journal.get(*_SUGGESTED, str):
        if made := suggest(repo):
            _tell_of(repo, [proposal.id for proposal in made])
            refresh_briefing(repo)
        repo.journal.put(*_SUGGESTED, stamp)


def _tell_of(repo: Repository, proposals: list[str]) -> None:
    notify(repo, f"new in the inbox: {', '.join(proposals)}; see `rematch proposals`")


def settle(repo: Repository) -> None:
    """Make the decisions that the counters call for, and commit them if the policy allows."""
    decide(repo)
    if commits_in_background(repo) and (obstacle := commit_decisions(repo, typed=False).obstacle):
        log.write(repo.location, log.NOTE, f"rematch cannot commit yet: {obstacle}")
    refresh_briefing(repo)
