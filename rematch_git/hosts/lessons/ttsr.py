"""omp's TTSR rules, which /omfg writes too: patterns over the model's output, and what to say then."""

import re
from dataclasses import replace

from bracex import expand

from rematch_git.core.entry import Guard, one_line
from rematch_git.core.guards import guard_fault
from rematch_git.core.lint import LONGEST
from rematch_git.hosts.lessons.documents import Document
from rematch_git.hosts.lessons.lesson import Lesson

_CONDITIONS = ("condition", "ttsr_trigger", "ttsrTrigger")
_SCOPE = re.compile(r"(?:tool:)?([\w-]+)(?:\((.+)\))?")
_ANY_TOOL = {"tool", "toolcall"}
_WRITERS = {"edit", "write", "ast_edit"}
_LEADING_FLAGS = re.compile(r"\(\?([ims]+)\)(.*)", re.DOTALL)
_CODE_PUNCTUATION = re.compile(r"\\[.(\[{]|(?<!\(\?)[:=<@;]")
# omp searches a shell call as JSON, where rematch searches the command itself.
_JSON_OPENING = re.compile(r'\\?"command\\?"(?:\\s[*+?]| ?)?:(?:\\s[*+?]| ?)?\\?"')


def watches(document: Document) -> bool:
    return bool(document.strings(*_CONDITIONS, "astCondition"))


def lesson_of(document: Document, name: str, globs: tuple[str, ...]) -> Lesson:
    body, description = document.body.strip(), document.text("description")
    conditions = document.strings(*_CONDITIONS)
    scopes = [
        (scope[1].lower(), scope[2]) for scope in map(_SCOPE.fullmatch, document.listed("scope")) if scope
    ]
    scopes += [("edit", condition) for condition in conditions if _is_glob(condition)]
    patterns = [condition for condition in conditions if not _is_glob(condition)]
    tools = {tool for tool, _ in scopes} or _ANY_TOOL
    file_globs = [pattern for tool, pattern in scopes if tool in _WRITERS | _ANY_TOOL]
    paths = tuple(dict.fromkeys(file_globs)) if file_globs and all(file_globs) else globs

    guard, note = _guard(patterns, tools, paths) if conditions else (None, "a guard cannot hold astCondition")
    if guard and (fault := guard_fault(guard)):
        guard, note = None, f"it has no guard, because the {fault.partition(';')[0]}"
    if guard and document.text("interruptMode") not in ("never", "prose-only"):
        guard = replace(guard, action="block")
    short = len(one_line(body)) <= LONGEST["text"] and "```" not in body
    lesson = Lesson(body or description, name=name, paths=paths, guard=guard, notes=(note,) if note else ())
    if description and body and not short:
        return replace(lesson, text=description, procedure=body).fitted()
    return replace(lesson, reason=description if body and description else None).fitted(body)


def _guard(patterns: list[str], tools: set[str], paths: tuple[str, ...]) -> tuple[Guard | None, str]:
    """The guard, and what it does not cover."""
    pattern = _any_of(patterns)
    commands, writes = bool(tools & {"bash", *_ANY_TOOL}), bool(tools & (_WRITERS | _ANY_TOOL))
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
    """A regular expression that people can read, which wcmatch's own translation is not."""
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


def _is_glob(condition: str) -> bool:
    """omp's own test for a condition that names files."""
    if re.search(r"[\\^$+|()]", condition) or not re.search(r"[?*\[\]{}]", condition):
        return False
    return "/" in condition or bool(re.fullmatch(r"\*\.[^\s/]+", condition))
