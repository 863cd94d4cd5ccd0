"""The shapes "run X before committing" and "after changing Y, run X"."""

import re
from collections.abc import Iterator
from typing import Any

from rematch_git.core.rulebook.lexicon import listed, phrases
from rematch_git.core.rulebook.scope import Scope, language_in
from rematch_git.core.rulebook.sentences import CODE, CODES, Reading
from rematch_git.core.rulebook.spellings import Words, family_of, is_command, required, split

Fields = dict[str, Any]
_BEFORE = r"(?:before|prior to) (?:(?:you|we|each|every|any|all|a|an|the|your|making|creating|doing|git) )*"
_OBJECT = r"(?: (?:any |your |the |a )?(?:code|changes?|anything|work|it|them|tasks?))*"
_CHANGE = (
    r"(?:mak(?:e|ing) )?(?:any |every |each |all |a |your )?(?:code |source )?(?:changes?|edits?"
    r"|modifications?)\b"
)
_OPENING = r"(?:(?:open|submit|creat|rais|send|fil)\w* )?(?:an? |the |your |any )?"
_MOMENTS: dict[str, Any] = {
    rf"{_BEFORE}commit(?:s|ting)?\b{_OBJECT}|pre-?commit (?:check\w*|steps|requirements|workflow|validation)"
    r"|(?:for|with) (?:every|each) commit|提交前|提交之前|コミット前|커밋 전": {"run": "git commit"},
    rf"{_BEFORE}push(?:es|ing)?\b{_OBJECT}|pre-push check\w*": {"run": "git push"},
    rf"{_BEFORE}{_OPENING}(?:prs?|pull requests?)\b": {"run": "gh pr create"},
    rf"{_BEFORE}submit(?:ting)?\b{_OBJECT}": {"run": ["git push", "gh pr create"]},
    rf"{_BEFORE}(?:finish|finaliz|complet|conclud|hand(?:ing)?[ -]?(?:off|back|over)|wrap)\w*"
    rf"(?: up)?{_OBJECT}"
    rf"|{_BEFORE}(?:consider|declar|mark|call|claim|report|say)\w* [\w' ]{{0,25}}?(?:done|completed?"
    r"|finished)"
    rf"|(?:when|once|after) (?:you(?:['’]re| are| have)? )?(?:done|finish\w*|complet\w*)(?: with)?{_OBJECT}"
    rf"(?: making{_OBJECT})?|definition of done"
    rf"|after (?:you )?(?:{_CHANGE}|(?:changing|editing|modifying|writing) (?:any )?(?:code|files))"
    r"(?! (?:to|in|of|that|under)\b)": "end",
    rf"(?:start|begin) (?:every|each|any) (?:\w+ )?(?:change|task|session) (?:with|by)"
    rf"|before (?:you )?(?:start(?:ing)?(?: any)? work|{_CHANGE})": {"edit": "**"},
}
_CHANGING = r"(?:chang|edit|modif|touch|updat)\w*"
_SUBJECT = rf"(?:(?:to|in|under|of|any|the|a|files?|anything|code) )*(?P<subject>{CODES}|\w+ (?:code|files?))"
_CAUSE = re.compile(
    r"\b(?:after|when(?:ever)?|if) (?:you(?:['’]ve| have)? )?(?:any |making "
    rf"|make )?{_CHANGING} {_SUBJECT}(?: files?)?"
    rf"|\b(?:after|when(?:ever)?|if) (?:any )?(?P<first>{CODES}|\w+) (?:code |files? )?(?:is "
    rf"|are )?{_CHANGING}"
)
_RUN = re.compile(
    rf"(?:^|[,:] |\b(?:always|must|should|please|and|then|to|first) )(?:re-?)?(?:run(?:ning)?|execute)"
    rf"(?: [a-z -]{{0,40}}?)?:? \(?(?P<commands>{CODES})"
    rf"|\b(?:ensure|make sure|verify|confirm|check)(?: that)? (?P<passes>{CODES}) (?:both |all )?(?:pass"
    r"|succeed|is clean)"
    rf"|(?P<must>{CODES}) (?:must|should|has to|needs to) (?:both |all )?(?:pass|succeed|be run|be clean"
    r"|be green)"
    rf"|(?:^|[,:] |always )(?:format|lint|test|check|verify|validate|build|regenerate|type-?check)\b"
    rf"[a-z -]{{0,30}}? (?:with|using|via|by running) (?P<means>{CODES})"
)
_LISTED = re.compile(rf"(?:^|: |^[a-z ]{{1,30}} \()(?P<commands>{CODES})(?:$|\)| [-–—(]|:| pass| must| to )")
_UNNAMED = re.compile(
    r"(?:^|[,:] |always |must )run (?:the |all |your )*(?P<what>(?:(?:tests|test suite|lint(?:er|ers|ing)?)"
    r"(?:,? and |, | ?[&+/] ?)?)+)(?: locally)?\s*$"
)
_NO_CHECK = re.compile(
    r"(?:cd|echo|export|source|\.|gh|ls|cat|git (?!fetch|pull|status|diff))\b|.*\b(?:install|dev|watch"
    r"|serve|start)\b"
)
_BY_PURPOSE = {
    "test": "pytest vitest jest mocha rspec phpunit ctest tox nox gotestsum",
    "lint": "golangci-lint eslint biome oxlint ruff flake8 pylint rubocop swiftlint pre-commit",
}


def orders(reading: Reading, headings: tuple[str, ...], scope: Scope) -> Iterator[Fields]:
    above = next((moment for heading in reversed(headings) if (moment := _moment(heading.lower())[0])), None)
    if any("hook" in heading.lower() for heading in headings[-1:]):
        above = None
    for sentence in reading.sentences:
        moment, rest = _moment(sentence)
        cause = _CAUSE.search(rest)
        rest = rest.replace(cause[0], "") if cause else rest
        # What follows a dash or stands in brackets explains; it is no further command and no condition.
        rest = re.sub(
            r"\((?!or |§|if|when|only|unless|optional)[^()]*\)| [-–—] (?!§|run|if|only|unless).*", "", rest
        )
        rest = re.sub(r"\bci will fail if [^:§]*|(?<=\d) (?:to|so|and fix) [^§]*$", "", rest)
        rest = re.sub(rf"\(or ({CODE})[^()]*\)", r"or \1", rest).strip(" ,:")
        is_lead = moment and (not rest or (":" in sentence and not _moment(sentence.rpartition(":")[2])[0]))
        is_plain = not re.search(r"\bnever\b(?! (?:forget|skip))|(?:^|: )or\b|\bci (?:will )?runs?\b", rest)
        if is_plain and not phrases("hedging").search(rest) and not phrases("scoping").search(rest):
            changed = _changed(cause, reading, scope) if cause else None
            if (moment or above or changed) and changed != ():
                due = moment or above or "end"
                yield from _orders(rest, due, changed, bool(moment or above), reading, scope)
        elif sentence is reading.sentences[0] and not reading.codes(sentence):
            return  # a condition on all that follows
        above = moment if is_lead else above
    yield from _commented(reading, scope)


def _moment(text: str) -> tuple[Any, str]:
    """The first moment that the text names, and the text without any."""
    found = [(match, due) for form, due in _MOMENTS.items() for match in re.finditer(form, text)]
    if not found:
        return None, text
    for match, _ in found:
        text = text.replace(match[0], "")
    return min(found, key=lambda pair: (pair[1] == "end", pair[0].start()))[1], " ".join(text.split())


def _changed(cause: re.Match[str], reading: Reading, scope: Scope) -> tuple[str, ...]:
    """Empty where words such as "the schema" leave open which files are meant."""
    subject = cause["subject"] or cause["first"]
    if language := language_in(subject):
        return scope.code(language=language)
    globs = [scope.glob(code) for code in reading.codes(subject)]
    return tuple(filter(None, globs)) if all(globs) else ()


def _orders(
    text: str, due: Any, changed: tuple[str, ...] | None, has_moment: bool, reading: Reading, scope: Scope
) -> Iterator[Fields]:
    runs = [(found, True) for found in _RUN.finditer(text)]
    runs = runs or [(found, False) for found in _LISTED.finditer(text) if has_moment]
    for found, said_to_run in runs:
        named = found[found.lastgroup or 0]
        scoped = re.match(r" (?:for|on|in|from|inside) (?!the (?:repo|project|root))", text[found.end() :])
        if (scoped and not language_in(text)) or re.search(
            r"(?:^|: )(?:for|in) (?!all\b)", text[: found.start()]
        ):
            continue
        groups = [named] if re.search(r"\bor\b|/", named) and "and" not in named else re.findall(CODE, named)
        for group in groups:
            comment = reading.comments.get(group, "")
            codes = reading.codes(group)
            is_sure = not (phrases("hedging").search(comment) or re.match(r"(?i)or\b", comment))
            if is_sure and all(
                is_command(code, said_to_run=said_to_run or group in reading.comments) for code in codes
            ):
                yield from _due(codes, comment, due, changed, language_in(text), scope)
    if not runs and (unnamed := _UNNAMED.search(text)):
        for purpose in filter(unnamed["what"].__contains__, _BY_PURPOSE):
            yield _order(_for_purpose(purpose), due, changed or scope.code())
    also = re.search(rf"\bupdate (?:the )?({CODE})$", text)
    if changed and also and (glob := scope.glob(reading.codes(also[1])[0])):
        yield {"when": {"edit": list(changed)}, "must": {"edit": [glob]}}


def _due(
    codes: list[str], comment: str, due: Any, changed: tuple[str, ...] | None, language: str, scope: Scope
) -> Iterator[Fields]:
    """One order for each command of a line. Further `codes` are alternatives."""
    folder = ""
    others = [words for code in codes[1:] for words in split(code)]
    # A comment such as "runs golangci-lint" names another way to do the same.
    others += [(word,) for word in re.findall(r"[\w-]+", comment) if _is_checker(word)]
    for words in (part for whole in split(codes[0]) for part in _each_target(whole)):
        folder = words[-1].strip("./") if words[0] == "cd" else folder
        if not _NO_CHECK.match(" ".join(words)) or (changed and "install" in words):
            must = [form for each in (words, *others) for form in required(each, scope.present.tasks)]
            program = next((word for word in words if family_of(word) not in (None, "other-programs")), "")
            if must:
                yield _order(must, due, changed or scope.code(program, language, folder))


def _is_checker(word: str) -> bool:
    return (word.endswith("fmt") and word in listed("go") | listed("rs")) or word in " ".join(
        _BY_PURPOSE.values()
    ).split()


def _each_target(words: Words) -> list[Words]:
    targets = [word for word in words[1:] if word[0] != "-" and "=" not in word]
    return (
        [("make", target) for target in targets]
        if words[0] == "make" and "-C" not in words and targets
        else [words]
    )


def _order(must: list[str], due: Any, changed: tuple[str, ...]) -> Fields:
    order = {"must": {"run": list(dict.fromkeys(must))}, "before": due}
    return order if due == {"edit": "**"} else {"after": {"edit": list(changed)}} | order


def _for_purpose(purpose: str) -> list[str]:
    """For "run the tests": whatever is commonly that."""
    tools = _BY_PURPOSE[purpose].replace(" ", "|")
    names = (
        f"*{purpose}*|check*|ci|verify|validate|{'t' if purpose == 'test' else 'clippy|vet|analyze'}|{tools}"
    )
    runners = (
        "npm|pnpm|yarn|bun|deno|turbo|nx|make|just|mise|task|go|cargo|dotnet|swift|mix|flutter|dart|zig|bazel"
        "|gradle*|mvn*|composer|rake|rails|npx|bunx|uvx|uv|poetry|bundle|php|python*|node|bash|sh|xcodebuild"
    )
    script = f"*{purpose}*.sh|*{purpose}*.py"
    return [f"{tools}|{script}", f"{runners} {names}", f"{runners} * {names}", f"python*|uv -m {names}"]


def _commented(reading: Reading, scope: Scope) -> Iterator[Fields]:
    """In a list of commands, a comment may say when one is due."""
    for word, comment in reading.comments.items():
        path = re.search(rf"(?i)\bafter {_CHANGING} (?:to )?`?([\w./*-]*[\w/*])", comment)
        glob = scope.glob(path[1]) if path else None
        due, rest = _moment(comment.lower())
        is_plain = not phrases("hedging").search(rest) and re.search(
            r"\b(?:run|always|required|must)\b", rest
        )
        if glob or (due and is_plain):
            yield from _due(reading.codes(word), "", due or "end", (glob,) if glob else None, "", scope)
