"""An expectation that belongs to a rule, and where it came from."""

from dataclasses import dataclass
from typing import Literal

from rematch_git.expectations.forms import Expectation

Author = Literal["code", "model", "user"]


@dataclass(frozen=True, slots=True)
class RuleExpectation:
    """A rule has one of these for each thing that it asks. If code can check none, it has an empty one."""

    id: str  # the rule's id, with -2, -3… for its further expectations
    expectation: Expectation | None = None
    author: Author | None = None
    dropped: str = ""  # why it is empty, if the user or code rejected an expectation
    same_as: str | None = None  # for an empty one, the checked rule that this rule only repeats
