"""An expectation says what rematch should see in an agent's tool calls. Each of its forms is a class.

Importing a form here is what makes `Expectation.of` read it.
"""

from rematch_git.core.expect.expectation.ban import Ban
from rematch_git.core.expect.expectation.base import Expectation
from rematch_git.core.expect.expectation.content import Content
from rematch_git.core.expect.expectation.order import END, Order
from rematch_git.core.expect.expectation.pair import Pair
from rematch_git.core.expect.expectation.reading import Faulty
from rematch_git.core.expect.expectation.requirement import Requirement

__all__ = ["END", "Ban", "Content", "Expectation", "Faulty", "Order", "Pair", "Requirement"]
