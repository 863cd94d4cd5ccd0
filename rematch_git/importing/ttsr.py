"""Turns one of omp's TTSR rules into a lesson with a guard. omp's /omfg command writes such rules too."""

import re
from dataclasses import replace

from bracex import expand

from rematch_git.entries.entry import Guard
from rematch_git.entries.guards import guard_fault
from rematch_git.importing.lesson import Lesson
from rematch_git.rules.files.documents import MarkdownFile
from rematch_git.rules.files.ttsr import ANY_TOOL, WRITING_TOOLS, conditions_in, is_glob, is_short, scopes_in
from rematch_git.rules.rule import Rule

_LEADING_FLAGS = re.compile(r"\(\?([ims]+)\)(.*)", re.DOTALL)
_CODE_PUNCTUATION = re.compile(r"\\[.(\[{]|(?<!\(\?)[:=<@;]")
# omp searches a shell call as JSON, where rematch searches the command itself.
_JSON_OPENING = re.compile(r'\\?"command\\?"(?:\\s[*+?]| ?)?:(?:\\s[*+?]| ?)?\\?"')


def lesson_of(rule: Rule, document: MarkdownFile, name: str) -> Lesson:
    body, description, paths = document.body.strip(), document.text("description"), rule.paths
    conditions = conditions_in(document)
    patterns = [condition for condition in conditions if not is_glob(condition)]
    tools = {tool for tool, _ in scopes_in(document)} or ANY_TOOL
    guard, note = _guard(patterns, tools, paths) if conditions else (None, "a guard cannot hold astCondition")
    if guard and (fault := guard_fault(guard)):
        guard, note = None, f"it has no guard, because the {fault.partition(';')[0]}"
    if guard and document.text("interruptMode") not in ("never", "prose-only"):
        guard = replace(guard, action="block")
    lesson = Lesson(body or description, name=name, paths=paths, guard=guard, notes=(note,) if note else ())
    if description and body and not is_short(body):
        return replace(lesson, text=description, procedure=body).fitted()
    return replace(lesson, reason=description if body and description else None).fitted(body)


def _guard(patterns: list[str], tools: set[str], paths: tuple[str, ...]) -> tuple[Guard | None, str]:
    """Make a guard from the rule's patterns. Also returns a note on what the guard does not cover."""
    pattern = _any_of(patterns)
    commands, writes = bool(tools & {"bash", *ANY_TOOL}), bool(tools & (WRITING_TOOLS | ANY_TOOL))
    if not commands and not writes:
        return None, "it has no guard, because it watches neither commands nor edits"
    if writes and (paths or not commands or _CODE_PUNCTUATION.search(_JSON_OPENING.sub("", pattern))):
        guard = Guard(path=_path_pattern(paths), text=pattern or None)
        both = "bash" in tools or (commands and not paths)
        return guard, "its guard watches written text, and not also commands" if both else ""
    guard = Guard(command=_JSON_OPENING.sub("^", pattern))
    return guard, "its guard watches commands, and not also written text" if writes else ""


def _any_of(patterns: list[str]) -> str:
    if len(patterns) == 1:
        return patterns[0]
    flagged = ((pattern, _LEADING_FLAGS.fullmatch(pattern)) for pattern in patterns)
    return "|".join(f"(?{found[1]}:{found[2]})" if found else f"(?:{pattern})" for pattern, found in flagged)


def _path_pattern(globs: tuple[str, ...]) -> str | None:
    """Translate globs into a regular expression that people can read. wcmatch's own translation is
    unreadable.
    """
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    spelled = [one for pattern in globs for one in expand(pattern.removeprefix("./").removeprefix("**/"))]
    pieces = [re.split(r"(\*\*/|\*\*|\*|\?|\[[^\]!]+\])", pattern) for pattern in spelled]
    bodies = [
        "".join(
            wildcards.get(piece) or (piece if at % 2 else re.escape(piece)) for at, piece in enumerate(split)
        )
        for split in pieces
    ]
    return f"(?:^|/)(?:{'|'.join(bodies)})$" if bodies else None
