"""Finds the paths and scripts that a rule names and the repository does not have.

The search is narrow on purpose. If anything with a slash counted as a path, branches and packages would too.
"""

import posixpath
import re
from collections.abc import Iterator

from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, block_lines, prose_of
from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.english.lexicon import listed, phrases, shape
from rematch_git.rules.english.sentences import sentences_in
from rematch_git.rules.rule import Rule
from rematch_git.rules.tasks import task_called

_PATH = re.compile(r"(?:\./)?(\.?\w[\w.-]*(?:/[\w.@+-]+)+/?)(?::\d+(?:-\d+)?)?")
# `admin/UsersController` and `admin/Users.index` name a class by its namespace, and its file differently.
_CLASS_NAME = re.compile(
    r".*/[A-Z][a-z0-9]+(?:[A-Z]\w*)*(?<!file)(?:\.(?:index|show|new|edit|\w+_\w+|\w{7,}))?"
)


def missing_paths(rule: Rule, contents: ProjectContents) -> Iterator[str]:
    """Paths in backticks, outside code blocks, whose top folder exists."""
    for found in filter(None, map(_PATH.fullmatch, _code_said_to_exist(rule))):
        path = found[1].rstrip("/")
        is_no_path = shape("placeholder").search(path) or _CLASS_NAME.fullmatch(found[1])
        if not is_no_path and contents.lacks(path, posixpath.dirname(rule.source)):
            yield found[1]


def missing_scripts(rule: Rule, contents: ProjectContents) -> Iterator[str]:
    """Commands in backticks or code blocks that call a task which the project does not have."""
    lines = [line for block in FENCE.finditer(rule.text) for line, _ in block_lines(block)]
    for command in [*_code_said_to_exist(rule), *lines]:
        for part in command.split("&&"):
            words = tuple(part.split())
            if words[:1] == ("cd",) and not contents.has(words[-1].strip("./")):
                return  # a build folder or another project, whose tasks we cannot see
            called = task_called(words) if words else None
            if not called or shape("placeholder").search(called[1]) or not contents.tasks.lacks(*called):
                continue
            # yarn and bun also run any installed program, so an unknown name may not be a task at all.
            if words[0] not in ("yarn", "bun") or ":" in called[1] or called[1] in listed("usual-scripts"):
                yield " ".join(words[: words.index(called[1], 1) + 1])


def _code_said_to_exist(rule: Rule) -> Iterator[str]:
    """The code in backticks, except in sentences that negate it, create it or give it as an example.

    In another language, the words for that are not all known. There a sentence must point to the code.
    """
    for sentence in sentences_in(prose_of(rule.text).replace("。", "。\n")):
        for part in sentence.split("; ") if "`" in sentence else ():
            said = CODE_SPAN.sub("", part)
            is_understood = _is_english(said) or phrases("pointing").search(said)
            if is_understood and not phrases("not-there").search(said):
                yield from CODE_SPAN.findall(part)


def _is_english(text: str) -> bool:
    return all(char.isascii() for char in text if char.isalpha()) and not phrases("foreign").search(text)
