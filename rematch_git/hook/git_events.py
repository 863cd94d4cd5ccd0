"""`rematch hook git EVENT`.

It stops a commit only for errors in staged rematch files, never for its own faults.
"""

import os
import sys
import traceback
from typing import TYPE_CHECKING

from rematch_git.base.errors import RematchError
from rematch_git.base.plain import plain_line
from rematch_git.store.location import Location, locate

if TYPE_CHECKING:
    from rematch_git.store.repository import Repository

REFUSED = 65  # no crash or usage error exits with this, so hooks/git/git-hook can tell them apart
_LOCK_SECONDS = 10


def main(arguments: list[str], folder: str = ".") -> int:
    of_git = {"pre-commit": _before_commit, "post-merge": _after_merge, "post-rewrite": _after_merge}
    events = {**of_git, "look": _look}
    if not arguments or arguments[0] not in events:
        print(f"rematch: usage: rematch hook git {'|'.join(of_git)}", file=sys.stderr)
        return 2
    if not os.path.isdir(folder):
        print(f"rematch: {plain_line(folder)} is no folder; give -C one that exists", file=sys.stderr)
        return 2
    location = locate(folder)
    try:
        return events[arguments[0]](location) if location else 0
    except (RematchError, OSError) as error:
        _say(f"skipped its {arguments[0]} hook: {error}")
    except Exception as error:
        from rematch_git.store import journal_faults

        if (
            location
            and journal_faults.is_fault(error)
            and (fault := journal_faults.diagnose(location, error))
        ):
            _say(f"skipped its {arguments[0]} hook: {fault}")
        traceback.print_exc()
    return 0


def _before_commit(location: Location) -> int:
    from rematch_git.store.committing.open_commit import open_commit
    from rematch_git.store.settings import Settings

    # An outer hook may run us again after the user's linters. Then we stage nothing yet, so they do not see
    # our files.
    commit = None if os.environ.get("REMATCH_FOLLOWS") else open_commit(location)
    if commit and Settings(commit.git).enabled:
        from rematch_git.hook.after_commit import watch

        watch(location, commit.process_id)  # now, so that it is ready when the commit ends
    else:
        commit = None

    from rematch_git.store.repository import Repository

    repo = Repository(location)
    if _refuses(repo):
        return REFUSED
    if commit:
        from rematch_git.workflows.riding import ride

        with repo.lock(_LOCK_SECONDS):
            added = ride(repo, commit)
        if added:
            rows = [f"{added.rows} counter row{'s' if added.rows > 1 else ''}"] if added.rows else []
            parts = [*(f"{d.verb} {d.entry}" for d in added.decisions), *added.changes, *rows]
            _say(f"added to this commit: {', '.join(parts)}")
        _look(location)
    return 0


def _look(location: Location) -> int:
    """Warn if sessions are getting no entries.

    When an agent's hooks are broken, only Git's hooks can say so.
    """
    from rematch_git.store.repository import Repository
    from rematch_git.workflows import delivery_checks

    for line in delivery_checks.untold_warnings(Repository(location)):
        _say(line)
    return 0


def _refuses(repo: "Repository") -> bool:
    from rematch_git.reviewing.check import check_staged

    findings = check_staged(repo)
    for finding in findings:
        _say(str(finding))
    if refused := any(finding.is_error for finding in findings):
        _say("the commit was stopped; `git commit --no-verify` skips this check")
    return refused


def _after_merge(location: Location) -> int:
    from rematch_git.entries.decision_messages import news_line
    from rematch_git.store.committing import waiting
    from rematch_git.store.repository import Repository
    from rematch_git.workflows.briefing import already_told
    from rematch_git.workflows.committing import commits_in_background
    from rematch_git.workflows.decide import decide

    repo = Repository(location)
    if not repo.settings.enabled:
        return 0
    with repo.lock(_LOCK_SECONDS):
        decisions = decide(repo)
        waits = waiting.reconcile(repo)
    already_told(repo, decisions)
    for decision in decisions:
        _say(news_line(decision))
    # Git still has the merge or rebase open while this hook runs.
    if any(file.message for file in waits) and commits_in_background(repo):
        from rematch_git.hook.after_commit import watch
        from rematch_git.store.committing.git_activity import callers

        watch(location, next((process.pid for process in callers()), 0), then_commit=True)
    return 0


def _say(line: str) -> None:
    sys.stdout.buffer.write(f"rematch: {plain_line(line)}\n".encode(errors="replace"))
    sys.stdout.flush()
