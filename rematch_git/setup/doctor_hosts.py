"""The doctor's checks of each host: its adapter, its skill, its version, and what its own sessions show."""

import json
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from rematch_git.hosts import HOSTS, host_named, setups
from rematch_git.hosts.stores import Found
from rematch_git.sessions.digest import storable
from rematch_git.store.repository import Repository
from rematch_git.workflows.briefing import load
from rematch_git.workflows.count import COUNTED
from rematch_git.workflows.delivery_checks import Deliveries, Delivery, missed_in_a_row

_SESSIONS_SHOWN = 5

Findings = Iterator[tuple[str, str]]  # each a level and a message


def examine_hosts(repo: Repository) -> Findings:
    installed = [host for host in HOSTS if setups.installed(host)]
    missing = [host for host in setups.detected() if host not in installed]
    with ThreadPoolExecutor() as pool:
        versions = list(pool.map(setups.untested_version, installed))
    counted = repo.journal.digests(history=False, latest=50)
    deliveries = Deliveries(
        repo, [Found(digest.host, digest.source, digest.at.timestamp()) for digest in counted]
    )
    for host, version in zip(installed, versions, strict=True):
        sessions = list(islice(deliveries.of(host), _SESSIONS_SHOWN)) if repo.settings.enabled else []
        if problems := setups.diagnose(host, repo.top) or _try_adapter(repo, host):
            yield from (("problem", line) for line in problems)
        else:
            yield _by_evidence(repo, host, sessions)
        if version:
            yield _untested(host, version, sessions)
        yield from _skill(host)
    for host in missing:
        level = "note" if installed and not setups.is_damaged(host) else "problem"
        yield from ((level, line) for line in setups.diagnose(host))
    if not installed and not missing:
        yield "problem", f"No agent is connected to rematch: run `rematch init --host {'|'.join(HOSTS)}`."


def _skill(host: str) -> Findings:
    skill, remedy = setups.skill_of(host), f"run `rematch init --host {host}`"
    if skill.is_the_users():
        yield "note", skill.why_left_alone()
    elif not skill.path.exists():
        yield "problem", f"The /rematch skill for {host} is missing from {skill.path}: {remedy}."
    elif not skill.is_current(setups.command_of(host)):
        yield "problem", f"The /rematch skill for {host} in {skill.path} is outdated: {remedy}."


def _try_adapter(repo: Repository, host: str) -> list[str]:
    """Run the adapter's command as the host would, with an event that records nothing.

    Returns the problems.
    """
    command = setups.command_of(host)
    request = json.dumps({"hook_event_name": "SubagentStart", "cwd": str(repo.top)}).encode()
    expected = repo.settings.enabled and load(repo, host=host)
    try:
        done = subprocess.run([*command, "hook", host], input=request, capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        return [f"The adapter for {host} cannot start rematch ({error}): run `rematch init --host {host}`."]
    if done.returncode or (expected and b"additionalContext" not in done.stdout):
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it gave no entries"
        return [
            f"The adapter for {host} starts {command[0]}, which fails ({said}): unset REMATCH_DISABLE if it "
            f"is set, or run `rematch init --host {host}`."
        ]
    return []


def _by_evidence(repo: Repository, host: str, sessions: list[Delivery]) -> tuple[str, str]:
    if not sessions:
        return "ok", f"The adapter for {host} is in place. No session here shows yet whether {host} runs it."
    if sessions[0].outcome == "unreadable":
        return "problem", (
            f"The last session of {host} cannot be read, so it is not counted. `rematch trace "
            f"{sessions[0].source}` says why; if {host} was updated, upgrade rematch."
        )
    given = [session for session in sessions if session.outcome == "given"]
    if missed := missed_in_a_row(sessions):
        which = f"{len(missed)} sessions" if len(missed) > 1 else "session"
        # One session among good ones may have been run without hooks on purpose.
        return "note" if len(missed) == 1 and given else "problem", (
            f"The last {which} of {host} got no entry ({missed[0].source}), though its adapter is in place. "
            f"Restart {host} without flags that turn off hooks or extensions; if that does not help, "
            "upgrade rematch and run `rematch init`."
        )
    counted = sum(repo.journal.get(COUNTED, storable(each.source), str) is not None for each in sessions)
    return (
        "ok",
        f"Recent sessions of {host}: {len(sessions)}; given entries: {len(given)}; counted: {counted}.",
    )


def _untested(host: str, version: str, sessions: list[Delivery]) -> tuple[str, str]:
    said = (
        f"{host} is version {version}, and rematch was tested only with {', '.join(host_named(host).tested)}"
    )
    latest = sessions[0] if sessions else None
    if latest and latest.outcome == "given" and latest.started > setups.program_changed(host):
        return "note", f"{said}. Entries do reach it."
    return (
        "problem",
        f"{said}: upgrade rematch, or work with the agent here once, and run `rematch doctor` again.",
    )
