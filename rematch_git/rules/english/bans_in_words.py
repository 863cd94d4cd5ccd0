"""Reads rules that name no command: files to leave alone, and acts in words, such as "never force-push"."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from rematch_git.rules.english.conditions import Statement, is_about_a_place
from rematch_git.rules.english.lexicon import data_file, listed, shape
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.english.sentences import PlainText

Fields = dict[str, Any]  # an expectation as it is written in YAML


def standing_alone(ways: Iterable[re.Pattern[str]], text: str, prose: PlainText) -> Iterator[re.Match[str]]:
    """The matches that the rest of their sentence does not limit. A reason after them may say anything."""
    for found in (found for way in ways for found in way.finditer(text)):
        before, after = text[: found.start()], shape("reason").sub("", text[found.end() :])
        is_limited = shape("limiting-word").search(before) or shape("condition").search(after)
        if not (is_limited or ":" in before or is_about_a_place(before, prose)):
            yield found


def without_examples(text: str) -> str:
    """The text without brackets that hold only code."""
    return shape("aside").sub(lambda aside: "" if shape("codes").fullmatch(aside[1]) else aside[0], text)


def banned_paths(said: Statement, prose: PlainText, scope: Scope) -> Iterator[Fields]:
    """Read "never edit `dist/`", "never read or edit `.env`" and "`dist/` is generated; do not edit it"."""
    for ban in standing_alone([shape("hands-off")], said.text, prose):
        for action, verb in (("read", "reading-verb"), ("edit", "editing-verb")):
            if shape(verb).search(ban["verbs"]):
                yield from _hands_off(action, prose.codes(ban["paths"]), scope)
    if subject := shape("generated-path").match(prose.sentences[0]):
        named = prose.codes(" ".join(prose.sentences).partition("never")[0])
        if len(named) == 1 and shape("hands-off-it").search(said.text):
            yield from _hands_off("edit", prose.codes(subject[1]), scope)


def _hands_off(action: str, codes: list[str], scope: Scope) -> Iterator[Fields]:
    globs = [scope.glob(code) or (code if code in scope.contents.paths else "") for code in codes]
    # Adding a migration is an edit too, and is not what such a rule forbids.
    if all(globs) and not any("migration" in glob for glob in globs):
        yield {"never": {action: globs}}


def acts(said: Statement, prose: PlainText) -> Iterator[Fields]:
    """Read "never force-push", "never commit `.env`", "never push to main", "use Conventional Commits"."""
    spelled = prose.spelled(without_examples(said.text))
    for name, fields in _acts().items():
        is_reversed = said.is_negative and "never" not in fields
        if not is_reversed and any(standing_alone([shape(name)], spelled, prose)):
            yield fields
    for ban in standing_alone([shape("never-commit")], said.text, prose):
        if files := list(filter(_is_file_name, prose.codes(ban["paths"]))):
            forms = "|".join(form for name in files for form in (name, f"*/{name}"))
            never: Fields = {"run": [f"git add {forms}", f"git add * {forms}"]}
            templates = {"unless": r"\.(?:example|sample|template)\b"} if "*" in "".join(files) else {}
            yield {"never": never | templates, "when": {"run": "git add"}}
    for ban in standing_alone([shape("never-push-to")], said.text, prose):
        names = [*re.findall("main|master", ban["branch"]), *prose.codes(ban["branch"])]
        if all(re.fullmatch(r"[\w.-]+", name) for name in names) and listed("remotes").isdisjoint(names):
            refs = "|".join(form for name in names for form in (name, f"*:{name}"))
            push = f"git push * {refs}{' --force|-f' if ban['force'] else ''}"
            yield {"never": {"run": push, "unless": "--dry-run"}, "when": {"run": "git push"}}


def _is_file_name(code: str) -> bool:
    """`example.com` and `console.log` are not."""
    is_known = code.startswith((".env", "*")) or code.rpartition(".")[2] in listed("data-endings")
    return is_known and bool(re.fullmatch(r"[\w*-]*\.[\w.*-]+", code))


@cache
def _acts() -> dict[str, Fields]:
    return tomllib.loads(data_file("acts.toml"))
