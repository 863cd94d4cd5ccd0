"""`run` patterns, such as `git push -f|--force`: a program, its leading arguments, and options anywhere."""

import re
import shlex
from collections.abc import Sequence
from fnmatch import translate
from itertools import pairwise

from rematch_git.sessions.meanings import Meaning, Reach, meanings_of
from rematch_git.sessions.options import Reading, Syntax, Words, is_option, reading_of
from rematch_git.sessions.shell import UNSEEN, Command, base_name

_OPERATORS = ("&&", "||", "|", ";", "&", ">", ">>", "<")


class _Word:
    """One word of a pattern, with its alternatives."""

    def __init__(self, text: str) -> None:
        self.spellings = text.split("|")
        self.is_option = any(map(is_option, self.spellings))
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

    @property
    def is_bare(self) -> bool:
        """Whether it names a program and nothing more."""
        return not self._words

    def matches(self, command: Command) -> bool:
        """Wrappers and runners are looked through: `sudo` and `make` both match `sudo make`."""
        return self.reach(meanings_of(command)) is not None

    def reach(self, meanings: Sequence[Meaning]) -> Reach | None:
        """How far behind the typed words the nearest matching meaning lies. None if there is none."""
        return min((each.reach for each in meanings if self._matches(each.words, each.dry)), default=None)

    def may_match(self, meanings: Sequence[Meaning]) -> bool:
        """Whether it could match, depending on a branch or a message that the session does not show."""
        return any(UNSEEN in each.words and self._matches(each.words, each.dry, UNSEEN) for each in meanings)

    def _matches(self, words: Words, dry: frozenset[str], joker: str | None = None) -> bool:
        if not self._program.fits(base_name(words[0])):
            return False
        if self._required and not joker:
            line = " ".join(words)
            if not all(word.search(line) for word in self._required):
                return False
        reading, arguments = reading_of(words), words[1:]
        # A dry run matches only a pattern that asks for one.
        if (dry := dry | reading.dry) and not any(
            word.fits(sign) and word.spellings != ["*"] for word in self._words for sign in dry
        ):
            return False
        leading = []
        for before, word in pairwise([self._program, *self._words]):
            if word.is_option:
                if not _has_option(word, reading) and not _has_operand(word, arguments):
                    return False
            # After an option, a word may be its value, and then stands wherever the option does.
            elif not (
                before.is_option
                and any(before.fits(o) and (v == joker or word.fits(v)) for o, v in reading.options)
            ):
                leading.append(word)
        return _leads(leading, arguments, reading.syntax, joker)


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


def _has_option(word: _Word, reading: Reading) -> bool:
    if any(word.fits(name) or word.fits(f"{name}={value}") for name, value in reading.options):
        return True
    bundles = (spelling[1:] for spelling in word.spellings if re.fullmatch(r"-\w+", spelling))
    return any(all(f"-{letter}" in reading.names for letter in bundle) for bundle in bundles)


def _has_operand(word: _Word, arguments: Sequence[str]) -> bool:
    """Matches the alternatives that are not options, such as the `.` in `-A|.`."""
    return any(word.fits(argument) for argument in arguments if not is_option(argument))


def _leads(wanted: Sequence[_Word], arguments: Sequence[str], syntax: Syntax, joker: str | None) -> bool:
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
            elif word == joker or wanted[found].fits(word):
                following.add((found + 1, False))
            elif re.match(r"[A-Z][A-Z\d_]*=", word):  # a setting, as in `make V=1 test`
                following.add((found, False))
        readings, options_end = following, options_end or word == "--"
    return (len(wanted), False) in readings


def _plain(word: str) -> str:
    return word.removeprefix("./") or "."
