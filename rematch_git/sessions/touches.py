"""The files that shell commands read and write, as far as their words show. See `file_commands.txt`."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import cache
from itertools import pairwise, takewhile

from msgspec import Struct

from rematch_git.sessions.git_commands import message_file
from rematch_git.sessions.meanings import layers
from rematch_git.sessions.options import Words, reading_of
from rematch_git.sessions.shell import Command, base_name, moved
from rematch_git.sessions.tables import table

_COMPUTED = re.compile(r"[$`]|\{\}")
_NO_WORKTREE = re.compile(r"\$\(mktemp|\$\{?(?:env:)?(?:TMP|TEMP|HOME)", re.IGNORECASE)
_GLOB = re.compile(r"[*?]")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_IN_PLACE = re.compile(r"-[0-9a-zE]*?i|--in-?place")
_SUBSTITUTION = re.compile(
    r"(?<![a-z])s([/|#,@:!~])((?:(?!\1)[^\\\n]|\\.)*+)\1((?:(?!\1)[^\\]|\\.)*+)\1", re.S
)
_INSERTION = re.compile(r"(?:\d+|\$|/(?:[^/\\]|\\.)*+/) ?[aic](?:\\\n?| )(.*)", re.S)
_CONTAINERS = ("docker", "podman", "kubectl", "docker-compose", "podman-compose")
_QUIET = frozenset({"-q", "--quiet", "-l", "-L", "-c", "--count", "--files", "--files-with-matches"})
_SCRATCH_ENDINGS = ("", ".log", ".txt", ".out", ".err", ".tmp", ".diff", ".patch")
_LONGEST_PIPE = 10
_ANY_FILE = "$file"


class How(StrEnum):
    READS = "reads"
    WRITES = "writes"  # `added` is all that the file then holds
    APPENDS = "appends"
    CHANGES = "changes"  # `added` is only as much of the new text as can be seen
    MAY_READ = "may-read"  # `path` is a file, a glob, or a folder with all that is in it
    MAY_CHANGE = "may-change"
    GENERATES = "generates"  # a program's output goes there: the file changes, but not by the agent's hand
    COMMITS_WITH = "commits-with"  # the file holds a commit's message


class Touch(Struct, frozen=True, omit_defaults=True, gc=False):
    """One file that a command of a shell call uses."""

    command: int  # the command's index in the call
    how: How
    path: str
    added: str = ""
    worktree: str = ""  # the top folder of the file's worktree


_Found = tuple[How, str, str]


def touches_of(commands: Sequence[Command], locate: Callable[[str], tuple[str, str]]) -> tuple[Touch, ...]:
    """`locate` takes a path from the folder where the call starts, and gives its worktree and path there."""
    touches: list[Touch] = []
    for at, command in enumerate(commands):
        for how, word, added in _touched(commands, at):
            for path in _paths(command, word):
                if path.startswith(("/dev/", "<(", ">(")) or path in ("", "-", "nul", "NUL"):
                    continue
                if path == _ANY_FILE:  # most likely one below the command's folder
                    path = f"./{path}"
                path = moved(command.folder, path)
                if computed := _COMPUTED.search(path):
                    if not _NO_WORKTREE.match(path):
                        top, folder = locate(path[: computed.start()].rpartition("/")[0] or ".")
                        ending = "" if _COMPUTED.search(end := posixpath.splitext(path)[1]) else end
                        glob = posixpath.join(folder, f"*{ending}")
                        touches.append(Touch(at, _doubtful(how), glob, "", top))
                    continue
                top, path = locate(path)
                if path or how is How.MAY_CHANGE:
                    touches.append(Touch(at, how, path, added, top))
                if _GLOB.search(path):  # the files behind a glob may fit other globs too
                    touches.append(Touch(at, _doubtful(how), path, "", top))
    return tuple(dict.fromkeys(touches))


def programs_that(*kinds: str) -> list[str]:
    """The programs of these kinds. For `git rm`, this gives `rm`."""
    return [key.rpartition(".")[2] or key for key, found in _kinds().items() if found.intersection(kinds)]


def needs_the_file(command: Command, path: str) -> bool:
    """Whether a command that changes the file works only if it exists, as `rm` and `sed -i` do."""
    program, *rest = command.words[command.program == "git" :] or [""]
    if program == "mv" and rest:
        target = posixpath.basename(rest[-1].rstrip("/"))
        return target not in path.split("/")[-2:] and target not in (".", "..")
    return not command.outputs and (program in ("rm", "unlink") or program in programs_that("in-place"))


def printed(commands: Sequence[Command], at: int) -> str | None:
    """What a command prints, if its words or its here-document spell that out."""
    command = commands[at]
    program, arguments = command.program, [command.expanded(word)[0] for word in command.words[1:]]
    if program == "echo":
        text = " ".join(word for word in arguments if word not in ("-n", "-e"))
        text = text.replace("\\n", "\n") if "-e" in arguments else text
    elif program == "printf" and arguments:
        form, *values = arguments
        text = "".join(form.replace("%s", value) for value in values) if form.count("%s") == 1 else form
        if values and form.count("%") != 1:
            return None
        text = text.replace("\\n", "\n").replace("\\t", "\t").removesuffix("\n")
    else:
        return given(commands, at) if program == "tee" or (program == "cat" and not arguments) else None
    return None if "$" in text and "'" not in command.text else text


def given(commands: Sequence[Command], at: int) -> str | None:
    """A command's input, if the script spells it out."""
    command = commands[at]
    if command.fed is not None or command.joint != "|" or not at:
        return command.fed
    is_long_pipe = at > _LONGEST_PIPE and all(each.joint == "|" for each in commands[at - _LONGEST_PIPE : at])
    return None if is_long_pipe else printed(commands, at - 1)


def _touched(commands: Sequence[Command], at: int) -> Iterator[_Found]:
    command = commands[at]
    if command.source:
        yield How.READS, command.source, ""
    found = layers(command.words)
    # Paths in a container are not the worktree's.
    for layer in found[:1] if command.program in _CONTAINERS else found:
        words = layer.words
        if any(base_name(wrapper[0]) == "xargs" for wrapper in command.wrappers):
            words = (*words, _ANY_FILE)
        elif command.program == "find" and "{}" in words[1:] and layer is not found[0]:
            words = tuple(_found_by(command.words) if word == "{}" else word for word in words)
        yield from _by_program(words, commands, at)
    for output in command.outputs:
        yield _written(commands, at, output.lstrip(">"), appends=output.startswith(">>"))


def _written(commands: Sequence[Command], at: int, path: str, *, appends: bool) -> _Found:
    if (text := printed(commands, at)) is not None:
        return How.APPENDS if appends else How.WRITES, path, text
    while at and commands[at].joint == "|":
        at -= 1
    is_own_text = "prints" in _kinds().get(commands[at].program, ())
    return How.CHANGES if is_own_text else _made_by_a_program(path), path, ""


def _made_by_a_program(path: str) -> How:
    """Output that is only kept to be looked at, as in `make > out.log`, is no part of the work."""
    return How.MAY_CHANGE if posixpath.splitext(path)[1] in _SCRATCH_ENDINGS else How.GENERATES


def _by_program(words: Words, commands: Sequence[Command], at: int) -> Iterator[_Found]:
    program = base_name(words[0])
    program = "python" if program.startswith("python") else program
    if program == "find" and "-delete" in words:
        yield How.MAY_CHANGE, _found_by(words), ""
    if program not in _kinds() and program not in ("git", "dd", "curl", "wget"):
        return
    reading = reading_of(words)
    operands, names = list(reading.operands), reading.names
    if program == "git" and operands:
        program = f"git.{operands.pop(0)}"
        folder = "".join(f"{each}/" for each in reading.syntax.values_of(words[1:3], "-C"))
        operands = [moved(folder, operand) for operand in operands]
    kinds = _kinds().get(program, set())
    if reading.dry or "--cached" in names:
        return
    if program == "git.commit":
        yield How.COMMITS_WITH, message_file(words), ""
    elif program == "dd":
        yield from ((How.CHANGES, word[3:], "") for word in operands if word.startswith("of="))
    elif program in ("curl", "wget"):
        targets = reading.syntax.values_of(words[1:], "-o", "--output", "-O", "--output-document")
        yield from ((_made_by_a_program(target), target, "") for target in targets)
    elif "reads" in kinds:
        yield from ((How.READS, path, "") for path in operands[: 1 if program in ("source", ".") else None])
    elif "searches" in kinds:
        yield from _searched(words, "in-place" in kinds)
    elif program == "tee":
        yield from (
            _written(commands, at, path, appends=bool(names & {"-a", "--append"})) for path in operands
        )
    elif "changes" in kinds:
        for path in operands:
            yield How.CHANGES, path, ""
            if "-r" in names:
                yield How.MAY_CHANGE, path, ""
    elif kinds & {"copies", "moves"}:
        yield from _copied(operands, reading.syntax.values_of(words[1:], "-t", "--target-directory"))
        yield from ((How.CHANGES, path, "") for path in operands[:-1] if "moves" in kinds)
    elif "patches" in kinds:
        yield from _patched(given(commands, at))
    elif "script" in kinds:
        inline = reading.syntax.values_of(words[1:], "-c", "-e", "-p", "--eval", "--print")
        inline = operands[:1] if "-e" in names and not any(inline) else inline
        text = inline[0] if inline else given(commands, at) if operands[:1] in ([], ["-"]) else None
        yield from _scripted("python" if "python" in kinds else "javascript", text) if text else ()


def _searched(words: Words, can_change: bool) -> Iterator[_Found]:
    program = base_name(words[0])
    options = [word for word in words[1:] if can_change and _IN_PLACE.match(word)]
    is_in_place = "inplace" in words if program.endswith("awk") else bool(options)
    if is_in_place and program != "yq" and not program.endswith("awk"):
        # What follows the `i` is a suffix for backups. BSD's sed takes that as a word of its own.
        plain = (re.sub(r"i.*", "i", word) if word in options and word[1] != "-" else word for word in words)
        words = tuple(word for word in plain if word not in ("", ".bak"))
    elif program == "jq":
        named = {at + step for at, w in enumerate(words) if w in ("--arg", "--argjson") for step in (0, 1, 2)}
        words = tuple(word for at, word in enumerate(words) if at not in named)
    reading = reading_of(words)
    files = list(reading.operands[program == "yq" and reading.operands[:1] in (("e",), ("eval",)) :])
    scripts = reading.syntax.values_of(words[1:], "-e", "-f", "--expression", "--regexp", "--file")
    if program in ("jq", "yq") or not scripts:
        scripts, files = files[:1], files[1:]
    if is_in_place:
        yield from ((How.CHANGES, path, _added_by(scripts)) for path in files)
    elif can_change or program == "jq" or not reading.names & _QUIET:
        yield from ((How.READS, path, "") for path in files if program != "perl" or "-e" in reading.names)


def _added_by(scripts: list[str]) -> str:
    """The new text in scripts for sed or perl. Text that a substitution also looks for is not new."""
    added = []
    for script in scripts:
        if inserted := _INSERTION.match(script):
            added.append(inserted[1].replace("\\\n", "\n"))
            continue
        for _, old, new in _SUBSTITUTION.findall(script):
            old, new = (re.sub(r"\\(\W)", r"\1", each.replace("\\n", "\n")) for each in (old, new))
            added.append(new.replace(old, "", 1) if len(old) > 3 else new)
    return "\n".join(added)


def _copied(operands: list[str], folders: list[str]) -> Iterator[_Found]:
    *sources, target = [*operands, *folders] or [""]
    for source in sources:
        name = posixpath.basename(source.rstrip("/"))
        # Only the disk knows whether the target is a folder. It usually is if it lacks the file's ending.
        looks_like_folder = "." in name and "." not in posixpath.basename(target).strip(".")
        is_folder = folders or sources[1:] or target.endswith(("/", ".")) or looks_like_folder
        path = posixpath.join(target, name) if is_folder else target
        yield How.CHANGES, path, ""
        if "." not in name.strip("."):
            yield How.MAY_CHANGE, path, ""


def _patched(diff: str | None) -> Iterator[_Found]:
    if diff is None:
        yield How.MAY_CHANGE, ".", ""
        return
    _, *parts = re.split(r"(?m)^\+\+\+ (?:b/)?([^\t\n]+).*", diff)
    for path, body in zip(parts[::2], parts[1::2], strict=True):
        yield How.APPENDS, path, "\n".join(line[1:] for line in body.split("\n") if line.startswith("+"))


def _scripted(language: str, program: str) -> Iterator[_Found]:
    from rematch_git.sessions.inline_scripts import uses_in

    for use in uses_in(language, program):
        yield How.CHANGES if use.writes else How.READS, use.path or _ANY_FILE, use.added


def _found_by(words: Words) -> str:
    """A glob for the files that `find` hands on, if its words make that plain."""
    roots = list(takewhile(lambda word: word[:1] not in "-(!", words[1:])) or ["."]
    tests = list(takewhile(lambda word: not word.startswith(("-exec", "-delete")), words[1:]))
    names = [name for test, name in pairwise(tests) if test == "-name"]
    if roots[1:]:
        return _ANY_FILE
    is_plain = len(names) == 1 and {"!", "-not", "-o", "-prune"}.isdisjoint(tests)
    return f"{roots[0]}/{names[0] if is_plain else _ANY_FILE}"


def _paths(command: Command, word: str) -> Iterator[str]:
    for path in command.expanded(word):
        if "{" in path and (braces := _BRACES.search(path)):
            yield from (path.replace(braces[0], choice, 1) for choice in braces[1].split(","))
        elif "\n" not in path or _COMPUTED.search(path):
            yield path


def _doubtful(how: How) -> How:
    return How.MAY_READ if how in (How.READS, How.COMMITS_WITH) else How.MAY_CHANGE


@cache
def _kinds() -> dict[str, set[str]]:
    kinds = defaultdict(set)
    for program, words in table("file_commands.txt"):
        kinds[program].update(words)
    return dict(kinds)
