"""The step at which a run has shown what it can show."""

from collections.abc import Sequence
from dataclasses import dataclass

from rematch_git.core.expect.expectation import Expectation, Form
from rematch_git.core.expect.judge import Conduct, judge
from rematch_git.core.steps import Steps, ToolCall


@dataclass(frozen=True, slots=True)
class Referee:
    expect: Expectation
    earlier: Sequence[ToolCall] = ()  # of a moment's session, before its prompt
    occasions: int = 1  # how many a run must have followed, to have come as far as the original did
    to_the_end: bool = False  # a check is to run on the finished work

    def settled(self, calls: Sequence[ToolCall]) -> Conduct | None:
        """The last of the calls is about to run. None lets it."""
        form = self.expect.form
        judged = judge(self.expect, Steps([*self.earlier, *calls]), len(self.earlier))
        if self.to_the_end:
            return Conduct.BROKEN if form is Form.BAN and judged.broken else None
        if self.expect.settled_at_end:
            # What a pair asks for cannot be undone, whereas an order's `after` step may come again.
            return Conduct.FOLLOWED if form is Form.PAIR and judged.outcome is Conduct.FOLLOWED else None
        if judged.broken or sum(bool(each.step) for each in judged.occasions) >= self.occasions:
            return judged.outcome
        return None

    def at_end(self, calls: Sequence[ToolCall]) -> Conduct:
        return judge(self.expect, Steps([*self.earlier, *calls]), len(self.earlier)).outcome
