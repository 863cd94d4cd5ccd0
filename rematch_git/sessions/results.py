"""Whether one command of a shell call succeeded. A pipe or a later command can hide its exit code."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum

from rematch_git.sessions.shell import Command

_END = 1_200  # characters at the end of an output, where checks print their summary
_START = 600
_EARLY = 1_500
ERROR_LINES = 5

# Programs that prepare a check or trim its output. Neither a summary nor a failure comes from them.
_SIDE_PROGRAMS = frozenset(
    "cd pushd popd echo printf export set source . true sleep pwd tail head tee cat grep egrep rg sed awk "  # noqa: SIM905
    "sort uniq wc cut tr ls date".split()
)
_PARTIAL = frozenset({"head", "grep", "egrep", "rg", "sed", "awk"})
# Claude Code prints this before every output if it could not restore one of the user's aliases.
_SHELL_NOISE = re.compile(r"(?m)^\S*/shell-snapshots/\S+ line \d+: alias: .*\n?")
# An MCP server lists what is wrong with a call's arguments as JSON, with a line for each field.
_ARGUMENT_FAULTS = re.compile(r"(?i).*(?:invalid arguments|validation error).*: (?=\[\s*\{)")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FAILED = re.compile(
    r"\n(?:--- )?FAIL(?:ED)?\b|\nFAILURES?!|\nnpm (?:ERR!|error) |\nmake\S*: \*\*\* "
    r"|\nerror: (?:script|could not compile) |\n# fail [1-9]|\nERROR: |\nFailed!|\n[1-9]\d* issues?:"
)
_FAILED_COUNT = re.compile(r"[1-9]\d* (?:fail(?:ed|ing|ures?)?|errors?)\b")
_FAILED_WORDS = (
    *("error TS", "ELIFECYCLE", "...Failed\n", "command not found", "No module named", "BUILD FAIL"),
    *("Build FAILED", "test result: FAILED", "ERROR task failed"),
)
_PASSED_COUNT = re.compile(r"[1-9]\d* (?:pass(?:ed|ing)?\b|examples?, 0 failures)|\n# fail 0|\n0 issues")
_PASSED_WORDS = ("All checks passed", "Success: no issues", "BUILD SUCCESS", "Build succeeded", "\nPassed!")
_PASSED_PART = re.compile(r"\n(?:ok\s|PASS\b|OK\b)")
_ERROR = re.compile(
    r"\n(?:[\w./()-]+:(?:\d+:| line \d+:)? ){0,3}"
    r"(?:error\b|fatal:|usage:|unknown (?:flag|option|command|shorthand|json)|unrecognized |invalid |illegal "
    r"|command not found|not found|no matches found|no such file|no module named|cannot |permission denied"
    r"|traceback \(|npm err|parse error|syntax error| ?err_pnpm)"
)
# These errors of a shell or of an option parser are also taken from further down in a long output.
_TELLING = (
    *("unknown flag: ", "command not found", "no matches found: ", "fatal: pathspec ", " option -- "),
    *("Unknown JSON field", "The following paths are ignored", "Missing script: "),
)
# Build tools and shells print these after a few lines of their own, or in words that `_ERROR` does not know.
_TELLING_EARLY = (
    "' not found in ",
    "Cannot locate tasks",
    "Unknown command",
    "Unknown lifecycle",
    "No plugin found for",
    "in the reactor: ",
    "how to build task",
    "No rule to make",
    '" is not defined',
    " does not exist",
    '" not found',
    '" could not be found',
    "no command named",
    "_NO_SCRIPT",
    "a script named",
    "Unknown option",
    "unrecognized arguments: ",
    "is not recognized as",
    "valid statement separator",
    "after redirection op",
    "matches parameter name",
    "MSBUILD : error MSB1",
    "sed: 1: ",
    "fish: ",
    ": unknown primary",
    "is not a TTY",
    "no such service",
    "Could not open input",
    "locate a Java",
    ": No such file or",
    "No module named ",
)


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNKNOWN = "unknown"


def checks_among(commands: Sequence[Command]) -> list[int]:
    """The indexes of the commands from which a summary such as "2 failed" can come."""
    return [
        index
        for index, command in enumerate(commands)
        if command.joint != "|" and not is_side_program(command) and command.program not in ("git", "gh")
    ]


def is_side_program(command: Command) -> bool:
    return command.program in _SIDE_PROGRAMS


def leads_to(commands: Sequence[Command], index: int, last: int) -> bool:
    """Whether a failure of the command at `index` would end the script before the command after `last`."""
    options = " ".join(word for each in commands[:index] if each.words[0] == "set" for word in each.words)
    joints = [each.joint for each in commands[index + 1 : last + 1]]
    if joints[:1] == ["|"] and "pipefail" not in options:
        return False
    if re.search(r" -[a-z]*e|errexit", options) and joints[:1] != ["||"]:
        return True
    return all(joint in ("&&", "|") for joint in joints)


def shown_by(output: str, commands: Sequence[Command]) -> Result:
    """What the summary at the end of an output says about the one check that the call ran."""
    if not output or len(checks_among(commands)) != 1:
        return Result.UNKNOWN
    end = _COLOUR.sub("", f"\n{output[-_END:]}\n")
    if any(words in end for words in _FAILED_WORDS) or _FAILED.search(end) or _FAILED_COUNT.search(end):
        return Result.FAILED
    # `head` or `grep` may have kept the lines of what passed, and dropped those of what failed.
    if any(each.program in _PARTIAL and each.joint == "|" for each in commands):
        return Result.PASSED if re.search(r"\d passed(?:, \d+ \w+)* in \d", end) else Result.UNKNOWN
    passed = any(words in end for words in _PASSED_WORDS) or _PASSED_COUNT.search(end)
    return Result.PASSED if passed or _PASSED_PART.search(end) else Result.UNKNOWN


def error_in(output: str, *, failed: bool) -> str:
    """The first lines of an error. If the call did not fail, most must stand near the output's start."""
    if failed and (faults := _argument_faults(output)):
        return faults
    start, output = 0, _SHELL_NOISE.sub("", output) if "/shell-snapshots/" in output[:_START] else output
    found = None if failed else _ERROR.search(f"\n{output[:_START].lower()}")
    if found:
        start = found.start()
    elif places := _places(_TELLING, output) or _places(_TELLING_EARLY, output[:_EARLY]):
        start = output.rfind("\n", 0, min(places)) + 1
        if failed and output.count("\n", 0, start) < ERROR_LINES - 2:  # the lines before may name the error
            start = 0
    elif not failed:
        return ""
    lines = output[start:].lstrip("\n").split("\n", ERROR_LINES)[:ERROR_LINES]
    return _COLOUR.sub("", "\n".join(lines)).strip()


def _argument_faults(output: str) -> str:
    """On one line, since the first lines of the JSON do not reach the argument's name."""
    if start := _ARGUMENT_FAULTS.match(output[:_START]):
        with suppress(ValueError, LookupError, TypeError):
            faults, _ = json.JSONDecoder().raw_decode(output, start.end())
            said = (f"{'.'.join(map(str, fault['path']))}: {fault['message']}" for fault in faults)
            return start[0] + "; ".join(said)
    return ""


def _places(phrases: Sequence[str], text: str) -> list[int]:
    return [text.index(phrase) for phrase in phrases if phrase in text]
