"""What is wrong with a file, and where."""

from dataclasses import dataclass

from rematch_git.core.errors import RematchError


@dataclass(frozen=True, slots=True)
class Problem:
    path: str  # relative to the top of the repository
    line: int
    message: str  # the cause and the way out

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class BadFile(RematchError):
    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem
