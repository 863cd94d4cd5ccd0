"""Splits a text into sentences and clauses, and prepares a rule for the patterns that read it."""

import re
from dataclasses import dataclass
from functools import cache

from rematch_git.base.negation import DO_NOT, with_never
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, block_lines
from rematch_git.rules.english.lexicon import any_of

# In a `PlainText`, each piece of code is one word: §0, §1 and so on.
CODE = r"§\d+"
# Several pieces of code, as in "`a`, `b` or `c`".
CODES = rf"{CODE}(?:(?:\s*[,/+&]+\s*|,? (?:and then|then|and|or|nor|followed by) |\s+)+{CODE})*"
_SENTENCE_END = re.compile(r"(?<=[.!?。])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\betc\.)\s+|\n+")
_STATEMENT_END = re.compile(r";(?:\s+|$)|\s*\(\d+\) ")
_CLAUSE_END = re.compile(r"[,;:]\s|\s[-–—]\s|\b(?:because|since|but)\b")
_TOOLS = any_of("package-tools")
# A command in quotation marks or double backticks.
_QUOTED = re.compile(r"""(?:(?<=[Rr]un )|(?<=[Uu]se ))(?:``|["“'‘])([a-z.][\w ./:=-]*)(?:``|["”'’])""")
_LONG_LEAD = 20  # words; so long a lead-in is a paragraph about the list, and no condition


def sentences_in(text: str) -> list[str]:
    """The sentences and lines of a text, each with its closing mark."""
    return list(filter(None, _SENTENCE_END.split(text)))


def statements_in(text: str) -> list[str]:
    """The sentences, split further at semicolons and at numbered steps such as "(2)"."""
    return [part for sentence in sentences_in(text) for part in _STATEMENT_END.split(sentence) if part]


def clauses_in(text: str) -> list[str]:
    """The sentences, split further at commas, dashes and words such as "but"."""
    return [part for sentence in sentences_in(text) for part in _CLAUSE_END.split(sentence) if part]


@dataclass(frozen=True, slots=True)
class PlainText:
    """A rule in a plain form: "Don't run `npm i`." becomes "never run §0", with the code "npm i"."""

    sentences: tuple[str, ...]  # in lower case, without emphasis or closing marks
    code: tuple[str, ...]  # what §0, §1 and so on stand for
    comments: dict[str, str]  # for the word of each line of a code block, the comment on that line

    def codes(self, text: str) -> list[str]:
        """The pieces of code that a part of a sentence names."""
        return [self.code[int(word[1:])] for word in re.findall(CODE, text)]

    def spelled(self, sentence: str) -> str:
        """The sentence with its code written out again."""
        return re.sub(CODE, lambda word: self.codes(word[0])[0].lower(), sentence)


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
    prose = _QUOTED.sub(r"`\1`", prose)
    prose = re.sub(r"\[([^\]\n]*)\]\([^)\n]*\)", r"\1", CODE_SPAN.sub(lambda span: word(span[1]), prose))
    prose = re.sub(rf"\b({_TOOLS})/(?=(?:{_TOOLS})\b)", r"\1 or ", prose)
    prose = _unmarked_code().sub(
        lambda found: word(found[0]), re.sub(r"\*{1,3}(?![./])|\b__?|__?\b", "", prose)
    )
    prose = with_never(re.sub(rf"[❌🚫⛔]\s*(?!\W*(?:{DO_NOT}|no)\b)", "never ", prose.lower()))
    # A question is the condition of its answer, as in "Changed the schema? Run §0", so it stays with it.
    statements = statements_in(re.sub(r"\? +", "?\0", prose))
    sentences = (re.sub(r"^[^\w§]+|[.!]$", "", part).replace("\0", " ").strip() for part in statements)
    sentences = (re.sub(rf"^(?:[^\s:]+ ){{{_LONG_LEAD},}}[^\s:]+: ", "", part) for part in sentences)
    return PlainText(tuple(filter(None, sentences)), tuple(code), comments)


@cache
def _unmarked_code() -> re.Pattern[str]:
    """Finds well-known commands and paths that were written without backticks."""
    verb, checker = any_of("subcommands"), any_of("checkers")
    arguments = r"(?: --?[a-zA-Z][\w-]*| \.(?:/\.\.\.)?(?=\s|$))*"
    return re.compile(
        rf"(?<![\w./-])(?:(?:uv run |npx |python -m )*(?:{checker})(?: (?:{verb}|run))?{arguments}"
        r"|uv run(?=\.?$)"
        rf"|(?:npm|pnpm|yarn|bun|mise|uv) run (?!(?:to|for|and|or|before)\b)[\w:-]*\w{arguments}"
        rf"|(?:{_TOOLS}|git|make|cargo|go) (?:{verb})(?::[\w:-]+)?{arguments}|(?i:{_TOOLS})"
        r"|--no-verify|\.env(?!\.?\w)"
        r"|(?:[\w.-]+/)+(?=[\s,]|\.?$)|[\w./-]*[\w-]\.(?:lock|json|ya?ml|toml|md|sql|graphqls?|proto))"
        r"(?![\w-])"
    )
