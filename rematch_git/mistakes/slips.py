"""Names the cause of one failed tool call. A slip is one occurrence of a mistake."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from rematch_git.mistakes.known_errors import Kind, known_errors
from rematch_git.sessions.results import ERROR_LINES, is_side_program
from rematch_git.sessions.session import Ending
from rematch_git.sessions.shell import Command
from rematch_git.sessions.steps import RAN, SKILL_ADDRESS, ToolCall, Where, is_inside

NAME = re.compile(r"[a-z][\w:-]*")
ANY_COMMAND = "*"  # the kind of call that an error of the shell itself belongs to
_EXIT_LINE = re.compile(r"(?:exit code|(?:command|process) exited with code|wall time)\b", re.IGNORECASE)
_NO_FILE = re.compile(r"does not exist|not found|no such file", re.IGNORECASE)
# The shell's name before an error, or the box that some programs draw around one.
_PREFIX = re.compile(r"^(?:\S*sh|\(eval\)):(?:\w+:)?(?:\d+:| line \d+:| \d+:)? |^[╷│╵] ?")
_TASK = re.compile(r":?[a-z][\w:-]*")
# After these words, the next one still says what kind of call it is.
_LEADING_ON = ("run", "exec", "compose", "artisan")
_INTO_A_CONTAINER = (("docker", "exec"), ("podman", "exec"), ("kubectl", "exec"))
# The parts of a message that differ between occurrences of one error.
PARTICULARS = re.compile(
    r"""\S*[/\\@]\S*|(?<!\w)'[^']*'|"[^"]*"|`[^`]*`|\b[0-9a-f]{7,}\b|(?<!HTTP )(?<!\d)\d+"""
)


@dataclass(frozen=True, slots=True)
class Slip:
    kind: Kind
    group: str  # slips of one kind, group and culprit have the same cause
    culprit: str  # such as an option or a path; empty if the error names none
    head: str  # the kind of call, such as `gh pr diff`; for another tool than the shell, its name
    line: str  # of the error
    wording: str  # the part of that line by which the error is recognised
    command: Command | None = None
    named: str = ""  # the culprit as the error spells it


def slips_in(call: ToolCall) -> list[Slip]:
    """The mistakes that a call's error shows. It reads the output, since a pipe can hide the exit code."""
    if not call.error or call.ending not in RAN or call.interrupted or call.edits:
        return []
    if not call.command:
        return list(_of_another_tool(call))
    if slips := list(_of_known_messages(call)):
        return slips
    if not call.commands:
        return []
    found: dict[str, Slip] = {}
    lowered = call.error.lower()
    for kind, keyword, shape in known_errors().shapes:
        for match in shape.finditer(call.error) if keyword in lowered else ():
            if (line := _line_at(call.error, match)) not in found and (slip := _shaped(kind, match, call)):
                found[line] = slip
    return list(found.values() or _announced(call))


def head_of(command: Command) -> str:
    """The program with its subcommands, such as `gh pr diff` or `npm run lint`."""
    words = command.words[1:]
    while command.program == "git" and words[:1] in (("-C",), ("-c",)):
        words = words[2:]
    if command.program.startswith("python") and words[:1] == ("-m",):
        return " ".join([command.program, *words[:2]])
    depth = known_errors().subcommands.get(command.program, 1)
    # What follows `docker exec` is a container's name.
    if words and words[0] in _LEADING_ON and (command.program, words[0]) not in _INTO_A_CONTAINER:
        depth += 1
    return " ".join(
        [command.program, *takewhile(NAME.fullmatch, words[: 1 if "api" in words[:1] else depth])]
    )


def main_commands(call: ToolCall) -> list[Command]:
    """The call's commands, without those that only prepare another or trim its output."""
    return [each for each in call.commands or () if each.joint != "|" and not is_side_program(each)]


def error_lines(call: ToolCall) -> list[str]:
    lines = (_PREFIX.sub("", line.strip()) for line in call.error.splitlines())
    return list(dict.fromkeys(line for line in lines if line and not _EXIT_LINE.match(line)))


def from_the_top(path: str, where: Where) -> str:
    """The path relative to the top of the worktree, if it lies in it."""
    if where.worktree and path.startswith(f"{where.worktree}/"):
        return path.removeprefix(f"{where.worktree}/")
    return posixpath.normpath(posixpath.join(where.folder or "", path)) if is_inside(path) else path


def where_of(command: Command, call: ToolCall) -> Where:
    return call.places[(call.commands or ()).index(command)] if call.places else call.where


def _line_at(error: str, match: re.Match[str]) -> str:
    line = error[error.rfind("\n", 0, match.start()) + 1 : match.end()] + error[match.end() :].split("\n")[0]
    return _PREFIX.sub("", " ".join(line.split()))


def _of_known_messages(call: ToolCall) -> Iterator[Slip]:
    for name, message in known_errors().messages.items():
        if not (match := message.error.search(call.error)):
            continue
        slip = Slip(Kind.MESSAGE, "", name, ANY_COMMAND, _line_at(call.error, match), match[0])
        if not message.command:
            yield slip
        elif command := next((c for c in call.commands or () if message.command.search(c.text)), None):
            yield replace(slip, head=head_of(command), command=command)


def _shaped(kind: Kind, match: re.Match[str], call: ToolCall) -> Slip | None:
    """The slip for a known shape of error, if one of the call's commands names its culprit."""
    named, line = match["culprit"], _line_at(call.error, match)
    culprit = _option(named, call) if kind is Kind.OPTION else named
    suspects = [each for each in call.commands or () if _names(kind, each, culprit)]
    if (
        kind is Kind.MODULE
        and not suspects
        and re.search(rf"(?:import|from) {re.escape(named)}\b", call.command)
    ):
        suspects = [each for each in call.commands or () if each.program.startswith("python")]
    if kind is Kind.VARIABLE:
        suspects = main_commands(call)[-1:] if re.fullmatch(r"[A-Z\d]+(?:_[A-Z\d]+)+", culprit) else []
    speaker = line.partition(":")[0]
    suspects = [each for each in suspects if each.program == speaker] or suspects
    if not suspects or (kind is Kind.OPTION and len({each.program for each in suspects}) > 1):
        return None
    command = suspects[0]
    slip = Slip(kind, "", culprit, head_of(command), line, match[0], command, named)
    match kind:
        case Kind.PROGRAM:
            return replace(slip, head=culprit)
        case Kind.OPTION | Kind.FIELD:
            return replace(slip, group=slip.head)
        case Kind.NAME:
            return replace(slip, group=command.program)
        case Kind.TASK:
            head = " ".join(command.words[: command.words.index(culprit) + 1])
            return replace(slip, group=command.program, head=head)
        case Kind.MODULE:
            return replace(slip, head=command.program) if NAME.fullmatch(culprit) else None
        case Kind.GLOB:
            # A real glob without a match only means that there are no such files.
            meant = re.search(r"^--[\w-]+=|\?(?=\w+=)|\[", culprit)
            return meant and replace(slip, culprit={"[": "[…]", "?": "?"}.get(meant[0], f"{meant[0]}*"))
        case Kind.SHELL:
            return replace(slip, culprit="echo ===" if named.startswith("=") else f"{named}=")
        case Kind.PATH:
            return _missing_path(slip, command, call)
    return slip


def _option(named: str, call: ToolCall) -> str:
    """Git and PowerShell name an option without its dashes."""
    if named[0] == "-":
        return named.partition("=")[0]
    return f"-{named}" if len(named) == 1 or f" -{named}" in call.command else f"--{named}"


def _names(kind: Kind, command: Command, culprit: str) -> bool:
    words = command.words
    match kind:
        case Kind.PROGRAM:
            return any(each[0] == culprit for each in (words, *command.wrappers))
        case Kind.OPTION:
            bundle = rf"|-[a-zA-Z]*{re.escape(culprit[1])}[a-zA-Z]*" if len(culprit) == 2 else ""
            spelled = re.compile(rf"-?{re.escape(culprit)}(?:=.*)?{bundle}")
            return any(map(spelled.fullmatch, words[1:]))
        case Kind.TASK:
            return culprit in words[1:6] and bool(_TASK.fullmatch(culprit))
        case Kind.NAME:
            return any(culprit in re.split("[=:]", word) for word in words[1:])
        case Kind.BRANCH:
            return command.program == "git" and culprit in command.text
        case Kind.MODULE:
            # A test that cannot import the module in its path is a failing test.
            loads = (
                rf"""(?:-m|import|from|require|import\(|require\() ?["'\\]*{re.escape(culprit)}(?![\w-])"""
            )
            return bool(re.search(loads, command.text))
        case Kind.PATH:
            path = culprit.replace("\\", "/")
            return any(
                f"/{path}".endswith("/" + word.replace("\\", "/")) or word == path for word in words[:50]
            )
    return culprit in command.text or (kind is Kind.SHELL and not culprit.startswith("="))


def _missing_path(slip: Slip, command: Command, call: ToolCall) -> Slip | None:
    """Tells a file that does not exist from one that was named from the wrong folder."""
    where = call.where if command.program == "cd" else where_of(command, call)
    folder, path = where.folder or "", slip.culprit.replace("\\", "/").removeprefix("./")
    if folder and is_inside(folder) and f"{path}/".startswith(f"{folder.partition('/')[0]}/"):
        return replace(slip, kind=Kind.FOLDER, culprit="")
    # `ls`, and a command with a fallback, are ways to ask whether the file exists.
    if command.program in ("ls", "git", "rm", "test") or "||" in call.command or where.folder is None:
        return None
    return _of_path(slip, from_the_top(path, where))


def _of_path(slip: Slip, path: str) -> Slip | None:
    is_plain = re.fullmatch(r"[\w.@/~ -]+", path) and not path.startswith(("/tmp", "/private", "/var", "-"))
    return replace(slip, culprit=path) if is_plain else None


def _of_another_tool(call: ToolCall) -> Iterator[Slip]:
    lines, known = error_lines(call), known_errors()
    if not lines or call.ending is not Ending.ERROR:
        return
    slip = Slip(Kind.PATH, "", "", call.tool, lines[0], lines[0])
    if call.tool in known.host_tools:
        named = (shape.match(lines[0]) for kind, _, shape in known.shapes if kind is Kind.PATH)
        paths = [
            *call.reads,
            *(
                from_the_top(each["culprit"], call.where)
                for each in named
                if each and re.search(r"[./]", each["culprit"])
            ),
        ]
        if paths and _NO_FILE.search(lines[0]) and (missing := _of_path(slip, paths[0])):
            yield missing
    elif miscalled := known.miscalled.search(lines[0]):
        # The wrong argument stands after the last of these announcements, or on the lines below.
        *_, last = known.miscalled.finditer(lines[0])
        line = " ".join([lines[0][last.start() :], *lines[1:3]])
        yield replace(slip, kind=Kind.ARGUMENTS, group=call.tool, line=line, wording=miscalled[0])
    elif _is_announced(lines) and len(call.error.splitlines()) < ERROR_LINES:
        skill = next((path.split("/")[2] for path in call.reads if path.startswith(SKILL_ADDRESS)), "")
        yield replace(slip, kind=Kind.OTHER, group=f"{call.tool} {_gist(lines[0])}", culprit=skill)


def _announced(call: ToolCall) -> Iterator[Slip]:
    """The slip for an error of no known shape, if it is clear which program gave it."""
    lines = error_lines(call)
    if not _is_announced(lines) or len(call.error.splitlines()) >= ERROR_LINES:
        return
    speaker = lines[0].partition(":")[0]
    suspects = [each for each in call.commands or () if each.program == speaker] or main_commands(call)
    is_wrappers = any(words[0] == speaker for each in suspects for words in each.wrappers)  # as of `xargs`
    if is_wrappers or len({each.program for each in suspects}) != 1:
        return
    command = max(suspects, key=lambda each: head_of(each).split()[-1] in lines[0].lower())
    # "Not found" has as many causes as there are things to ask for.
    asked = [re.sub(r"\d+", "N", word) for word in command.words[1:] if "/" in word][:1]
    culprit = "".join(asked) if "not found" in lines[0].lower() else ""
    yield Slip(
        Kind.OTHER,
        f"{command.program} {_gist(lines[0])}",
        culprit,
        head_of(command),
        lines[0],
        lines[0],
        command,
    )


def _is_announced(lines: list[str]) -> bool:
    known = known_errors()
    # A first line that ends in a colon only introduces the error, which may be another each time.
    if not lines or lines[0].endswith(":") or not known.announcing.search(lines[0]):
        return False
    # To tell an agent to avoid a refusal would ask it to find a way round the guard.
    return not any(each.search("\n".join(lines)) for each in (known.outages, known.left_out, known.refusing))


def _gist(line: str) -> str:
    return " ".join(PARTICULARS.sub("_", line.lower()).split())[:100]
