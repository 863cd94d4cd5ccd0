"""Finds the rule that causes a mistake by naming what fails, or that already warns of it."""

import re
from collections.abc import Iterator, Sequence

from rematch_git.mistakes.causes import Cause
from rematch_git.mistakes.known_errors import Kind
from rematch_git.mistakes.mistake import RuleAbout
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, block_lines, prose_of
from rematch_git.rules.rule import Rule

_AGAINST = r"\b(?:not|no|never|avoid|instead of|rather than|without)\b|n['’]t\b|❌"
_DENIED_BEFORE = re.compile(rf"(?i)(?:{_AGAINST})(?:(?![.;!] |—| - |, (?:use|run) ).)*$")
_DENIED_AFTER = re.compile(
    r"(?i)^[^.;]{0,60}?\b(?:is not|isn't|does not|doesn't|fails|no longer|has no|ignored)\b"
)


def rule_about(cause: Cause, rules: Sequence[Rule]) -> RuleAbout | None:
    """A rule that causes the mistake is preferred, since a warning elsewhere does not undo it."""
    wrong = _wrong(cause)
    found = [about for rule in rules if (about := _about(cause, wrong, rule))]
    return min(found, key=lambda about: about.role != "causes", default=None)


def may_name(cause: Cause, text: str) -> bool:
    """A quick test of whether the text has what fails anywhere."""
    return _is_anywhere(_wrong(cause), text)


def _is_anywhere(wrong: str, text: str) -> bool:
    return bool(wrong and re.search(wrong.removeprefix("^").replace(r"(?!\S)", ""), text))


def _about(cause: Cause, wrong: str, rule: Rule) -> RuleAbout | None:
    denials = list(_denials(wrong, rule, in_code=not cause.missing_files)) if wrong else []
    if any(denials) or _gives_the_fix(cause, rule):
        return RuleAbout(rule.id, rule.source, rule.line, rule.text, "warns")
    return RuleAbout(rule.id, rule.source, rule.line, rule.text, "causes") if denials else None


def _wrong(cause: Cause) -> str:
    """A regular expression for what fails, as a rule would write it. Empty if a rule would not."""
    head, culprit = re.escape(cause.heads[0]), re.escape(cause.culprit)
    match cause.kind:
        case Kind.PATH | Kind.ENDING if paths := [p for p in cause.missing_files if re.search(r"[./]", p)]:
            # A rule may leave out the first folders of a long path.
            endings = "|".join(
                re.escape("/".join(parts[at:]))
                for parts in (path.split("/") for path in paths)
                for at in range(max(1, len(parts) - 1))
            )
            return rf"(?<![\w./-])(?:\./)?(?:{endings})(?![\w-]|[./]\w)"
        case Kind.PROGRAM | Kind.TASK | Kind.LAUNCHER:
            return rf"^{head}(?!\S)"
        case Kind.OPTION | Kind.FIELD | Kind.MODULE | Kind.NAME | Kind.BRANCH:
            return rf"^{head} (?:.*[ ,])?{culprit}(?![\w-])"
        case Kind.GLOB if cause.culprit.startswith("--"):
            return culprit
    return ""


def _denials(wrong: str, rule: Rule, *, in_code: bool) -> Iterator[bool]:
    """For each place where the rule names what fails, whether it speaks against it there."""
    if not _is_anywhere(wrong, rule.text):
        return
    prose = prose_of(rule.text)
    for found in CODE_SPAN.finditer(prose) if in_code else re.finditer(wrong, prose):
        if not in_code or re.search(wrong, found[0].strip("` ")):
            before, after = prose[: found.start()], prose[found.end() :]
            yield bool(_DENIED_BEFORE.search(before[-200:]) or _DENIED_AFTER.search(after))
    for block in FENCE.finditer(rule.text):
        # After `source .venv/bin/activate`, a block's commands are not those that failed.
        if "activate" not in block[0]:
            lines = (line for line, _ in block_lines(block) if re.search(wrong, line.strip()))
            yield from (bool(re.search(_AGAINST, f"{rule.lead} {line}", re.IGNORECASE)) for line in lines)


def _gives_the_fix(cause: Cause, rule: Rule) -> bool:
    """Whether the rule says what to do instead, in code or in words."""
    text, fix = rule.text.lower(), (cause.fix or "").lower()

    def says(*expressions: str) -> bool:
        return all(re.search(each, text) for each in expressions)

    match cause.kind:
        case Kind.IGNORED:
            return cause.culprit.lower() in text and says(r"ignored|(?:not|never|n't) (?:\w+ )?commit")
        case Kind.GLOB:
            return says(r"\bquot", r"\bzsh\b|\bglobs?\b")
        case Kind.FOLDER:
            return says(r"\b(?:from|at) the (?:\w+ )?root\b", rf"\b{re.escape(cause.heads[0].split()[0])}\b")
        case Kind.PROGRAM | Kind.MODULE if "venv/" in fix:
            return says(
                r"venv\b|virtual ?env",
                r"\b(?:always|use|run|activate)\b",
                r"\bpython\b",
                r"\balways|must|use ",
            )
        case Kind.PROGRAM | Kind.MODULE | Kind.LAUNCHER | Kind.TASK if fix:
            return says(rf"\b(?:always|use|prefer)\b[^.]*`{re.escape(fix)}`")
        case Kind.BRANCH if fix:
            return says(rf"`{re.escape(fix)}`", r"\b(?:main|default|base) branch\b")
        case Kind.PREPARATION:
            return says(re.escape(fix), re.escape(cause.heads[0]), r"\b(?:before|first)\b")
    return False
