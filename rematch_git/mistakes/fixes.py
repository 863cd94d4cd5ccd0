"""Finds what worked after a slip: the most similar call that succeeded soon afterwards."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice, takewhile

from rematch_git.mistakes.known_errors import MAIN_BRANCH, Kind, known_errors
from rematch_git.mistakes.slips import NAME, Slip, error_lines, head_of, main_commands, where_of
from rematch_git.sessions.session import Ending
from rematch_git.sessions.shell import Command, base_name
from rematch_git.sessions.steps import ToolCall

CALLS_AHEAD = 6
_SIMILAR = 0.6
_LOOKING = ("which", "command", "type", "ls", "find", "test", "[", "echo", "grep", "rg", "cat")
# What a missing file's sibling must not be, since an agent should not be sent to read it.
_HOLDS_SECRETS = re.compile(
    r"(?i)\.env(?!.*(?:example|sample|template|dist))|secret|credential|\.(?:pem|key)$"
)


def calls_after(calls: Sequence[ToolCall], at: int) -> list[ToolCall]:
    """The next few calls of the same agent."""
    later = (calls[number] for number in range(at + 1, len(calls)))
    return list(islice((call for call in later if call.thread == calls[at].thread), CALLS_AHEAD))


def fix_for(slip: Slip, call: ToolCall, later: Sequence[ToolCall]) -> str | None:
    """What worked, without the arguments of the day, such as `gh pr diff --name-only`.

    After a refusal it is always None, because what worked then was often a way round a guard.
    """
    known = known_errors()
    if slip.kind in (Kind.IGNORED, Kind.DENIED) or known.refusing.search(call.error):
        return None
    worked = [each for each in later if each.ending is Ending.OK and not each.error]
    if slip.kind is Kind.PATH:
        return _similar_file(slip.culprit, worked)
    if not (failed := slip.command):
        return None
    found = [
        (_likeness(failed.words, command.words), fix)
        for each in worked
        for command in each.commands or ()
        if not _is_as_root(command)
        if (fix := _change(slip, failed, command, each)) and not known.bypassing.search(fix)
    ]
    return max(found, key=lambda each: each[0])[1] if found else None


def second_try(call: ToolCall, later: Sequence[ToolCall]) -> Iterator[tuple[Slip, str]]:
    """Yields a slip and its fix for an error of any wording, if the same command then worked.

    It must have been started in another way, as by `uv run`, or after exactly one other command.
    """
    commands, known = main_commands(call), known_errors()
    if call.ending is not Ending.ERROR or len(commands) != 1:
        return
    if (found := _retried(commands[0], later)) and not known.bypassing.search(found[1]):
        if known.refusing.search(call.error) or known.outages.search(call.error):
            return
        (kind, fix), head, line = found, head_of(commands[0]), next(iter(error_lines(call)), "")
        yield Slip(kind, head, fix if kind is Kind.PREPARATION else "", head, line, line, commands[0]), fix


def _retried(failed: Command, later: Sequence[ToolCall]) -> tuple[Kind, str] | None:
    between: list[Command] = []
    # After an edit, the code was at fault, and not the command.
    for each in takewhile(lambda each: not each.edits and not each.touches, later):
        if each.ending is not Ending.OK or each.error or len(each.commands or ()) != 1:
            continue
        for ran in (command for command in main_commands(each) if command.program not in _LOOKING):
            if _is_as_root(ran):
                return None
            if ran.words == failed.words:
                first = head_of(between[0]) if len(between) == 1 else ""
                prepares = first != head_of(failed) and known_errors().preparing.search(first)
                return (Kind.PREPARATION, _as_typed(between[0])) if prepares else None
            if right := _started_otherwise(failed, ran):
                return Kind.LAUNCHER, right
            between.append(ran)
    return None


def _is_as_root(command: Command) -> bool:
    return any(words[0] in ("sudo", "doas") for words in command.wrappers)


def _as_typed(command: Command) -> str:
    """The kind of call, with the program's path, as in `./gradlew build`."""
    return command.words[0] + head_of(command).removeprefix(command.program)


def _started_otherwise(failed: Command, worked: Command) -> str | None:
    """Such as `uv run pytest` after `pytest -q`, or `pnpm test` after `npm test`."""
    arguments, subcommands = failed.words[1:], head_of(failed).split()[1:]
    start = worked.words[: len(worked.words) - len(arguments)]
    if not start or worked.words[len(start) :] != arguments or start == failed.words[:1]:
        return None
    is_same_job = base_name(start[-1]).startswith(failed.program) or (subcommands and len(start) <= 2)
    # A program's absolute path may only get past a wrapper that guards it.
    are_plain = all(re.fullmatch(r"-m|(?:[.\w]+/)*[a-z][\w:-]*", word) for word in start)
    return " ".join([*start, *subcommands]) if is_same_job and are_plain else None


def _change(slip: Slip, failed: Command, worked: Command, call: ToolCall) -> str | None:
    """The way in which the command that worked differs, if it does the job of the one that failed."""
    head = head_of(worked)
    match slip.kind:
        case Kind.PROGRAM | Kind.MODULE:
            return _other_start(slip, failed, worked, call)
        case Kind.TASK:
            return _other_task(slip, failed, worked)
        case Kind.BRANCH if worked.program == "git":
            others = re.findall(rf"(?<![\w/-]){MAIN_BRANCH}", " ".join(worked.words[2:5]))
            is_same_job = head == slip.head and others and slip.culprit not in others
            return str(others[0]) if is_same_job else None
        case Kind.GLOB if slip.culprit.startswith("--"):
            quoted = re.search(rf"""{re.escape(slip.culprit[:-1])}["']""", worked.text)
            return f"{head} {slip.culprit[:-1]}'{slip.named.partition('=')[2]}'" if quoted else None
        case Kind.FOLDER if head == slip.head != "cd":
            return f"cd <top folder> && {head}" if where_of(worked, call).folder == "" else None
        case Kind.OPTION | Kind.OTHER if head == slip.head and _operands(failed) == _operands(worked):
            return _other_options(slip, failed, worked)
    return None


def _other_task(slip: Slip, failed: Command, worked: Command) -> str | None:
    """One whose name is much like the missing one's. `reset` is not another name for `test`."""
    start = slip.head.split()[:-1]
    words = (
        worked.words[: len(start) + 1]
        if [*worked.words[: len(start)]] == start
        else _as_typed(worked).split()
    )
    task, wrong = words[-1], slip.culprit
    if worked.program != failed.program or len(words) < 2 or task == wrong:
        return None
    is_alike = _likeness(wrong, task) >= _SIMILAR and (task[0] == wrong[0] or wrong in task)
    return " ".join(words) if is_alike else None


def _other_options(slip: Slip, failed: Command, worked: Command) -> str | None:
    if "--" not in failed.words and "--" in worked.words[: _place(slip.culprit, worked.words)]:
        return f"{slip.head} -- {slip.culprit}"
    added = [option for option in _options(worked) if option not in _options(failed)]
    if slip.kind is Kind.OTHER and not all(map(known_errors().selecting.fullmatch, added)):
        return None
    return " ".join([slip.head, *added]) if added and slip.culprit not in added else None


def _place(word: str, words: Sequence[str]) -> int:
    return words.index(word) if word and word in words else 0


def _other_start(slip: Slip, failed: Command, worked: Command, call: ToolCall) -> str | None:
    """The words that started the same program, such as `python3`, `.venv/bin/python` or `uv run python`."""
    if worked.program in _LOOKING or failed.words[1:2] == ("--version",):
        return None
    if "-" in slip.head and worked.words[:2] == tuple(slip.head.split("-")):  # as `docker compose`
        return " ".join(worked.words[:2])
    name = slip.head.rstrip("0123456789.")
    for at, word in enumerate(worked.words[:3]):
        if base_name(word).rstrip("0123456789.") in (name, f"g{name}", f"{name}w"):  # `gsed`, `gradlew`
            start = " ".join(worked.words[: at + 1]).removeprefix(f"{call.where.worktree}/")
            is_runner = not at or worked.words[at - 1] in ("run", "exec", "npx", "bunx", "uvx", "-m", "x")
            does_the_job = slip.kind is Kind.PROGRAM or slip.culprit in worked.text
            is_new = start not in (slip.head, failed.words[0])
            return re.sub(r"^\./(?=.*/)", "", start) if is_runner and does_the_job and is_new else None
    return None


def _similar_file(missing: str, worked: Sequence[ToolCall]) -> str | None:
    """A file that was read next, and has the same name elsewhere, or a similar one in the same folder."""
    folder, name = posixpath.split(missing)
    alike = [
        path
        for call in worked
        for path in call.reads
        if path != missing and not _HOLDS_SECRETS.search(path)
        if (posixpath.dirname(path) == folder and _likeness(name, posixpath.basename(path)) >= _SIMILAR)
        or (posixpath.basename(path) == name and _likeness(missing, path) >= _SIMILAR)
    ]
    return max(alike, key=lambda path: _likeness(missing, path), default=None)


def _options(command: Command) -> list[str]:
    """Without their values, which may be joined to a short option, as in `-v-1d`."""
    found = (
        re.match(r"--[a-zA-Z][\w-]*|-[a-z][a-z-]*(?=$|=)|-[a-zA-Z]{1,4}$|-[a-zA-Z]", word)
        for word in command.words[1:]
    )
    return [option[0] for option in found if option]


def _operands(command: Command) -> list[str]:
    return [word for word in command.words[1:] if not word.startswith("-") and not NAME.fullmatch(word)]


def _likeness(one: Sequence[str], other: Sequence[str]) -> float:
    return SequenceMatcher(None, one[:200], other[:200]).ratio()
