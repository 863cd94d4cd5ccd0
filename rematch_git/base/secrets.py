"""Finding secrets in text: a token by its shape, and a password by its place.

`secret_in` needs to be sure, because it refuses an entry, and rules talk about secrets. `redact` and
`masking.masked` also take out what merely may be one. The hook imports this module, so it stays light.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from rematch_git.base.secret_places import secrets_by_place

Span = tuple[int, int]
_SHORTEST_TOKEN = 20
_AROUND = 200  # characters on each side of a long word in which its token may start and end
_MIXED = r"\d[A-Za-z]+\d|(?:[a-z][A-Z].{0,4}){4}"
_SHORTEST_UNKNOWN_TOKEN = 28  # most ids of records are shorter
# Hexadecimal by itself names a commit or a file, so it needs an issuer's prefix.
_HEX_TOKEN = r"(?i)(?![\da-f-]+$)[a-z][\w-]{1,16}?(?:[\da-f]{32}|[\da-f]{24}-[\da-f]{24})[\w-]*"
# The starts of public keys, addresses and the ids of records, which are random but no secrets.
_PUBLIC = r"0x|AAAA[BCE]|(?:pk|phc|user|org|acct|price|prod|plan|team|prj|dpl|asst|msg|req|toolu|call)_"
_PUBLIC_LABEL = (
    r"(?i)(?<![a-z])(?:sha\d*|md5|base64|(?:hash|checksum|digest|fingerprint|integrity|commit|revision|build"
    r"|image|tag|version|public|publishable|address|id|uuid|ulid|file|folder|sheet|document)s?)(?![a-z])"
)
_SECRET_LABEL = r"(?i)(?<!public[ _-])(?<!publishable[ _-])(?:key|token|secret|credential)"
# Turns the bytes of a word into `a` and all others into a space, so that `find` can look for long words.
_WORD_BYTES = bytes(97 if chr(byte).isalnum() or byte in b"_-" else 32 for byte in range(256))


def secret_in(text: str) -> str | None:
    """Return the kind of the first sure secret in the text, or None."""
    if kind := next((kind for kind, _ in tokens_in(text)), None):
        return kind
    if kind := next((kind for kind, _, is_sure in secrets_by_place(text) if is_sure), None):
        return kind
    if any(_is_unknown_token(text, *span) for span in long_words(text)):
        return "a long random word"
    if any(re.search(_MIXED, text[start:end]) for start, end in long_words(text)):
        from rematch_git.base.token_catalogue import issuer_in

        return issuer_in(text)
    return None


def _is_unknown_token(text: str, start: int, end: int) -> bool:
    """Whether a long word looks like a token of an unlisted issuer, and nothing says that it is public."""
    word, before = text[start:end], text[max(0, start - _AROUND) : start].rpartition("\n")[2]
    if len(word) < _SHORTEST_UNKNOWN_TOKEN or not (_is_random(word) or re.fullmatch(_HEX_TOKEN, word)):
        return False
    joined = re.split(r"[\s\"'`]", before)[-1]
    is_in_a_path = "/" in joined or re.match(r"/|\.\w{1,4}\b", text[end : end + 6])
    label = before[-40:] + re.sub(r"[^\W_]{12}.*", "", word)
    is_labelled = re.search(_PUBLIC_LABEL, label) and not re.search(_SECRET_LABEL, label)
    return not (is_in_a_path or is_labelled or "xxxxxxxx" in word.lower() or re.match(_PUBLIC, word))


def redact(text: str) -> str:
    """Replace each secret with `[secret]`, for text that people or models will read."""
    spans = [span for _, span in tokens_in(text)] + [span for _, span, _ in secrets_by_place(text)]
    kept, done = [], 0
    for start, end in sorted(spans):
        kept += [text[done:start], "[secret]"] if start >= done else []
        done = max(done, end)
    return "".join(kept) + text[done:]


def tokens_in(text: str) -> Iterator[tuple[str, Span]]:
    """The kind and span of each token that has one of the shapes in `secret_shapes.txt`."""
    if "PRIVATE KEY" in text or "PuTTY-" in text:
        stretches = [(0, len(text))]
    else:
        stretches = []
        for start, end in long_words(text):
            if _may_be_a_token(text[start:end]):
                # A token ends at a space at the latest.
                start = max(text.rfind(" ", max(0, start - _AROUND), start), start - _AROUND, 0)
                end += len(re.match(r"\S*", text[end : end + 8_000])[0])  # type: ignore[index]
                if stretches and start <= stretches[-1][1]:
                    start = stretches.pop()[0]
                stretches.append((start, end))
    if stretches:
        from rematch_git.base.regex_files import patterns_in

        for kind, patterns in patterns_in(__package__, "secret_shapes.txt").items():
            for pattern in patterns:
                for start, end in stretches:
                    yield from ((kind, found.span()) for found in pattern.finditer(text, start, end))


@lru_cache(maxsize=4096)
def _may_be_a_token(word: str) -> bool:
    """Whether a long word could be a token. Most are only names in code, UUIDs or commit hashes."""
    if re.fullmatch(r"[\da-f-]+", word):
        return False
    return bool(
        re.search(r"[^\W_]{12}", word) and re.search(r"\d|[A-Z]{12}|[A-Z][a-z]?[A-Z][a-z]?[A-Z]", word)
    ) or word.startswith(("gl", "AIza", "eyJ", "xox"))


def random_words(text: str) -> Iterator[Span]:
    """The long words that look generated, outside file paths. Each may be a token, or a mere id."""
    for start, end in long_words(text):
        is_in_a_path = text[start - 1 : start] == "/" and "://" not in text[max(0, start - 100) : start]
        if not is_in_a_path and (_is_random(text[start:end]) or _is_unknown_token(text, start, end)):
            yield start, end


@lru_cache(maxsize=4096)
def _is_random(word: str) -> bool:
    if "xxxxxxxx" in word:
        return False
    if re.search(r"[a-z\d]_[\da-f]{32}", word):
        return True
    # Hexadecimal by itself names a commit or a file, and a name in code has few digits among its words.
    runs = [run for run in re.findall(r"[^\W_]{12,}", word) if not re.fullmatch(r"[\da-fA-F]+", run)]
    for run in runs:
        changes = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])", run))
        if run.islower() or run.isupper():
            if len(run) >= 20 and changes >= 5:
                return True
        elif (
            sum(map(len, re.findall(r"[a-z]{3,}", run))) < len(run) * (0.15, 0.3, 0.4, 0.55)[min(changes, 3)]
        ):
            return True
    return False


@lru_cache(maxsize=1)  # several searches ask for one text in turn
def long_words(text: str) -> tuple[Span, ...]:
    """The runs of ASCII letters, digits, `_` and `-` that are long enough for a token."""
    words, end = text.encode("ascii", "replace").translate(_WORD_BYTES) + b" ", 0
    spans = []
    while (start := words.find(b"a" * _SHORTEST_TOKEN, end)) >= 0:
        end = words.find(b" ", start)
        spans.append((start, end))
    return tuple(spans)
