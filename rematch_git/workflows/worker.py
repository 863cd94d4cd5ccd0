"""The background worker that a hook leaves behind: count, decide, and commit if the policy says so."""

from rematch_git.store import log
from rematch_git.store.repository import Repository
from rematch_git.workflows.briefing import refresh_briefing
from rematch_git.workflows.catch_up import catch_up, wait_for_hosts
from rematch_git.workflows.committing import commit_decisions
from rematch_git.workflows.decide import decide


def work(repo: Repository, starting: str | None = None) -> None:
    """`starting` is the id of the session whose start hook called."""
    wait_for_hosts(repo)
    counted = catch_up(repo, starting)
    for result in (result for results in counted.values() for result in results):
        level = log.ERROR if result.outcome == "refused" else log.NOTE
        log.write(repo.location, level, "; ".join([f"{result.outcome} {result.source}", *result.notes[:3]]))
    for top in dict.fromkeys([str(repo.top), *counted]):
        settle(Repository.open(top))


def settle(repo: Repository) -> None:
    """Decide on the counters as they stand, as the background does."""
    decide(repo)
    view = repo.view()
    if view.policy.commit == "auto" and (obstacle := commit_decisions(repo, typed=False).obstacle):
        log.write(repo.location, log.NOTE, f"a commit waits: {obstacle}")
    refresh_briefing(repo)
