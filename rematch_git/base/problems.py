"""What is wrong with a file, and where."""

from dataclasses import dataclass

from rematch_git.base.errors import RematchError


@dataclass(frozen=True, slots=True)
class Problem:
    path: str  # relative to the top of the repository
    line: int
    cause: str
    remedy: str = ""

    @classmethod
    def of(cls, path: str, line: int, message: str) -> "Problem":
        """Make a problem from a message of the form "cause; remedy".

        Only the cause may quote the user's file.
        """
        cause, _, remedy = message.rpartition("; ")
        return cls(path, line, cause, remedy) if cause else cls(path, line, message)

    @property
    def message(self) -> str:
        return "; ".join(filter(None, (self.cause, self.remedy)))

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class BadFile(RematchError):
    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem
