"""Telling instructions, which an agent can follow or break, from descriptions."""

import re

from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, prose_of
from rematch_git.rules.english.lexicon import listed, phrases

_CODE = "§"
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?;。]\s+|\n+|\s*\(\d+\) ")
_LABEL_END = re.compile(r"[:：]\s+|\s+[-–—→]+\s+|—")
_CONDITION = re.compile(
    r"(?:when(?:ever)?|if|before|after|for|in|on|once|while|unless|to|during|where|instead of)\b[^,]*,\s*"
)
_ADVERBS = re.compile(
    r"(?:(?:always|also|then|first|only|just|instead|otherwise|please|but|so|\w+[^p]ly),? )+"
)
_BAN = re.compile(r"(?!\w+-)(?:never|do not|don['’]?t|always)\b(?! \w+[^s\W]s\b)(?! \w+ed\b)")
# "Build: `make`" and "Run one test: `go test -run X`" are a list of what can be done.
_CATALOGUE = re.compile(
    rf"[^{_CODE}.]{{0,60}}[:–—-]\s*{_CODE}(?:\s*(?:or|and|,|/)\s*{_CODE})*(?:\s*\(.*\))?\.?"
)
# "`save()` - Save a checkpoint" says what the code does.
_GLOSS = re.compile(rf"(?:{_CODE}[\s/,]*)+(?:\(.*?\)\s*)?(?:[:–—-]|$)")
_MOMENT = re.compile(r"(?i)\b(?:before|after|prior to)\b|\bpre-(?:commit|push|pr)\b")
_STYLE_HEADING = re.compile(r"(?i)\b(?:(?:code|coding) style|style guide\w*|naming)\b")
_STYLE = re.compile(r"(?i)(?:camel|pascal|snake|kebab)[-_ ]?case|\bindent|\bquotes\b|semicolons|line length")


def instructs(text: str, headings: tuple[str, ...]) -> bool:
    plain = re.sub(r"[*_]{1,3}(?=\S)|(?<=\S)[*_]{1,3}", "", CODE_SPAN.sub(_CODE, prose_of(text))).lower()
    plain = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", plain)
    lead = _LABEL_END.split(f"{plain} ")[0]
    if phrases("obliging").search(plain) or re.search(
        r"\b(?:NEVER|ALWAYS|DO NOT|REQUIRED)\b", prose_of(text)
    ):
        return True
    sentences = [sentence for sentence in _SENTENCE_END.split(plain) if sentence]
    clauses = [_bare(clause) for sentence in sentences for clause in _LABEL_END.split(sentence)]
    if any(map(_BAN.match, clauses)) or re.search(r", (?:and |but |so )?(?:don['’]?t|do not) ", plain):
        return True
    if lead != f"{plain} " and len(lead.split()) <= 6 and phrases("forbidding").search(lead):
        return not FENCE.search(text)
    if _MOMENT.search(lead) and (FENCE.search(text) or _CATALOGUE.fullmatch(plain)):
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
    if any(map(_commands, clauses)):
        return True
    if any(map(_STYLE_HEADING.search, headings[-2:])) and not _GLOSS.match(plain) and not FENCE.search(text):
        return len(plain.split()) <= 15
    prescribed = any(phrases("prescribing").search(heading) for heading in headings[-2:] if heading)
    return prescribed and bool(
        _STYLE.search(text) or any(re.match(r"no |.*\b(?:only|required|not §|over)\b", c) for c in clauses)
    )


def _bare(clause: str) -> str:
    return re.sub(rf"^[^\w{_CODE}]+", "", clause)


def _commands(clause: str) -> bool:
    """Whether the clause is in the imperative, perhaps after a condition."""
    if condition := _CONDITION.match(clause):
        return any(map(_commands, clause[condition.end() :].split(", ")))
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
