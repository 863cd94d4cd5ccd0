"""The findings of `rematch check`, for a terminal and as annotations for GitHub Actions."""

from collections.abc import Iterator, Sequence

from rematch_git.base.plain import plain_line
from rematch_git.output.blocks import Document, Lines
from rematch_git.output.numbers import counted
from rematch_git.output.sharing import FLAG, masked
from rematch_git.reviewing.findings import CheckFinding
from rematch_git.reviewing.rule_review import PrivateFinding


def document_of(findings: Sequence[CheckFinding]) -> Document:
    return Document("", [Lines([*map(str, findings), _totals(findings)])])


def annotations(findings: Sequence[CheckFinding], *, include_private: bool = False) -> Iterator[str]:
    """Yield annotations for GitHub.

    They appear on the pull request, so private text is left out by default.
    """
    shown = [each for each in findings if include_private or not isinstance(each, PrivateFinding)]
    for finding in shown:
        place = {"file": finding.path, "line": str(finding.line), "title": f"rematch: {finding.kind}"}
        properties = [
            f"{name}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
            for name, value in place.items()
        ]
        # GitHub shows only ten annotations of each level, and its log shows only their messages.
        message = f"{finding.message} ({finding.path}:{finding.line})"
        message = message if include_private else masked(message)
        yield f"::{finding.level} {','.join(properties)}::{_escaped(message)}"
    yield _totals(findings)
    if hidden := len(findings) - len(shown):
        yield f"Left out: {counted(hidden, 'notice')} about untracked files. `{FLAG}` adds them."


def _totals(findings: Sequence[CheckFinding]) -> str:
    if not findings:
        return "No errors or notices."
    errors = sum(finding.is_error for finding in findings)
    return f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'notice')}."


def _escaped(text: str) -> str:
    return plain_line(text).replace("%", "%25")
