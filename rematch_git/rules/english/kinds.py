"""Tells instructions, which an agent can follow or break, from descriptions."""

import posixpath
import re

from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, prose_of
from rematch_git.rules.english.lexicon import listed, phrases, shape
from rematch_git.rules.english.sentences import statements_in

_CODE = "§"
_LABEL_END = re.compile(r"[:：]\s+|\s+[-–—→]+\s+|—")


def instructs(text: str, headings: tuple[str, ...], source: str = "") -> bool:
    """Whether a rule tells the agent to do something. The first sign that decides it ends the search."""
    plain = re.sub(r"[*_]{1,3}(?=\S)|(?<=\S)[*_]{1,3}", "", CODE_SPAN.sub(_CODE, prose_of(text))).lower()
    plain = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", plain)
    lead = _LABEL_END.split(f"{plain} ")[0]
    if shape("pointer").fullmatch(plain) or _only_presents(plain, headings, source):
        return False
    if phrases("obliging").search(plain) or shape("shouted-order").search(prose_of(text)):
        return True
    if any(shape("order-in-a-comment").search(block["code"]) for block in FENCE.finditer(text)):
        return True
    sentences = [statement.rstrip(".!?。") for statement in statements_in(plain)]
    clauses = [_bare(clause) for sentence in sentences for clause in _LABEL_END.split(sentence)]
    if any(map(shape("opening-ban").match, clauses)) or shape("later-ban").search(plain):
        return True
    if shape("permission").match(lead) and not shape("choosing").search(plain) and not sentences[1:]:
        return False
    if lead != f"{plain} " and len(lead.split()) <= 6 and phrases("forbidding").search(lead):
        return not FENCE.search(text)
    if shape("names-a-moment").search(lead) and (FENCE.search(text) or shape("catalogue").fullmatch(plain)):
        return True
    if shape("catalogue").fullmatch(plain) and not shape("choosing").search(plain):
        return False
    if FENCE.search(text) and len(plain.split()) <= 5 and not shape("choosing-or-following").search(plain):
        return False
    clauses = _addressed_to_the_reader(text, plain)
    if any(map(_is_imperative, clauses)) or any(map(shape("convention").match, clauses)):
        return True
    if (
        any(map(phrases("style-headings").search, headings[-2:]))
        and not shape("gloss").match(plain)
        and not FENCE.search(text)
    ):
        return len(plain.split()) <= 15
    prescribed = any(phrases("prescribing").search(heading) for heading in headings[-2:] if heading)
    return prescribed and bool(shape("style").search(text) or any(map(shape("restricting").match, clauses)))


def _only_presents(plain: str, headings: tuple[str, ...], source: str) -> bool:
    """A README speaks to the project's users, so "Export anytime" there is no order to an agent."""
    if not posixpath.basename(source).lower().startswith("readme"):
        return False
    is_for_workers = any(
        phrases(words).search(heading)
        for heading in headings[1:]
        for words in ("prescribing", "contributing")
    )
    return not (is_for_workers or shape("firm-order").search(plain))


def _addressed_to_the_reader(text: str, plain: str) -> list[str]:
    """The clauses that may be orders. In "`save` - Store the cart", the verb says what the code does."""
    if (name := shape("bold-subject").match(text)) and {name[1], name[1][:-1]} & listed("verbs"):
        return []
    said = shape("describing-cell").sub("", plain) if shape("row-about-code").match(plain) else plain
    sentences = [statement.rstrip(".!?。") for statement in statements_in(shape("quotation").sub("q", said))]
    clauses: list[str] = []
    for at, sentence in enumerate(sentences):
        told = shape("what-code-does").search(sentence)
        start = 0 if not at and shape("gloss").match(plain) else told.end() if told else len(sentence)
        clauses += map(_bare, _LABEL_END.split(sentence[:start]))
        clauses += (
            each for each in map(_bare, _LABEL_END.split(sentence[start:])) if each.startswith("use ")
        )
    return clauses


def _bare(clause: str) -> str:
    return re.sub(rf"^[^\w{_CODE}]+", "", clause)


def _is_imperative(clause: str) -> bool:
    """Whether the clause is in the imperative, perhaps after a condition."""
    if condition := shape("opening-condition").match(clause):
        return any(map(_is_imperative, clause[condition.end() :].split(", ")))
    if adverbs := shape("opening-adverbs").match(clause):
        clause = clause[adverbs.end() :]
    verb, following, *rest = [*clause.replace(",", "").split(), "", ""]
    if not following or following in listed("after-a-noun") or following[0] in "0123456789(":
        return verb in ("use", "keep") and following[:1].isdigit()
    if verb in listed("verbs"):
        return following in ("they", "there", "you", *listed("objects")) or rest[0] not in ("is", "are")
    return verb in listed("verbs-or-nouns") and (following in listed("objects") or following[0] == _CODE)
