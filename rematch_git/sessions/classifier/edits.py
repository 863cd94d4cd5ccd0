"""The agent's uncommitted edits, and the Git commands that throw them away."""

from functools import lru_cache

from rematch_git.sessions.run_patterns import RunPattern
from rematch_git.sessions.session import Call, Ending, Event, Shell
from rematch_git.sessions.shell import commands_in

_VERBS = {verb: RunPattern(f"git {verb}") for verb in ("restore", "checkout", "reset", "commit")}


class Edits:
    def __init__(self) -> None:
        # A command may have run in any folder, so only the names of files and folders are compared.
        self._names: set[str] = set()

    def follow(self, event: Event) -> bool:
        """Take in the next event, and say whether it threw one of the edits away."""
        if type(event) is Call and event.ending is Ending.OK:
            for path in event.changed:
                self._names.update(_names_in(path))
        elif type(event) is not Shell:
            return False
        if not (self._names and "git" in event.command and any(verb in event.command for verb in _VERBS)):
            return False
        thrown_away = False
        for command in commands_in(event.command) or ():
            named = (word for word in command.words if word in _VERBS)
            verb = next((verb for verb in named if _VERBS[verb].matches(command)), "")
            if verb == "commit":
                self._names.clear()
            elif verb and self._is_hit_by(verb, set(command.words[command.words.index(verb) + 1 :])):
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


@lru_cache(maxsize=1_000)
def _names_in(path: str) -> list[str]:
    return [name for name in path.replace("\\", "/").split("/") if name]
