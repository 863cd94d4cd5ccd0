"""The errors and notices that `rematch check` reports."""

from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    ERROR = "error"
    NOTICE = "notice"


class FindingKind(StrEnum):
    BAD_FILE = "bad-file"
    DELETED_ENTRY = "deleted-entry"
    DELETED_DECISION = "deleted-decision"
    EDITED_RECORD = "edited-record"
    UNSUPPORTED_KEEP = "unsupported-keep"
    UNSUPPORTED_ENDING = "unsupported-ending"
    REFUSED_ENTRY = "refused-entry"
    REMOVED_ROWS = "removed-rows"
    RESTARTED_TRIAL = "restarted-trial"
    CAP_PASSED = "cap-passed"
    DUPLICATE = "duplicate"
    STALE_EXPORT = "stale-export"
    OVERRULED = "overruled"
    PINNED = "pinned"
    NEW_BLOCK = "new-block"
    POLICY_CHANGED = "policy-changed"
    RULES_CHANGED = "rules-changed"
    RULES_MOVED = "rules-moved"
    LOST_INSTRUCTION = "lost-instruction"
    BURIED_INSTRUCTION = "buried-instruction"
    DROPPED_INSTRUCTION = "dropped-instruction"
    HIDDEN_COST = "hidden-cost"
    UNREAD_RULES = "unread-rules"
    STALE_RULE = "stale-rule"
    LOST_RULE = "lost-rule"
    ADDED_BREACH = "added-breach"
    CONTRADICTION = "contradiction"


@dataclass(frozen=True, slots=True)
class CheckFinding:
    level: Level
    kind: FindingKind
    path: str
    line: int
    cause: str
    remedy: str

    @classmethod
    def of(cls, level: Level, kind: FindingKind, path: str, line: int, message: str) -> "CheckFinding":
        """Make a finding from a message of the form "cause; remedy".

        The cause must not quote the user's text.
        """
        cause, _, remedy = message.partition("; ")
        return cls(level, kind, path, line, cause, remedy or "correct the file")

    @property
    def is_error(self) -> bool:
        return self.level is Level.ERROR

    @property
    def message(self) -> str:
        return f"{self.cause}; {self.remedy}"

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.level}: {self.message}"
