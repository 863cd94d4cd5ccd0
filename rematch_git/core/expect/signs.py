"""The signs (`core/signs.py`) of the calls that an expectation can concern."""

import re
import shlex
from typing import TYPE_CHECKING

from rematch_git.core.expect.expectation import Expectation, Requirement
from rematch_git.core.expect.patterns import Pattern
from rematch_git.core.prefilter import required_words
from rematch_git.core.shell import base_name
from rematch_git.core.signs import spaced
from rematch_git.core.steps import Action

if TYPE_CHECKING:
    from rematch_git.core.signs import Sign

_ANY_CALL: "Sign" = {"tool": []}
_PLAIN_BRACES = r"\{((?:[\w.-]*,)+[\w.-]*)\}"
# Whatever in a glob does not stand for itself. An accent can be spelled in two ways.
_WILD = r"\{.*\}|\[.*\]|\\.|.?[^\x00-\x7f]|[*?]+"


def signs_to_judge(expectation: Expectation) -> "list[Sign]":
    """Of the calls that can break it."""
    return _signs(expectation.broken_by) if expectation.broken_by else []


def signs_to_note(expectation: Expectation) -> "list[Sign]":
    """Of the calls on which a later verdict depends."""
    if not isinstance(expectation, Requirement):
        return []
    calling = expectation.due_after
    if expectation.settled_at_end and not calling:
        return [_ANY_CALL]
    # A command that cannot be parsed passes for the `must` if it names the program.
    return [*_signs(expectation.must, words=1), *(_signs(calling) if calling else ())]


def _signs(pattern: Pattern, words: int | None = None) -> "list[Sign]":
    action = pattern.action.value
    signs = [
        {action: _of_command(value)[:words] if pattern.action is Action.RUN else _of_glob(value)}
        for value in pattern.values
    ]
    # Lines that are neighbours among the added ones need not be so in the call's text.
    added = [each for each in required_words(pattern.adds or "") if "\n" not in "".join(each)]
    return [sign | {"text": added} for sign in signs] if added else signs


def _of_command(value: str) -> list[list[str]]:
    program, *arguments = (word.split("|") for word in shlex.split(value))
    required = [[_longest_piece(base_name(spelling)) for spelling in program]]
    for spellings in arguments:
        # A short option may be in a bundle, whose letters come in any order.
        if not any(re.fullmatch(r"-\w+", spelling) for spelling in spellings):
            required.append([_longest_piece(spelling.removeprefix("./")) for spelling in spellings])
    return required


def _longest_piece(word: str) -> str:
    return max(map(spaced, f" {word} ".split("*")), key=lambda piece: len(piece.strip()))


def _of_glob(glob: str) -> list[list[str]]:
    glob = f" {glob.removeprefix('./').strip('/')} "
    spellings = [glob]
    if glob.count("{") == 1 and (braces := re.search(_PLAIN_BRACES, glob)):
        spellings = [glob.replace(braces[0], choice) for choice in braces[1].split(",")]
    pieces = [[spaced(piece) for piece in re.split(_WILD, spelling)] for spelling in spellings]
    if len({len(each) for each in pieces}) > 1:
        return []
    return [list(dict.fromkeys(words)) for words in zip(*pieces, strict=True) if "".join(words).strip()]
