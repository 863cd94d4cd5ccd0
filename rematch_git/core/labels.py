"""A model's labels for a session's inputs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from rematch_git.core.digest import Digest
from rematch_git.core.redirects import Kind
from rematch_git.core.words import words

_NO_CLASS = ("", "none", "null", "unknown", "n-a")


@dataclass(frozen=True, slots=True)
class Label:
    input: int
    kind: Kind | None
    redirect_class: str | None  # None when the input names no topic
    lasting: bool  # it is meant for later sessions too


def class_name(text: str) -> str | None:
    name = re.sub("-+$", "", "-".join(words(text))[:60])
    return None if name in _NO_CLASS else name


def relabelled(digest: Digest, labels: Iterable[Label], classes_offered: Iterable[str]) -> Digest:
    """Inputs without a label keep the embedded classifier's."""
    inputs = list(digest.inputs)
    for label in labels:
        # The first input follows no work of the agent's, except in a fork, which the classifier knows.
        if label.input < len(inputs) and (label.input > 0 or inputs[0].kind):
            named = label.redirect_class if label.kind else None
            inputs[label.input] = replace(
                inputs[label.input], kind=label.kind, topical=named is not None, redirect_class=named
            )
    return replace(digest, inputs=tuple(inputs), labels="model", classes_offered=tuple(classes_offered))
