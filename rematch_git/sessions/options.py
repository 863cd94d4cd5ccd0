"""Reading a command's options, with what `options.txt` knows about each program."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import pairwise

from rematch_git.sessions.shell import base_name
from rematch_git.sessions.tables import table

Words = tuple[str, ...]


@dataclass(slots=True)
class Syntax:
    """What is known of a program's options."""

    values: set[str] = field(default_factory=set)
    flags: set[str] = field(default_factory=set)
    dry: set[str] = field(default_factory=set)  # options and subcommands with which it does no work
    real: set[str] = field(default_factory=set)  # options that are dry for other programs, but not here
    same: dict[str, list[str]] = field(default_factory=dict)  # all spellings of an option or a subcommand
    bundles: bool = True

    def takes_value(self, option: str) -> bool | None:
        """Whether the next word is the option's value. None if that is not known for this program."""
        if "=" in option:
            return False
        if self.bundles and re.match(r"-\w.", option):
            letters = self.letters(option)
            return len(letters) == len(option) - 1 and self.takes_value(letters[-1])
        if option in self.values:
            return True
        is_flag = option in self.flags or option in _syntaxes()["*"].flags or option.startswith("--no-")
        return False if is_flag else None

    def is_option(self, word: str) -> bool:
        """A word with a space is an option only if the space is in its value, as in `-am"a b"`."""
        return is_option(word) or (word.startswith("-") and not self.values.isdisjoint(self.letters(word)))

    def letters(self, option: str) -> list[str]:
        """The short options of a bundle. What follows one that takes a value is that value."""
        letters = []
        for letter in option[1:] if self.bundles and not option.startswith("--") else "":
            if not letter.isalnum():
                break
            letters.append(f"-{letter}")
            if letters[-1] in self.values:
                break
        return letters

    def options(self, arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each option with what may be its value."""
        skip = False
        for word, following in pairwise([*arguments, ""]):
            if word == "--" and not skip:
                return
            if not skip and self.is_option(word):
                name, joined, value = word.partition("=")
                yield name, value if joined else following
            skip = not skip and is_option(word) and self.takes_value(word) is True

    def operands(self, arguments: Sequence[str]) -> Iterator[int]:
        """The places of the words that are neither options nor their values. An unknown option has none."""
        skip = False
        for at, word in enumerate(arguments):
            if word == "--" and not skip:
                yield from range(at + 1, len(arguments))
                return
            if not skip and not self.is_option(word):
                yield at
            skip = not skip and is_option(word) and self.takes_value(word) is True

    def values_of(self, arguments: Sequence[str], *names: str) -> list[str]:
        """The values of these options, whether written as `-m x`, `-am x`, `-mx` or `--message=x`."""
        values, words = [], iter(arguments)
        for word in words:
            if word == "--":
                break
            if not self.is_option(word):
                continue
            letters = self.letters(word)
            name, _, value = (letters[-1], "", word[len(letters) + 1 :]) if letters else word.partition("=")
            value = next(words, "") if self.takes_value(word) else value
            if name in names:
                values.append(value)
        return values


@cache
def _syntaxes() -> dict[str, Syntax]:
    lines = defaultdict(list)
    for key, words in table("options.txt"):
        lines[key].append(words)
    syntaxes = {}
    for key, own in lines.items():
        syntax = syntaxes[key] = Syntax()
        for kind, *words in [*lines.get(key.rpartition(".")[0], ()), *own]:
            if kind == "whole":
                syntax.bundles = False
            elif kind == "same":
                syntax.same |= dict.fromkeys(words, words)
            else:
                getattr(syntax, kind).update(words)
    return syntaxes


def syntax_of(program: str, subcommand: str = "") -> Syntax:
    known = _syntaxes()
    return known.get(f"{program}.{subcommand}") or known.get(program) or Syntax()


def has_other_spellings(program: str, word: str) -> bool:
    """Whether an option or a subcommand has them. `program` may be a glob."""
    named = (syntax for key, syntax in _syntaxes().items() if fnmatchcase(key.split(".")[0], program))
    return any(word in syntax.same for syntax in named)


@dataclass(frozen=True, slots=True)
class Reading:
    """A command's words, sorted into options and operands."""

    program: str
    syntax: Syntax
    operands: Words
    options: tuple[tuple[str, str], ...]  # each in every spelling, with what may be its value
    names: frozenset[str]  # of the options, with the letters of a bundle one by one
    dry: frozenset[str]  # the words that make it a dry run or a listing


@lru_cache(maxsize=20_000)
def reading_of(words: Words) -> Reading:
    program, arguments = base_name(words[0]), words[1:]
    first = next((arguments[at] for at in syntax_of(program).operands(arguments)), "")
    syntax = syntax_of(program, first)
    options = list(syntax.options(arguments))
    given = [(each, value) for name, value in options for each in (name, *syntax.letters(name))]
    options += [(other, value) for name, value in given for other in syntax.same.get(name, ())]
    names = frozenset(name for name, _ in (*given, *options))
    signs = (syntax.dry | _syntaxes()["*"].dry) - syntax.real
    dry = {name for name, value in (*given, *options) if name in signs and value not in ("false", "none")}
    dry |= {first} & signs
    if arguments[-1:] == ("--version",):  # anywhere else, it chooses a package's version
        dry.add("--version")
    operands = tuple(arguments[at] for at in syntax.operands(arguments))
    if "--" in arguments:  # as in `npm test -- --help`
        dry |= _syntaxes()["*"].dry.intersection(operands) | signs.intersection(operands[-1:])
    return Reading(program, syntax, operands, tuple(options), names, frozenset(dry))


def is_option(word: str) -> bool:
    return word.startswith("-") and word not in ("-", "--") and not word.partition("=")[0].count(" ")
