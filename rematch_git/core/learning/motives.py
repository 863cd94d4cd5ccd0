"""A motive: the place in a session that an entry is written for."""

from dataclasses import dataclass, replace

from rematch_git.core.digest import Digest
from rematch_git.core.entry import Evidence
from rematch_git.core.steps import ToolCall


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
        return replace(self.digest, inputs=self.digest.inputs[: self.input]).asked

    @property
    def calls(self) -> tuple[ToolCall, ...]:
        """The commands and edits of the run that the complaint answers."""
        calls = (call for call in self.digest.calls if call.command or call.edits)
        return tuple(call for call in calls if self.input is None or call.input == self.input - 1)
