"""A repository's policy. The defaults here are the documented ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rematch_git.entries.entry import Entry
from rematch_git.sessions.predicate import matching_paths


@dataclass(frozen=True, slots=True)
class Thresholds:
    keep_matches: int = 4
    retire_recurrences: int = 2
    retire_harms: int = 2
    dormant_matches: int = 12
    trial_days: int = 30
    window_days: int = 30
    sweep_sessions: int = 12
    sweep_hits: int = 2


@dataclass(frozen=True, slots=True)
class Caps:
    admissions_per_day: int = 1
    provisional_per_branch: int = 10
    kept_general: int = 5
    kept_per_branch: int = 5
    kept_per_domain: int = 8


@dataclass(frozen=True, slots=True)
class Policy:
    commit: str = "ride"
    entries_dir: str = "entries"
    rule: str = "checked"
    withhold: float = 0.25
    admit: str = "auto"
    thresholds: Thresholds = field(default_factory=Thresholds)
    caps: Caps = field(default_factory=Caps)
    domains: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def domain_of(self, entry: Entry) -> str | None:
        """Return the entry's own domain, or else the most specific domain whose globs cover one of
        its paths.
        """
        if entry.domain:
            return entry.domain
        covering = [
            name for name, globs in self.domains.items() if matching_paths(globs, entry.trigger.paths)
        ]
        return max(covering, key=lambda name: name.count("."), default=None)

    def top_domain_of(self, entry: Entry) -> str:
        """Return the first part of the entry's domain, or an empty string if it has no domain."""
        return (self.domain_of(entry) or "").partition(".")[0]
