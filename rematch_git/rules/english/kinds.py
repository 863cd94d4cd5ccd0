"""Tells instructions, which an agent can follow or break, from descriptions."""

import re

from rematch_git.base.negation import DO_NOT
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, prose_of
from rematch_git.rules.english.lexicon import any_of, listed, phrases
from rematch_git.rules.english.sentences import statements_in

_CODE = "§"
_LABEL_END = re.compile(r"[:：]\s+|\s+[-–—→]+\s+|—")
_CONDITION = re.compile(rf"{any_of('before-an-order')}\b[^,]*,\s*")
_ADVERBS = re.compile(rf"(?:(?:{any_of('adverbs')}|\w+[^p]ly),? )+")
# "Never returns null" and "always loaded" describe.
_BAN = re.compile(rf"(?!\w+-)(?:{DO_NOT}|always)\b(?! \w+[^s\W]s\b)(?! \w+ed\b)")
# "Build: `make`" and "Run one test: `go test -run X`" are a list of what can be done.
_CATALOGUE = re.compile(
    rf"[^{_CODE}.]{{0,60}}[:–—-]\s*{_CODE}(?:\s*(?:or|and|,|/)\s*{_CODE})*(?:\s*\(.*\))?\.?"
)
# "`save()` - Save a checkpoint" says what the code does.
_GLOSS = re.compile(rf"(?:{_CODE}[\s/,]*)+(?:\(.*?\)\s*)?(?:[:–—-]|$)")
NAMES_A_MOMENT = re.compile(rf"(?i)\b{any_of('a-moment')}\b")
_STYLE = re.compile(r"(?i)(?:camel|pascal|snake|kebab)[-_ ]?case|\bindent|\bquotes\b|semicolons|line length")


def instructs(text: str, headings: tuple[str, ...]) -> bool:
    """Whether a rule tells the agent to do something. The first sign that decides it ends the search."""
    plain = re.sub(r"[*_]{1,3}(?=\S)|(?<=\S)[*_]{1,3}", "", CODE_SPAN.sub(_CODE, prose_of(text))).lower()
    plain = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", plain)
    lead = _LABEL_END.split(f"{plain} ")[0]
    if phrases("obliging").search(plain) or re.search(
        r"\b(?:NEVER|ALWAYS|DO NOT|REQUIRED)\b", prose_of(text)
    ):
        return True
    sentences = [statement.rstrip(".!?。") for statement in statements_in(plain)]
    clauses = [_bare(clause) for sentence in sentences for clause in _LABEL_END.split(sentence)]
    if any(map(_BAN.match, clauses)) or re.search(r", (?:and |but |so )?(?:don['’]?t|do not) ", plain):
        return True
    if lead != f"{plain} " and len(lead.split()) <= 6 and phrases("forbidding").search(lead):
        return not FENCE.search(text)
    if NAMES_A_MOMENT.search(lead) and (FENCE.search(text) or _CATALOGUE.fullmatch(plain)):
        return True
    if _CATALOGUE.fullmatch(plain) and not re.search(r"\b(?:use|prefer)\b", plain):
        return False
    if FENCE.search(text) and len(plain.split()) <= 5 and not re.search(r"\b(?:use|prefer|follow)\b", plain):
        return False
    if _GLOSS.match(plain):
        clauses = [_bare(sentence) for sentence in sentences[1:]] + [
            c for c in clauses if c.startswith("use ")
        ]
    clauses = [
        clause for clause in clauses if not any(f"{_CODE}{mark}{clause}" in plain for mark in (" - ", " — "))
    ]
    if any(map(_is_imperative, clauses)):
        return True
    if (
        any(map(phrases("style-headings").search, headings[-2:]))
        and not _GLOSS.match(plain)
        and not FENCE.search(text)
    ):
        return len(plain.split()) <= 15
    prescribed = any(phrases("prescribing").search(heading) for heading in headings[-2:] if heading)
    return prescribed and bool(
        _STYLE.search(text) or any(re.match(r"no |.*\b(?:only|required|not §|over)\b", c) for c in clauses)
    )


def _bare(clause: str) -> str:
    return re.sub(rf"^[^\w{_CODE}]+", "", clause)


def _is_imperative(clause: str) -> bool:
    """Whether the clause is in the imperative, perhaps after a condition."""
    if condition := _CONDITION.match(clause):
        return any(map(_is_imperative, clause[condition.end() :].split(", ")))
    if adverbs := _ADVERBS.match(clause):
        clause = clause[adverbs.end() :]
    verb, following, *rest = [*clause.replace(",", "").split(), "", ""]
    if (
        not following
        or following in ("is", "are", "of", "has", "case", "cases")
        or following[0] in "0123456789("
    ):
        return verb in ("use", "keep") and following[:1].isdigit()
    if verb in listed("verbs"):
        return following in ("they", "there", "you", *listed("objects")) or rest[0] not in ("is", "are")
    return verb in listed("verbs-or-nouns") and (following in listed("objects") or following[0] == _CODE)
