"""What the agent did: its tool calls as a digest stores them, and the steps that they are made of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

from msgspec import Struct

from rematch_git.sessions.session import Ending
from rematch_git.sessions.shell import Command, base_name

SKILL_ADDRESS = "skill://"
_RAN = (Ending.OK, Ending.ERROR, Ending.NOTHING_FOUND)


class Edit(Struct, frozen=True, omit_defaults=True, gc=False):
    path: str
    added: str = ""  # the lines that were not there before


class ToolCall(Struct, frozen=True, omit_defaults=True, gc=False):
    """One call of a tool. A path is relative to the top of its worktree, or absolute if it is in none."""

    tool: str
    ending: Ending = Ending.OK
    input: int = 0  # the index of the human input that it followed; -1 for what a fork inherited
    thread: int = 0  # 0 for the main agent; each subagent has a number of its own
    at: float = 0.0
    command: str = ""  # the whole text of a shell call
    commands: tuple[Command, ...] | None = ()  # None when that could not be parsed
    edits: tuple[Edit, ...] = ()  # whether or not they were made
    reads: tuple[str, ...] = ()
    stopped: bool = False  # rematch blocked it
    interrupted: bool = False  # the user stopped the agent at this call
    outside: tuple[int, ...] = ()  # the indexes of the commands that work outside every worktree

    @property
    def edited(self) -> tuple[str, ...]:
        """The files in the worktree that the call changed, or tried to change."""
        return tuple(edit.path for edit in self.edits if is_inside(edit.path))

    @property
    def added(self) -> str:
        return "\n".join(edit.added for edit in self.edits)


class Action(StrEnum):
    RUN = "run"
    EDIT = "edit"
    READ = "read"
    TOOL = "tool"


class Step(Struct, frozen=True, gc=False):
    """One simple command of a shell call, one file that a call changes or reads, or another tool's call."""

    place: int  # its index among the session's steps
    action: Action
    call: ToolCall
    number: int  # the index of its call among the session's calls
    command: Command | None = None  # None for a RUN that could not be parsed
    path: str = ""
    text: str = ""  # the command's text, or the lines that the edit adds

    @property
    def elsewhere(self) -> bool:
        """Whether it is a command that works outside every worktree of the repository."""
        return any(self.call.commands and self.call.commands[at] is self.command for at in self.call.outside)

    @property
    def done(self) -> bool:
        """Whether the command ran, however it exited, or the edit, read or other call succeeded."""
        return self.call.ending in _RAN if self.action is Action.RUN else self.call.ending is Ending.OK

    @property
    def skill(self) -> str:
        """The name of the skill that the step opens. Empty if it opens none."""
        folder, _, name = self.path.rpartition("/")
        return folder.rpartition("/")[2] if name == "SKILL.md" and self.action is not Action.EDIT else ""

    def __str__(self) -> str:
        if self.action is Action.RUN:
            return self.text
        if self.action is Action.TOOL:
            return f"skill {self.skill}" if self.skill else self.call.tool
        return f"{self.action} {self.path}"


class Steps:
    """A session's steps in the order of time, indexed so that a pattern looks at few of them."""

    def __init__(self, calls: Iterable[ToolCall]) -> None:
        self.all: list[Step] = []
        self.by_action: dict[Action, list[Step]] = {action: [] for action in Action}
        self.by_program: dict[str, list[Step]] = defaultdict(list)
        self.unparsed: list[Step] = []
        for number, call in enumerate(calls):
            for action, command, path, text in list(_parts(call)) or [(Action.TOOL, None, "", "")]:
                self._add(Step(len(self.all), action, call, number, command, path, text))

    def _add(self, step: Step) -> None:
        self.all.append(step)
        self.by_action[step.action].append(step)
        if step.command:
            for program in {base_name(words[0]) for words in (step.command.words, *step.command.wrappers)}:
                self.by_program[program].append(step)
        elif step.action is Action.RUN:
            self.unparsed.append(step)

    def __iter__(self) -> Iterator[Step]:
        return iter(self.all)

    def __len__(self) -> int:
        return len(self.all)


def _parts(call: ToolCall) -> Iterator[tuple[Action, Command | None, str, str]]:
    commands: Sequence[Command | None] = (None,) if call.commands is None else call.commands
    # A shell call that applies a patch does so first: what follows it in the call checks the result.
    for edit in call.edits:
        yield Action.EDIT, None, edit.path, edit.added
    for command in commands:
        yield Action.RUN, command, "", command.text if command else call.command
    for path in call.reads:
        yield Action.TOOL if path.startswith(SKILL_ADDRESS) else Action.READ, None, path, ""


def is_inside(path: str) -> bool:
    """Whether a recorded path lies in a worktree."""
    return not path.startswith(("/", "~", SKILL_ADDRESS)) and path[1:3] != ":/"
