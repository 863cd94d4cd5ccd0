"""Telling an edit that changes only comments from one that changes code."""

import re

_HASH, _SLASHES = ("#",), ("//", "/*", "*/", "* ", "{/*")
_SIGNS = {
    **dict.fromkeys(("py", "pyi", "rb", "sh", "bash", "zsh", "pl", "r", "ex", "exs", "toml", "tf"), _HASH),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"), _SLASHES),
    **dict.fromkeys(("go", "rs", "java", "kt", "kts", "scala", "swift", "dart", "php", "cs"), _SLASHES),
    **dict.fromkeys(("c", "h", "cc", "cpp", "hpp", "proto", "zig"), _SLASHES),
    **dict.fromkeys(("sql", "lua", "hs"), ("--",)),
}
# These look like comments, but a compiler, an interpreter or a test runner acts on them.
_DIRECTIVE = re.compile(
    r"#!|//go:|// ?\+build|/// ?<|@ts-|@jsx|-environment|coding[:=]|# frozen_|#cgo|// Output:"
)


def changes_only_comments(path: str, removed: str, added: str) -> bool:
    """False where it is not certain, as in a language that is not listed."""
    signs = _SIGNS.get(path.rpartition(".")[2].lower())
    if not signs or not any(sign in added or sign in removed for sign in signs):
        return False
    if abs(len(added) - len(removed)) > 20_000 or not (added.strip() or removed.strip()):
        return False
    old, new = (
        filter(None, (_code_in(line, signs) for line in text.split("\n"))) for text in (removed, added)
    )
    return all(line == next(old, None) for line in new) and next(old, None) is None


def _code_in(line: str, signs: tuple[str, ...]) -> str:
    text = line.strip()
    if text.startswith(signs) or (text == "*" and signs is _SLASHES):
        has_code = "*/" in text and not text.endswith(("*/", "*/}"))
        return line if has_code or _DIRECTIVE.search(text) else ""
    code, sign, comment = line.partition(f" {signs[0]}")
    is_quoted = sign and any(code.count(quote) % 2 for quote in "'\"`")
    return line if is_quoted or (sign and _DIRECTIVE.search(sign + comment)) else code.rstrip()
