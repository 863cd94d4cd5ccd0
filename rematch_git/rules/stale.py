"""Paths and scripts that a rule names and that are gone.

The recipe is narrow on purpose. Taking anything with a slash for a path finds branches and packages.
"""

import posixpath
import re
from collections.abc import Iterator

from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, block_lines, prose_of
from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.rule import Rule
from rematch_git.rules.tasks import task_called

_PATH = re.compile(r"(?:\./)?(\.?\w[\w.-]*(?:/[\w.@+-]+)+/?)(?::\d+(?:-\d+)?)?")
_SCRIPT_NAMES = ("build", "check", "dev", "format", "lint", "start", "test", "typecheck")
_PLACEHOLDER = re.compile(
    r"(?i)\.\.|xx|yyyy|nnn|(?<![a-z])(?:foo|bar|baz|my|your|example|name|path/to|new|some|x)(?![a-z])"
    r"|(?-i:My[A-Z])"
)
# The sentence speaks of something that is not meant to be there, or not yet.
_ABSENT = re.compile(
    r"(?i)\be\.g\b|\b(?:for example|such as|like|creates?|created|add|generates?|outputs?"
    r"|writes?|written|saved?|removed|deleted|renamed|moved|no longer|formerly|previously"
    r"|old|legacy|planned|future|will|would|if|optional|never|not|no|don['’]t|avoid"
    r"|instead of|(?:git)?ignored|branch(?:es)?|upstream|import|copy)\b"
)


def missing_paths(rule: Rule, contents: ProjectContents) -> Iterator[str]:
    """Paths in backticks, outside code blocks, whose top folder exists."""
    for sentence in re.split(r"(?<!e\.g)[.;] ", prose_of(rule.text)):
        if _ABSENT.search(CODE_SPAN.sub("", sentence)):
            continue
        for found in filter(None, map(_PATH.fullmatch, CODE_SPAN.findall(sentence))):
            path = found[1].rstrip("/")
            if not _PLACEHOLDER.search(path) and contents.lacks(path, posixpath.dirname(rule.source)):
                yield found[1]


def missing_scripts(rule: Rule, contents: ProjectContents) -> Iterator[str]:
    sentences = re.split(r"(?<!e\.g)[.;] ", prose_of(rule.text))
    said = [part for part in sentences if not _ABSENT.search(CODE_SPAN.sub("", part))]
    lines = [line for block in FENCE.finditer(rule.text) for line, _ in block_lines(block)]
    for command in [*CODE_SPAN.findall(" ".join(said)), *lines]:
        for part in command.split("&&"):
            words = tuple(part.split())
            if words[:1] == ("cd",) and not contents.has(words[-1].strip("./")):
                return  # a build folder or another project, whose tasks we cannot see
            called = task_called(words) if words else None
            if not called or _PLACEHOLDER.search(called[1]) or not contents.tasks.lacks(*called):
                continue
            # These two also run any installed program.
            if words[0] not in ("yarn", "bun") or ":" in called[1] or called[1] in _SCRIPT_NAMES:
                yield " ".join(words[: words.index(called[1], 1) + 1])
