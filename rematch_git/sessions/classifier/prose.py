"""What a person wrote in their own words, without the code, logs and quotations pasted around it."""

import re
import unicodedata

# An objection stands before or after what was pasted, so the middle of a huge input is never read.
_HEAD, _TAIL = 3000, 1000

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_TAGGED = re.compile(r"^<([a-z][\w-]{2,40})(?: [^<>\n]{0,200})?>$.*?(?:</\1>|\Z)", re.DOTALL | re.MULTILINE)
_PASTED_START = re.compile(
    r"""
      (?: [ ]{4} | \t ) (?! \s{0,12} (?:[-*]|\d+[.)]) [ ] )    # indented, unless it is a list item
    | \s{0,3} (?:
          [>$|│⎿●⏺✓✗✘❌❯➜{}+] | // | @@ | ---[ ] | \[? \d{2,4} [-:/] \d\d [-:/] \d\d
        | \[? (?: ERROR | WARN | INFO | DEBUG | FAIL | FATAL | Traceback | npm[ ](?:ERR|warn|error) | E[ ]{2})
        | (?i: [\w.]{0,60} (?:error|exception|warning) | fatal | hint | panic | remote ) (?:\[\w+\])? :
        | at[ ]\S+[ ]\( | File[ ]" | [\w./\\-]{1,200} :\d+: | (?:ba|z)?sh:
      )
    """,
    re.VERBOSE,
)
_CODE_ENDINGS = ("{", "}", ");")
_LINK = re.compile(r"https?://\S+|\[(?:image|pasted text)[^\]\n]{0,60}\]", re.IGNORECASE)
_QUOTED = re.compile(
    r"""`[^`\n]{1,200}` | "[^"\n]{1,300}" | “[^”\n]{1,300}” | 「[^」\n]{1,200}」 | «[^»\n]{1,200}»
    | (?<!\w) '[^'\n]{1,80}' (?!\w)""",
    re.VERBOSE,
)
_BULLET = re.compile(r"^ {0,12}(?:[-*•]|\d{1,2}[.):]) ", re.MULTILINE)
_APOSTROPHE_OR_ACCENT = re.compile("['’‘\u0300-\u036f]")
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_PAUSE = re.compile(r"\.{2,}|[;:、—–()]|(?<!\S)-+(?!\S)|(?<=\w)-+(?!\S)")
# A path or an identifier is one token, so that `--no-verify` and `undo.py` object to nothing.
# Each character is a token in the scripts that put no reliable space around a word.
_LETTER = r"(?:[^\W\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af])"
_TOKEN = re.compile(rf"{_LETTER}+(?:[-./]{_LETTER}+)*|[\w,?.!。\n]")
_CLAUSE_END = re.compile(", |\n")
_MOST_FILLERS = 5
_SENTENCE_ENDS = frozenset("?.!。\n")


def own_words(text: str) -> str:
    """The lines that the person typed, in their original spelling."""
    if len(text) > _HEAD + _TAIL:
        text = _both_ends(text)
    text = _TAGGED.sub("\n", _FENCED.sub("\n", "\n".join(text.strip().splitlines())))
    typed = (line for line in text.split("\n") if not _is_pasted(line))
    return _LINK.sub(" ", unicodedata.normalize("NFKC", "\n".join(typed)))


def fold(text: str) -> str:
    """Lower case without apostrophes or accents, which many people leave out."""
    if text.isascii():
        return text.lower().replace("'", "")
    bare = _APOSTROPHE_OR_ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))
    return unicodedata.normalize("NFC", bare)


def tokens(folded: str) -> list[str]:
    return _TOKEN.findall(folded)


class Prose:
    """A text as phrases are matched against it: a sentence to a line, and a space after each token.

    Every pause is a comma, a question keeps its mark, and whatever is quoted becomes the token `0`.
    """

    def __init__(self, text: str) -> None:
        unquoted = _QUOTED.sub(" 0 ", _BULLET.sub("", own_words(text)))
        found = tokens(_PAUSE.sub(",", _DRAWN_OUT.sub(r"\1", fold(unquoted))))
        self.tokens = frozenset(found)
        lines, start = [], 0
        for end, token in enumerate([*found, "\n"]):
            if token in _SENTENCE_ENDS:
                if end > start:
                    lines.append(" ".join(found[start:end]) + (" ? \n" if token == "?" else " \n"))
                start = end + 1
        self.text = "".join(lines)
        self._clause_starts: dict[str, list[list[int]]] = {}

    def clause_starts(self, filler: str) -> list[list[int]]:
        """For each clause, where its words may be taken to start, latest first: after fillers, or before."""
        if filler not in self._clause_starts:
            pattern = re.compile(filler)
            starts = [0, *(found.end() for found in _CLAUSE_END.finditer(self.text))]
            self._clause_starts[filler] = [self._past(pattern, start, _MOST_FILLERS) for start in starts]
        return self._clause_starts[filler]

    def _past(self, filler: re.Pattern[str], start: int, most: int) -> list[int]:
        places, end = [], len(self.text)
        while most and (found := filler.match(self.text, start, end)):
            places += self._past(filler, found.end(), most - 1)
            end = found.end() - 1  # a shorter filler may start here too
        return [*places, start]


def _is_pasted(line: str) -> bool:
    return bool(_PASTED_START.match(line)) or line.rstrip().endswith(_CODE_ENDINGS)


def _both_ends(text: str) -> str:
    head, tail = text[:_HEAD], text[-_TAIL:]
    # The tail's first line has lost its start, by which a pasted line is known.
    tail = tail.partition("\n")[2] or tail
    reopened = "```" if tail.count("```") % 2 else ""
    return _FENCED.sub("\n", head) + f"\n{reopened}{tail}"
