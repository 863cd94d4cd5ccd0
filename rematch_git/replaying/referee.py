"""Decides when a run has followed or broken the lesson, so that it can be stopped early."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rematch_git.expectations.forms import Ban, Expectation
from rematch_git.expectations.judge import Conduct, Judgement, judge, together
from rematch_git.sessions.steps import Steps, ToolCall


@dataclass(frozen=True, slots=True)
class Referee:
    expects: Sequence[Expectation]
    earlier: Sequence[ToolCall] = ()  # the past session's calls before the replayed prompt
    occasions: int = 1  # how many occasions a run must follow to get as far as the original
    to_the_end: bool = False  # a check is to run on the finished work

    def settled(self, calls: Sequence[ToolCall]) -> Conduct | None:
        """Return the run's outcome if the last call, which is about to run, decides it.

        None lets the run go on.
        """
        at_once = [each for each in self.expects if not each.settled_at_end]
        stopping = [each for each in at_once if isinstance(each, Ban) or not self.to_the_end]
        if self._judged(stopping, calls).broken:
            return Conduct.BROKEN
        # A followed pair stays followed. An order can be broken again, if its `after` step comes once more.
        if self.to_the_end or any(each.followed_only_at_end for each in self.expects):
            return None
        judged = self._judged(self.expects, calls)
        is_far_enough = sum(bool(each.step) for each in judged.occasions) >= self.occasions
        return Conduct.FOLLOWED if is_far_enough and not judged.broken else None

    def at_end(self, calls: Sequence[ToolCall]) -> Conduct:
        return self._judged(self.expects, calls).outcome

    def _judged(self, expects: Iterable[Expectation], calls: Sequence[ToolCall]) -> Judgement:
        steps = Steps([*self.earlier, *calls])
        return together(judge(each, steps, len(self.earlier)) for each in expects)
