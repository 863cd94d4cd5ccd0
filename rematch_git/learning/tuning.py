"""Finds a better trigger for an entry, from the sessions in which its mistake happened but it did
not match.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rematch_git.entries.entry import Entry
from rematch_git.entries.signals import Reading
from rematch_git.learning.motives import Motive
from rematch_git.learning.triggers_and_cues import trigger_options, widened_trigger
from rematch_git.sessions.predicate import Task, Trigger, match

_MISSES_USED = 12


@dataclass(frozen=True, slots=True)
class TriggerHits:
    """How many past sessions a trigger matches."""

    relevant: int  # of those in which the class came up
    others: int


@dataclass(frozen=True, slots=True)
class Tuning:
    trigger: Trigger
    before: TriggerHits
    after: TriggerHits
    total: TriggerHits
    caught: tuple[Motive, ...]  # the misses that it would have hit

    def __str__(self) -> str:
        return (
            f"hits {self.after.relevant} of the {self.total.relevant} sessions with this correction "
            f"(was {self.before.relevant}) and {self.after.others} of {self.total.others} others (was "
            f"{self.before.others})"
        )


def tune(entry: Entry, readings: Sequence[Reading]) -> Tuning | None:
    """Find a wider trigger, or return None if nothing was missed.

    It still matches every session that matches today.
    """
    relevant, others = _divided(entry, readings)
    missed = [(motive, task) for motive, task in relevant if not match(entry.trigger, task).hit]
    if not missed:
        return None
    tasks = [task for _, task in relevant]
    held = [task for task in [*tasks, *others] if match(entry.trigger, task).hit]

    def reach(trigger: Trigger) -> TriggerHits:
        return TriggerHits(*(sum(match(trigger, task).hit for task in side) for side in (tasks, others)))

    misses = [motive for motive, _ in missed[-_MISSES_USED:]]
    options = _options(entry.trigger, misses, [motive for motive, _ in relevant[-_MISSES_USED:]], others)
    before = reach(entry.trigger)
    reaches = {option: reach(option) for option in options if all(match(option, task).hit for task in held)}
    best = max(
        (option for option in reaches if reaches[option].relevant > before.relevant),
        key=lambda option: reaches[option].relevant / len(tasks) - reaches[option].others / (len(others) + 1),
    )
    caught = tuple(motive for motive, task in missed if match(best, task).hit)
    return Tuning(best, before, reaches[best], TriggerHits(len(tasks), len(others)), caught)


def _divided(entry: Entry, readings: Sequence[Reading]) -> tuple[list[tuple[Motive, Task]], list[Task]]:
    """Split the sessions into those with a correction of the entry's class, or that it was written for, and
    the rest.
    """
    relevant, others = [], []
    motivating = {evidence.session: evidence.input for evidence in entry.evidence}
    for reading in readings:
        digest = reading.digest
        if not entry.in_scope(digest.branch):
            continue
        if inputs := [at for at, classes in reading.classes.items() if entry.redirect_class in classes]:
            relevant.append((Motive.at(digest, inputs[0]), reading.task))
        elif digest.session in motivating:
            relevant.append((Motive(digest, motivating[digest.session], ""), reading.task))
        else:
            others.append(reading.task)
    return relevant, others


def _options(
    trigger: Trigger, misses: Sequence[Motive], relevant: Sequence[Motive], others: Sequence[Task]
) -> list[Trigger]:
    """List the triggers to try. The smallest changes come first, because the first wins a tie."""
    history = others[-200:]
    wider = [widened_trigger(trigger, some, history) for some in (misses, *([miss] for miss in misses))]
    globs = [option.paths for option in trigger_options(misses, history) if option.paths and trigger.paths]
    options = [Trigger(trigger.stems, tuple(dict.fromkeys(trigger.paths + more))) for more in globs]
    options += [*wider, Trigger(trigger.stems), Trigger(paths=trigger.paths)]
    options += [Trigger(option.stems) for option in wider]
    return list(dict.fromkeys([*options, *trigger_options(relevant, history)]))
