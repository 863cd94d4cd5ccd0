"""Reads required steps: "run X before committing" and "after changing Y, run X"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rematch_git.rules.english.conditions import Statement
from rematch_git.rules.english.lexicon import each_way, listed, phrases, shape
from rematch_git.rules.english.moments import FIRST_EDIT, Due, cause_in, moment_in
from rematch_git.rules.english.scope import Scope, language_in
from rematch_git.rules.english.sentences import PlainText
from rematch_git.rules.spellings import (
    each_target,
    family_of,
    for_purpose,
    is_command,
    purposes,
    required,
    split,
)

Fields = dict[str, Any]


@dataclass(frozen=True, slots=True)
class _Terms:
    """When a step is due, and after changes to which files."""

    due: Due
    changed: tuple[str, ...]  # globs; none means any source file that the command checks
    language: str
    scope: Scope
    passes: bool = False  # the sentence asks that a command succeeds, and not only that it is run

    def order(self, must: Fields, program: str = "", folder: str = "") -> Fields:
        must = {**must, "passes": True} if self.passes and "run" in must else must
        files = {"edit": list(self.changed or self.scope.code(program, self.language, folder))}
        if self.due == FIRST_EDIT:
            return {"must": must, "before": files if self.language or self.scope.within else FIRST_EDIT}
        return {"after": files, "must": must, "before": self.due}


def orders(said: Statement, prose: PlainText, scope: Scope) -> Iterator[Fields]:
    """The fields of an expectation for each step that the sentence requires."""
    if said.is_negative or said.follows_a_place:
        return
    moment, rest = moment_in(said.text)
    if moment and not moment_in(shape("remark").sub("", said.text))[0]:
        return
    changed, rest = cause_in(rest, prose, scope)
    due, changed = moment or said.due, changed or said.changed
    rest = re.sub(r"\((§\d+)\)", r"\1", shape("same-in-brackets").sub(r" or \1", rest).strip(":"))
    if not (due or changed):
        yield from _commented(rest, said, prose, scope)
    elif not shape("condition").search(rest):
        language = (language_in(said.text) if due == FIRST_EDIT else "") or said.language
        terms = _Terms(due or "end", changed, language, scope, bool(shape("success").search(said.text)))
        # Under a heading such as "Git hooks", a list says what the hook runs.
        yield from _runs(rest, terms, prose, is_listed=not moment and "hook" not in said.labels)
        yield from _files(rest, terms, prose)


def _runs(text: str, terms: _Terms, prose: PlainText, *, is_listed: bool) -> Iterator[Fields]:
    ways = [*each_way("required-commands"), *(each_way("listed-commands") if is_listed else ())]
    if found := next(filter(None, (way.fullmatch(text) for way in ways)), None):
        named = found["commands"]
        are_alternatives = re.search(r"\bor\b|/", named)
        if are_alternatives and re.search(r"\b(?:and|then)\b", named):
            return
        groups = [named] if are_alternatives else shape("code").findall(named)
        # A comment such as "or:" makes the lines of a block alternatives.
        if any(shape("comment-with-choice").search(prose.comments.get(group, "")) for group in groups):
            return
        for group in groups:
            comment, codes = prose.comments.get(group, ""), prose.codes(group)
            said_to_run = "run" in text or group in prose.comments
            if _is_plain(comment) and all(is_command(code, said_to_run=said_to_run) for code in codes):
                yield from _each_command(codes, comment, terms)
    elif found := next(filter(None, (way.fullmatch(text) for way in each_way("required-checks"))), None):
        for purpose in filter(found["what"].__contains__, purposes()):
            yield terms.order({"run": for_purpose(purpose)})


def _is_plain(comment: str) -> bool:
    """Whether the comment on a command leaves it required for every change."""
    signs = (phrases("hedging"), phrases("scoping"), shape("limiting-word"))
    return not any(sign.search(comment.lower()) for sign in signs)


def _files(text: str, terms: _Terms, prose: PlainText) -> Iterator[Fields]:
    """Read required steps that are no commands: update a file, read one first, or use a skill first."""
    if terms.changed and (also := shape("also-update").fullmatch(text)):
        if glob := terms.scope.glob(prose.codes(also[1])[0]):
            yield {"when": {"edit": list(terms.changed)}, "must": {"edit": [glob]}}
    elif terms.due == FIRST_EDIT and (skill := shape("skill-first").fullmatch(text)):
        name = prose.codes(skill[1])[0]
        if re.fullmatch(r"/?[\w:-]+", name) and (skill[2] or name.startswith("/")):
            # A plugin's skill goes by its name with or without the plugin's.
            yield terms.order({"tool": f"*{name.lstrip('/').rpartition(':')[2]}"})
    elif terms.due == FIRST_EDIT and (first := shape("read-first").fullmatch(text)):
        path, contents = prose.codes(first[1])[0], terms.scope.contents
        is_file = path in contents.paths and path not in contents.folders
        # Hosts load their own rule files without a call.
        if is_file and not path.endswith(("AGENTS.md", "CLAUDE.md")):
            yield terms.order({"read": [path]})


def _each_command(codes: list[str], comment: str, terms: _Terms) -> Iterator[Fields]:
    """One order for each command of a line. Further `codes` are alternatives."""
    if any("|" in code for code in codes):
        return
    folder = ""
    others = [words for code in codes[1:] for words in split(code)]
    # A comment such as "runs golangci-lint" names another way to do the same.
    others += [(word,) for word in re.findall(r"[\w-]+", comment) if word in listed("checkers")]
    for words in (part for whole in split(codes[0]) for part in each_target(whole)):
        folder = words[-1].strip("./") if words[0] == "cd" else folder
        if not shape("no-check").match(" ".join(words)) or (terms.changed and "install" in words):
            ways = [required(each, terms.scope.contents.tasks) for each in (words, *others)]
            program = next((word for word in words if family_of(word) not in (None, "other-programs")), "")
            if all(ways):
                must = dict.fromkeys(form for way in ways for form in way)
                yield terms.order({"run": list(must)}, program, folder)


def _commented(text: str, said: Statement, prose: PlainText, scope: Scope) -> Iterator[Fields]:
    """In a block of commands, a comment may say when one is due."""
    for word in shape("code").findall(text) if shape("codes").fullmatch(text) else ():
        comment = prose.comments.get(word, "")
        due, rest = moment_in(comment.lower())
        cause = shape("comment-with-cause").fullmatch(comment)
        if cause and _is_plain(cause["rest"]) and (glob := scope.glob(cause["path"])):
            yield from _each_command(prose.codes(word), "", _Terms("end", (glob,), "", scope))
        elif due and shape("comment-that-orders").fullmatch(rest):
            yield from _each_command(prose.codes(word), "", _Terms(due, (), said.language, scope))
