"""Finding secrets in text, with the patterns of detect-secrets and a few that it lacks."""

import re
from functools import cache

_MORE = {
    "API key": (
        r"\b(?:sk-(?=[\w-]{0,200}[\dA-Z])[\w-]{20,}|AIza[\w-]{35}|github_pat_\w{22,}"
        r"|hf_[A-Za-z0-9]{30,}|npm_[A-Za-z0-9]{36})"
    ),
    "bearer token": r"(?i)\bbearer\s+(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{16,}=*",
    "password or token": (
        r"""(?i)(?:password|passwd|secret|token(?!i[sz]|s\b)|api[_-]?key|access[_-]?key)\w{0,20}"""
        r"""["']?[ \t]{0,20}[:=][ \t]{0,20}["']?"""
        r"""(?=[^\s"']{0,200}\d)[^\s"'$<{(][^\s"']{7,}"""
    ),
    "private key": r"(?s)-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,30}-----|\Z)",
}
# A password has no shape of its own, so it is known by its place. That is too unsure to refuse an entry on.
_PASSWORD = re.compile(
    r"""(?ix) (
        (?<!\S) --(?:[a-z]{1,12}-){0,2}(?:password|passwd|pass|token|secret|api-?key) [ =]
      | \bcurl\b [^\n;|&]{0,300}? [ ](?:-u[ ]?|--user[ =]) ["']? [\w.@-]{1,80} :
      | \b(?:mysql\w*|mariadb)\b [^\n;|&]{0,300}? [ ](?-i:-p)
      | \b(?:sshpass|login)\b [^\n;|&]{0,300}? [ ]-p[ ]
      | (?<!\w) (?-i:[A-Z_]{0,30}(?:PASSWORD|PASSWD|_PASS|_PWD)) =
      | \b(?:password|passphrase|token|api[ ]key) (?:[ ]is:?|:) [ ] (?=\S{0,80}\d)
    ) (?!["']?[$<{\[-]) (?: "[^"\n]+" | '[^'\n]+' | [^\s;]+ )"""
)
_OPEN_ENDED = ("JSON Web Token", "Stripe Access Key")
# `://user:<password>@host` shows where a secret goes, and holds none.
_PLACEHOLDER = re.compile(r"<[\w-]{1,40}>(?=@)")


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    detectors = get_mapping_from_secret_type_to_class()  # type: ignore[var-annotated]
    # Some of its patterns stop inside the secret, which is enough to find one but not to remove it.
    return [(kind, re.compile(pattern)) for kind, pattern in _MORE.items()] + [
        (kind, pattern if kind not in _OPEN_ENDED else re.compile(rf"{pattern.pattern}[\w+/=-]*"))
        for kind, detector in detectors.items()
        if kind != "Public IP (ipv4)"
        for pattern in getattr(detector(), "denylist", ())
    ]


def secret_in(text: str) -> str | None:
    """The kind of the first secret in the text."""
    text = _PLACEHOLDER.sub("", text)
    return next((kind for kind, pattern in _patterns() if pattern.search(text)), None)


def redact(text: str) -> str:
    for _, pattern in _patterns():
        text = pattern.sub("[secret]", text)
    return _PASSWORD.sub(r"\1[secret]", text)
