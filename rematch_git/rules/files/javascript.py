"""Rewrites a rule file that is written as JavaScript, as many `.cursorrules` are, into Markdown."""

import re
from collections.abc import Iterator

from rematch_git.rules.code_blocks import FENCE

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`\n]*`)"""
_NAME = r"(?:(?:export )?(?:const|let|var) )?[\"']?(?P<name>[\w.]+)[\"']?(?:: \w+\[\])? ?[=:] ?"
_ARRAY = rf"(?m)^[ \t]*(?:{_NAME}|export default )?\[\s*(?://.*\s*)*{_STRING}\s*,"
_OPENING = rf"(?:{_NAME}|export default )?[\[{{]|{_NAME.replace('<name>', '<text>')}`$"
_SHORTEST_RULE = 7  # words; a shorter comment only names what follows


def is_javascript(text: str) -> bool:
    """Whether the text has an array of strings outside any code block."""
    found = re.search(_ARRAY, FENCE.sub("", text)) if "[" in text else None
    # In Markdown, a bare array or `key: [...]` may be an example. It must then open the file.
    return bool(found and (re.match(r"(?:export|const|let|var|module)\b", found[0]) or _opens_as_code(text)))


def markdown_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line of Markdown, with the number of the line that it comes from.

    The name of an array or a long string becomes a heading, and each string of an array a list item.
    """
    in_array = False
    for number, line in enumerate(text.split("\n"), 1):
        code = line.strip()
        if opening := re.match(_OPENING, code):
            name = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", opening["name"] or opening["text"] or "")
            yield number, f"## {name.capitalize()}" if name and name != "module.exports" else ""
            in_array, code = opening[0].endswith("["), code[opening.end() :].strip()
            line = code
        if code.startswith("//"):
            yield number, f"- {code[2:].strip()}" if len(code.split()) > _SHORTEST_RULE else ""
        elif in_array:
            for string in re.findall(_STRING, code):
                yield number, "- " + re.sub(r"\\(.)", r"\1", string[1:-1].replace("\\n", " "))
            in_array = "]" not in re.sub(_STRING, "", code)
        else:
            yield number, "" if re.fullmatch(r"[`\]}]+[;,]?", code) and code != "```" else line


def _opens_as_code(text: str) -> bool:
    return text.lstrip().startswith(("[", "{", "//"))
