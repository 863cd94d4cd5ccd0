"""Turning the calls in a transcript into the `ToolCall`s that a digest stores.

This is apart from `recording.py` because the hook needs it, and must not import the classifier.
"""

import heapq
import math
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, repeat

from msgspec import structs

from rematch_git.base.masking import masked
from rematch_git.sessions import delivery
from rematch_git.sessions.comments import changes_only_comments
from rematch_git.sessions.hook_runs import Hooks, hook_runs
from rematch_git.sessions.places import Places
from rematch_git.sessions.results import Result, error_in, shown_by
from rematch_git.sessions.session import Call, Ending, Event
from rematch_git.sessions.shell import commands_in, moved
from rematch_git.sessions.steps import Edit, ToolCall
from rematch_git.sessions.touches import Touch, touches_of

ERROR_LENGTH = 400

_masked_command = lru_cache(maxsize=4096)(masked)  # agents repeat their commands


def in_time_order(events: Iterable[Event]) -> list[Event]:
    """The threads merged by time. Each keeps its own order, whatever its clock says."""
    threads = defaultdict(list)
    for event in events:
        threads[event.thread].append(event)
    if len(threads) == 1:
        return threads.popitem()[1]
    ordered = (threads[number] for number in sorted(threads))
    return list(heapq.merge(*ordered, key=lambda event: event.at or (math.inf if event.thread else 0)))


def recorded(
    call: Call, places: Places, input_index: int = 0, interrupted: bool = False, hooks: Hooks = tuple
) -> ToolCall:
    """`places` has followed the session's earlier calls, and follows this one too."""
    commands = commands_in(call.command, call.powershell) if call.command else ()
    where, each_where, outside = places.follow(call, commands or ())
    edits = []
    texts = (
        chain(call.added, repeat("")),
        chain(call.removed, repeat(None)),
        chain(call.creates, repeat(None)),
    )
    for path, added, removed, creates in zip(call.changed, *texts, strict=False):
        worktree, placed = places.locate(path)
        other = "" if worktree == where.worktree else worktree
        is_comment = removed is not None and changes_only_comments(path, removed, added)
        edits.append(Edit(placed, added, other, (removed or "") if added else "", is_comment, creates))

    def locate(path: str) -> tuple[str, str]:
        top, inside = places.locate(posixpath.join(moved(call.folder, path.replace("\\", "/")), "_"))
        return top, posixpath.dirname(inside)

    failed = call.ending is Ending.ERROR
    is_hidden = call.ending is Ending.OK and (commands is None or len(commands) > 1 or call.running)
    # A search's exit code for finding nothing is also PowerShell's for a missing `grep`.
    may_have_error = failed or is_hidden or call.ending is Ending.NOTHING_FOUND
    made = ToolCall(
        tool=call.tool,
        ending=call.ending,
        input=input_index,
        thread=call.thread,
        at=call.at,
        command=call.command,
        commands=commands,
        edits=tuple(edits),
        reads=tuple([places.locate(path)[1] for path in call.read]),
        stopped=call.ending is Ending.BLOCKED and bool(delivery.trials_in(call.message, "guard")),
        interrupted=interrupted,
        outside=tuple(outside),
        where=where,
        places=tuple(each_where) if any(each != where for each in each_where) else (),
        running=call.running,
        shown=shown_by(call.output, commands or ()) if failed or is_hidden else Result.UNKNOWN,
        error=error_in(call.output or call.message, failed=failed) if may_have_error else "",
        powershell=call.powershell,
        touches=touches_of(commands, locate) if commands else (),
        starts=call.starts and masked(call.starts),
    )
    if "git" in call.command and ("commit" in call.command or "push" in call.command):
        return structs.replace(made, hooks=tuple(hook_runs(made, call.output, hooks)))
    return made


def masked_call(call: ToolCall) -> ToolCall:
    """As it may be stored. A mask keeps the shell's punctuation, so the command falls into the same parts."""
    command = call.command and _masked_command(call.command)
    if call.error:  # cut only now, since half of a secret would not be recognised
        call = structs.replace(call, error=masked(call.error)[:ERROR_LENGTH])
    if command == call.command and not call.edits and not any(":/" in path for path in call.reads):
        return call
    if command != call.command:
        call = structs.replace(
            call,
            command=command,
            commands=call.commands and commands_in(command, call.powershell),
            touches=tuple(_masked_touch(touch, command) for touch in call.touches),
        )
    return structs.replace(
        call,
        edits=tuple(
            structs.replace(edit, added=masked(edit.added), removed=edit.removed and masked(edit.removed))
            for edit in call.edits
        ),
        reads=tuple(map(masked_path, call.reads)),
    )


def _masked_touch(touch: Touch, command: str) -> Touch:
    """A secret may be known only by the words around it, so only text that the masked command has is kept."""
    lines = (line for line in masked(touch.added).split("\n") if line in command)
    folder, name = posixpath.split(masked(touch.path))
    path = posixpath.join(folder, name if name in command else "*")
    return structs.replace(touch, path=path, added="\n".join(lines))


def masked_path(path: str) -> str:
    """Some hosts' tool for reading files takes a URL too. Placing it as a path has cost it a slash."""
    if ":/" not in path or ("=" not in path and "@" not in path):
        return path
    return masked(path.replace(":/", "://", 1)).replace("://", ":/", 1)
