"""The names in a rule that are meant to exist: paths, scripts, identifiers and configuration keys."""

import posixpath
import re
from collections.abc import Iterator

from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, block_lines, prose_of
from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.english.lexicon import listed, phrases, shape
from rematch_git.rules.english.sentences import sentences_in
from rematch_git.rules.rule import Rule
from rematch_git.rules.stale.trees import items_in
from rematch_git.rules.tasks import task_called

_PATH = re.compile(r"(?:\./)?(\.?\w[\w.-]*(?:/[\w.@+-]+)+/?)(?::\d+(?:-\d+)?)?")
# `admin/UsersController` and `admin/Users.index` name a class by its namespace, and its file differently.
_CLASS_NAME = re.compile(
    r".*/[A-Z][a-z0-9]+(?:[A-Z]\w*)*(?<!file)(?:\.(?:index|show|new|edit|\w+_\w+|\w{7,}))?"
)
_ANY_PATH = re.compile(r"((?:\./)?\.?\w[\w.@+-]*(?:/[\w.@+\[\]-]+)*/?)(?::\d+(?:-\d+)?|(?<=/)\*[\w.*/]*)?")
_LINK = re.compile(r"\]\(([^\s)#]+)[^)]*\)")
_IDENTIFIER = re.compile(r"([A-Za-z_][\w-]*(?:(?:\.|::)[A-Za-z_][\w-]*)*)(\(.*\)|<.*>)?", re.ASCII)
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[A-Za-z\d][_-][A-Za-z]|^_[a-z]|[A-Z]{2}[a-z]{2}")
# `UserName.ts` may be a real file, so these are placeholders only if no commit removed them.
_PATTERN_NAME = re.compile(r"(?:Name|Thing|Example|Foo|Xyz|Something)(?![a-z])")
_MAKES_FILES = re.compile(r"\b(?:mkdir|touch|cp|mv|rm|clone|init|new)\b| -o | --out|>")
_NOT_ONLY = re.compile(r"(?i)\bnot (?:just|only|merely)\b")  # it adds to what is said, and denies nothing
_SHORTEST = 3
_LONGEST_ENDING = 4


def missing_paths(rule: Rule, contents: ProjectContents) -> Iterator[str]:
    """Missing files that need no commit as evidence: those in backticks, below a top folder that exists.

    This is narrow on purpose. If anything with a slash counted, branches and packages would too. A folder
    that never existed may be one into which the agent is to write.
    """
    for found in filter(None, map(_PATH.fullmatch, _code_said_to_exist(rule))):
        path = found[1].rstrip("/")
        is_no_path = shape("placeholder").search(path) or _CLASS_NAME.fullmatch(found[1])
        if is_no_path or found[1].endswith("/") or _PATTERN_NAME.search(path):
            continue
        if contents.lacks(path, posixpath.dirname(rule.source)):
            yield found[1]


def absent_paths(rule: Rule, contents: ProjectContents) -> Iterator[tuple[str, str]]:
    """All that looks like a file or folder and is not there, from backticks, links, commands and trees.

    Each name comes with the folder in which a tree shows it, or with "".
    """
    if _is_about_the_past(rule):
        return
    code = list(_code_said_to_exist(rule))
    words = [(link, "") for part in _parts_that_assert(rule) for link in _LINK.findall(part)]
    lead_in = CODE_SPAN.sub("", prose_of(rule.text)).rpartition(". ")[2]
    if not phrases("not-there").search(_NOT_ONLY.sub("", lead_in)):
        for block in FENCE.finditer(rule.text):
            drawn = list(items_in(block["code"]))
            # A tree may show another repository, or one that the program makes.
            words += [(name, folder) for name, folder in drawn if not folder or contents.has(folder[:-1])]
            code += [] if drawn else [line for line, _ in block_lines(block)]
    words += [(word, "") for each in code if not _MAKES_FILES.search(each) for word in each.split()]
    for word, folder in words:
        if found := _ANY_PATH.fullmatch(word):
            name = found[1]
            path = folder + name.removeprefix("./").rstrip("/")
            is_there = contents.has_folder(path) if name.endswith("/") else contents.has(path)
            if not is_there and ("/" in name or "." in name) and not shape("placeholder").search(path):
                yield name, folder


def identifiers(rule: Rule, contents: ProjectContents) -> Iterator[tuple[str, str]]:
    """Each name in backticks that is no plain word, with each part of it that could have a definition."""
    spans = () if _is_about_the_past(rule) else _code_said_to_exist(rule)
    for found in filter(None, map(_IDENTIFIER.fullmatch, spans)):
        name = found[1]
        *owners, last = re.split(r"\.|::", name)
        if owners and last in contents.endings and not found[2]:
            continue  # a file
        if owners and name.islower():
            yield name, name  # a configuration key, which may be written with its dots
        if owners and not found[2] and len(last) <= _LONGEST_ENDING:
            continue  # it may be a file
        yield from ((name, owner) for owner in owners if _COMPOUND.search(owner))
        if len(last) >= _SHORTEST and (owners or found[2] or _COMPOUND.search(last)):
            yield name, last


def _is_about_the_past(rule: Rule) -> bool:
    return any(phrases("past-headings").search(heading) for heading in rule.headings)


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
    return (code for part in _parts_that_assert(rule) for code in CODE_SPAN.findall(part))


def _parts_that_assert(rule: Rule) -> Iterator[str]:
    """The sentences with code or links, except those that negate it, create it or give it as an example.

    In another language, the words for that are not all known. There a sentence must point to the code.
    """
    for sentence in sentences_in(prose_of(rule.text).replace("。", "。\n")):
        for part in sentence.split("; ") if "`" in sentence or "](" in sentence else ():
            said = _NOT_ONLY.sub("", _LINK.sub("]", CODE_SPAN.sub("", part)))
            is_understood = _is_english(said) or phrases("pointing").search(said)
            if is_understood and not phrases("not-there").search(said):
                yield part


def _is_english(text: str) -> bool:
    return all(char.isascii() for char in text if char.isalpha()) and not phrases("foreign").search(text)
