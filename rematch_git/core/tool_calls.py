"""A reader's calls as the record keeps them. The hook imports this, and not the rest of the recording."""

import heapq
import math
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence

from rematch_git.core import delivery
from rematch_git.core.session import (
    Call,
    Ending,
    Event,
)
from rematch_git.core.shell import commands_in
from rematch_git.core.steps import SKILL_ADDRESS, Edit, ToolCall, is_inside


def in_time_order(events: Iterable[Event]) -> list[Event]:
    """The threads merged by time. Each keeps its own order, whatever its clock says."""
    threads = defaultdict(list)
    for event in events:
        threads[event.thread].append(event)
    ordered = (threads[number] for number in sorted(threads))
    return list(heapq.merge(*ordered, key=lambda event: event.at or (math.inf if event.thread else 0)))


def recorded(
    call: Call, cwd: str, tops: Sequence[str], input_index: int = 0, interrupted: bool = False
) -> ToolCall:
    added = [*call.added, *[""] * len(call.changed)]
    return ToolCall(
        tool=call.tool,
        ending=call.ending,
        input=input_index,
        thread=call.thread,
        at=call.at,
        command=call.command,
        commands=commands_in(call.command) if call.command else (),
        edits=tuple(Edit(_placed(path, cwd, tops), added[at]) for at, path in enumerate(call.changed)),
        reads=tuple(_placed(path, cwd, tops) for path in call.read),
        stopped=call.ending is Ending.BLOCKED and bool(delivery.trials_in(call.message, "guard")),
        interrupted=interrupted,
        elsewhere=bool(call.command) and _is_elsewhere(call, cwd, tops),
    )


def _is_elsewhere(call: Call, cwd: str, tops: Sequence[str]) -> bool:
    """Whether the call makes a repository of its own, or every folder that it names is outside this one."""
    commands = [command.words for command in commands_in(call.command) or ()]
    named = [words[-1] for words in commands if words[0] == "cd" and words[1:]]
    named += [words[2] for words in commands if words[:2] == ("git", "-C") and words[2:]]
    folders = [posixpath.join(call.folder, name) for name in named or [""] * bool(call.folder)]
    is_outside = folders and not any(is_inside(_placed(f"{folder}/_", cwd, tops)) for folder in folders)
    return bool(is_outside) or any(words[:2] == ("git", "init") for words in commands)


def _placed(path: str, cwd: str, tops: Sequence[str]) -> str:
    """Relative to its worktree, if it is in one. A worktree may lie inside another, so the deepest wins."""
    path, cwd = path.replace("\\", "/"), cwd.replace("\\", "/")
    if path.startswith((SKILL_ADDRESS, "~/")):
        return path
    full = posixpath.normpath(path if path[1:3] == ":/" else posixpath.join(cwd, path))
    folders = [top.replace("\\", "/").rstrip("/") + "/" for top in tops]
    inside = [full.removeprefix(folder) for folder in folders if full.startswith(folder)]
    return min(inside, key=len, default=full)
