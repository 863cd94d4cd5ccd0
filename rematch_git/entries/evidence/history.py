"""Works out how an entry would have scored in the past sessions, none of which had it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rematch_git.entries.counters import Flag
from rematch_git.entries.decision import Decision, Stratum
from rematch_git.entries.entry import Evidence
from rematch_git.entries.rows import flags_of
from rematch_git.entries.signals import Reading
from rematch_git.sessions.digest import Digest


@dataclass(frozen=True, slots=True)
class SessionSample:
    """The facts that a decision rule uses about one matching session."""

    inputs: int
    recurrence: bool
    harm: bool


def harmed(digests: Sequence[Digest]) -> list[bool]:
    """Say for each session whether it would have counted as harm, had an entry been admitted just before it.

    An error is new if no other session has it. Comparing a session with its own errors would make none of
    them new, and every entry would then look worse than the past.
    """
    sessions_with = Counter(signature for digest in digests for signature in set(digest.errors))
    return [
        bool(digest.interrupts)
        or any(sessions_with[error.signature] <= 1 for cluster in digest.clusters for error in cluster)
        for digest in digests
    ]


def had_entry(digest: Digest, entry_id: str) -> bool:
    """Whether the agent had any version of the entry, from a hook, an export or a guard."""
    return any(key.startswith(f"{entry_id}@") for key in (*digest.loaded, *digest.exported, *digest.guarded))


def samples_without(
    admission: Decision, past: Sequence[Reading], evidence: Sequence[Evidence] = ()
) -> list[SessionSample]:
    """Return the past sessions that the entry matches, except those that it was written for or that
    had it.
    """
    sessions_with = Counter(signature for reading in past for signature in set(reading.digest.errors))
    familiar = {signature for signature, sessions in sessions_with.items() if sessions > 1}  # as in `harmed`
    samples = []
    for reading in past:
        if had_entry(reading.digest, admission.entry) or not reading.may_hit(admission):
            continue
        result = reading.result(admission, evidence, familiar)
        if result.hit and not result.motivating:
            recurred = bool(flags_of(result, reading.marks) & Flag.RECURRENCE)
            samples.append(SessionSample(len(reading.digest.inputs), recurred, bool(result.harm)))
    return samples


def strata(samples: Iterable[SessionSample]) -> tuple[Stratum, ...]:
    by_length: dict[int, list[SessionSample]] = {}
    for sample in samples:
        by_length.setdefault(sample.inputs, []).append(sample)
    return tuple(
        Stratum(inputs, len(alike), sum(s.recurrence for s in alike), sum(s.harm for s in alike))
        for inputs, alike in sorted(by_length.items())
    )


def without_arm(
    admission: Decision, past: Sequence[Reading], evidence: Sequence[Evidence] = ()
) -> tuple[Stratum, ...]:
    """Sum up the matching past sessions.

    The admission stores the result, so every clone compares with the same.
    """
    return strata(samples_without(admission, past, evidence))
