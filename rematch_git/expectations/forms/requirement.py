"""What an order and a pair share: some steps make another step due."""

from abc import abstractmethod

from rematch_git.expectations.forms.base import Expectation
from rematch_git.expectations.judge import Conduct, Occasion
from rematch_git.expectations.patterns import Pattern
from rematch_git.expectations.phrases import as_named, doing


class Requirement(Expectation):
    """Its verdict depends on earlier calls, so enforcement keeps a note of them."""

    must: Pattern

    @property
    @abstractmethod
    def due_after(self) -> Pattern | None:
        """The steps that make `must` due. None if it is due in every session."""

    @property
    def subject(self) -> Pattern:
        return self.must

    @property
    def openers(self) -> list[Pattern]:
        return [self.due_after] if self.due_after else []

    def _what_is_missing(self, occasion: Occasion) -> str:
        if occasion.conduct is Conduct.FOLLOWED:
            return ""
        return f", without {doing(as_named(self.must), ing=True)}"
