"""`rematch diff`: how the entries and their counters differ between two revisions."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from pathlib import PurePosixPath

from rematch_git.base.errors import RematchError
from rematch_git.entries.decision import Decision
from rematch_git.replaying.latest_results import shown, standing
from rematch_git.replaying.shown_result import Shown
from rematch_git.reviewing.field_changes import FieldChange, entry_changes, policy_changes
from rematch_git.reviewing.rule_review import RuleReview, RuleSide, review_rules
from rematch_git.store import revisions
from rematch_git.store.replays import read_results
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.listing import Listed, listed, located
from rematch_git.workflows.team_records import records_at, records_before

WORKING = "this clone"


class Change(StrEnum):
    """How an entry changed. The first member that applies is used, so the most important come first."""

    UNREADABLE = "unreadable"
    REMOVED = "removed"
    ADDED = "added"
    EDITED = "edited"
    STATUS = "status"
    COUNTERS = "counters"
    REPLAYED = "replayed"


@dataclass(frozen=True, slots=True)
class EntryDiff:
    id: str
    change: Change
    a: Listed | None
    b: Listed | None
    fields: tuple[FieldChange, ...]
    decisions: tuple[Decision, ...]  # those that only b has
    replays: tuple[Shown, ...] = ()  # results that only b has, or that this change made outdated


@dataclass(frozen=True, slots=True)
class Side:
    name: str
    commit: str | None  # None for the working tree and journal
    view: View


@dataclass(frozen=True, slots=True)
class Diff:
    a: Side
    b: Side
    entries: tuple[EntryDiff, ...]
    policy: tuple[FieldChange, ...]
    replays: tuple[Shown, ...] = ()  # of entries and of rules in place
    rules: RuleReview = field(default_factory=RuleReview)


def diff(repo: Repository, a: str | None = None, b: str | None = None, *, working: bool = False) -> Diff:
    """Compare two revisions.

    `a` may be `A..B`, or `A...B` for what B did since they diverged. B defaults to HEAD.

    With `working`, B is this clone as it is now: its working tree, and what still waits for a commit.
    """
    a = a or ("HEAD" if working else f"{revisions.usual_base(repo.git)}...")
    dots = "..." if "..." in a else ".."
    first, ranged, second = a.partition(dots)
    if (ranged and b) or (working and (b or second)):
        raise RematchError("that names more than two sides; give `A B`, `A..B`, `A...B` or `A --working`")
    first, second = first or "HEAD", b or second or "HEAD"
    start = revisions.commit_of(repo.git, first)
    if ranged == "..." and (parted := revisions.merge_base(repo.git, first, second)) != start:
        first, start = f"the merge base with {first}", parted
    end = None if working else revisions.commit_of(repo.git, second)
    sides = (
        Side(first, start, repo.at(start)),
        Side(second, end, repo.at(end)) if end else Side(WORKING, None, repo.view(personal=False)),
    )
    old, new = (RuleSide(repo, side.view, side.commit) for side in sides)
    review = review_rules(old, new)
    if followed := review.followed:
        records = records_before(repo, start, followed.ended, sides[1].view)
        review = replace(review, followed=replace(followed, records=tuple(records)))
    found = between(*sides)
    were = _with_findings(repo, sides[0], [each.a for each in found.entries if each.a])
    are = _with_findings(repo, sides[1], [each.b for each in found.entries if each.b])
    entries = tuple(replace(each, a=were.get(each.id), b=are.get(each.id)) for each in found.entries)
    return replace(found, entries=entries, rules=review)


def _with_findings(repo: Repository, side: Side, rows: list[Listed]) -> dict[str, Listed]:
    """By id. Each tracked rule gets the finding that the audit would give it on this side."""
    records = partial(records_at, repo, side.view, side.commit, {row.id for row in rows})
    return {row.id: replace(row, rule=None) for row in located(repo, side.view, rows, records, side.commit)}


def between(a: Side, b: Side) -> Diff:
    replays, names = _replays(a.view, b.view), sorted({*a.view.entry_paths, *b.view.entry_paths})
    found = (_entry_diff(name, a.view, b.view, tuple(r for r in replays if r.id == name)) for name in names)
    entries = sorted(filter(None, found), key=lambda entry: list(Change).index(entry.change))
    return Diff(a, b, tuple(entries), tuple(policy_changes(a.view.policy, b.view.policy)), replays)


def _replays(a: View, b: View) -> tuple[Shown, ...]:
    """Return every new replay result, even if a later one overrules it, and those that the change made
    outdated.
    """
    old, new = (read_results(view.tree)[0] for view in (a, b))
    were_current = [each for each in standing(a) if not each.outdated]
    outdated = [
        each
        for each in standing(b)
        if each.outdated and any((was.id, was.at) == (each.id, each.at) for was in were_current)
    ]
    return (*shown(b, (new[path] for path in new if path not in old)), *outdated)


def _entry_diff(name: str, a: View, b: View, replays: tuple[Shown, ...]) -> EntryDiff | None:
    was, now = a.library.get(name), b.library.get(name)
    row_a, row_b = listed(a, was) if was else None, listed(b, now) if now else None
    fields = entry_changes(was.entry if was else None, now.entry if now else None)
    if not row_b and any(PurePosixPath(problem.path).stem == name for problem in b.problems):
        change, fields = Change.UNREADABLE, []
    elif not row_a or not row_b:
        change = Change.ADDED if row_b else Change.REMOVED
    elif fields or row_a.version != row_b.version:
        change = Change.EDITED
    elif (row_a.status, row_a.round) != (row_b.status, row_b.round):
        change = Change.STATUS
    elif _counted(row_a) != _counted(row_b):
        change = Change.COUNTERS
    elif replays:
        change = Change.REPLAYED
    else:
        return None
    known = set(a.library.life_of(name))
    decisions = tuple(decision for decision in b.library.life_of(name) if decision not in known)
    return EntryDiff(name, change, row_a, row_b, tuple(fields), decisions, replays)


def _counted(row: Listed) -> tuple[object, ...]:
    return row.models, row.branches, row.missed
