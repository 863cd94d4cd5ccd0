"""Saying why YAML refused a file, in terms of what its author typed."""

import re

from ruamel.yaml.error import MarkedYAMLError

from rematch_git.base.problems import BadFile, Problem

QUOTE_IT = "put the value in straight quotes, '…'"

# Patterns for the usual mistakes in a line that YAML refuses. The first that matches is reported.
_CAUSES = (
    (r"^```", "a Markdown code fence was pasted with the YAML; remove the ``` lines"),
    (r"^\s*\t|^[^:#]*[:-] *\t", "a tab stands where YAML needs spaces; replace it"),
    (
        r"^ *[^\S \t]|^[^:#]*[:-][^\S \t]",
        "a non-breaking space stands where YAML needs a plain one; replace it",
    ),
    (r"[:,\[-] *[“”‘’„]", f"curly quotes do not quote in YAML; {QUOTE_IT}"),
    (r'".*\\[^"\\nt].*"', f'a backslash starts an escape inside "…"; {QUOTE_IT}'),
    (r"^ *scope: +branch:", "write `scope: {branch: NAME}`"),
    (r"^ *\w+:\S", "a space is missing after the colon"),
    (r"(?:^ *-|:) +[*`@%]|[\[,] *[*`@%]", f"a value cannot start with * ` @ or % unless quoted; {QUOTE_IT}"),
    (r"^ *\w+: +[^'\"\[{#].*:(?: |$)", f"a colon inside a value starts a new key; {QUOTE_IT}"),
    (r"^ *\w+: +\[[^'\"]*[{\[]", f"braces and brackets inside a list need quotes; {QUOTE_IT}"),
    (r"\t", "a tab stands where YAML needs spaces; replace it"),
)


def bad(path: str, line: int, message: str) -> BadFile:
    return BadFile(Problem.of(path, line, message))


def cause_in(line: str) -> str | None:
    return next((cause for pattern, cause in _CAUSES if re.search(pattern, line[:300])), None)


def line_at(source: str, number: int) -> str:
    lines = re.split(r"\r\n?|\n", source.removeprefix("\ufeff"))
    return lines[number - 1] if 0 < number <= len(lines) else ""


def syntax_fault(error: MarkedYAMLError, source: str, path: str) -> BadFile:
    lines = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark] or [1]
    if error.problem == "mapping values are not allowed here":
        lines.append(lines[0] - 1)  # a key that lacks its colon runs on into the next line
    for line in lines:
        if cause := cause_in(line_at(source, line)):
            return bad(path, line, cause)
    unclosed = "end of stream" in str(error.problem) or "<stream end>" in str(error.problem)
    said = ", ".join(filter(None, (error.context, error.problem)))
    remedy = "close the quote or bracket" if unclosed else "check the quotes and the indentation"
    return bad(path, lines[-1 if unclosed else 0], f"this is not valid YAML ({said}); {remedy}")
