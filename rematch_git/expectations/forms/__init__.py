"""An expectation says what rematch should see in an agent's tool calls. Each of its forms is a class.

Importing a form here is what makes `Expectation.of` read it.
"""

from rematch_git.expectations.forms.ban import Ban
from rematch_git.expectations.forms.base import Expectation
from rematch_git.expectations.forms.content import Content
from rematch_git.expectations.forms.error import ErrorCheck
from rematch_git.expectations.forms.order import END, Order
from rematch_git.expectations.forms.pair import Pair
from rematch_git.expectations.forms.reading import Faulty
from rematch_git.expectations.forms.requirement import Requirement

__all__ = ["END", "Ban", "Content", "ErrorCheck", "Expectation", "Faulty", "Order", "Pair", "Requirement"]
