"""The result of a replay, as it is committed. It only informs people, and changes no counter or status."""

from dataclasses import dataclass
from datetime import datetime

from rematch_git.entries.replay_results.runs import RunCounts
from rematch_git.entries.replay_results.verdicts import ReplayVerdict


@dataclass(frozen=True, slots=True)
class TaskResult:
    task: str  # `SESSION#INPUT` or `written-HASH`, so that the prompt itself stays out of Git
    given: RunCounts
    control: RunCounts


@dataclass(frozen=True, slots=True)
class ReplayResult:
    lesson: str  # the id of an entry or rule
    verdict: ReplayVerdict
    text: str
    because: str
    version: str
    at: datetime
    host: str
    model: str
    judge: str  # "expect", or "verify" where the user's check alone judged
    p: float
    given: RunCounts  # the runs with the lesson
    control: RunCounts
    tasks: tuple[TaskResult, ...] = ()
    source: str = ""  # the rule file, for a rule in place
    rule: str = ""  # the rule's id in that file
    runs_to_settle: int = 0

    @property
    def tokens(self) -> int:
        return self.given.tokens + self.control.tokens
