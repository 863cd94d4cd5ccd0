"""A motive is the complaint or cluster of errors in a session that an entry is written for."""

from dataclasses import dataclass, replace

from rematch_git.base.times import day
from rematch_git.entries.entry import Evidence
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.judge import judge
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.steps import Steps, ToolCall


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
        """Return what the user had asked for before the complaint."""
        return replace(self.digest, inputs=self.digest.inputs[: self.input]).asked

    @property
    def calls(self) -> tuple[ToolCall, ...]:
        """The commands and edits of the run that the complaint answers."""
        calls = (call for call in self.digest.calls if call.command or call.edits)
        return tuple(call for call in calls if self.input is None or call.input == self.input - 1)

    @property
    def calls_before(self) -> tuple[ToolCall, ...]:
        """All that the agent had done or tried until the complaint."""
        return tuple(call for call in self.digest.calls if self.input is None or call.input < self.input)

    @property
    def calls_after(self) -> tuple[ToolCall, ...]:
        """The commands and edits with which the agent answered it."""
        return tuple(c for c in self.digest.calls if c.input == self.input and (c.command or c.edits))

    @property
    def place(self) -> str:
        """Name the session and input for the user. Inputs are numbered from 1, as `why` shows them."""
        where = f"{day(self.digest.at)} {self.digest.session[:8]}"
        return where if self.input is None else f"{where} input {self.input + 1}"

    def shows_broken(self, expectation: Expectation) -> bool:
        """Whether the agent had broken it by the time of the complaint."""
        steps = self.digest.steps and Steps(self.calls_before)
        return bool(judge(expectation, steps).broken)
