"""Splits a text into sentences and clauses, and prepares a rule for the patterns that read it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rematch_git.base.negation import with_never
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, block_lines
from rematch_git.rules.english.lexicon import shape

_STATEMENT_END = re.compile(r";(?:\s+|$)|\s*\(\d+\) ")


def sentences_in(text: str) -> list[str]:
    """The sentences and lines of a text, each with its closing mark."""
    return list(filter(None, shape("sentence-end").split(text)))


def statements_in(text: str) -> list[str]:
    """The sentences, split further at semicolons and at numbered steps such as "(2)"."""
    return [part for sentence in sentences_in(text) for part in _STATEMENT_END.split(sentence) if part]


def clauses_in(text: str) -> list[str]:
    """The sentences, split further at commas, dashes and words such as "but"."""
    return [part for sentence in sentences_in(text) for part in shape("clause-end").split(sentence) if part]


@dataclass(frozen=True, slots=True)
class PlainText:
    """A rule in a plain form: "Don't run `npm i`." becomes "never run §0", with the code "npm i"."""

    sentences: tuple[str, ...]  # in lower case, without emphasis or closing marks
    code: tuple[str, ...]  # what §0, §1 and so on stand for
    comments: dict[str, str]  # for the word of each line of a code block, the comment on that line

    def codes(self, text: str) -> list[str]:
        """The pieces of code that a part of a sentence names."""
        return [self.code[int(word[1:])] for word in shape("code").findall(text)]

    def spelled(self, sentence: str) -> str:
        """The sentence with its code written out again."""
        return shape("code").sub(lambda word: self.codes(word[0])[0].lower(), sentence)


@lru_cache(maxsize=64)  # several readers ask for one rule in turn
def plain_text(text: str) -> PlainText:
    """Prepare the Markdown of a rule."""
    code: list[str] = []
    comments: dict[str, str] = {}

    def word(source: str) -> str:
        code.append(source.strip())
        return f"§{len(code) - 1}"

    def block(found: re.Match[str]) -> str:
        lines = {word(command): comment for command, comment in block_lines(found)}
        comments.update(lines)
        return f"\0{', '.join(lines)}\n" if lines else "\n"

    prose = re.sub(r"[.:*\s]*\0", ": ", FENCE.sub(block, text.replace("§", "")))
    prose = shape("quoted-command").sub(r"`\1`", prose)
    prose = re.sub(r"\[([^\]\n]*)\]\([^)\n]*\)", r"\1", CODE_SPAN.sub(lambda span: word(span[1]), prose))
    prose = re.sub(r"\*{1,3}(?![./])|\b__?|__?\b", "", shape("slash-between-tools").sub(r"\1 or ", prose))
    prose = shape("unmarked-code").sub(lambda found: word(found[0]), prose)
    prose = with_never(shape("cross").sub("never ", prose.lower()))
    # A question is the condition of its answer, as in "Changed the schema? Run §0", so it stays with it.
    statements = statements_in(re.sub(r"\? +", "?\0", prose))
    sentences = (re.sub(r"^[^\w§~]+|[.!]$", "", part).replace("\0", " ").strip() for part in statements)
    return PlainText(tuple(filter(None, sentences)), tuple(code), comments)
