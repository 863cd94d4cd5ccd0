"""A motive: the place in a session that an entry is written for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rematch_git.core.digest import Deed, Digest
from rematch_git.core.entry import Evidence
from rematch_git.core.predicate import Task
from rematch_git.core.redirects import Kind, names_topic
from rematch_git.core.rows import MarkRow


@dataclass(frozen=True, slots=True)
class Motive:
    digest: Digest
    input: int | None  # None for an error cluster, or a complaint that was typed after the session
    text: str  # the complaint

    @classmethod
    def at(cls, digest: Digest, index: int) -> "Motive":
        return cls(digest, index, digest.inputs[index].text)

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.digest.session, self.input)

    @property
    def redirect_class(self) -> str | None:
        return None if self.input is None else self.digest.inputs[self.input].redirect_class

    @property
    def asked(self) -> list[str]:
        """The task as it stood at the complaint. What the user asked for later is another matter."""
        return task_inputs(replace(self.digest, inputs=self.digest.inputs[: self.input]))

    @property
    def deeds(self) -> tuple[Deed, ...]:
        """What the agent did in the run that the complaint answers."""
        if self.input is None:
            return self.digest.deeds
        return tuple(deed for deed in self.digest.deeds if deed.after_input == self.input - 1)


def task_inputs(digest: Digest) -> list[str]:
    """The inputs that state the task. The first does even when it is marked."""
    inputs = enumerate(digest.inputs)
    return [said.text for at, said in inputs if said.kind is None or (at == 0 and said.kind is Kind.MARK)]


def task_of(digest: Digest) -> Task:
    return Task.of(task_inputs(digest), digest.paths)


def with_marks(digest: Digest, marks: Mapping[int, MarkRow]) -> Digest:
    """The digest as the user has corrected its labels. It is for reading only, and is never stored."""
    inputs = list(digest.inputs)
    for index, mark in marks.items():
        if index < len(inputs):
            said = inputs[index]
            kind = Kind.MARK if mark.redirect else None
            inputs[index] = replace(said, kind=kind, topical=mark.redirect and names_topic(said.text))
    return replace(digest, inputs=tuple(inputs)) if marks else digest
