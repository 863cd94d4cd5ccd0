"""A rule as sentences in which each piece of code is one word, so that plain patterns can read them."""

import re
from dataclasses import dataclass
from functools import cache

from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, block_lines
from rematch_git.rules.english.lexicon import listed

CODE = r"§\d+"
# Several pieces of code, as in "`a`, `b` or `c`".
CODES = rf"{CODE}(?:(?:\s*[,/+&]+\s*|,? (?:and then|then|and|or|nor|followed by) |\s+)+{CODE})*"
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)[.!;](?:\s+|$)|\n+|\s*\(\d+\) ")
_TOOLS = "npm|pnpm|yarn|bun|npx|bunx|uv|pip3?|poetry|pipenv|conda"
# A command in quotation marks or double backticks.
_QUOTED = re.compile(r"""(?:(?<=[Rr]un )|(?<=[Uu]se ))(?:``|["“'‘])([a-z.][\w ./:=-]*)(?:``|["”'’])""")
_LONG_LEAD = 20  # words; so long a lead-in is a paragraph about the list, and no condition


@dataclass(frozen=True, slots=True)
class SentenceReading:
    sentences: tuple[str, ...]  # in lower case, with §0, §1… for code
    code: tuple[str, ...]
    comments: dict[str, str]  # for a line of a code block, by its word

    def codes(self, text: str) -> list[str]:
        return [self.code[int(word[1:])] for word in re.findall(CODE, text)]

    def spelled(self, sentence: str) -> str:
        """With its code written out again."""
        return re.sub(CODE, lambda word: self.codes(word[0])[0].lower(), sentence)


def read(text: str) -> SentenceReading:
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
    prose = re.sub(r"[❌🚫⛔]\s*(?!\W*(?:never|do not|don['’]?t|no)\b)", "never ", prose.lower())
    prose = re.sub(
        r"\b(?:do not|don['’]?t|(?:must|should|shall)(?: not|n['’]t| never))(?: ever)?\b", "never", prose
    )
    sentences = (re.sub(r"^[^\w§]+", "", part).strip() for part in _END.split(prose))
    sentences = (re.sub(rf"^(?:[^\s:]+ ){{{_LONG_LEAD},}}[^\s:]+: ", "", part) for part in sentences)
    return SentenceReading(tuple(filter(None, sentences)), tuple(code), comments)


@cache
def _unmarked_code() -> re.Pattern[str]:
    """Well-known commands, and paths, that were written without backticks."""
    verb, checker = (
        "|".join(sorted(listed(name), key=len, reverse=True)) for name in ("subcommands", "checkers")
    )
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
