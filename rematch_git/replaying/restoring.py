"""Restores the files as they were at a past prompt: a commit, plus the agent's edits since that commit."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import takewhile

from rematch_git.expectations.patterns import Pattern
from rematch_git.hosts.past_files import PastEdit, PastRead
from rematch_git.replaying.moments import LeftOut, Unusable
from rematch_git.sessions.session import Ending
from rematch_git.sessions.steps import Action, Steps, ToolCall

# Commands that are known to change files. Changes by other commands are noticed when the agent reads the
# file.
_CHANGING = Pattern(
    Action.RUN,
    (
        "git am|apply|checkout|cherry-pick|clean|merge|mv|pull|rebase|reset|restore|revert|rm|stash|switch",
        "gh pr checkout",
        "sed|perl -i",
        "mv|cp|rm|patch",
    ),
    unless=r"\A(?:git (?:checkout -b|switch -c) \S+|git stash (?:list|show).*|rm (?:-\w+ )*/tmp/\S+)\Z",
)


_COMMITTING = Pattern(Action.RUN, ("git commit",), unless="--amend|--allow-empty")


Files = dict[str, str | None]  # by path; None for one that is not there


def changes_files(calls: Iterable[ToolCall]) -> list[float]:
    """The times of the calls that ran a command which changes files."""
    return [step.call.at for step in _CHANGING.among(Steps(calls)) if step.done]


def commits_earlier_work(turn: Iterable[ToolCall]) -> bool:
    """Whether a turn commits before it has changed anything, as after "commit this"."""
    untouched = Steps(takewhile(lambda call: not call.edits, turn))
    commits = [step for step in _COMMITTING.among(untouched) if step.call.ending is Ending.OK]
    programs = {
        step.command.program
        for step in untouched
        if step.command and commits and step.place < commits[0].place
    }
    return bool(commits) and programs <= {"git", "cd", "ls", "cat", "head", "tail", "grep", "echo"}


def restored(
    touches: Iterable[PastEdit | PastRead], committed: Callable[[str], str | None], since: float, until: float
) -> tuple[Files, int]:
    """Return the files that differed from the commit at `until`, and how many of the agent's reads confirm
    them.

    `since` is the commit's time. Reads and edits after `until` are checked too, up to each file's next
    change.
    """
    files: Files = {}
    committed, confirmed, changed_later = cache(committed), 0, set()
    before_commit: dict[str, PastEdit] = {}
    for touch in touches:
        if touch.at < since:
            before_commit |= {touch.path: touch} if isinstance(touch, PastEdit) else {}
        elif touch.path not in changed_later:
            text = files[touch.path] if touch.path in files else committed(touch.path)
            if isinstance(touch, PastEdit) and touch.at < until:
                files[touch.path] = _applied(touch, text)
                continue
            lines = touch.lines if isinstance(touch, PastRead) else tuple(old for old, _ in touch.swaps[:1])
            if lines and not _holds(text, lines):
                raise Unusable(LeftOut.DIFFERS)
            confirmed += bool(lines)
            changed_later |= {touch.path} if isinstance(touch, PastEdit) else set()
    for path, change in before_commit.items():
        written = [change.text] if change.text else [new for _, new in change.swaps[-1:]]
        if path not in files and written and not _holds(committed(path), written):
            raise Unusable(LeftOut.EDITS)  # the commit left this edit out
    return files, confirmed


def _applied(change: PastEdit, text: str | None) -> str | None:
    if not change.swaps:
        return change.text
    for old, new in change.swaps:
        if text and "\r\n" in text and "\r" not in old:
            old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
        if text is None or old not in text:
            raise Unusable(LeftOut.EDITS)
        text = text.replace(old, new, -1 if change.everywhere else 1)
    return text


def _holds(text: str | None, parts: Iterable[str]) -> bool:
    """Whether the text contains every line of the parts, ignoring outer blanks, which hosts and formatters
    change.
    """
    return text is not None and all(line.strip() in text for part in parts for line in part.split("\n"))
