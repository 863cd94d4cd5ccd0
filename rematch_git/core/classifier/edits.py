"""The agent's uncommitted edits, and the Git commands that throw them away."""

import re

from rematch_git.core.session import Call, Ending, Event, Shell

_LONGEST_COMMAND = 2000
_GIT = re.compile(r"\bgit(?: +-[Cc] +\S{1,300}){0,3} +(restore|checkout|reset|commit)\b([^;&|\n]*)")


class Edits:
    def __init__(self) -> None:
        # A command may have run in any folder, so only the names of files and folders are compared.
        self._names: set[str] = set()

    def follow(self, event: Event) -> bool:
        """Take in the next event, and say whether it threw one of the edits away."""
        if isinstance(event, Call) and event.ending is Ending.OK:
            for path in event.changed:
                self._names.update(_names_in(path))
        elif not isinstance(event, Shell):
            return False
        if "git" not in event.command:
            return False
        thrown_away = False
        for verb, rest in _GIT.findall(event.command[:_LONGEST_COMMAND]) if self._names else ():
            if verb == "commit":
                self._names.clear()
            elif self._is_hit_by(verb, {argument.strip("'\"") for argument in rest.split()}):
                thrown_away = True
        return thrown_away

    def _is_hit_by(self, verb: str, arguments: set[str]) -> bool:
        if verb == "reset":
            return bool(self._names) and arguments - {"HEAD", "-q"} == {"--hard"}
        if verb == "checkout" and not any(argument == "--" or "." in argument for argument in arguments):
            return False  # a branch, even one named like a folder
        if arguments & {"--staged", "-S"} and not arguments & {"--worktree", "-W"}:
            return False
        named = {name for argument in arguments for name in _names_in(argument)[-1:]}
        return bool(self._names) and ("." in named or not self._names.isdisjoint(named))


def _names_in(path: str) -> list[str]:
    return [name for name in path.replace("\\", "/").split("/") if name]
