"""A model's labels for a session's inputs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from rematch_git.base.words import words
from rematch_git.entries.signals import classes_cued
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.redirects import Kind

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


def relabelled(digest: Digest, labels: Iterable[Label], offered: Mapping[str, Sequence[str]]) -> Digest:
    """Apply the labels to a digest.

    A correction without a label gets its class from the cues in `offered`.
    """
    by_input = {label.input: label for label in labels}
    inputs = []
    for index, said in enumerate(digest.inputs):
        if label := by_input.get(index):
            named = label.redirect_class if label.kind else None
            said = replace(said, kind=label.kind, topical=named is not None, redirect_class=named)
        elif said.kind:
            said = replace(said, redirect_class=next(iter(classes_cued(said.text, offered)), None))
        inputs.append(said)
    return replace(digest, inputs=tuple(inputs), labels="model", classes_offered=tuple(offered))
