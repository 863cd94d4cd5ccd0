"""Which steps of a session belong together. Work that goes on side by side neither blames nor excuses."""

from rematch_git.sessions.steps import Action, Step, Steps


def in_same_worktree(one: Step, other: Step) -> bool:
    """True also where a worktree is not known. What the agent has read, it knows in every worktree."""
    if one.action in (Action.READ, Action.TOOL) or other.action in (Action.READ, Action.TOOL):
        return True
    first, second = one.where.worktree, other.where.worktree
    return first == second or not (first and second)


def bears_on(step: Step, later: Step, steps: Steps) -> bool:
    """Whether the step is part of the same work as the later one.

    Subagents that work one after the other hand their work on, so only those that overlap are kept apart.
    """
    if step.thread != later.thread and step.thread and later.thread:
        (start, end), (other_start, other_end) = steps.spans[step.thread], steps.spans[later.thread]
        if start < other_end and other_start < end:
            return False
    return in_same_worktree(step, later)


def is_unfinished_at(step: Step, later: Step, steps: Steps) -> bool:
    """Whether a subagent made the step in the background, and was still at work at the later one."""
    if not step.thread or later.thread:
        return False
    start, end = steps.spans[step.thread]
    return end > later.place and any(not each.thread for each in steps.all[start : step.place])
