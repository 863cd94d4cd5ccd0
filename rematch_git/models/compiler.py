"""Asks the model to turn a batch of rules into expectations.

The model only proposes; code checks and counts.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from rematch_git.models.model import Model, excerpt
from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.rule import Rule

BATCH = 25
_FOLDERS = 80
_TASKS = 60


def compile_rules(
    model: Model, batch: Sequence[Rule], rules: Sequence[Rule], present: ProjectContents
) -> dict[str, list[dict[str, Any]]]:
    """Return the fields of each rule's expectations by rule id, unchecked.

    Nothing from a transcript is sent.
    """
    following = dict(pairwise(rules))
    folders = {path.rpartition("/")[0] for path in present.paths} - {""}
    data = {
        "project": {
            "folders": sorted(
                sorted(folders, key=lambda name: (name.count("/"), name[0] == ".", name))[:_FOLDERS]
            ),
            "file_endings": [ending for ending, _ in present.endings.most_common(8)],
            "tasks": {runner: list(tasks)[:_TASKS] for runner, tasks in present.tasks.by_runner.items()},
        },
        "rules": [_described(number, rule, following.get(rule)) for number, rule in enumerate(batch)],
    }
    given = {item["rule"]: item["expect"] for item in model.ask("compile", data)["rules"]}
    return {rule.id: given.get(number, []) for number, rule in enumerate(batch)}


def _described(number: int, rule: Rule, following: Rule | None) -> dict[str, object]:
    described: dict[str, object] = {
        "rule": number,
        "headings": rule.headings,
        "text": excerpt(rule.text, 1_500),
    }
    if rule.paths:
        described["only_for"] = rule.paths
    if following and (following.source, following.headings) == (rule.source, rule.headings):
        described["next_text"] = excerpt(following.own_words, 300)
    return described
