"""Reads bans on commands and code: "never run X" and "use X, not Y"."""

import re
from collections.abc import Iterator, Sequence

from rematch_git.base.words import stem
from rematch_git.rules.english.bans_in_words import Fields, standing_alone, without_examples
from rematch_git.rules.english.conditions import Statement
from rematch_git.rules.english.lexicon import each_way, items, listed, shape, stems
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.english.sentences import PlainText
from rematch_git.rules.spellings import banned, is_command, manager_forms, rivals_of, split

_NOT_FOR_THE_PROJECT = r" (?:-g|--global)\b"
_BEHIND_A_RUNNER = r" (?:run|exec) "
_IN_TESTS = r"#\[(?:cfg\()?test|\bassert|\b(?:describe|it|test)\("
_UNCOMMENTED = r"^(?!\s*(?://|#|/?\*)).*"


def bans(said: Statement, prose: PlainText, scope: Scope) -> Iterator[Fields]:
    """The fields of an expectation for each command or piece of code that the sentence bans."""
    if "§" not in (text := without_examples(said.text)):
        return
    if first := shape("first-not").search(text):
        text = text[: first.end() - 1] + shape("not-again").sub(" or ", text[first.end() - 1 :])
    choices = [] if said.is_negative else list(standing_alone([shape("use-x-not-y")], text, prose))
    for choice in choices:
        # Without a verb, "vitest (not jest)" only says what the project has.
        if not choice[0].startswith("§") or shape("package-manager-label").search(said.labels):
            purpose = f"{choice['aim'] or ''} {choice['purpose'] or ''}"
            yield from _ban(choice, prose.codes(choice["wanted"]), purpose, said, prose, scope)
    for ban in () if choices else standing_alone(each_way("ban"), text, prose):
        wanted = prose.codes(" ".join(shape("wanted").findall("\n".join(prose.sentences))))
        # "No `npm install`" may only say that none is needed.
        if not (re.search(r"\bno\b", ban[0]) and is_command(prose.codes(ban["banned"])[0])):
            yield from _ban(ban, wanted, ban["purpose"] or "", said, prose, scope)


def other_managers(said: Statement, prose: PlainText) -> Iterator[Fields]:
    """A rule that names the one package manager to use bans the others."""
    for only in () if said.is_negative else standing_alone(each_way("the-only-manager"), said.text, prose):
        name, purpose = prose.codes(only["wanted"])[0].lower(), only["purpose"] or ""
        named = {code.lower().partition(" ")[0] for code in prose.code}
        rivals = [other for other in rivals_of(name) if other not in named]
        # "Always use bun" may mean the runtime.
        if rivals and _is_its_whole_job(purpose, rivals) and (purpose or name != "bun"):
            yield from _commands(rivals, [name], purpose)


def _ban(
    found: re.Match[str], wanted: list[str], purpose: str, said: Statement, prose: PlainText, scope: Scope
) -> list[Fields]:
    """A ban on running the banned pieces if they are commands, or else on adding them to source files."""
    codes = prose.codes(found["banned"])
    codes = [f"git {code}" if shape("git-without-git").match(code) else code for code in codes]
    # "Never run `a` and `b`" may ban only the two together.
    if not _is_its_whole_job(purpose, codes) or re.search(r"\b(?:and|then|followed)\b|[+&]", found["banned"]):
        return []
    said_to_run = "run" in found[0]
    if all(is_command(code, said_to_run=said_to_run) for code in codes):
        if not said_to_run and not listed("also-libraries").isdisjoint(codes):
            return []
        if "test" in " ".join(codes) and any(map(shape("some-tests").search, prose.sentences)):
            return []
        fields = _commands(
            codes, [code for code in wanted if is_command(code) and code not in codes], purpose
        )
        # "Never run `alembic upgrade` directly" leaves room for `uv run alembic upgrade`.
        is_direct = shape("directly").search(said.text) and not re.search(_BEHIND_A_RUNNER, " ".join(codes))
        if fields and is_direct and all(" " in code for code in codes):
            fields[0]["never"].setdefault("unless", _BEHIND_A_RUNNER)
        return fields
    expressions = [_expression(code) for code in codes]
    files = scope.code(language="typescript" if {"any", "as any"} & set(codes) else said.language)
    is_about_a_part = shape("kind-of-code").search(said.labels)
    # Without known source files, the ban would catch the documentation that states it.
    if not all(expressions) or any(glob.endswith("**") for glob in files) or is_about_a_part:
        return []
    return [
        {
            "never": {"edit": list(files), "adds": "|".join(expressions), "unless": _IN_TESTS},
            "when": {"edit": list(files)},
        }
    ]


def _is_its_whole_job(purpose: str, codes: Sequence[str]) -> bool:
    """Whether words such as "for linting" cover all that these commands do, and so limit nothing."""
    said = set(re.findall(r"[\w-]+", purpose)) - listed("around-a-purpose")

    def fits(code: str) -> bool:
        named = set(code.lower().split())
        if named & listed("package-tools") and {*map(stem, said)} <= stems("package-work"):
            return True
        jobs = (name.replace(" ", "-") for name in items("jobs"))
        return any(named & listed(f"runs-{job}") and said <= listed(f"called-{job}") for job in jobs)

    return not said or all(map(fits, codes))


def _commands(codes: list[str], wanted: list[str], purpose: str) -> list[Fields]:
    """A ban on these commands, whose occasion is the first of the `wanted` ones."""
    only_installs = bool(shape("only-installing").search(purpose))
    never = _forms(codes, wanted, only_installs)
    # Without its placeholder, `git checkout <file>` would ban every checkout.
    if not never or any(len(split(code)) != 1 or re.search(r"[|<\[{…]|\.\.\.$", code) for code in codes):
        return []
    fields: Fields = {"never": {"run": never}}
    instead = _forms(wanted[:1], codes, only_installs)
    if any(shape("installs-packages").match(form) for form in never):
        fields["never"]["unless"] = _NOT_FOR_THE_PROJECT
    elif "git stash" in codes:
        fields["never"]["unless"] = r"stash (?:list|show)"
    # Whoever bans `git push --force` has nothing against `git push`.
    without_options = [re.split(r" (?:-|\.$)", form)[0] for form in never]
    if all(" " in short and short not in never for short in without_options):
        instead = list(dict.fromkeys(without_options))
    if wanted and any(wanted[0].startswith(f"{ban} ") for ban in codes):
        fields["never"]["unless"] = re.escape(wanted[0]).replace("\\ ", " ")
    return [fields | {"when": {"run": instead}} if instead else fields]


def _forms(codes: list[str], opposite: list[str], only_installs: bool) -> list[str]:
    """Patterns for these commands. `python3` spells `python`, unless it is on the `opposite` side."""
    forms = [
        form
        for code in codes
        for words in split(code)[:1]
        for form in manager_forms(code.lower(), only_installs=only_installs) or banned(words)
    ]
    for program in {code.split()[0] for code in opposite} - {code.split()[0] for code in codes}:
        forms = [re.sub(rf"^(\S+)\|{re.escape(program)}(?= |$)", r"\1", form) for form in forms]
    return list(dict.fromkeys(forms))


def _expression(code: str) -> str:
    """A regular expression that finds this code in a source file, or "" if none would be safe."""
    if code == "any":
        return rf"{_UNCOMMENTED}(?::\s*|\bas |<)any\b(?! \w)"
    if suppression := shape("suppression").fullmatch(code):
        return rf"(?://|#|/\*) ?{suppression[1]}"
    if not shape("identifier").fullmatch(code):
        return ""
    name = re.escape(code.removesuffix("()")).replace("\\ ", " ") + (r"\(" if code.endswith("()") else "")
    return _UNCOMMENTED + (r"\b" if code[0].isalpha() else "") + name
