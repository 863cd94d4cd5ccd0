"""Drafts the entry against a mistake: its advice, and the expectation by which it will be counted."""

import re
import shlex
from collections.abc import Iterator
from functools import cache
from typing import Any

from rematch_git.base.hashes import short_hash
from rematch_git.base.plain import plain_line
from rematch_git.base.private_text import private
from rematch_git.entries.entry import Entry, Evidence
from rematch_git.expectations.forms import Expectation
from rematch_git.mistakes.causes import Cause
from rematch_git.mistakes.known_errors import Kind, data_file
from rematch_git.mistakes.slips import PARTICULARS, Slip
from rematch_git.sessions.steps import is_inside

_OF_ONE_MACHINE = (Kind.PROGRAM, Kind.MODULE, Kind.GLOB, Kind.SHELL, Kind.DENIED, Kind.ARGUMENTS)
_SYSTEM_OPTION = re.compile(r"option -- |^(?:sed|grep|date|stat|find|ls|xargs|head|readlink|awk):")
_HOME_OWNER = re.compile(r"(?:/home|/Users|[A-Za-z]:[\\/]+Users)[\\/]+([\w.-]{3,})")
_advice = cache(lambda: data_file("advice.toml"))


def lesson_for(cause: Cause, expectation: Expectation, evidence: tuple[Evidence, ...]) -> Entry:
    slip, advice = cause.example.slip, _advice()[cause.kind]
    template = advice.get("fixed", advice["plain"]) if cause.fix else advice["plain"]
    # An error is not a teammate's text. Names, paths and quotations are taken out, and little of it is kept.
    error = plain_line(PARTICULARS.sub("…", masked(slip.line, cause)), 100)
    call = f"{slip.head} {slip.culprit}".strip() if cause.kind is Kind.OTHER else slip.head
    text = masked(template.format(call=call, wrong=slip.culprit, right=cause.fix, error=error), cause)
    return Entry(_id_of(cause), text, expect=expectation, evidence=evidence, personal=_is_personal(cause))


def masked(text: str, cause: Cause) -> str:
    """The text without secrets, home folders and the user's name, and with paths from the worktree's top."""
    call = cause.example.call
    seen = (f"{each.call.where.worktree} {each.call.command} {each.call.error}" for each in cause.occurrences)
    if top := call.where.worktree:
        text = text.replace(f"{top}/", "").replace(top, "<top folder>")
    text = private(text)
    for name in {name for each in seen for name in _HOME_OWNER.findall(each)} - {"user", "node", "git"}:
        text = re.sub(rf"(?<![a-zA-Z\d]){re.escape(name)}(?![a-zA-Z\d])", "[user]", text)
    return text


def drafts_for(cause: Cause) -> Iterator[dict[str, Any]]:
    """The fields of each expectation that could describe the mistake. A ban comes first, if there is one."""
    slip, fix = cause.example.slip, cause.fix
    head, culprit = slip.head, slip.culprit
    if cause.kind is Kind.PREPARATION:
        yield {"must": {"run": fix}, "before": {"run": head}}
        return
    if cause.kind is Kind.PATH:
        if is_inside(culprit):
            # Without a slash, a glob would also match the file of that name in a subfolder.
            top = "/" if fix and fix.endswith(f"/{culprit}") else ""
            yield {"never": {"read": [top + culprit]}} | ({"when": {"read": [fix]}} if fix else {})
        elif (name := culprit.rpartition("/")[2]) in slip.line:  # a glob cannot leave the repository
            yield {"when": _tried(cause), "without_error": _literal(masked(name, cause))}
        return
    instead = {"when": {"run": [fix]}} if fix else {}
    if cause.kind is Kind.OPTION:
        yield {"never": {"run": [f"{head} {culprit}"]}, "when": {"run": [*filter(None, [fix]), head]}}
    elif cause.kind is Kind.PROGRAM and not (fix and "/" in fix):
        yield {"never": {"run": [head], "unless": rf"(/|run |exec ){_literal(head)}\b"}} | instead
    elif cause.kind in (Kind.PROGRAM, Kind.TASK, Kind.LAUNCHER):
        yield {"never": {"run": [head]}} | instead
    if cause.kind is not Kind.LAUNCHER:
        errors = dict.fromkeys(_error_pattern(each.slip, cause) for each in reversed(cause.occurrences))
        yield {"when": _tried(cause), "without_error": "|".join([*errors][:3])}


def _tried(cause: Cause) -> dict[str, list[str]]:
    """The kind of call that can go wrong, in its wrong and its right form."""
    if not cause.example.slip.command:
        return {"tool": [cause.culprit if cause.kind is Kind.OTHER and cause.culprit else cause.heads[0]]}
    if cause.kind is Kind.GLOB and cause.culprit.startswith("--"):
        return {"run": [f"{head} {cause.culprit}" for head in cause.heads]}
    right = [cause.fix] if cause.fix and cause.kind in (Kind.PROGRAM, Kind.TASK, Kind.MODULE) else []
    return {"run": [shlex.join(head.split()) for head in (*cause.heads, *right)]}


def _error_pattern(slip: Slip, cause: Cause) -> str:
    """A regular expression for the error. It has a wildcard for whatever differs between occurrences."""
    if cause.kind in (Kind.OTHER, Kind.ARGUMENTS):
        pieces = re.split(r"\0|\[user\]|\[secret\]", PARTICULARS.sub("\0", masked(slip.wording, cause)))
        return ".*".join(_literal(piece[:80]) for piece in pieces[:3]).removeprefix(".*").removesuffix(".*")
    before, _, after = slip.wording.rpartition(slip.named)
    culprit = _literal(slip.named)
    if cause.kind is Kind.GLOB:
        culprit = _literal(cause.culprit[:-1]) if cause.culprit[0] == "-" else rf"\S*\{cause.culprit[0]}"
    elif cause.kind is Kind.FOLDER:
        culprit = _literal(slip.named.partition("/")[0]) + r"\S*"
    if cause.kind is Kind.SHELL and slip.named.startswith("="):
        culprit = "=+"
    is_private = masked(slip.named, cause) != slip.named and cause.kind is not Kind.GLOB
    return _literal(before) + (r"\S+" if is_private else culprit) + _literal(after)


def _literal(text: str) -> str:
    """Unlike `re.escape`, this leaves spaces and dashes as they are, so that a person can read the result."""
    return re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text).replace("\n", r"\s+")


def _is_personal(cause: Cause) -> bool:
    """Whether the mistake seems to come from this user's shell, system or plugins."""
    slip = cause.example.slip
    if cause.kind in _OF_ONE_MACHINE or (cause.kind is Kind.OTHER and not slip.command):
        return True
    named = [slip.culprit, *(cause.fix or "").split()]
    if not all(map(is_inside, named)) or masked(slip.head + slip.culprit, cause) != slip.head + slip.culprit:
        return True
    is_shells_own = re.search(r"^\(eval\)|^zsh:|\bauth\b|log ?in\b", cause.example.call.error, re.MULTILINE)
    return cause.kind in (Kind.OPTION, Kind.OTHER) and bool(_SYSTEM_OPTION.search(slip.line) or is_shells_own)


def _id_of(cause: Cause) -> str:
    """A name that stays the same as sessions are added, so that the user's answer to it still holds."""
    slip = cause.example.slip
    program = slip.group.partition(" ")[0].rpartition("__")[2]  # of a plugin's tool, its own name
    named = {
        Kind.PROGRAM: f"no {slip.culprit}",
        Kind.OPTION: f"no {slip.head} {slip.culprit}",
        Kind.TASK: f"no {slip.group} {slip.culprit}",
        Kind.PATH: f"no {' '.join(slip.culprit.split('/')[-2:])}",
        Kind.FOLDER: f"{slip.group or 'paths'} from the top",
        Kind.GLOB: f"quote {({'?': 'urls', '[…]': 'brackets'}).get(slip.culprit, slip.culprit)}",
        Kind.VARIABLE: f"set {slip.culprit}",
        Kind.ARGUMENTS: f"{program} arguments",
        Kind.LAUNCHER: f"start {slip.head}",
        Kind.PREPARATION: f"{slip.culprit} before {slip.head}",
        Kind.OTHER: f"{program} error {short_hash(slip.group + slip.culprit, 4)}",
    }.get(cause.kind, f"{cause.kind} {slip.group} {slip.culprit}")
    return "-".join(re.findall(r"[a-z\d]+", masked(named, cause).lower()))[:60]
