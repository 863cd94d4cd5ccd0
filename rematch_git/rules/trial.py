"""Trying a model's expectation on the project before anything is counted by it."""

import re
from collections.abc import Sequence

from rematch_git.expectations.forms import Ban, Expectation, Order
from rematch_git.expectations.judge import Conduct
from rematch_git.expectations.measurement import measure
from rematch_git.expectations.patterns import Pattern
from rematch_git.expectations.phrases import doing
from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.rule import Rule
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import matching_paths
from rematch_git.sessions.steps import Action, Steps

_MANY_STEPS = 200
_WIDEST_BAN = 0.1  # of the steps of its kind
_MANY_SESSIONS = 8


def trial_fault(
    rule: Rule, expectation: Expectation, present: ProjectContents, digests: Sequence[Digest]
) -> str | None:
    """Say why the expectation seems to misread the rule, or return None if it seems sound."""
    sessions = [digest.steps for digest in digests if digest.steps]
    for key, pattern in expectation.patterns.items():
        if not _is_grounded(pattern, rule, present, sessions) and key != "before":
            return f"nothing in the rule, the repository or its sessions fits: {doing(pattern)}"
    if isinstance(expectation, Ban):
        never = expectation.never
        steps = sum(len(each.by_action[never.action]) for each in sessions)
        hits = sum(len(never.among(each)) for each in sessions)
        if steps >= _MANY_STEPS and hits > _WIDEST_BAN * steps:
            return f"it would ban {hits:,} of the agent's {steps:,} steps of that kind"
    elif not isinstance(expectation, Order) or not _is_named(expectation.must, rule):
        sessions_tried = measure(expectation, digests).with_occasion()
        was_met = any(each.conduct is Conduct.FOLLOWED for each in sessions_tried.occasions)
        if (tried := len(sessions_tried)) >= _MANY_SESSIONS and not was_met:
            return f"it was not met once in {tried} sessions, so it may look for the wrong thing"
    return None


def _is_grounded(pattern: Pattern, rule: Rule, present: ProjectContents, sessions: Sequence[Steps]) -> bool:
    bare = Pattern(pattern.action, pattern.values)
    is_file = pattern.action in (Action.EDIT, Action.READ)
    return (
        _is_named(pattern, rule)
        or (is_file and bool(matching_paths(pattern.values, present.paths)))
        or (
            pattern.action is Action.RUN
            and any(value.startswith(("git ", "gh ")) for value in pattern.values)
        )
        or any(map(bare.among, sessions))
    )


def _is_named(pattern: Pattern | None, rule: Rule) -> bool:
    """Whether the rule has one of the alternatives, word for word."""
    text = rule.text.lower()
    return any(
        all(
            any(form.strip("*/") in text for form in word.split("|"))
            for word in re.split(r"\s+|/\*+/?", value)
        )
        for value in (map(str.lower, pattern.values) if pattern else ())
    )
