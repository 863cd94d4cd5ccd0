"""What saving the drafts would do to the entries. `try` reports it, and `save` carries it out.

The drafts for a rule are all of its expectations, so they take the place of those that it had.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from rematch_git.base.errors import RematchError
from rematch_git.entries.duplicates import near_duplicates
from rematch_git.entries.entry import Entry
from rematch_git.entries.gate import judge
from rematch_git.entries.lint import MODEL_SOURCE, lint
from rematch_git.expectations.forms import Expectation
from rematch_git.expecting.drafts import Draft, Expects, Malformed, Repeats, Skips
from rematch_git.expecting.project import Project
from rematch_git.rules.entry_ids import id_for_rule
from rematch_git.rules.rule import Rule
from rematch_git.sessions.predicate import Trigger
from rematch_git.store import clock

MOST_PER_RULE = 30


@dataclass(slots=True)
class Change:
    """What becomes of one draft."""

    draft: Draft
    rule: Rule | None = None  # None if the draft names no rule that can be tracked
    entry: Entry | None = None  # as it would be written; None for a skip
    replaces: Entry | None = None  # the entry as it is now
    retires: list[Entry] = field(default_factory=list)  # those of the rule's entries that no draft continues
    same_as: str | None = None  # an entry that says and expects the same, so that no second one is needed
    original: Rule | None = None  # the rule that this one is said to repeat
    problems: list[str] = field(default_factory=list)


def changes_for(project: Project, drafts: Sequence[Draft]) -> list[Change]:
    """One change for each draft, in their order."""
    changes = [Change(draft) for draft in drafts]
    by_rule: dict[Rule, list[Change]] = defaultdict(list)
    for change in changes:
        if isinstance(change.draft, Malformed):
            change.problems.append(change.draft.cause)
            continue
        try:
            change.rule = project.rule(change.draft.rule)
            if isinstance(change.draft, Repeats):
                change.original = project.rule(change.draft.original)
        except RematchError as error:
            change.rule = None
            change.problems.append(str(error))
    drafted = {change.rule for change in changes if isinstance(change.draft, Expects)}
    for change in changes:
        if (rule := change.rule) and _would_remove_a_check_unseen(project, change, rule, drafted):
            change.rule = change.original = None
            change.problems.append(
                f"that line is part of {rule.id} (lines {rule.line} to {rule.last_line}), which has a check; "
                f"leave this item out, or name {rule.id} itself to take its check away"
            )
        elif rule:
            by_rule[rule].append(change)
    planner = _Planner(project)
    for rule, own in by_rule.items():
        is_freed = {each.draft.everywhere for each in own if isinstance(each.draft, Expects)}
        if {True, False} <= is_freed:
            own[0].problems.append("the drafts of this rule disagree on `everywhere`; give all the same")
        was_freed = False not in is_freed and project.saved.holds_everywhere(rule)
        meant = replace(rule, paths=()) if True in is_freed or was_freed else rule
        for change in own:
            change.rule = meant
        planner.plan(rule, meant, own)
    for change in changes:
        change.problems += _repeat_problems(project, change, by_rule)
    _note_twins_as_repeats(project, by_rule)
    return changes


def _would_remove_a_check_unseen(
    project: Project, change: Change, rule: Rule, drafted: set[Rule | None]
) -> bool:
    """Whoever names a line may mean one sentence, and not know that it belongs to a rule with a check."""
    if isinstance(change.draft, Expects) or change.draft.rule == rule.id:
        return False
    return rule in drafted or bool(project.expectations.checks(rule))


def _note_twins_as_repeats(project: Project, by_rule: dict[Rule, list[Change]]) -> None:
    """A rule whose drafts all stand in another rule's entries is covered by that rule."""
    twins = [(rule, own) for rule, own in by_rule.items() if all(each.same_as for each in own)]
    if not twins:
        return
    owners = {entry.id: rule for rule in project.rules for entry in project.saved.tracking(rule)}
    owners |= {c.entry.id: rule for rule, own in by_rule.items() for c in own if c.entry and not c.same_as}
    for rule, own in twins:
        original = owners.get(own[0].same_as or "")
        for change in own if original and original.wording != rule.wording else ():
            change.original = original


def _repeat_problems(project: Project, change: Change, by_rule: dict[Rule, list[Change]]) -> list[str]:
    if not (change.rule and (original := change.original)):
        return []
    if any(each.rule and each.rule.id == change.rule.id and each.entry for each in chain(*by_rule.values())):
        return ["the rule has both `same_as` and an expectation; remove one of them"]
    drafted = by_rule.get(original)
    if (
        any(each.entry and not each.same_as for each in drafted)
        if drafted
        else project.expectations.checks(original)
    ):
        return []
    if drafted:
        cause = f"{original.id} has no check once its item `{drafted[0].draft.rule}` in this file is saved"
        return [f"{cause}; give it a draft, or name another rule"]
    return [f"{original.id} has no check, so it cannot stand for this rule; name a rule that has one"]


class _Planner:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._library = project.view.library
        self._taken = {*(entry.id for entry in self._library.entries), *self._library.unreadable}
        self._planned: list[Entry] = []

    def plan(self, rule: Rule, meant: Rule, changes: list[Change]) -> None:
        """`meant` is the rule with the scope that its drafts give it."""
        saved = self._project.saved
        in_use = [*saved.tracking(rule), *saved.reworded(rule)]
        wanted = [
            (change, self._project.expectations.confined(meant, change.draft.expectation))
            for change in changes
            if isinstance(change.draft, Expects)
        ]
        free = _pair(wanted, in_use, saved.retired(rule))
        for number, (change, expectation) in enumerate(wanted, 1):
            self._plan_entry(meant, change, expectation)
            if number > MOST_PER_RULE:
                change.problems.append(f"a rule can have at most {MOST_PER_RULE} expectations; remove some")
        for change in changes:
            if isinstance(change.draft, Skips):
                change.problems += _skip_problems(change.draft, has_expectation=bool(wanted))
        changes[0].retires = free
        for change in changes:
            is_new = change.replaces and change.entry and change.entry.expect != change.replaces.expect
            for entry in [*change.retires, *([change.replaces] if change.replaces and is_new else [])]:
                if entry.enforcement and entry in saved.tracking(rule):
                    change.problems.append(
                        f"it would end the enforcement of {entry.id}; the user can change that entry with "
                        f"`rematch edit {entry.id}`"
                    )

    def _plan_entry(self, rule: Rule, change: Change, expectation: Expectation) -> None:
        if old := change.replaces:
            is_reworded = old in self._project.saved.reworded(rule)
            entry = replace(old, text=rule.text, in_place=rule.source) if is_reworded else old
            if self._project.rule(rule.id).paths and bool(old.trigger.paths) != bool(rule.paths):
                entry = replace(entry, trigger=replace(old.trigger, paths=rule.paths), source=MODEL_SOURCE)
            if _unenforced(old) != expectation:
                entry = replace(entry, expect=expectation, source=MODEL_SOURCE)
        else:
            name = id_for_rule(rule, expectation, self._taken)
            trigger = Trigger(paths=rule.paths)
            entry = Entry(
                name, rule.text, trigger, source=MODEL_SOURCE, expect=expectation, in_place=rule.source
            )
            self._taken.add(name)
        change.entry = entry
        if entry != old or self._library[entry.id].status.archived:
            twins = (
                e.id for e in self._planned if e.predicate == entry.predicate and near_duplicates(e, entry)
            )
            refusal = judge(entry, self._library, self._project.view.policy.caps, clock.now())
            change.same_as = next(twins, None) or (refusal.duplicate_of if refusal else None)
            if refusal and not refusal.duplicate_of:
                change.problems.append(refusal.message)
            elif change.same_as and old:
                change.problems.append(f"{change.same_as} already says this; skip the rule")
        if not change.same_as:
            self._planned.append(entry)


def _pair(wanted: list[tuple[Change, Expectation]], in_use: list[Entry], retired: list[Entry]) -> list[Entry]:
    """Give each draft the entry that it continues, the likeliest pairs first. Returns those left in use."""
    free = [*in_use, *retired]
    for likeness in (2, 1, 0):
        for change, expectation in wanted:
            fitting = (entry for entry in free if _likeness(entry, expectation) >= likeness)
            usable = (entry for entry in fitting if likeness or entry in in_use)
            if not change.replaces and (entry := next(usable, None)):
                change.replaces = entry
                free.remove(entry)
    return [entry for entry in free if entry in in_use]


def _likeness(entry: Entry, expectation: Expectation) -> int:
    if _unenforced(entry) == expectation:
        return 2
    return 1 if entry.expect and entry.expect.demand() == expectation.demand() else 0


def _unenforced(entry: Entry) -> Expectation | None:
    return entry.expect and entry.expect.replacing(enforce=None)


def _skip_problems(draft: Skips, *, has_expectation: bool) -> list[str]:
    if has_expectation:
        return ["the rule has both a skip and an expectation; remove one of them"]
    return [f"the {fault.message}" for fault in lint(Entry("", "", reason=draft.reason, source=MODEL_SOURCE))]
