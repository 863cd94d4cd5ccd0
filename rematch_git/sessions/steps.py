"""What the agent did: its tool calls as a digest stores them, and the steps that they are made of."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from rematch_git.sessions.git_commands import commit_message
from rematch_git.sessions.meanings import Meaning, in_a_script, layers, meanings_of, programs_of
from rematch_git.sessions.results import Result, checks_among, is_side_program, leads_to
from rematch_git.sessions.session import Ending
from rematch_git.sessions.shell import UNSEEN, Command, base_name
from rematch_git.sessions.touches import How, Touch, given, needs_the_file

SKILL_ADDRESS = "skill://"
SUBAGENT = "subagent:"  # with a type after it, this names the call that starts such a subagent
RAN = (Ending.OK, Ending.ERROR, Ending.NOTHING_FOUND)


class Where(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where something ran. `Where()` means that nothing is known."""

    worktree: str = ""  # its top folder; empty if that is not known, or if the folder is in no worktree
    folder: str | None = None  # relative to the top, which is ""; absolute if it is in no worktree
    branch: str = ""  # empty if it is not known, or if HEAD is detached


class Edit(Struct, frozen=True, omit_defaults=True, gc=False):
    path: str
    added: str = ""  # the lines that were not there before
    worktree: str = ""  # set if the file is in another worktree than the one in which the call starts
    removed: str = ""  # the lines that `added` replaces, where they are known
    comments_only: bool = False
    creates: bool | None = None  # whether the file did not exist before; None if the host does not show it


class HookRun(Struct, frozen=True, omit_defaults=True, gc=False):
    """The commands that a Git hook ran for a commit or a push."""

    index: int  # of the Git command among its call's commands
    commands: tuple[Command, ...]
    certain: bool = True  # False if the hook may have run, and the transcript does not show whether it did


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
    where: Where = Where()  # where the call starts
    places: tuple[Where, ...] = ()  # where each command runs; empty if all run where the call starts
    running: bool = False  # it went on in the background, or the host does not show its exit code
    shown: Result = Result.UNKNOWN  # what the output says about the one check among the commands
    error: str = ""  # the first lines of an error, also of one whose exit code a pipe hid
    powershell: bool = False  # the command is known to be in PowerShell, and not in Bash
    touches: tuple[Touch, ...] = ()  # the files that the commands read or write
    # The commands in the project's scripts and tasks, each with the index of the command that calls it.
    scripted: tuple[tuple[int, tuple[str, ...]], ...] = ()
    hooks: tuple[HookRun, ...] = ()
    starts: str = ""  # the type of the subagent that it starts, if the call names one

    @property
    def edited(self) -> tuple[str, ...]:
        """The files in the worktree that the call changed, or tried to change."""
        return tuple(edit.path for edit in self.edits if is_inside(edit.path))

    @property
    def touched(self) -> tuple[str, ...]:
        """The files that its shell commands read or change, where they are named."""
        if not self.touches:
            return ()
        unnamed = (How.MAY_READ, How.MAY_CHANGE, How.COMMITS_WITH)
        return tuple(each.path for each in self.touches if each.how not in unnamed and "*" not in each.path)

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
    index: int = 0  # of the command among its call's commands, or of the edit among its edits
    touch: Touch | None = None  # set if the command at `index` reads or edits the file
    message: str | None = None  # that of a `git commit`, with UNSEEN for each part that is not visible

    @property
    def meanings(self) -> tuple[Meaning, ...]:
        """The command in all its spellings, and the commands that it starts."""
        if not self.command:
            return ()
        own = meanings_of(self.command, self.where.branch, self.message)
        if not self.call.scripted:
            return own
        return own + in_a_script(tuple(words for index, words in self.call.scripted if index == self.index))

    @property
    def texts(self) -> tuple[str, ...]:
        """Where a regular expression is searched. A commit is also spelled with its message after `-m`."""
        return (self.text,) if self.message is None else (self.text, f'git commit -m "{self.message}"')

    @property
    def partly_seen(self) -> bool:
        """Whether some of the added text, or of the commit's message, is not visible in the session."""
        return self.touch.how is How.CHANGES if self.touch else UNSEEN in (self.message or "")

    @property
    def where(self) -> Where:
        """Where the command runs. For an edit, the worktree and folder of its file."""
        call = self.call
        if self.action is Action.RUN and self.index < len(call.places):
            return call.places[self.index]
        if self.action is not Action.EDIT:
            return call.where
        folder = posixpath.dirname(self.path)
        other = (self.touch or call.edits[self.index]).worktree
        if other and other != call.where.worktree:
            return Where(other, folder)
        return Where(call.where.worktree, folder, call.where.branch)

    @property
    def edit(self) -> Edit | None:
        return self.call.edits[self.index] if self.action is Action.EDIT and not self.touch else None

    @property
    def creates(self) -> bool | None:
        """Whether an edit makes a new file. None where that does not show, as with `cp` or `>`."""
        if self.edit:
            return self.edit.creates
        if not (self.touch and self.call.commands and self.touch.how is How.CHANGES):
            return None
        return False if needs_the_file(self.call.commands[self.index], self.path) else None

    @property
    def thread(self) -> int:
        """Who ran it: 0 for the main agent, and a number of its own for each subagent."""
        return self.call.thread

    @property
    def result(self) -> Result:
        """Whether it succeeded. Where the call's exit code is not this command's, its output may tell."""
        call, commands = self.call, self.call.commands or ()
        if not self.done:
            return Result.FAILED
        if not self.command:
            return Result.UNKNOWN if self.action is Action.RUN else Result.PASSED
        if not call.running and leads_to(commands, self.index, len(commands)):
            if call.ending is Ending.OK and self.command.joint != "||":
                return Result.PASSED
            others = (each for each in commands if each is not self.command)
            if call.ending is Ending.ERROR and all(map(is_side_program, others)):
                return Result.FAILED
        return call.shown if checks_among(commands) == [self.index] else Result.UNKNOWN

    @property
    def elsewhere(self) -> bool:
        """Whether it is a command that works outside every worktree of the repository."""
        return self.action is Action.RUN and self.index in self.call.outside

    @property
    def done(self) -> bool:
        """Whether the command ran, however it exited, or the edit, read or other call succeeded."""
        call = self.call
        if self.touch and call.ending is Ending.ERROR:  # a later command may be the one that failed
            return self.index < len(call.commands or ()) - 1
        return call.ending in RAN if self.action is Action.RUN or self.touch else call.ending is Ending.OK

    @property
    def skill(self) -> str:
        """The name of the skill that the step opens. Empty if it opens none."""
        folder, _, name = self.path.rpartition("/")
        return folder.rpartition("/")[2] if name == "SKILL.md" and self.action is not Action.EDIT else ""

    @property
    def subagent(self) -> str:
        """Such as `subagent:reviewer`, if the step starts one. Empty otherwise."""
        return self.call.starts and SUBAGENT + self.call.starts

    def __str__(self) -> str:
        if self.action is Action.RUN:
            return self.text
        if self.action is Action.TOOL:
            return f"skill {self.skill}" if self.skill else self.subagent or self.call.tool
        return f"{self.action} {self.path}"


class Steps:
    """A session's steps in the order of time, indexed so that a pattern looks at few of them."""

    def __init__(self, calls: Iterable[ToolCall]) -> None:
        self.all: list[Step] = []
        self.by_action: dict[Action, list[Step]] = {action: [] for action in Action}
        self.by_program: dict[str, list[Step]] = defaultdict(list)
        self.unparsed: list[Step] = []
        # Files that a command may have read or changed, and those that it generated. They are not in `all`.
        self.unnamed: list[Step] = []
        # The steps that each pattern has matched. Many expectations share one, such as `git commit`.
        self.matched: dict[object, list[Step]] = {}
        self._written: dict[str, str | None] = {}  # what each file holds, if the session shows all of it
        self.with_hooks: list[Step] = []  # the commits and pushes for which a Git hook ran commands
        for number, call in enumerate(calls):
            self._add_call(call, number)

    def _add_call(self, call: ToolCall, number: int) -> None:
        first = len(self.all)
        # A shell call that applies a patch does so first: what follows it in the call checks the result.
        for index, edit in enumerate(call.edits):
            self._add(Step(len(self.all), Action.EDIT, call, number, None, edit.path, edit.added, index))
            is_whole = call.tool == "write" and edit.path not in self._written
            self._written[edit.path] = edit.added if is_whole else None
        if call.commands is None:
            self._add(Step(len(self.all), Action.RUN, call, number, text=call.command))
        touches = defaultdict(list)
        for touch in call.touches:
            touches[touch.command].append(touch)
        for index, command in enumerate(call.commands or ()):
            # Its files come first, so that `make test > log` does not count as an edit after the tests.
            for touch in touches.get(index, ()):
                self._add_touch(call, number, touch)
            message = self._message(call, index) if "commit" in command.words else None
            self._add(
                Step(len(self.all), Action.RUN, call, number, command, "", command.text, index, None, message)
            )
        for path in call.reads:
            if not any(touch.path == path for touch in call.touches):
                action = Action.TOOL if path.startswith(SKILL_ADDRESS) else Action.READ
                self._add(Step(len(self.all), action, call, number, path=path))
        if len(self.all) == first:
            self._add(Step(first, Action.TOOL, call, number))

    def _add_touch(self, call: ToolCall, number: int, touch: Touch) -> None:
        if touch.how is How.COMMITS_WITH:
            return
        action = Action.READ if touch.how in (How.READS, How.MAY_READ) else Action.EDIT
        step = Step(len(self.all), action, call, number, None, touch.path, touch.added, touch.command, touch)
        if touch.how in (How.MAY_READ, How.MAY_CHANGE, How.GENERATES):
            self.unnamed.append(step)
        else:
            self._add(step)
        if action is Action.EDIT:
            self._written[touch.path] = touch.added if touch.how is How.WRITES else None

    def _message(self, call: ToolCall, index: int) -> str | None:
        commands = call.commands or ()
        words = layers(commands[index].words)[-1].words
        if base_name(words[0]) != "git":
            return None
        files = [each.path for each in call.touches if (each.command, each.how) == (index, How.COMMITS_WITH)]
        text = self._written.get(files[0]) if files else given(commands, index)
        return commit_message(words, commands[index], text)

    def _add(self, step: Step) -> None:
        self.all.append(step)
        self.by_action[step.action].append(step)
        if step.command:
            if step.call.hooks and any(run.index == step.index for run in step.call.hooks):
                self.with_hooks.append(step)
            programs = programs_of(step.command)
            if step.call.scripted:
                programs = {base_name(meaning.words[0]) for meaning in step.meanings}
            for program in programs:
                self.by_program[program].append(step)
        elif step.action is Action.RUN:
            self.unparsed.append(step)

    @cached_property
    def made_at(self) -> dict[str, int]:
        """For each file that the session created or may have created, the place of that step."""
        makers = (step for step in reversed(self.by_action[Action.EDIT]) if step.done)
        return {step.path: step.place for step in makers if step.creates is not False}

    @cached_property
    def spans(self) -> dict[int, tuple[int, int]]:
        """For each thread, the places of its first and its last step."""
        first = {step.call.thread: step.place for step in reversed(self.all)}
        return {step.call.thread: (first[step.call.thread], step.place) for step in self.all}

    def __iter__(self) -> Iterator[Step]:
        return iter(self.all)

    def __len__(self) -> int:
        return len(self.all)


def is_inside(path: str) -> bool:
    """Whether a recorded path lies in a worktree."""
    return not path.startswith(("/", "~", SKILL_ADDRESS)) and path[1:3] != ":/"
