"""Reads bans on commands and code: "never run X" and "use X, not Y"."""

import re
from collections.abc import Iterator

from rematch_git.rules.english.bans_in_words import NEVER, TAIL, Fields, banned_acts, banned_paths
from rematch_git.rules.english.lexicon import any_of, phrases
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.english.sentences import CODE, CODES, PlainText
from rematch_git.rules.spellings import banned, is_command, split

_USE = rf"(?:{any_of('using')}|add(?= §\d+ comments))"
_PLAINLY = rf"(?:{any_of('before-code')} )*"
_BAN = re.compile(rf"{NEVER}(?:{_USE}(?: or \w+)? )?{_PLAINLY}(?P<banned>{CODES})")
_FORBIDDEN = re.compile(rf"^(?P<banned>{CODES}) (?:is|are) (?:strictly )?{any_of('forbidden')}")
_INSTEAD = re.compile(
    rf"(?P<wanted>{CODE})(?P<purpose>[a-z ]{{0,50}}?)[ ,(—–-]+(?:and |but )?{any_of('instead-of')} "
    rf"{_PLAINLY}(?P<banned>{CODES})"
)
_WANTED = re.compile(rf"(?<!never )\b(?:{_USE}|uses|prefer|with|via|manager:?(?: is)?) (?:only )?({CODE})")
_ONLY = re.compile(
    rf"(?:^|: )(?:(?:always|only|you must|must) )*use ({CODE})(?: only| exclusively| always)?"
    r"(?: ?$| [—–(-]| (?:for|as|to) [a-z ]*(?:package|dependenc|install|everything|python|all\b|scripts))"
    rf"|(?:package manager:?(?: is)?|uses) ({CODE}) \(?(?:required|only|exclusively)\b"
    rf"|(?:^|: )always run (?:python )?(?:scripts|commands|python) (?:with|using|via|through) ({CODE})$"
)
_EXCEPTION = re.compile(rf"{any_of('exception-openings')}\b")
_CONDITIONS = re.compile(
    rf"\b(?:{any_of('ban-conditions')}|(?<!\d )only (?:if|when|for|in)|if (?!you need))\b"
)
_CONDITIONAL_LEAD = re.compile(rf"(?:^|: ){any_of('conditional-openings')}\b")
_INSTALLS = "install|i|add|ci|remove|uninstall|update|run|test|start"
_RIVALS = (
    {name: f"{name} {_INSTALLS}" for name in ("npm", "pnpm", "yarn", "bun")},
    {
        "pip": "pip|pip3 install|uninstall",
        "uv": "uv",
        "poetry": "poetry add|install|remove|run",
        "pipenv": "pipenv install|run",
    },
)
_NOT_FOR_THE_PROJECT = r" (?:-g|--global)\b"
_IN_TESTS = r"#\[(?:cfg\()?test|\bassert|\b(?:describe|it|test)\("
_IDENTIFIER = re.compile(r"\.?\w+(?:(?:\.|::)\w+)*!?\(\)|console\.\w+|\w+!|as any")
_SUPPRESSION = re.compile(r"(?://|#)? ?(@ts-[a-z-]+|eslint-disable|biome-ignore|type: ignore|noqa|nolint)")
_UNCOMMENTED = r"^(?!\s*(?://|#|/?\*)).*"


def bans(prose: PlainText, headings: tuple[str, ...], scope: Scope) -> Iterator[Fields]:
    """The fields of an expectation for each ban that holds without a condition."""
    above = " ".join(headings).lower()
    if any(_CONDITIONAL_LEAD.match(heading.lower()) for heading in headings[1:] or headings):
        return
    sentences = [_with_lead(sentence) for sentence in prose.sentences]
    wanted = [
        code for sentence in sentences for word in _WANTED.findall(sentence) for code in prose.codes(word)
    ]
    found_any = False
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=False):
        lead = sentence.rpartition(": ")[0]
        yield from _in_package(sentence, prose, scope)
        if _CONDITIONS.search(sentence) or _EXCEPTION.match(following) or _CONDITIONAL_LEAD.search(sentence):
            continue
        is_scoped = bool(phrases("scoping").search(f"{above} {lead}"))
        found = [*banned_paths(sentence, prose, scope), *banned_acts(sentence, prose)]
        for ban in () if is_scoped else (*_BAN.finditer(sentence), *_FORBIDDEN.finditer(sentence)):
            if TAIL.match(sentence, ban.end()):
                found += _ban(prose.codes(ban["banned"]), wanted, "run" in ban[0], above, scope)
        for ban in () if is_scoped else _INSTEAD.finditer(sentence):
            is_general = TAIL.fullmatch(ban["purpose"]) or "package manage" in ban["purpose"]
            if TAIL.match(sentence, ban.end()) and is_general and "never" not in sentence[: ban.start()]:
                found += _ban(prose.codes(ban["banned"]), prose.codes(ban["wanted"]), False, above, scope)
        found_any = found_any or bool(found)
        yield from found
    only = next(filter(None, map(_ONLY.search, sentences)), None)
    if (
        only
        and not found_any
        and not phrases("scoping").search(above)
        and not any(map(_CONDITIONS.search, sentences))
    ):
        yield from _rivals_of(prose.codes(only[0])[0], prose)


def _in_package(sentence: str, prose: PlainText, scope: Scope) -> Iterator[Fields]:
    """Read "in the P package, use X instead of Y". A Go package is the files of one folder."""
    shape = rf"in the {CODE} package[:,] (?:always )?use {CODE},? (?:instead of|not) {CODE}(?::|$)"
    if not (found := re.match(shape, sentence)):
        return
    package, wanted, code = prose.codes(found[0])
    folder = scope.folder_called(package)
    if folder and scope.contents.endings["go"] and (expression := _expression(code)):
        files = folder.replace("**", "*.go")
        # What is wanted is usually a wrapper, and has to call what is banned.
        unless = rf"\btesting\.|func {re.escape(wanted.removesuffix('()'))}"
        used = re.escape(wanted.removesuffix(")"))
        yield {
            "never": {"edit": files, "adds": expression, "unless": unless},
            "when": {"edit": files, "adds": used},
        }


def _with_lead(sentence: str) -> str:
    """Rewrite "things to avoid: running X" as "never running X"."""
    lead, _, item = sentence.partition(": ")
    is_ban = re.search(rf"\b{any_of('ban-lead-ins', 'forbidden')}\b", lead)
    is_mixed = re.search(r"§|\b(?:always|do['’]?s|and|vs)\b|/", lead)
    if not item or not is_ban or is_mixed or len(lead.split()) > 6:
        return sentence
    middle, _, last = item.rpartition(": ")
    if last.startswith("§") and not re.search(
        r"§|\b(?:instead|use|good|do|safe|correct|allowed|ok)\b", middle
    ):
        item = last
    return item if re.match(r"(?:never|no|avoid|always|instead)\b", item) else f"never {item}"


def _ban(codes: list[str], wanted: list[str], said_to_run: bool, above: str, scope: Scope) -> list[Fields]:
    """A ban on running `codes` if they are commands, or else on adding them to source files."""
    codes = [f"git commit|push {code}" if code == "--no-verify" else code for code in codes]
    codes = [f"git {code}" if re.match(r"(?:commit|push|reset|rebase) -", code) else code for code in codes]
    wanted = [code for code in wanted if code not in codes]
    if all(is_command(code, said_to_run=said_to_run) for code in codes):
        return _commands(codes, [code for code in wanted if is_command(code)])
    expressions = [_expression(code) for code in codes]
    files = scope.code(language="typescript") if {"any", "as any"} & set(codes) else scope.code()
    # Without known source files, the ban would catch the documentation that states it.
    if not all(expressions) or any(glob.endswith("**") for glob in files) or "test" in above:
        return []
    return [
        {
            "never": {"edit": list(files), "adds": "|".join(expressions), "unless": _IN_TESTS},
            "when": {"edit": list(files)},
        }
    ]


def _commands(codes: list[str], wanted: list[str]) -> list[Fields]:
    """A ban on these commands, whose occasion is the first of the `wanted` ones."""
    never = [form for code in codes for form in _forms(code)]
    # `python3` is another spelling of `python`, except where it is the one that is wanted.
    for program in {code.split()[0] for code in wanted} - {code.split()[0] for code in codes}:
        never = [re.sub(rf"^(\S+)\|{re.escape(program)}(?= |$)", r"\1", form) for form in never]
    if any(re.match(r"python3? -m pip", code) for code in wanted):
        never = [form for form in never if " -m pip" not in form]
    if not never or any(len(split(code.replace("|", "_"))) != 1 for code in codes):
        return []
    fields: Fields = {"never": {"run": list(dict.fromkeys(never))}}
    instead = [form for code in wanted[:1] for form in _forms(code)]
    for program in {code.split()[0] for code in codes} - {code.split()[0] for code in wanted}:
        instead = [re.sub(rf"^(\S+)\|{re.escape(program)}(?= |$)", r"\1", form) for form in instead]
    if any(form.split()[0] in _RIVALS[0] and " install|" in form for form in never):
        fields["never"]["unless"] = _NOT_FOR_THE_PROJECT
    elif "git stash" in codes:
        fields["never"]["unless"] = r"stash (?:list|show)"
    # Whoever bans `git push --force` has nothing against `git push`.
    without_options = [re.split(r" (?:-|\.$)", form)[0] for form in never]
    if all(" " in short and short not in never for short in without_options):
        instead = list(dict.fromkeys(without_options))
    if wanted and any(f"{code} ".startswith(f"{ban} ") for ban in codes for code in wanted[:1]):
        fields["never"]["unless"] = re.escape(wanted[0]).replace("\\ ", " ")
    return [fields | {"when": {"run": instead}} if instead else fields]


def _forms(code: str) -> tuple[str, ...]:
    name = code.lower()
    if name in _RIVALS[0] or name in ("pip", "poetry", "pipenv"):
        own = (_RIVALS[0] | _RIVALS[1])[name]
        return (own, "python|python3 -m pip install") if name == "pip" else (own,)
    return (code,) if "|push " in code else tuple(form for words in split(code)[:1] for form in banned(words))


def _expression(code: str) -> str:
    """A regular expression that finds this code in a source file, or "" if none would be safe."""
    if code == "any":
        return rf"{_UNCOMMENTED}(?::\s*|\bas |<)any\b(?! \w)"
    if suppression := _SUPPRESSION.fullmatch(code):
        return rf"(?://|#|/\*) ?{suppression[1]}"
    if not _IDENTIFIER.fullmatch(code):
        return ""
    name = re.escape(code.removesuffix("()")).replace("\\ ", " ") + (r"\(" if code.endswith("()") else "")
    return _UNCOMMENTED + (r"\b" if code[0].isalpha() else "") + name


def _rivals_of(code: str, prose: PlainText) -> Iterator[Fields]:
    """A rule that names the one package manager to use bans the others."""
    name = code.lower()
    named = {other.lower().partition(" ")[0] for other in prose.code}
    for group in _RIVALS:
        if name in group and name != "pip":
            yield from _commands([other for other in group if other not in named and other != "uv"], [name])
    if name == "uv run":
        yield {
            "never": {"run": ["pytest", "python|python3 *.py", "python|python3 -m pytest"]},
            "when": {"run": name},
        }
