"""Drafts the entry against a mistake: its advice, and the expectation by which it will be counted."""

import re
import shlex
import textwrap
from collections.abc import Iterator
from functools import cache
from typing import Any

from rematch_git.base.plain import plain_line
from rematch_git.entries.entry import Entry, Evidence
from rematch_git.expectations.forms import Expectation
from rematch_git.mistakes.causes import Cause
from rematch_git.mistakes.known_errors import Kind, data_file, known_errors
from rematch_git.mistakes.masking import PLACEHOLDER
from rematch_git.mistakes.slips import ANY_COMMAND, PARTICULARS, Slip
from rematch_git.sessions.steps import is_inside

_OF_ONE_MACHINE = (Kind.PROGRAM, Kind.MODULE, Kind.GLOB, Kind.SHELL, Kind.DENIED)
_OF_THE_SYSTEM = re.compile(
    r"option -- |matches parameter name|^(?:sed|grep|date|stat|find|ls|xargs|head|readlink|awk|declare):"
)
# These programs take further subcommands from plugins, which each person installs.
_PLUGIN_MISSING = re.compile(r"no such command: `|is not a (?:git|docker) command|but dotnet-")
_MOST_ERRORS = 5  # the wordings in one expectation
_ID_LENGTH, _ID_WORDS = 60, 8
_advice = cache(lambda: data_file("advice.toml"))


def lesson_for(cause: Cause, expectation: Expectation, evidence: tuple[Evidence, ...]) -> Entry:
    text, is_personal = cause.masked(_text(cause)), _is_personal(cause)
    return Entry(_id_of(cause), text, expect=expectation, evidence=evidence, personal=is_personal)


def _text(cause: Cause) -> str:
    if cause.kind is Kind.MESSAGE:
        return known_errors().messages[cause.culprit].advice
    slip, advice = cause.example.slip, _advice()[cause.kind]
    template: str = advice.get("fixed", advice["plain"]) if cause.fix else advice["plain"]
    # An error is not a teammate's text, so little of it is kept.
    error = plain_line("…".join(_general_parts(slip.line, slip, cause)), 100)
    if cause.kind is Kind.ARGUMENTS:  # the advice names the tool already, and its schema lists the values
        error = error.split(": ", 1)[-1].partition(". ")[0]
    call = f"{slip.head} {slip.culprit}".strip() if cause.kind is Kind.OTHER else slip.head
    return template.format(call=call, wrong=slip.culprit, right=cause.fix, error=error)


def _general_parts(line: str, slip: Slip, cause: Cause) -> list[str]:
    """What is left of an error's line between its names, paths, quotations and the command's operands."""
    words = slip.command.words[len(slip.head.split()) :] if slip.command and cause.kind is Kind.OTHER else ()
    operands = "".join(
        rf"|\b{re.escape(word)}\b" for word in words[:20] if re.fullmatch(r"\w[\w.-]{2,}", word)
    )
    return re.split(f"{PLACEHOLDER}|\0{operands}", PARTICULARS.sub("\0", cause.masked(line)))


def drafts_for(cause: Cause) -> Iterator[dict[str, Any]]:
    """The fields of each expectation that could describe the mistake. A ban comes first, if there is one."""
    return (fields for fields in _drafts(cause) if cause.masked(str(fields)) == str(fields))


def _drafts(cause: Cause) -> Iterator[dict[str, Any]]:
    slip, fix = cause.example.slip, _pattern_for_fix(cause)
    head, culprit = slip.head, slip.culprit
    if cause.kind is Kind.PREPARATION:
        yield {"must": {"run": fix}, "before": {"run": head}}
        return
    if cause.kind is Kind.PATH:
        if is_inside(culprit):
            # Without a slash, a glob would also match the file of that name in a subfolder.
            top = "/" if fix and fix.endswith(f"/{culprit}") else ""
            yield {"never": {"read": [top + culprit]}} | ({"when": {"read": [fix]}} if fix else {})
        # A glob cannot leave the repository, and a search or a build does not count as reading.
        if (name := culprit.rpartition("/")[2]) in cause.example.call.error:
            yield {"when": _tried(cause), "without_error": _literal(cause.masked(name))}
        return
    instead = {"when": {"run": [fix]}} if fix else {}
    if cause.kind is Kind.OPTION and " -- " not in (fix or ""):
        yield {"never": {"run": [f"{head} {culprit}"]}, "when": {"run": [*filter(None, [fix]), head]}}
    elif cause.kind is Kind.PROGRAM and not (fix and "/" in fix):
        yield {"never": {"run": [head], "unless": rf"(/|run |exec ){_literal(head)}\b"}} | instead
    elif cause.kind in (Kind.PROGRAM, Kind.TASK, Kind.LAUNCHER):
        yield {"never": {"run": [head]}} | instead
    if cause.kind is not Kind.LAUNCHER:
        counted = (each for each in reversed(cause.occurrences) if each.slip.head in cause.heads)
        errors = dict.fromkeys(_error_pattern(each.slip, cause) for each in counted)
        yield {"when": _tried(cause), "without_error": "|".join([*errors][:_MOST_ERRORS])}


def _pattern_for_fix(cause: Cause) -> str | None:
    """A program in a home folder is known by the rest of its path. No glob matches a file there."""
    if not cause.fix or (cause.kind is Kind.PATH and not is_inside(cause.fix)):
        return None
    return cause.masked(cause.fix).removeprefix("~/")


def _tried(cause: Cause) -> dict[str, list[str]]:
    """The kind of call that can go wrong, in its wrong and its right form."""
    if cause.heads == [ANY_COMMAND]:
        return {"run": [ANY_COMMAND]}
    if not cause.example.slip.command:
        return {"tool": [cause.culprit if cause.kind is Kind.OTHER and cause.culprit else cause.heads[0]]}
    if cause.kind is Kind.GLOB and cause.culprit.startswith("--"):
        return {"run": [f"{head} {cause.culprit}" for head in cause.heads]}
    fix = _pattern_for_fix(cause)
    right = [fix] if fix and cause.kind in (Kind.PROGRAM, Kind.TASK, Kind.MODULE) else []
    return {"run": [shlex.join(head.split()) for head in (*cause.heads, *right)]}


def _error_pattern(slip: Slip, cause: Cause) -> str:
    """A regular expression for the error. It has a wildcard for whatever differs between occurrences."""
    if cause.kind is Kind.MESSAGE:
        return known_errors().messages[cause.culprit].error.pattern
    if cause.kind is Kind.ENDING:  # a host's suggestion also shows the mistake with any further file
        is_suggested = "Did you mean " in slip.line
        name = cause.masked(slip.named.rpartition("/")[2])
        return rf"Did you mean \S+{_literal(cause.culprit)}\?" if is_suggested else _literal(name)
    if cause.kind in (Kind.OTHER, Kind.ARGUMENTS):
        pieces = _general_parts(slip.wording, slip, cause)
        return ".*".join(_literal(piece[:80]) for piece in pieces[:3]).removeprefix(".*").removesuffix(".*")
    before, _, after = slip.wording.rpartition(slip.named)
    culprit = _literal(slip.named)
    if cause.kind is Kind.GLOB:
        culprit = _literal(cause.culprit[:-1]) if cause.culprit[0] == "-" else rf"\S*\{cause.culprit[0]}"
    elif cause.kind is Kind.FOLDER:
        culprit = _literal(slip.named.partition("/")[0]) + r"\S*"
    if cause.kind is Kind.SHELL and slip.named.startswith("="):
        culprit = "=+"
    is_private = cause.masked(slip.named) != slip.named and cause.kind is not Kind.GLOB
    return _literal(before) + (r"\S+" if is_private else culprit) + _literal(after)


def _literal(text: str) -> str:
    """Unlike `re.escape`, this leaves spaces and dashes as they are, so that a person can read the result."""
    return re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text).replace("\n", r"\s+")


def _is_personal(cause: Cause) -> bool:
    """Whether the mistake seems to come from this user's shell, system or plugins."""
    slip = cause.example.slip
    if cause.kind is Kind.MESSAGE:
        return known_errors().messages[cause.culprit].personal
    if _PLUGIN_MISSING.search(slip.line):
        return True
    if cause.kind in _OF_ONE_MACHINE:
        return True
    if cause.kind in (Kind.OTHER, Kind.ARGUMENTS) and not slip.command:
        return slip.head not in known_errors().built_in_tools
    named = [slip.culprit, *(cause.fix or "").split()]
    if not all(map(is_inside, named)) or any(cause.masked(each) != each for each in (slip.head, *named)):
        return True
    is_shells_own = re.search(r"^\(eval\)|^zsh:|\bauth\b|log ?in\b", cause.example.call.error, re.MULTILINE)
    return cause.kind in (Kind.OPTION, Kind.OTHER) and bool(_OF_THE_SYSTEM.search(slip.line) or is_shells_own)


def _id_of(cause: Cause) -> str:
    """A name that stays the same as sessions are added, so that the user's answer to it still holds."""
    slip = cause.example.slip
    program = slip.group.partition(" ")[0].rpartition("__")[2]  # of a plugin's tool, its own name
    named = {
        Kind.PROGRAM: f"no {slip.culprit}",
        Kind.OPTION: f"no {slip.head} {slip.culprit}",
        Kind.TASK: f"no {slip.group} {slip.culprit}",
        Kind.NAME: f"no {slip.group} {slip.culprit}",
        Kind.BRANCH: f"no branch {slip.culprit}",
        Kind.MESSAGE: slip.culprit,
        Kind.PATH: f"no {' '.join(slip.culprit.split('/')[-2:])}",
        Kind.ENDING: f"file ending {slip.culprit}",
        Kind.FOLDER: "paths from the top",
        Kind.GLOB: f"quote {({'?': 'urls', '[…]': 'brackets'}).get(slip.culprit, slip.culprit)}",
        Kind.VARIABLE: f"set {slip.culprit}",
        Kind.ARGUMENTS: f"{program} arguments",
        Kind.LAUNCHER: f"start {slip.head}",
        Kind.PREPARATION: f"{slip.culprit} before {slip.head}",
        Kind.OTHER: _named_by_error(program, cause),
    }.get(cause.kind, f"{cause.kind} {slip.group} {slip.culprit}")
    return "-".join(re.findall(r"[a-z\d]+", cause.masked(named).lower()))[:_ID_LENGTH].rstrip("-")


def _named_by_error(program: str, cause: Cause) -> str:
    """The program, what it was asked for if that tells causes apart, and the first words of the error."""
    slip = cause.example.slip
    asked = re.findall(r"[a-z][\w-]*", slip.culprit)[-2:]
    said = re.findall("[a-z]+", " ".join(_general_parts(slip.line, slip, cause)).lower())
    words = [
        word for word in said if word not in (program, *asked, "error", "fatal", "http", "a", "an", "the")
    ]
    return textwrap.shorten(" ".join([program, *asked, *words[:_ID_WORDS]]), _ID_LENGTH, placeholder="")
