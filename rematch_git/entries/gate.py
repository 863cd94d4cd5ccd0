"""The gate: the checks that every new or revived entry must pass before it goes on trial."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from rematch_git.base.times import day
from rematch_git.entries.decision import Status
from rematch_git.entries.duplicates import near_duplicates
from rematch_git.entries.entry import Entry, id_fault
from rematch_git.entries.library import Library, Trial
from rematch_git.entries.lint import lint
from rematch_git.entries.policy import Caps


@dataclass(frozen=True, slots=True)
class Refusal:
    limit: str  # a policy key, or "id", "lint", "replaces", "sibling_of" or "duplicate"
    cause: str
    remedy: str = ""
    duplicate_of: str | None = None

    @property
    def message(self) -> str:
        return "; ".join(filter(None, (self.cause, self.remedy)))


def judge(candidate: Entry, library: Library, caps: Caps, now: datetime) -> Refusal | None:
    """Return why the candidate is refused, or None to admit it.

    It is not compared with the entry of its own id.
    """
    if fault := id_fault(candidate.id):
        return Refusal("id", fault)
    if faults := lint(candidate):
        return Refusal("lint", faults[0].cause, faults[0].remedy)
    return (
        _broken_reference(candidate, library)
        or _duplicate(candidate, library)
        or next(limits_passed(candidate, library, caps, now), None)
    )


def limits_passed(candidate: Entry, library: Library, caps: Caps, now: datetime) -> Iterator[Refusal]:
    """Yield a refusal for each cap that the candidate would exceed.

    No text is read, so this works on a blank draft.
    """
    if not candidate.capped:
        return
    others = [trial for trial in library if trial.entry.capped and trial.entry.id != candidate.id]

    today = {d.entry for d in library.decisions if d.status is Status.PROVISIONAL and day(d.at) == day(now)}
    twins = [trial for trial in same_predicate(candidate, library) if trial.entry.id in today]
    if len(twins) >= caps.admissions_per_day:
        yield Refusal(
            "admissions_per_day",
            "the policy limits how many new entries a day may share a trigger (admissions_per_day is "
            f"{caps.admissions_per_day}), and this trigger ({candidate.applies}) was used today by "
            f"{_names(twins)}",
            "give other --stems or --paths, or wait for the next UTC day",
        )

    on_trial = [trial for trial in others if trial.status is Status.PROVISIONAL]
    branches = {candidate.branch} if candidate.branch else {None, *(t.entry.branch for t in on_trial)}
    busiest = max(([t for t in on_trial if t.entry.branch in (None, name)] for name in branches), key=len)
    if len(busiest) >= caps.provisional_per_branch:
        yield Refusal(
            "provisional_per_branch",
            f"{len(busiest)} entries are on trial, and the policy allows no more (provisional_per_branch is "
            f"{caps.provisional_per_branch})",
            "wait for a decision, `rematch retire` one, or "
            "`rematch policy caps set provisional_per_branch N`",
        )

    kept = kept_in_scope(candidate, library)
    limit = "kept_per_branch" if candidate.branch else "kept_general"
    cap = caps.kept_per_branch if candidate.branch else caps.kept_general
    if len(kept) >= cap and candidate.replaces not in [trial.entry.id for trial in kept]:
        yield Refusal(
            limit,
            f"the policy allows no more kept entries ({limit} is {cap}), and these are kept: {_names(kept)}",
            f"merge or revise one of them with --replaces ID, or `rematch policy caps set {limit} N`",
        )
    elif len(kept) >= cap and (rivals := [t for t in on_trial if t.entry.replaces == candidate.replaces]):
        yield Refusal(
            limit,
            f"the policy allows no more kept entries ({limit} is {cap}), and {_names(rivals)} is already on "
            f"trial to replace {candidate.replaces}",
            "wait for its decision, or give another entry to --replaces",
        )


def kept_in_scope(candidate: Entry, library: Library) -> list[Trial]:
    """Return the kept entries that share a cap with the candidate. At the cap, it may replace one of them."""
    return [
        trial
        for trial in library
        if trial.status is Status.KEPT
        and trial.entry.capped
        and trial.entry.branch == candidate.branch
        and trial.entry.id != candidate.id
    ]


def same_predicate(candidate: Entry, library: Library) -> list[Trial]:
    key = candidate.predicate
    return [t for t in _unrelated(candidate, library) if t.entry.capped and t.entry.predicate == key]


def _unrelated(candidate: Entry, library: Library) -> list[Trial]:
    """Return the entries other than the candidate, its parent, what it replaces, and its siblings and
    successors.
    """
    related = (candidate.id, candidate.sibling_of, candidate.replaces)
    return [
        trial
        for trial in library
        if trial.entry.id not in related
        and candidate.id not in (trial.entry.sibling_of, trial.entry.replaces)
    ]


def _duplicate(candidate: Entry, library: Library) -> Refusal | None:
    rivals = (t for t in _unrelated(candidate, library) if _may_repeat(candidate, t))
    twin = next((t for t in rivals if near_duplicates(candidate, t.entry)), None)
    return duplicate_refusal(twin) if twin else None


def _may_repeat(candidate: Entry, other: Trial) -> bool:
    """Whether the candidate could count as a duplicate of `other`.

    A tracked rule has one entry for each expectation, and those are not duplicates. Nor is a rule that
    repeats a retired or dormant entry.
    """
    if other.entry.personal and not candidate.personal:  # the team does not have it yet
        return False
    if not candidate.in_place:
        return True
    return other.entry.predicate == candidate.predicate if other.entry.in_place else not other.status.archived


def duplicate_refusal(twin: Trial) -> Refusal:
    name = twin.entry.id
    remedy = (
        f"`rematch revive {name}` tries it again" if twin.status.archived else f"see `rematch show {name}`"
    )
    return Refusal("duplicate", f"{name} ({twin.status}) already says this", remedy, name)


def _broken_reference(candidate: Entry, library: Library) -> Refusal | None:
    for field, target in (("replaces", candidate.replaces), ("sibling_of", candidate.sibling_of)):
        if target and (target == candidate.id or not library.get(target)):
            return Refusal(
                field, f"{field} names {target}, but no other entry has that id", "`rematch ls` lists them"
            )
        if target and library[target].entry.personal != candidate.personal:
            cause = f"{field} names {target}, and only one of the two entries is personal"
            return Refusal(field, cause, "`rematch promote` shares a personal entry with the team")
    replaced = library.get(candidate.replaces)
    if replaced and replaced.entry.replaces == candidate.id:
        name = replaced.entry.id
        return Refusal(
            "replaces", f"{name} already replaces {candidate.id}", "drop `replaces` from one of them"
        )
    if replaced and candidate.branch and replaced.entry.branch != candidate.branch:
        return Refusal(
            "replaces",
            f"an entry for one branch cannot replace {replaced.entry.id}",
            "give it the same scope",
        )
    return None


def _names(trials: list[Trial]) -> str:
    return ", ".join(trial.entry.id for trial in trials) or "no entry"
