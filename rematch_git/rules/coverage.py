"""How many instructions have a check. `expect todo`, `expect save` and the audit all give these totals."""

from dataclasses import dataclass

from rematch_git.output.numbers import counted


@dataclass(frozen=True, slots=True)
class Coverage:
    """Each instruction is in one of the first four counts."""

    checked: int = 0
    repeats: int = 0  # saved as a repeat of a checked rule, or a copy of one in the same words
    skipped: int = 0
    open: int = 0
    added: int = 0  # those that rematch read as descriptions, until a draft or a skip named them

    @property
    def instructions(self) -> int:
        return self.checked + self.repeats + self.skipped + self.open

    def __str__(self) -> str:
        added = f" Drafts and skips added {counted(self.added, 'line')} to the list." if self.added else ""
        return (
            f"Instructions: {self.checked:,} checked, {self.repeats:,} that repeat a checked one, and "
            f"{self.skipped + self.open:,} unchecked ({self.skipped:,} skipped), "
            f"{self.instructions:,} in all.{added}"
        )
