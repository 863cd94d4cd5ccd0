"""What the whole team's sessions showed about a tracked rule."""

from dataclasses import dataclass

from rematch_git.expectations.measurement import Breaks, OwnPart


@dataclass(frozen=True, slots=True)
class TeamRecord:
    """The JSON of `report` and `trim --check` has these fields."""

    entry: str
    rule: str  # its id
    source: str
    line: int
    finding: str
    before: Breaks
    since: Breaks
    given_to: int  # sessions since that had the rule, with or without an occasion
    own: OwnPart
    shared: int  # sessions in the shared history
