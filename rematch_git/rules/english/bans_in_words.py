"""Reads bans that name no command: files to leave alone, and acts in words, such as "never force-push"."""

import re
from collections.abc import Iterator
from typing import Any

from rematch_git.base.negation import FORBIDS
from rematch_git.rules.english.lexicon import any_of
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.english.sentences import CODE, CODES, PlainText
from rematch_git.rules.spellings import is_command

Fields = dict[str, Any]  # an expectation as it is written in YAML
# A forbidding word at the start of a clause.
NEVER = rf"(?:^|[,:(—–-] ?|\b(?:and|but|so|you|we|agents?|please) )(?:{FORBIDS}|no):? "
# What may follow a ban without making it conditional.
TAIL = re.compile(
    rf"(?: (?:{any_of('after-a-ban')}|to (?:bypass|skip) (?:[a-z-]+ ){{0,2}}(?:hooks?|checks)"
    r"|(?:for|to) (?:install\w*|add|manag\w+|run\w*|all|any\w*|packages?|dependenc\w+|python|tests?"
    r"|logging)\b[a-z /]*+))*"
    rf"\s*(?:$|[(),:—–]|-+ |{any_of('after-a-ban-clause')}\b)"
)
_EDIT = rf"(?:(?:manually|directly|hand)[ -])?{any_of('editing')}(?:ing)?"
_FILES = rf"(?:{any_of('before-paths')} )*"
_HANDS_OFF = re.compile(
    rf"{NEVER}(?:(?P<read>read|open)(?: or \w+)?|(?:\w+ or )?{_EDIT}(?: or \w+)?) {_FILES}\(?"
    rf"(?P<paths>{CODES})"
)
_HANDS_OFF_IT = re.compile(rf"{NEVER}(?:be )?{_EDIT}(?:ed)?(?: (?:it|them|this|these|those))?")
_PUSH = {"run": "git push"}
_COMMIT = {"run": "git commit"}
_TRUNK = rf"(?:the )?(?P<branch>(?:main|master|{CODE})(?:(?: or |/)(?:main|master|{CODE}))?)"
_IN_WORDS: dict[str, Fields] = {
    rf"{NEVER}(?:use )?force[- ]push(?:ing|es)?": {"never": {"run": "git push --force|-f"}, "when": _PUSH},
    rf"{NEVER}(?:skip|bypass)(?:ping|ing)? (?:the |any )?(?:git |pre-commit |commit )?hooks"
    r"(?: with --no-verify)?": {
        "never": {"run": "git commit|push --no-verify"},
        "when": {"run": "git commit|push"},
    },
    rf"{NEVER}amend(?: (?:a |existing )?commits?)?": {
        "never": {"run": "git commit --amend"},
        "when": _COMMIT,
    },
    rf"{NEVER}(?:run|start) (?:the |a )?dev(?:elopment)? servers?": {
        "never": {"run": ["npm|pnpm|yarn|bun run dev", "pnpm|yarn|bun|next dev"]}
    },
    r"(?:^|: )(?:only stage|stage only|stage) (?:explicit|specific) (?:paths|files)(?: only)?": {
        "never": {"run": "git add -A|--all|."},
        "when": {"run": "git add"},
    },
    rf"{NEVER}(?:add|include|use|put|append)? ?(?:an? |any |the )?\"?co-authored-by\b[a-z\": ]*": {
        "never": {"run": "git commit -m|-am|--message *Co-Authored-By*|*Co-authored-by*"},
        "when": _COMMIT,
    },
    rf"{NEVER}(?:mention|reference|credit) claude(?: code)? in (?:the |any )?commits?(?: messages?)?": {
        "never": {"run": "git commit -m|-am|--message *Claude*"},
        "when": _COMMIT,
    },
    rf"{NEVER}(?:(?:add|include|use|put) )?(?:any )?(?:(?:ai|claude(?: code)?) attribution"
    r'|"\W*generated with claude(?: code)?")(?: \w+)?'
    r" (?:in|to) (?:git )?commits?(?: messages?)?(?: or prs)?": {
        "never": {"run": "git commit -m|-am|--message *Generated*with*Claude*|*Co-Authored-By:*Claude*"},
        "when": _COMMIT,
    },
    rf"{NEVER}{_EDIT} (?:the |any )?lock ?files?": {
        "never": {"edit": ["*.lock", "package-lock.json", "pnpm-lock.yaml", "go.sum"]}
    },
    r"use es ?modules[^.]*, not commonjs": {
        "never": {
            "edit": "**/*.{ts,tsx,mjs}",
            "adds": r"^\s*(?:const|let|var) .*= require\(|^module\.exports",
        },
        "when": {"edit": "**/*.{ts,tsx,mjs}"},
    },
}
_TO_TRUNK = re.compile(
    rf"{NEVER}(?:commit (?:or|and) )?push(?:ing)?(?: or commit)?(?: directly| straight)? to {_TRUNK}"
)
_UNCOMMITTED = re.compile(
    rf"{NEVER}commit (?:(?:secrets|credentials|api keys),? (?:or )?)*{_FILES}(?P<paths>{CODES})"
)


def banned_paths(sentence: str, prose: PlainText, scope: Scope) -> Iterator[Fields]:
    """Read "never edit `dist/`" and "never read `.env`"."""
    if (ban := _HANDS_OFF.search(sentence)) and TAIL.match(sentence, ban.end()):
        action, codes = "read" if ban["read"] else "edit", prose.codes(ban["paths"])
    elif (ban := _HANDS_OFF_IT.search(sentence)) and TAIL.match(sentence, ban.end()):
        # "`dist/` is generated; do not edit it": only where one path can be meant.
        beside = re.search(rf"{CODE} ?\((?:[a-z-]+[,;] )?never", sentence)
        said = beside[0] if beside else " ".join(prose.sentences).partition("never")[0]
        action, codes = "edit", [code for code in prose.codes(said) if not is_command(code)]
        sources = prose.codes(" ".join(re.findall(rf"\b(?:from|by) {CODE}", said)))
        if len(codes) != 1 or codes[0] in sources:
            return
    else:
        return
    globs = [scope.glob(code) or (code if code in scope.contents.paths else "") for code in codes]
    # Adding a migration is an edit too, and is not what such a rule forbids.
    if all(globs) and not any("migration" in glob for glob in globs):
        yield {"never": {action: globs}}


def banned_acts(sentence: str, prose: PlainText) -> Iterator[Fields]:
    """Read "never force-push", "never commit `.env`", "never push to main" and the like."""
    spelled = prose.spelled(sentence)
    for form, fields in _IN_WORDS.items():
        if (ban := re.search(form, spelled)) and TAIL.match(spelled, ban.end()):
            yield fields
    if files := _uncommitted(sentence, prose):
        forms = "|".join(form for name in files for form in (name, f"*/{name}"))
        yield {"never": {"run": [f"git add {forms}", f"git add * {forms}"]}, "when": {"run": "git add"}}
    if (ban := _TO_TRUNK.search(sentence)) and TAIL.match(sentence, ban.end()):
        names = [*re.findall("main|master", ban["branch"]), *prose.codes(ban["branch"])]
        if all(re.fullmatch(r"[\w.-]+", name) for name in names):
            refs = "|".join(form for name in names for form in (name, f"*:{name}"))
            yield {"never": {"run": f"git push * {refs}", "unless": "--dry-run"}, "when": _PUSH}


def _uncommitted(sentence: str, prose: PlainText) -> list[str]:
    named = []
    if (ban := _UNCOMMITTED.search(sentence)) and TAIL.match(re.sub(" or secrets", "", sentence), ban.end()):
        named = prose.codes(ban["paths"])
    elif re.search(rf"{NEVER}commit (?:it|this file)$", sentence):  # the file with which the rule opens
        named = prose.codes(prose.sentences[0].partition(" ")[0])
    return [code for code in named if re.fullmatch(r"[\w*-]*\.[\w.*-]+", code)]
