"""Reads when a step is due: before which step, and after changes to which files."""

import re
from typing import Any

from rematch_git.rules.english.scope import LANGUAGE, Scope, language_in
from rematch_git.rules.english.sentences import CODES, PlainText

Due = dict[str, Any] | str  # an expectation's `before`
FIRST_EDIT = {"edit": "**"}
CHANGING = r"(?:chang|edit|modif|touch|updat)\w*"
_BEFORE = r"(?:before|prior to) (?:(?:you|we|each|every|any|all|a|an|the|your|making|creating|doing|git) )*"
_OBJECT = r"(?: (?:any |your |the |a )?(?:code|changes?|anything|work|it|them|tasks?))*"
_CHANGE = (
    r"(?:mak(?:e|ing) )?(?:(?:any|every|each|all|a|your|code|source|file) )*(?:changes?|edits?"
    r"|modifications?)\b"
)
_OPENING = r"(?:(?:open|submit|creat|rais|send|fil)\w* )?(?:an? |the |your |any )?"
_MOMENTS: dict[str, Due] = {
    rf"{_BEFORE}commit(?:s|ting)?\b{_OBJECT}|pre-?commit (?:check\w*|steps|requirements|workflow|validation)"
    r"|(?:for|with|on) (?:every|each) commit|(?:all|every|each) commits? (?=must pass)"
    r"|提交前|提交之前|コミット前|커밋 전": {"run": "git commit"},
    rf"{_BEFORE}push(?:es|ing)?\b{_OBJECT}|pre-push check\w*": {"run": "git push"},
    rf"{_BEFORE}{_OPENING}(?:prs?|pull requests?)\b": {"run": "gh pr create"},
    rf"{_BEFORE}submit(?:ting)?\b{_OBJECT}": {"run": ["git push", "gh pr create"]},
    rf"{_BEFORE}(?:finish|finaliz|complet|conclud|hand(?:ing)?[ -]?(?:off|back|over)|wrap)\w*"
    rf"(?: up)?{_OBJECT}"
    rf"|{_BEFORE}(?:consider|declar|mark|call|claim|report|say)\w* [\w' ]{{0,25}}?(?:done|completed?"
    r"|finished)"
    rf"|(?:when|once|after) (?:you(?:['’]re| are| have)? )?(?:done|finish\w*|complet\w*)(?: with)?{_OBJECT}"
    rf"(?: making{_OBJECT})?|definition of done"
    rf"|after (?:you )?(?:{_CHANGE}|(?:\w+ or )?(?:{CHANGING}|writing) (?:any )?(?:code|files?|anything)\b)"
    r"(?! (?:to(?! (?:catch|verify|ensure|confirm|check|make|keep|avoid|validate)\b)|in|of|that|under)\b)"
    r"|after implement(?:ation|ing(?: (?:any|a|each) (?:change|feature|task)| changes))(?! of)": "end",
    r"(?:start|begin) (?:every|each|any) (?:\w+ )?(?:change|task|session) (?:with|by)"
    rf"|before (?:you )?(?:start(?:ing)?(?: any)? work|{_CHANGE}"
    rf"|(?:writ|implement|edit)\w* (?:any )?(?:{LANGUAGE} )?code)": FIRST_EDIT,
}
_WHEN = r"\b(?:after|(?:only )?when(?:ever)?|if)"
_CAUSES = (
    rf"{_WHEN} (?:(?:you|we)(?:['’]ve| have)? )?(?:any |making |make )?(?:\w+ or )?{CHANGING} "
    rf"(?:(?:to|in|under|of|any|the|a|files?|anything|code) )*({CODES}|[a-z]+(?: [a-z]+)?)(?: code"
    r"| files?)?(?=$|[,:)]| run| to keep)",
    rf"{_WHEN} (?:making )?(?:any )?({CODES}|[a-z]+) (?:code |files? )?(?:is |are )?{CHANGING}",
    rf"\b(?:on|for) (?:all|any|every) (?:modified |changed )?({LANGUAGE}) (?:code|files?)",
    rf"^for (?:any |all )?({LANGUAGE})(?:(?:/| or ){LANGUAGE})? (?:code )?changes",
)
# Other ways to say "run X before committing".
_REWORDINGS = {
    r"\bnever (commit|push)(?: code| changes)? without (?:first )?running": r"before \1, run",
    rf"\bnever (commit|push) (?:code|changes) that fails? ({CODES})$": r"before \1, run \2",
    r"\b(?:check|review) (?=§\d+ before commit)": "run ",
}


def in_plain_order(sentence: str) -> str:
    """Rewrite "never commit without running X" and the like as "before commit, run X"."""
    for form, plain in _REWORDINGS.items():
        sentence = re.sub(form, plain, sentence)
    return sentence


def moment_in(text: str) -> tuple[Due | None, str]:
    """The first moment that the text names, and the text without any."""
    found = [(match, due) for form, due in _MOMENTS.items() for match in re.finditer(form, text)]
    if not found:
        return None, text
    for match, _ in found:
        text = text.replace(match[0], "")
    return min(found, key=lambda pair: (pair[1] == "end", pair[0].start()))[1], " ".join(text.split())


def cause_in(text: str, prose: PlainText, scope: Scope) -> tuple[tuple[str, ...] | None, str]:
    """Globs for the files whose change calls for something, and the text without those words.

    They are None where it names none, and empty where words such as "the schema" leave open which are meant.
    """
    cause = next(filter(None, (re.search(form, text) for form in _CAUSES)), None)
    if not cause:
        return None, text
    rest, codes = text.replace(cause[0], ""), prose.codes(cause[1])
    if language := language_in(cause[1]):
        return scope.code(language=language), rest
    if cause[1].removeprefix("the ") == "schema":
        return scope.schemas(" ".join(prose.codes(rest))), rest
    globs = [scope.glob(code) for code in codes] or [scope.folder_called(cause[1])]
    return tuple(filter(None, globs)) if all(globs) else (), rest
