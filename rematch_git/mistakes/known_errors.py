"""Reads `errors.toml`, which says what rematch knows about error messages."""

import re
import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any

# It starts at the start of a word, so that a search does not try every letter of a long path.
_CULPRIT = r"""(?<![^\s'"`])(?P<culprit>[^\s'"`]*[^\s'"`:,.])"""
MAIN_BRANCH = r"(?:origin/|upstream/)?(?:main|master|develop|dev|trunk)(?![\w/-]|\.\w)"


class Kind(StrEnum):
    """What went wrong."""

    PROGRAM = "program"  # it is not on the PATH
    OPTION = "option"  # the program does not have it
    TASK = "task"  # there is no such script or subcommand
    MODULE = "module"
    FIELD = "field"  # there is no such JSON field, table or column
    NAME = "name"  # there is no such service, package or target
    BRANCH = "branch"  # the main branch has another name
    VARIABLE = "variable"  # the command needs an environment variable
    ARGUMENTS = "arguments"  # they do not fit a tool's schema
    GLOB = "glob"  # zsh refuses an unquoted argument
    SHELL = "shell"  # zsh differs from Bash in another way
    IGNORED = "ignored"  # Git ignores the path
    DENIED = "denied"
    PATH = "path"  # there is no such file
    ENDING = "ending"  # several files were named without the same ending, such as `.md`
    FOLDER = "folder"  # a path from the top was used in a subfolder
    LAUNCHER = "launcher"  # the command works only if it is started in another way
    PREPARATION = "preparation"  # the command works only after another one
    MESSAGE = "message"  # one of the `messages`, which have advice of their own
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Message:
    error: re.Pattern[str]
    command: re.Pattern[str] | None  # None if the error is the shell's own
    advice: str
    personal: bool


@dataclass(frozen=True, slots=True)
class KnownErrors:
    shapes: tuple[tuple[Kind, str, re.Pattern[str]], ...]  # each with a word that an error of that shape has
    messages: dict[str, Message]
    outages: re.Pattern[str]
    left_out: re.Pattern[str]
    announcing: re.Pattern[str]
    miscalled: re.Pattern[str]
    refusing: re.Pattern[str]
    bypassing: re.Pattern[str]
    selecting: re.Pattern[str]
    preparing: re.Pattern[str]
    host_tools: frozenset[str]
    built_in_tools: frozenset[str]
    subcommands: dict[str, int]


def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))


def _keyword(shape: str) -> str:
    """The longest run of words outside any group. Looking for it is much quicker than a search."""
    plain = re.sub(r"\(.*\)|\[.*?]|{\w*}|\\.|.\?", "|", shape).lower()
    return max(re.findall("[a-z][a-z ]*", plain), key=len, default="")


def _with_culprit(shape: str) -> str:
    return shape.replace("{}", _CULPRIT).replace("{branch}", f"(?P<culprit>{MAIN_BRANCH})")


@cache
def known_errors() -> KnownErrors:
    data, flags = data_file("errors.toml"), re.IGNORECASE | re.MULTILINE
    return KnownErrors(
        shapes=tuple(
            (Kind(shape["kind"]), _keyword(error), re.compile(_with_culprit(error), flags))
            for shape in data["shapes"]
            for error in shape["errors"]
        ),
        messages={
            name: Message(
                re.compile(each["error"]),
                re.compile(each["command"]) if "command" in each else None,
                each["advice"],
                each.get("personal", False),
            )
            for name, each in data["messages"].items()
        },
        outages=re.compile("|".join(data["outages"]), flags),
        left_out=re.compile("|".join(data["left_out"]), flags),
        announcing=re.compile(data["announcing"], flags),
        miscalled=re.compile(data["miscalled"], flags),
        refusing=re.compile(data["refusing"], flags),
        bypassing=re.compile(data["bypassing"], flags),
        selecting=re.compile(data["selecting"]),
        preparing=re.compile(data["preparing"]),
        host_tools=frozenset(data["host_tools"]),
        built_in_tools=frozenset(data["built_in_tools"]),
        subcommands={
            name: int(count) for count, names in data["subcommands"].items() for name in names.split()
        },
    )
