"""All that a command amounts to. `uv run pytest` also means `pytest`, and a pattern may name either."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache
from itertools import dropwhile, takewhile

from msgspec import Struct

from rematch_git.sessions.git_commands import git_spellings
from rematch_git.sessions.options import Words, is_option, reading_of, syntax_of
from rematch_git.sessions.shell import Command, base_name, commands_in, script_in
from rematch_git.sessions.tables import table

PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_SHELLS = ("bash", "sh", "zsh", "dash", "ksh", "source", ".")
_INTERPRETERS = ("node", "tsx", "php", "ruby", "perl", "pwsh")
_PYTHON = re.compile(r"python[\d.]*|py")
_RUN_NO_FILE = frozenset({"-c", "-e", "-r", "-p", "-n", "-l", "--check"})  # inline scripts, syntax checks
# Their own arguments come first, such as the tools or the secrets to use.
_COMMAND_AFTER_DASHES = ("mise", "doppler", "op", "infisical", "dotenv", "dotenvx", "aws-vault", "kubectl")
_DEEPEST = 6


class Reach(IntEnum):
    """How far behind the typed words a meaning lies."""

    TYPED = 0  # the words themselves, in any spelling
    STARTED = 1  # what `npx` or `python -m` starts
    PROVIDED = 2  # what runs in an environment or a container, as with `uv run`
    SCRIPTED = 3  # a line of one of the project's scripts or tasks


class Meaning(Struct, frozen=True, gc=False):
    words: Words
    reach: Reach = Reach.TYPED
    dry: frozenset[str] = frozenset()  # the words by which another layer makes it a dry run


def meanings_of(command: Command, branch: str = "", message: str | None = None) -> tuple[Meaning, ...]:
    """`branch` is where it runs, if that is known. `message` is that of a commit."""
    words = command.words
    if command.variables:
        words = tuple(each for word in words for each in command.expanded(word))
    found = _meanings(words, branch, message)
    if words != command.words:
        found += (Meaning(command.words),)
    return (*found, *map(Meaning, command.wrappers)) if command.wrappers else found


@lru_cache(maxsize=20_000)
def _meanings(words: Words, branch: str, message: str | None) -> tuple[Meaning, ...]:
    found, all_layers = [], layers(words)
    # Whatever makes the innermost command a dry run, makes its runner one: `uv run pytest --co`.
    is_chain = all_layers[1:] and not any(script_in(each.words) for each in all_layers)
    dry = reading_of(all_layers[-1].words).dry if is_chain else frozenset()
    for layer in all_layers:
        spellings = [layer.words, *_spellings(layer.words)]
        if base_name(layer.words[0]) == "git":
            spellings += git_spellings(layer.words, branch, message)
        found += [Meaning(each, layer.reach, dry) for each in spellings]
    return tuple(found)


@lru_cache(maxsize=1_000)
def in_a_script(lines: tuple[Words, ...]) -> tuple[Meaning, ...]:
    """The meanings of a script's commands."""
    found = (meaning for words in lines for meaning in _meanings(words, "", None))
    return tuple(Meaning(each.words, Reach.SCRIPTED, each.dry) for each in found)


def programs_of(command: Command) -> set[str]:
    """The programs of all its meanings."""
    if command.variables:
        return {base_name(each.words[0]) for each in meanings_of(command)}
    programs = {base_name(each.words[0]) for each in layers(command.words)}
    return programs.union(base_name(words[0]) for words in command.wrappers) if command.wrappers else programs


@lru_cache(maxsize=20_000)
def layers(words: Words) -> tuple[Meaning, ...]:
    """The command, then what it starts, then what that starts."""
    found = [Meaning(words)]
    for outer in found:
        for inner, reach in _started(outer.words) if len(found) < _DEEPEST else ():
            found.append(Meaning(inner, max(reach, outer.reach)))
            if script := script_in(inner):
                found += [Meaning(each.words, found[-1].reach) for each in commands_in(script) or ()]
    return tuple(found)


def script_called(words: Words) -> tuple[str, Words] | None:
    """The name and arguments of the package script that a command may run, as in `pnpm lint --fix`."""
    program = base_name(words[0])
    rest = _after(words, 0) if program in PACKAGE_MANAGERS else ()
    if rest[:1] == ("workspace",):
        rest = rest[2:]
    if rest[:1] in (("run",), ("run-script",)):
        rest = _after((program, *rest[1:]), 0)
    elif rest[:1] == ("t",):
        rest = ("test", *rest[1:])
    elif rest and (rest[0] not in ("test", "start") if program == "npm" else rest[0] in _own()[program]):
        return None
    return (rest[0], rest[1:]) if rest else None


def _spellings(words: Words) -> Iterator[Words]:
    """The command with other names for its subcommand: `npm i` is `npm install`."""
    program = base_name(words[0])
    if program not in PACKAGE_MANAGERS and all(each[0] == "-" for each in syntax_of(program).same):
        return
    if rest := _after(words, 0):
        start = words[: len(words) - len(rest)]
        yield from ((*start, other, *rest[1:]) for other in syntax_of(program).same.get(rest[0], ()))
        if called := script_called(words):
            yield (*start, "run", called[0], *called[1])
            if script_called((program, called[0])):
                yield (*start, called[0], *called[1])


def _started(words: Words) -> Iterator[tuple[Words, Reach]]:
    program = base_name(words[0])
    for subcommands, reach, skipped in _runners().get(program, ()):
        if reading_of(words).operands[: len(subcommands)] == subcommands:
            inner = _after(words, len(subcommands) + skipped)
            if program in _COMMAND_AFTER_DASHES and "--" in words:
                inner = words[words.index("--") + 1 :]
            inner = tuple(dropwhile(lambda word: "=" in word, inner))  # variables that are set for it
            if inner:
                yield (re.sub(r"(?<=\w)@[^/]*$", "", inner[0]), *inner[1:]), reach
            return
    if program == "find":
        for at, word in enumerate(words[:-1], 1):
            if word in ("-exec", "-execdir") and words[at] not in (";", "+"):
                yield tuple(takewhile(lambda each: each not in (";", "+"), words[at:])), Reach.STARTED
    elif program in PACKAGE_MANAGERS[1:]:  # without a script of that name, they start a package's program
        if called := script_called(words):
            yield (called[0], *called[1]), Reach.STARTED
    elif program in _SHELLS or program in _INTERPRETERS or _PYTHON.fullmatch(program):
        inner = _after(words, 0)
        before = words[1 : len(words) - len(inner)]
        if inner and inner[0] != "-" and not script_in(words) and _RUN_NO_FILE.isdisjoint(before):
            yield inner, Reach.STARTED


def _after(words: Words, operands: int) -> Words:
    """The words from the first operand that follows this many others."""
    program = base_name(words[0])
    syntax = syntax_of(program, "compose" if "compose" in words[:4] else "")
    for number, at in enumerate(syntax.operands(words[1:])):
        if number >= operands and not is_option(words[at + 1]):
            return words[at + 1 :]
    return ()


@cache
def _runners() -> dict[str, list[tuple[Words, Reach, int]]]:
    """For each program: subcommands (the longest first), their reach, and the operands that they take."""
    runners = defaultdict(list)
    for key, (kind, *rest) in sorted(table("runners.txt"), key=lambda row: -row[0].count(".")):
        if kind != "own":
            program, *subcommands = key.split(".")
            reach = Reach.STARTED if kind == "starts" else Reach.PROVIDED
            runners[program].append((tuple(subcommands), reach, int(rest[0])))
    return dict(runners)


@cache
def _own() -> dict[str, set[str]]:
    own = defaultdict(set)
    for key, (kind, *rest) in table("runners.txt"):
        if kind == "own":
            own[key].update(rest)
    return own
