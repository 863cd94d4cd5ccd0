"""Reads required steps: "run X before committing" and "after changing Y, run X"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rematch_git.rules.english.lexicon import listed, phrases
from rematch_git.rules.english.moments import CHANGING, FIRST_EDIT, Due, cause_in, in_plain_order, moment_in
from rematch_git.rules.english.scope import Scope, language_in
from rematch_git.rules.english.sentences import CODE, CODES, PlainText
from rematch_git.rules.spellings import PURPOSES, Words, family_of, for_purpose, is_command, required, split

Fields = dict[str, Any]
_RUN = re.compile(
    r"(?:^|[,:] |\b(?:always|must|should|please|and|then|to|first) )(?:re-?)?(?:run(?:ning)?|execute)"
    rf"(?: [a-z -]{{0,40}}?)?:? \(?(?P<commands>{CODES})"
    rf"|\b(?:ensure|make sure|verify|confirm|check)(?: that)? (?P<passes>{CODES}) (?:both |all )?(?:pass"
    r"|succeed|is clean)"
    rf"|(?P<must>{CODES}) (?:must|should|has to|needs to) (?:both |all )?(?:pass|succeed|be run|be clean"
    r"|be green)"
    r"|(?:^|[,:] |always )(?:(?:format|lint|test|check|verify|validate|build|regenerate|type-?check)\b"
    rf"[a-z -]{{0,30}}? (?:with|using|via|by running)(?: [a-z]+(?= \())?|use|must pass) \(?(?P<means>{CODES})"
)
_LISTED = re.compile(rf"(?:^|: |^[a-z ]{{1,30}} \()(?P<commands>{CODES})(?:$|\)| [-–—(]|:| pass| must| to )")
_CHECKS = (
    r"(?:that |the |all |your |full |existing )*"
    r"(?P<what>(?:(?:the )?(?:tests|test suite|lint(?:er|ers|ing|s)?"
    r"|type[ -]?check(?:s|er|ing)?|format(?:ter|ting)?|build)(?:,? and |, | ?[&+/] ?)?)+)"
)
_UNNAMED = (
    re.compile(rf"(?:^|[,:] |always |must )(?:run|ensure|make sure) {_CHECKS}(?: locally| pass(?:es)?)?\s*$"),
    re.compile(rf"(?:^|[,:] ){_CHECKS} (?:must|should) (?:all )?pass(?: locally)?\s*$"),
)
# These name no moment, and yet cannot be put off beyond the end.
_BY_THE_END = re.compile(
    rf"(?:^|: |always )(?:format (?:\w+ ){{0,3}}(?:code|files) (?:with|using) {CODES}$"
    rf"|run {CODES} (?:and|to) (?:ensure|make sure) (?:that )?(?:it|they|all tests|everything) (?:pass"
    r"|succeed)"
    rf"|run {CODES} to (?:verify|validate|check) (?:your|all) (?:changes|work)$"
    rf"|(?:verify|validate) (?:your|all) (?:changes|work) (?:with|using|by running) {CODES}$)"
)
_READ = re.compile(
    rf"(?:^|[,:] |always |must )(?:read|consult|reference|review) ({CODE})(?: first| for [a-z ]+)?$"
)
_SKILL = re.compile(rf"(?:^|[,:] |always |must )(?:use|invoke|load|run) (?:the )?({CODE})( skill)?$")
_ASIDES = (
    r"\((?!or |§|if|when|only|unless|optional)[^()]*\)| [-–—] (?!§|run|if|only|unless).*",
    r"\bci will fail if [^:§]*|(?<=\d) (?:to|so|and fix) [^§]*$|(?<=\d) +automatically",
)
_NOT_DUE = re.compile(
    r"\bnever\b(?! (?:forget|skip))|\bci (?:will )?runs?\b|^(?:add|bump|chang|creat|updat)ing\b"
)
_NO_CHECK = re.compile(
    r"(?:cd|echo|export|source|\. \S|gh|ls|cat|git (?!fetch|pull|status|diff))\b|.*\b(?:install|dev|watch"
    r"|serve|start)\b"
)


@dataclass(frozen=True, slots=True)
class _Terms:
    """When a step is due, and after changes to which files."""

    due: Due
    changed: tuple[str, ...] | None  # globs; None means any source file that the command checks
    language: str
    scope: Scope

    def order(self, must: Fields, program: str = "", folder: str = "") -> Fields:
        files = {"edit": list(self.changed or self.scope.code(program, self.language, folder))}
        if self.due == FIRST_EDIT:
            return {"must": must, "before": files if self.language or self.scope.within else FIRST_EDIT}
        return {"after": files, "must": must, "before": self.due}


def orders(prose: PlainText, headings: tuple[str, ...], scope: Scope) -> Iterator[Fields]:
    """The fields of an expectation for each step that the rule requires without a condition."""
    moments = (moment_in(heading.lower())[0] for heading in reversed(headings))
    above = None if "hook" in "".join(headings[-1:]).lower() else next(filter(None, moments), None)
    for sentence in map(in_plain_order, prose.sentences):
        moment, rest = moment_in(sentence)
        changed, rest = cause_in(rest, prose, scope)
        by_the_end = _BY_THE_END.search(rest)
        for aside in _ASIDES:  # they explain, and are no further command and no condition
            rest = re.sub(aside, "", rest)
        rest = re.sub(rf"\(or ({CODE})[^()]*\)", r"or \1", rest).strip(" ,:")
        is_plain = not any(form.search(rest) for form in (_NOT_DUE, phrases("hedging"), phrases("scoping")))
        if not is_plain or changed == ():
            if sentence.endswith(":"):
                return  # a condition on all that follows
            continue
        if moment or above or changed or by_the_end:
            terms = _Terms(moment or above or "end", changed, language_in(sentence), scope)
            yield from _runs(rest, terms, prose, is_listed=bool(moment or above))
            yield from _files(rest, terms, prose)
        if moment and (not rest or (":" in sentence and not moment_in(sentence.rpartition(":")[2])[0])):
            above = moment
    yield from _commented(prose, scope)


def _runs(text: str, terms: _Terms, prose: PlainText, *, is_listed: bool) -> Iterator[Fields]:
    runs = [(found, "run" in found[0]) for found in _RUN.finditer(text)]
    runs = runs or [(found, False) for found in _LISTED.finditer(text) if is_listed]
    for found, said_to_run in runs:
        named = found[found.lastgroup or 0]
        is_partial = re.match(
            r" (?:for|on|in|from|inside) (?!the (?:whole )?(?:repo|project|root))", text[found.end() :]
        )
        if (is_partial and not terms.language) or re.search(
            r"(?:^|: )(?:for|in) (?!all\b)", text[: found.start()]
        ):
            continue
        are_alternatives = re.search(r"\bor\b|/", named) and "and" not in named
        for group in [named] if are_alternatives else re.findall(CODE, named):
            comment, codes = prose.comments.get(group, ""), prose.codes(group)
            is_sure = not (phrases("hedging").search(comment) or re.match(r"(?i)or\b", comment))
            if is_sure and all(
                is_command(code, said_to_run=said_to_run or group in prose.comments) for code in codes
            ):
                yield from _each_command(codes, comment, terms)
    if not runs and (unnamed := next(filter(None, (form.search(text) for form in _UNNAMED)), None)):
        for purpose in filter(unnamed["what"].__contains__, PURPOSES):
            yield terms.order({"run": for_purpose(purpose)})


def _files(text: str, terms: _Terms, prose: PlainText) -> Iterator[Fields]:
    """Read required steps that are no commands: update a file, read one first, or use a skill first."""
    also = re.search(rf"\bupdate (?:the |this )?({CODE})$", text)
    first, skill = _READ.search(text), _SKILL.search(text)
    name = prose.codes(skill[1])[0] if skill else ""
    if terms.due == FIRST_EDIT and skill and re.fullmatch(("/" if not skill[2] else "") + r"/?[\w:-]+", name):
        # A plugin's skill goes by its name with or without the plugin's.
        yield terms.order({"tool": f"*{name.lstrip('/').rpartition(':')[2]}"})
    if terms.changed and also and (glob := terms.scope.glob(prose.codes(also[1])[0])):
        yield {"when": {"edit": list(terms.changed)}, "must": {"edit": [glob]}}
    if terms.due == FIRST_EDIT and first:
        path = prose.codes(first[1])[0]
        # Hosts load their own rule files without a call.
        if path in terms.scope.contents.paths and not path.endswith(("AGENTS.md", "CLAUDE.md")):
            yield terms.order({"read": [path]})


def _each_command(codes: list[str], comment: str, terms: _Terms) -> Iterator[Fields]:
    """One order for each command of a line. Further `codes` are alternatives."""
    folder = ""
    others = [words for code in codes[1:] for words in split(code)]
    # A comment such as "runs golangci-lint" names another way to do the same.
    others += [(word,) for word in re.findall(r"[\w-]+", comment) if word in listed("checkers")]
    for words in (part for whole in split(codes[0]) for part in _each_target(whole)):
        folder = words[-1].strip("./") if words[0] == "cd" else folder
        if not _NO_CHECK.match(" ".join(words)) or (terms.changed and "install" in words):
            must = [form for each in (words, *others) for form in required(each, terms.scope.contents.tasks)]
            program = next((word for word in words if family_of(word) not in (None, "other-programs")), "")
            if must:
                yield terms.order({"run": list(dict.fromkeys(must))}, program, folder)


def _each_target(words: Words) -> list[Words]:
    if words[0] != "make" or "-C" in words:
        return [words]
    return [("make", word) for word in words[1:] if word[0] != "-" and "=" not in word] or [words]


def _commented(prose: PlainText, scope: Scope) -> Iterator[Fields]:
    """In a list of commands, a comment may say when one is due."""
    for word, comment in prose.comments.items():
        path = re.search(rf"(?i)\bafter {CHANGING} (?:to )?`?([\w./*-]*[\w/*])", comment)
        glob = scope.glob(path[1]) if path else None
        due, rest = moment_in(comment.lower())
        is_plain = not phrases("hedging").search(rest) and re.search(
            r"\b(?:run|always|required|must)\b", rest
        )
        if glob or (due and is_plain):
            terms = _Terms(due or "end", (glob,) if glob else None, "", scope)
            yield from _each_command(prose.codes(word), "", terms)
