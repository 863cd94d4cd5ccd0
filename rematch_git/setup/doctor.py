"""`rematch doctor`: checks each step from the host's start to the commit, to find one that fails silently."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from rematch_git.base.errors import RematchError
from rematch_git.base.times import iso
from rematch_git.hosts import HOSTS, setups
from rematch_git.learning import reflection_queue
from rematch_git.sessions import delivery
from rematch_git.setup.ci_jobs import job_problems
from rematch_git.setup.doctor_hosts import Findings, examine_hosts
from rematch_git.store import log
from rematch_git.store.committing import commits
from rematch_git.store.committing.next_commit import NextCommit
from rematch_git.store.hooks import git_hooks
from rematch_git.store.journal import FileKind
from rematch_git.store.repository import Repository
from rematch_git.workflows import approve
from rematch_git.workflows.briefing import deliverable, load
from rematch_git.workflows.catch_up import WITHOUT_TRANSCRIPT, uncounted
from rematch_git.workflows.committing import commits_in_background
from rematch_git.workflows.export import stale_exports
from rematch_git.workflows.lifecycle import left_to_the_user

_IDLE_SECONDS = 600
_RECENT = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Symptom:
    area: str
    level: str  # "ok", "note" or "problem"
    message: str


def examine(repo: Repository) -> list[Symptom]:
    checks: dict[str, Callable[[Repository], Findings]] = {
        "clone": _clone,
        "files": _files,
        "agents": examine_hosts,
        "loading": _loading,
        "counting": _counting,
        "commits": _commits,
        "learning": _learning,
    }
    symptoms = []
    for area, check in checks.items():
        try:
            symptoms += [Symptom(area, level, message) for level, message in check(repo)]
        except (RematchError, OSError) as error:
            symptoms.append(Symptom(area, "problem", str(error)))
    return symptoms


def _clone(repo: Repository) -> Findings:
    if repo.settings.enabled:
        yield "ok", "rematch is on."
    elif repo.settings.get("enabled"):
        yield "problem", "rematch is off in this clone: run `rematch on`."
    else:
        yield "problem", "rematch is not set up in this clone: run `rematch init`."


def _files(repo: Repository) -> Findings:
    view = repo.view()
    problems = [*view.problems, *view.ledger.problems()]
    yield from (("problem", str(problem)) for problem in problems)
    if view.policy_problems:
        yield "problem", "rematch decides nothing until you fix the policy."
    if not view.has_policy:
        yield (
            "problem",
            ("This branch has no .rematch/policy.yaml: merge a branch that has one, or run `rematch init`."),
        )
    elif not problems:
        yield "ok", f"All files can be read. Entries: {len(view.library.entries)}."


def _loading(repo: Repository) -> Findings:
    view, muted = repo.view(), repo.settings.muted
    yield from (
        ("note", f"{name} is disabled in this clone until `rematch enable {name}`.") for name in muted
    )
    yield from (("note", line) for line in approve.diagnose(repo))
    yield from (("problem", line) for line in stale_exports(repo, view.library))
    due = [t for t in deliverable(view, muted) if t.entry.in_scope(repo.branch()) and not t.entry.families]
    if not due:
        yield "note", "No entry is on trial or kept here, so agents get nothing. Add one with `rematch add`."
        return
    for host in filter(setups.installed, HOSTS):
        text = load(repo, host=host)
        given = {
            trial.partition("@")[0]
            for kind in ("entry", "exported")
            for trial in delivery.trials_in(text, kind)
        }
        if left_out := [trial.entry.id for trial in due if trial.entry.id not in given]:
            yield "problem", f"{host} has no room for {', '.join(left_out)}. Shorten or retire some entries."


def _counting(repo: Repository) -> Findings:
    days = repo.view().ledger.sessions_by_day()
    if days:
        yield "ok", f"Sessions counted: {sum(days.values()):,}, the last on {max(days)}."
    else:
        yield "note", "No session has been counted yet."
    if left := uncounted(repo, _IDLE_SECONDS):
        yield (
            "problem",
            (
                f"Some sessions were never counted ({len(left)} in all), such as {left[-1]}. Run `rematch "
                "count`."
            ),
        )
    for host, when in repo.journal.all(WITHOUT_TRANSCRIPT, float).items():
        if time.time() - when < _RECENT.total_seconds():
            yield (
                "problem",
                (
                    f"A session of {host} left no transcript file, so it was not counted. Sessions kept "
                    "in memory, Redis or SQL cannot be read: let the host keep them in files."
                ),
            )
    lines = log.read(repo.location)
    worked = max((at for at, _, message in lines if message.startswith("counted ")), default="")
    recent = iso(datetime.now(UTC) - _RECENT)  # the log keeps the real time, whatever REMATCH_NOW says
    errors = {message: at for at, level, message in lines if level == log.ERROR and at >= recent}
    for message, at in list(errors.items())[-3:]:
        yield "problem" if at >= worked else "note", f"{at} {message} (from {log.path_of(repo.location)})"


def _commits(repo: Repository) -> Findings:
    if repo.settings.get("hooks") == "false":
        yield (
            "note",
            (
                "You chose not to install Git hooks, so session counts are committed only when you run "
                "`rematch sync`."
            ),
        )
    else:
        yield from [("problem", line) for line in git_hooks.diagnose(repo.git)] or [
            ("ok", "The Git hooks are in place.")
        ]
    if repo.view().policy.commit == "auto" and not commits_in_background(repo):
        yield (
            "note",
            "This clone has a remote, so decisions go with your next commit although the policy says "
            "`commit: auto`. To have them committed in the background, run `rematch policy set commit auto`.",
        )
    yield from (("note", line) for line in job_problems(repo))
    yield from (("note", line) for line in left_to_the_user(repo))
    with repo.lock():
        upcoming = NextCommit(repo)
        grounded = [file for decision in upcoming.decisions for file in upcoming.with_grounds(decision)]
        files = {file.path for file in (*upcoming.changes, *grounded) if file.kind is not FileKind.SIDECAR}
    known = repo.view().problems
    yield from (
        ("problem", str(found)) for found in upcoming.obstructions(upcoming.waiting) if found not in known
    )
    if not files:
        return
    if obstacle := commits.obstacle(repo.git, typed=False):
        yield (
            "problem",
            (f"Files that wait for a commit: {len(files)}. rematch cannot commit them, because {obstacle}."),
        )
    else:
        yield "note", f"Files that wait for a commit: {len(files)}. `rematch sync` commits them now."


def _learning(repo: Repository) -> Findings:
    yield from (("problem", line) for line in reflection_queue.diagnose(repo))
