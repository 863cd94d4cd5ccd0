"""Masking secrets in what rematch stores.

A mask keeps a secret's length and punctuation, and a token's prefix: `ghp_xxxxxxxx…`. So a masked command
parses as before, and an expectation such as "never add `ghp_\\w{36}`" judges a stored session as it would the
transcript. The hook imports this module, so it stays light.
"""

import re

from rematch_git.base.secret_places import secrets_by_place
from rematch_git.base.secrets import Span, random_words, tokens_in

_PREFIX = r"(?:(?:[a-z]{1,10}|[A-Z]{1,10})\d{0,2}[_-]){1,3}(?=.{16})"
_KNOWN_PREFIX = r"""["']?(?:[prs]k|gh[a-z]|xox[a-z])[_-]"""  # where only its place gives a token away
_PUBLIC_START = rf"{_PREFIX}|https://[^/]+/|-+ ?BEGIN[A-Z\d ]+-+|PuTTY\S+|.{{4}}"


def masked(text: str, *, only_sure: bool = False) -> str:
    """Return the text with its secrets masked. With `only_sure`, values that merely may be secrets stay."""
    if not text:
        return text
    tokens = [(span, _public(_PUBLIC_START, text, span)) for _, span in tokens_in(text)]
    spans = [span for _, span, is_sure in secrets_by_place(text) if is_sure or not only_sure]
    if tokens or spans:
        public = [start for _, start in tokens] + [_public(_KNOWN_PREFIX, text, span) for span in spans]
        text = _with_masks(text, spans + [span for span, _ in tokens], public)
    return text if only_sure else _with_random_words_masked(text)


def _with_random_words_masked(text: str) -> str:
    """Mask random-looking words, which may be tokens of an unknown shape.

    Four characters stay, to tell ids apart.
    """
    if not (spans := list(random_words(text))):
        return text
    return _with_masks(text, spans, [_public(rf"(?:{_PREFIX})?.{{4}}", text, span) for span in spans])


def masked_arguments(value: object) -> object:
    """Mask a tool call's JSON arguments. Paths stay, and a list of words is masked as one command line."""
    if isinstance(value, str):
        return masked(value)
    if isinstance(value, dict):
        return {key: part if "path" in key.lower() else masked_arguments(part) for key, part in value.items()}
    if not isinstance(value, list):
        return value
    if not all(isinstance(word, str) for word in value):
        return list(map(masked_arguments, value))
    line, start, words = masked(" ".join(value)), 0, []
    for word in value:
        words.append(line[start : start + len(word)])
        start += len(word) + 1
    return words


def masked_values(value: object) -> object:
    """Mask the sure secrets in a JSON value, except in an entry whose author wrote `allow: [secret]`."""
    if isinstance(value, str):
        return masked(value, only_sure=True)
    if isinstance(value, list):
        return list(map(masked_values, value))
    if isinstance(value, dict) and "secret" not in str(value.get("allow")):
        # A file's `body` is in Base64, which a mask would spoil.
        return {key: part if key == "body" else masked_values(part) for key, part in value.items()}
    return value


def _public(pattern: str, text: str, span: Span) -> Span:
    found = re.compile(pattern).match(text, *span)
    return span[0], found.end() if found else span[0]


def _with_masks(text: str, spans: list[Span], public: list[Span]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = re.sub(r"-+ ?END [A-Z\d ]+-|([^\W_]+)", _mask, text[start:end])
    for start, end in public:
        characters[start:end] = text[start:end]
    return "".join(characters)


def _mask(found: re.Match[str]) -> str:
    """Mask one run of letters and digits, with a character that a pattern for such a run would
    still accept.
    """
    if not (run := found[1]):
        return found[0]
    is_number = re.fullmatch(r"\d+|[\da-f]{12,}", run)
    return ("0" if is_number else "X" if run.isupper() else "x") * len(run)
