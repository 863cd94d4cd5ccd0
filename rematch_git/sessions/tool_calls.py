"""Turning the calls in a transcript into the `ToolCall`s that a digest stores.

This is apart from `recording.py` because the hook needs it, and must not import the classifier.
"""

import heapq
import math
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from rematch_git.base.masking import masked
from rematch_git.sessions import delivery
from rematch_git.sessions.session import Call, Ending, Event
from rematch_git.sessions.shell import commands_in, moved
from rematch_git.sessions.steps import SKILL_ADDRESS, Edit, ToolCall, is_inside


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
        outside=tuple(_outside(call, cwd, tops)) if call.command else (),
    )


def masked_call(call: ToolCall) -> ToolCall:
    """As it may be stored. A mask keeps the shell's punctuation, so the command falls into the same parts."""
    command = masked(call.command)
    if command == call.command and not call.edits and not any(":/" in path for path in call.reads):
        return call
    return structs.replace(
        call,
        command=command,
        commands=call.commands if command == call.command else call.commands and commands_in(command),
        edits=tuple(Edit(edit.path, masked(edit.added)) for edit in call.edits),
        reads=tuple(map(masked_path, call.reads)),
    )


def masked_path(path: str) -> str:
    """Some hosts' tool for reading files takes a URL too. Placing it as a path has cost it a slash."""
    if ":/" not in path or ("=" not in path and "@" not in path):
        return path
    return masked(path.replace(":/", "://", 1)).replace("://", ":/", 1)


def _outside(call: Call, cwd: str, tops: Sequence[str]) -> Iterator[int]:
    """The commands that work in a folder outside this repository, or in a repository that the call makes."""
    made: set[str] = set()
    for index, command in enumerate(commands_in(call.command) or ()):
        folder, words = moved(call.folder, command.folder), command.words
        if words[:2] == ("git", "-C") and words[2:]:
            folder, words = moved(folder, words[2]), ("git", *words[3:])
        if words[:2] == ("git", "init"):
            made.update(posixpath.normpath(moved(folder, name)) for name in ("", *words[2:]))
        if folder and (
            posixpath.normpath(folder) in made or not is_inside(_placed(f"{folder}/_", cwd, tops))
        ):
            yield index


def _placed(path: str, cwd: str, tops: Sequence[str]) -> str:
    """Relative to its worktree, if it is in one. A worktree may lie inside another, so the deepest wins."""
    path, cwd = path.replace("\\", "/"), cwd.replace("\\", "/")
    if path.startswith(SKILL_ADDRESS):
        return path
    full = posixpath.normpath(path if path[1:3] == ":/" or path[:2] == "~/" else posixpath.join(cwd, path))
    folders = [top.replace("\\", "/").rstrip("/") + "/" for top in tops]
    if full.startswith("~/"):  # no transcript says where home was, but it may be any folder above a worktree
        folders = [f"~{top[at:]}" for top in folders for at, sign in enumerate(top[:-1]) if sign == "/"]
    inside = [full.removeprefix(folder) for folder in folders if full.startswith(folder)]
    return min(inside, key=len, default=full)
