"""Finds the caps that the entries exceed. The gate prevents that, but merging two branches can cause it."""

from collections import defaultdict
from dataclasses import dataclass

from rematch_git.entries.decision import Status
from rematch_git.entries.library import Library
from rematch_git.entries.policy import Policy


@dataclass(frozen=True, slots=True)
class Crowd:
    limit: str  # a key of the policy's caps
    cap: int
    where: str  # such as "kept in the domain web"
    entries: tuple[str, ...]


def crowds(library: Library, policy: Policy) -> list[Crowd]:
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    capped = [trial for trial in library if trial.entry.capped]
    on_trial = [trial.entry for trial in capped if trial.status is Status.PROVISIONAL]
    for branch in sorted({entry.branch or "" for entry in on_trial}):
        where = f"on trial on {branch}" if branch else "on trial"
        groups["provisional_per_branch", where] = [entry.id for entry in on_trial if entry.in_scope(branch)]
    for entry in (trial.entry for trial in capped if trial.status is Status.KEPT):
        domain = policy.top_domain_of(entry)
        groups["kept_per_domain", f"kept in the domain {domain}" if domain else "kept without a domain"] += [
            entry.id
        ]
        scope = (
            ("kept_per_branch", f"kept for {entry.branch}")
            if entry.branch
            else ("kept_general", "kept and shared")
        )
        groups[scope] += [entry.id]
    found = [
        Crowd(limit, getattr(policy.caps, limit), where, tuple(ids)) for (limit, where), ids in groups.items()
    ]
    return [crowd for crowd in found if len(crowd.entries) > crowd.cap]
