"""omp's TTSR files. Each is one rule, which omp shows the model when its output matches a pattern."""

import re

from rematch_git.entries.entry import one_line
from rematch_git.entries.lint import LONGEST
from rematch_git.rules.files.documents import MarkdownFile
from rematch_git.rules.rule import Rule, tokens_in

ANY_TOOL = {"tool", "toolcall"}
WRITING_TOOLS = {"edit", "write", "ast_edit"}
_CONDITIONS = ("condition", "ttsr_trigger", "ttsrTrigger")
_SCOPE = re.compile(r"(?:tool:)?([\w-]+)(?:\((.+)\))?")


def is_ttsr(document: MarkdownFile) -> bool:
    return bool(conditions_in(document) or document.strings("astCondition"))


def rule_of(document: MarkdownFile, paths: tuple[str, ...]) -> Rule:
    """The rule's text is the body, or the description if the body is long. `paths` are the file's globs."""
    body, description = document.body.strip(), document.text("description")
    text = one_line(body if body and (is_short(body) or not description) else description)
    globs = [glob for tool, glob in scopes_in(document) if tool in WRITING_TOOLS | ANY_TOOL]
    own_paths = tuple(dict.fromkeys(globs)) if globs and all(globs) else paths
    return Rule(shortened(text), tokens=tokens_in(shortened(text)), paths=own_paths)


def is_short(body: str) -> bool:
    """Whether a body can serve as an entry's text, which is one line."""
    return len(one_line(body)) <= LONGEST["text"] and "```" not in body


def shortened(line: str) -> str:
    """The line if it fits in an entry's text, and otherwise its first sentence or words."""
    opening = re.match(r".{20,300}?[.!?。:](?= )|.{1,300}(?= )|.{300}", line)
    return opening[0] if opening and len(line) > LONGEST["text"] else line


def conditions_in(document: MarkdownFile) -> list[str]:
    """Regular expressions over the model's output, and globs for the files that it edits."""
    return document.strings(*_CONDITIONS)


def scopes_in(document: MarkdownFile) -> list[tuple[str, str]]:
    """The tools that the rule watches, each with its glob if it has one."""
    named = filter(None, map(_SCOPE.fullmatch, document.listed("scope")))
    globs = filter(is_glob, conditions_in(document))
    return [*((scope[1].lower(), scope[2]) for scope in named), *(("edit", glob) for glob in globs)]


def is_glob(condition: str) -> bool:
    """Whether omp takes a condition for a glob and not for a regular expression."""
    if re.search(r"[\\^$+|()]", condition) or not re.search(r"[?*\[\]{}]", condition):
        return False
    return "/" in condition or bool(re.fullmatch(r"\*\.[^\s/]+", condition))
