"""An entry that stays in use only because it blocks. A decision rule would end it, but only a person may."""

from dataclasses import dataclass

from rematch_git.base.plain import plain_line
from rematch_git.entries.decision import Status


@dataclass(frozen=True, slots=True)
class Spared:
    id: str
    status: Status  # the status that it would have had
    because: str

    def __str__(self) -> str:
        return plain_line(
            f"{self.id} stays in use because it blocks tool calls. Otherwise it would be {self.status}: "
            f"{self.because}. `rematch retire {self.id}` ends it; `rematch pin {self.id}` keeps it for good."
        )
