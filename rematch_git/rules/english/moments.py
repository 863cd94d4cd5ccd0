"""Reads when a step is due: before which step, and after changes to which files."""

from typing import Any

from rematch_git.rules.english.lexicon import each_way, shape
from rematch_git.rules.english.scope import Scope, language_in
from rematch_git.rules.english.sentences import PlainText

Due = dict[str, Any] | str  # an expectation's `before`
FIRST_EDIT = {"edit": "**"}
_MOMENTS: dict[str, Due] = {
    "at-commit": {"run": "git commit"},
    "at-push": {"run": "git push"},
    "at-pull-request": {"run": "gh pr create"},
    "at-end": "end",
    "at-first-edit": FIRST_EDIT,
}


def moment_in(text: str) -> tuple[Due | None, str]:
    """The first moment that the text names, and the text without any."""
    found = [(match, due) for name, due in _MOMENTS.items() for match in shape(name).finditer(text)]
    if not found:
        return None, text
    due = min(found, key=lambda pair: (pair[1] == "end", pair[0].start()))[1]
    return due, _without(text, *(match[0] for match, _ in found))


def cause_in(text: str, prose: PlainText, scope: Scope) -> tuple[tuple[str, ...], str]:
    """Globs for the files whose change calls for something, and the text without those words.

    Only a path or a language says which files are meant. Words such as "the schema" stay in the text.
    """
    cause = next(filter(None, (way.search(text) for way in each_way("cause"))), None)
    if not cause:
        return (), text
    if language := language_in(cause["files"]):
        return scope.code(language=language), _without(text, cause[0])
    globs = [scope.glob(code) for code in prose.codes(cause["files"])]
    return (tuple(filter(None, globs)), _without(text, cause[0])) if all(globs) else ((), text)


def _without(text: str, *parts: str) -> str:
    for part in parts:
        text = text.replace(part, "")
    return " ".join(text.split()).replace(" ,", ",").replace(" :", ":").strip(" ,")
