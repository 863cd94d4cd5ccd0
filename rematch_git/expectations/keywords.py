"""The keywords by which the hook tells that a call may concern an expectation (see `keyword_filter.py`)."""

import re
import shlex
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from rematch_git.base.keyword_filter import spaced
from rematch_git.base.regex_keywords import required_words
from rematch_git.expectations.forms import Expectation, Requirement
from rematch_git.expectations.patterns import Pattern
from rematch_git.sessions.options import has_other_spellings
from rematch_git.sessions.powershell import cmdlets_for
from rematch_git.sessions.shell import base_name
from rematch_git.sessions.steps import Action
from rematch_git.sessions.touches import programs_that

if TYPE_CHECKING:
    from rematch_git.base.keyword_filter import Keywords

_ANY_CALL: "Keywords" = {"tool": []}
_INDIRECT = Pattern(Action.RUN, ("git commit|push", "npm|pnpm|yarn|bun|make|just|mise|*.sh|*.bash"))
_PLAIN_BRACES = r"\{((?:[\w.-]*,)+[\w.-]*)\}"
# The parts of a glob that give no keyword: wildcards, and accented letters, which have two encodings.
_WILD = r"\{.*\}|\[.*\]|\\.|.?[^\x00-\x7f]|[*?]+"


def keywords_to_judge(expectation: Expectation) -> "list[Keywords]":
    """The keywords of the calls that can break it, which the hook must judge before they run."""
    return _keywords(expectation.broken_by) if expectation.broken_by else []


def keywords_to_note(expectation: Expectation) -> "list[Keywords]":
    """The keywords of the calls on which a later verdict depends, which the hook must remember."""
    if not isinstance(expectation, Requirement):
        return []
    due_after = expectation.due_after
    if expectation.settled_at_end and not due_after:
        return [_ANY_CALL]
    # A command that cannot be parsed counts as the `must` if it names the program, so one word is enough.
    # A Git hook may run it during a commit or a push, and so may a script or a task.
    musts = expectation.must.choices
    hooked = _keywords(_INDIRECT) if any(must.action is Action.RUN for must in musts) else []
    causes = _keywords(due_after) if due_after else []
    generated = [way for each in (*musts, due_after) if each for way in _of_output(each)]
    return [*(way for must in musts for way in _keywords(must, words=1)), *hooked, *causes, *generated]


def _of_output(pattern: Pattern) -> "list[Keywords]":
    """The keywords of the commands that send a program's output to one of the pattern's files."""
    ways: list[Keywords] = [{"command": [[">"]]}, {"run": [_names(["curl", "wget"])]}]
    paths = _in_a_command(pattern) if pattern.action is Action.EDIT else []
    return [way | {"touch": path} for path in paths for way in ways]


def _in_a_command(pattern: Pattern) -> list[list[list[str]]]:
    """A command may name the folder and the file apart, so each word of a path is a keyword of its own."""
    return [[each for words in _of_glob(glob) for each in _one_by_one(words)] for glob in pattern.included]


def _keywords(pattern: Pattern, words: int | None = None) -> "list[Keywords]":
    action = pattern.action.value
    alternatives = [
        {action: _of_command(value)[:words] if pattern.action is Action.RUN else _of_glob(value)}
        for value in pattern.values
    ]
    # A keyword must not span lines: two added lines can be far apart in the text of the call.
    added = [each for each in required_words(pattern.adds or "") if "\n" not in "".join(each)]
    alternatives = [each | {"text": added} for each in alternatives] if added else alternatives
    if pattern.action in (Action.EDIT, Action.READ):
        paths = _in_a_command(pattern)
        alternatives += [way | {"touch": path} for path in paths for way in _ways_to(pattern.action)]
    return alternatives


def _ways_to(action: Action) -> "list[Keywords]":
    """The keywords of the commands that can read a file, or edit one."""
    if action is Action.READ:
        return [{"run": [_names(programs_that("reads", "searches", "script"))]}, {"command": [["<", ". "]]}]
    cmdlets = ["set-content", "out-file", "add-content", "ac", "clear-content"]
    return [
        {"run": [_names([*programs_that("changes", "copies", "moves", "patches"), "dd", *cmdlets])]},
        {"run": [_names(programs_that("in-place")), [" i", "i ", " pi"]]},
        {
            "run": [
                _names(programs_that("script")),
                ["write", "append", "open", "unlink", "re", "rm", "shutil"],
            ]
        },
        {"run": [_names(programs_that("prints"))], "command": [[">"]]},
        {"command": [[": >", ":>", "' >", '" >', "@ >"]]},
    ]


def _names(programs: list[str]) -> list[str]:
    """The programs' names as keywords, with those that PowerShell has for them."""
    names = (spaced(f" {name} ") for program in programs for name in (program, *cmdlets_for(program)))
    return [name for name in dict.fromkeys(names) if name.strip()]


def _one_by_one(spellings: list[str]) -> list[list[str]]:
    if len(spellings) > 1:
        return [[max(spelling.split(), key=len, default="") for spelling in spellings]]
    return [[word] for word in spellings[0].split()]


def _of_command(value: str) -> list[list[str]]:
    program, *arguments = (word.split("|") for word in shlex.split(value))
    required = [[_longest_piece(base_name(spelling)) for spelling in program]]
    required[0] += [spaced(f" {name} ") for spelling in program for name in cmdlets_for(spelling)]
    for spellings in arguments:
        # A short option may be in a bundle, whose letters come in any order.
        if not any(re.fullmatch(r"-\w+|-.*\*.*", word) or _is_optional(program, word) for word in spellings):
            required.append([_longest_piece(spelling.removeprefix("./")) for spelling in spellings])
        may_be_git = any(fnmatchcase("git", base_name(name)) for name in program)
        if may_be_git and any(fnmatchcase(act, word) for act in ("push", "commit") for word in spellings):
            break  # the branch, the message and some options need not be typed
    return required


def _is_optional(programs: list[str], word: str) -> bool:
    """Whether a command can mean the word without holding it, as `npm i` means `install`."""
    return word == "run" or any(has_other_spellings(base_name(program), word) for program in programs)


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
