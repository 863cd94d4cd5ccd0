"""What a person wrote in their own words, without the code, logs and quotations pasted around it."""

import re
import unicodedata

# An objection stands before or after what was pasted, so the middle of a huge input is never read.
_HEAD, _TAIL = 3000, 1000

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_TAGGED = re.compile(r"<([a-z][\w-]{2,40})(?: [^<>\n]{0,200})?>[ \t]*\n.*?(?:</\1>|\Z)", re.DOTALL)
_PASTED_LINE = re.compile(
    r"""
    ^(?: [ ]{4} | \t )(?! \s*(?:[-*]|\d+[.)])[ ] )           # indented, unless it is a list item
    | ^\s*(?: [>$|│⎿●⏺✓✗✘❯➜#] | // | @@ | \+ | ---[ ] | \{ | \} | \[?\d{2,4}[-:/]\d\d[-:/]\d\d )
    | ^\s*\[? (?: ERROR | WARN | INFO | DEBUG | FAIL | FATAL | Traceback | npm[ ](?:ERR|warn|error) | E[ ]{2} )
    | ^\s*(?i: [\w.]{0,60}(?:error|exception|warning) | fatal | hint | panic | remote | note | help )
        (?:\[\w+\])? :
    | ^\s*(?: at[ ]\S+[ ]\( | File[ ]" | [\w./\\-]{1,200}:\d+: | (?:ba|z)?sh: )
    | [{};]\s*$
    """,
    re.VERBOSE,
)
_URL = re.compile(r"https?://\S+|\[(?:image|pasted text)[^\]\n]{0,60}\]", re.IGNORECASE)
_QUOTED = re.compile(
    r"""`[^`\n]{1,200}`|"[^"\n]{1,300}"|“[^”\n]{1,300}”|「[^」\n]{1,200}」|«[^»\n]{1,200}»"""
)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|(?<=。)|(?<=[!?])(?=[^\x00-\x7f])")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.):])\s+")
_APOSTROPHES = str.maketrans("", "", "'’‘")


def own_words(text: str) -> str:
    """The lines that the person typed, in their original spelling."""
    if len(text) > _HEAD + _TAIL:
        fence_is_open = text.count("```", 0, len(text) - _TAIL) % 2
        head = _FENCED.sub("\n", text[:_HEAD])
        text = f"{head}\n{'```' * fence_is_open}{text[-_TAIL:]}"
    text = _TAGGED.sub("\n", _FENCED.sub("\n", text.strip()))
    typed = (line for line in text.splitlines() if not _PASTED_LINE.search(line))
    return _URL.sub(" ", unicodedata.normalize("NFKC", "\n".join(typed)))


def fold(text: str) -> str:
    """Lower case without apostrophes, which many people leave out."""
    return text.lower().translate(_APOSTROPHES)


def sentences(text: str) -> list[str]:
    """The person's own sentences, folded, with `_` in place of anything that they quote."""
    lines = fold(_QUOTED.sub("_", own_words(text))).splitlines()
    parts = (part for line in lines for part in _SENTENCE_END.split(_BULLET.sub("", line.strip())))
    return [" ".join(part.split()) for part in parts if part.strip()]
