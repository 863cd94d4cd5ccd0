"""`run` patterns, such as `git push -f|--force`: a program, its leading arguments, and options anywhere."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import translate
from functools import cache
from importlib.resources import files
from itertools import pairwise

from rematch_git.sessions.shell import Command, base_name

_OPERATORS = ("&&", "||", "|", ";", "&", ">", ">>", "<")


@dataclass(slots=True)
class _Syntax:
    """What is known of a program's options."""

    values: set[str] = field(default_factory=set)
    flags: set[str] = field(default_factory=set)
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
        return _is_option(word) or (word.startswith("-") and not self.values.isdisjoint(self.letters(word)))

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


@cache
def _syntaxes() -> dict[str, _Syntax]:
    syntaxes: dict[str, _Syntax] = defaultdict(_Syntax)
    for line in files(__package__).joinpath("options.txt").read_text("utf-8").splitlines():
        programs, _, rest = line.partition(": ")
        for program in () if line.startswith("#") else programs.split():
            kind, *options = rest.split()
            if kind == "whole":
                syntaxes[program].bundles = False
            else:
                getattr(syntaxes[program], kind).update(options)
    return dict(syntaxes)


class _Word:
    """One word of a pattern, with its alternatives."""

    def __init__(self, text: str) -> None:
        self.spellings = text.split("|")
        self.is_option = any(map(_is_option, self.spellings))
        literal = (re.sub(r"([?[])", r"[\1]", _plain(spelling)) for spelling in self.spellings)
        self._regex = re.compile("|".join(map(translate, literal)))

    def fits(self, word: str) -> bool:
        return self._regex.match(_plain(word)) is not None


class RunPattern:
    def __init__(self, text: str) -> None:
        first, *rest = shlex.split(text)
        self._program = _Word("|".join(map(base_name, first.split("|"))))
        self._words = [_Word(word) for word in rest if word != "--"]
        # A quick test comes first: most commands lack one of the words, and their options need not be read.
        operands = [word.spellings for word in self._words if not word.is_option]
        starts = ([re.escape(_plain(each).partition("*")[0]) for each in word] for word in operands)
        self._required = [re.compile("|".join(start)) for start in starts]
        self.programs = None if "*" in first else tuple(self._program.spellings)

    def names(self, program: str) -> bool:
        return self._program.fits(program)

    def matches(self, command: Command) -> bool:
        """Wrappers are looked through, and are commands too: `sudo` and `make` both match `sudo make`."""
        line = " ".join(command.wrappers[0] if command.wrappers else command.words)
        for word in self._required:
            if not word.search(line):
                return False
        return any(map(self._matches, (command.words, *command.wrappers)))

    def _matches(self, words: Sequence[str]) -> bool:
        program = base_name(words[0])
        if not self._program.fits(program):
            return False
        syntax = _syntaxes().get(program) or _Syntax()
        arguments = words[1:]
        options = list(_options(arguments, syntax))
        leading = []
        for before, word in pairwise([self._program, *self._words]):
            if word.is_option:
                if not _has_option(word, options, syntax) and not _has_operand(word, arguments):
                    return False
            # After an option, a word may be its value, and then stands wherever the option does.
            elif not (before.is_option and any(before.fits(o) and word.fits(v) for o, v in options)):
                leading.append(word)
        return _leads(leading, arguments, syntax)


def run_fault(text: str) -> str | None:
    """Says why the text is not a valid `run` pattern, and how to mend it. None if it is valid."""
    try:
        words = shlex.split(text)
    except ValueError:
        return "has a quote that is not closed; close it"
    if not words or not all(all(word.split("|")) for word in words if word not in _OPERATORS):
        return "has an empty word; write alternatives without spaces, as in `npm install|i|add`"
    if any(word in _OPERATORS or word.endswith(";") for word in words):
        return (
            "must be one command; list several as alternatives, "
            "and write those of one word without spaces, as in `npm install|i|add`"
        )
    if words[0].startswith(("-", "^", "(", "`", "$")) or "=" in words[0]:
        return "must start with a program's name, as in `git push --force`; it is not a regular expression"
    if any(re.fullmatch(r"\(.*\|.*\)", word) for word in words) or re.search(r"\\[bsSw]|\.\*-", text):
        return "is not a regular expression; write plain words, in which `a|b` and `*` work"
    if re.search(r"[\s|][\u2013\u2014]-?\w", text):
        return "has a long dash where an option starts; type - or --"
    return None


def _options(arguments: Sequence[str], syntax: _Syntax) -> Iterator[tuple[str, str]]:
    """Each option with what may be its value."""
    skip = False
    for word, following in pairwise([*arguments, ""]):
        if word == "--" and not skip:
            return
        if syntax.is_option(word) and not skip:
            name, joined, value = word.partition("=")
            yield name, value if joined else following
        skip = not skip and _is_option(word) and syntax.takes_value(word) is True


def _has_option(word: _Word, options: list[tuple[str, str]], syntax: _Syntax) -> bool:
    if any(word.fits(name) or word.fits(f"{name}={value}") for name, value in options):
        return True
    given = {letter for name, _ in options for letter in syntax.letters(name)}
    bundles = (spelling[1:] for spelling in word.spellings if re.fullmatch(r"-\w+", spelling))
    return any(all(f"-{letter}" in given for letter in bundle) for bundle in bundles)


def _has_operand(word: _Word, arguments: Sequence[str]) -> bool:
    """Matches the alternatives that are not options, such as the `.` in `-A|.`."""
    return any(word.fits(argument) for argument in arguments if not _is_option(argument))


def _leads(wanted: Sequence[_Word], arguments: Sequence[str], syntax: _Syntax) -> bool:
    """Whether `wanted` can be the first operands. An unknown option is tried with and without a value."""
    readings, options_end = {(0, False)}, False  # how many are found, and whether the next word is a value
    for word in arguments:
        if not readings or (len(wanted), False) in readings:
            break
        following = {(found, False) for found, is_value in readings if is_value}
        for found in (found for found, is_value in readings if not is_value):
            if word == "--" or (word.startswith("+") and not found and not wanted[0].fits(word)):
                following.add((found, False))  # the second is a toolchain, as in `cargo +nightly fmt`
            elif syntax.is_option(word) and not options_end:
                takes = syntax.takes_value(word)
                following |= {(found, each) for each in (True, False) if takes in (each, None)}
            elif wanted[found].fits(word):
                following.add((found + 1, False))
            elif re.match(r"[A-Z][A-Z\d_]*=", word):  # a setting, as in `make V=1 test`
                following.add((found, False))
        readings, options_end = following, options_end or word == "--"
    return (len(wanted), False) in readings


def _is_option(word: str) -> bool:
    return word.startswith("-") and word not in ("-", "--") and not word.partition("=")[0].count(" ")


def _plain(word: str) -> str:
    return word.removeprefix("./") or "."
