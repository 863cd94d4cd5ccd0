"""Finding secrets in text: a token by its shape, a password by its place.

Redacting takes out whatever stands in such a place. Refusing needs more, as rules talk about secrets.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from rematch_git.core.pattern_lists import patterns_in

_PASSWORD = r"(?:password|passwd|passphrase|pwd|(?<=[_.])(?:pass|pw)|\bpass(?==))"
_SECRET = rf"(?:{_PASSWORD}|secret|token|credential|(?:api|access|account|private|auth|master)[ _-]?key)"
# After a secret's name, these name something about it: TOKEN_TTL, PASSWORD_FILE, secretName, tokens.
_ABOUT = (
    r"(?!s\b|i[sz]|\w{0,20}?(?:ttl|file|path|dir|ur[li]|name|ids?\b|len|exp|age\b|time|limit|count|type|size"
    r"|ref\b|arn\b|env\b|var\b|header|alg|hasher|version|endpoint|policy|prefix|field"
    r"|rounds|iter|cost|duration|interval|period|window))"
)
_VALUE = (
    r"""(?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|\$?\{\{?[^}\n]{1,200}\}\}?|<[^>\n]{1,80}>"""
    r"""|(?:(?!&\w{1,20}=)[^\s;`"']){1,4000})"""
)
_HOST = r"@(?![^\s=,`@]{0,200}@)(?P<host>[\w.-]{0,200})"
_PORT = r"(?:\d{2,5}|\$?[{<]?\w{0,20}port[}>]?)(?:[/,)\]']|;\w{1,40}=|\?\w{1,40}=)"

_STAND_IN = re.compile(
    r"""(?x) \$(?:[A-Z_\d]+|[a-z_\d]+|[A-Za-z_]+|env:\w+) | [$\#%]?\{+\s*[A-Za-z_.]*\d?\s*\}+ | %\w+% | %s
    | (?:\$[{(]|\{\{|\#\{|%\().* | <.*> | \[[A-Za-z_ -]+\] | [*xX.…•_]+
    | .*\\[sSwWd].* | (?:\[[^\]]*+\]|\{[\d,]*+\}|[.*+?()])++  # a guard's pattern"""
)
_WITH_REVISION = re.compile(r"[^@]{3,}@[\w-]+\.[\w.:-]+/")  # of user:$TOKEN@example.com/shop.git@v1
_USUAL_WORD = re.compile(
    r"(?i)(?:(?:your|my|the|db|some)[_-]?)?(?:pass(?:word|wd)?|pwd?|secret|token|key|api[_-]?key)(?:[_-]?here)?"
    r"|your[_-][\w-]*|change[_-]?(?:me|it)|example|redacted|placeholder|dummy|true|false|yes|no|null|none"
)
_NAME = re.compile(
    r"""(?x) (?=.*(?<![A-Z\d])[A-Z]{3,}(?![A-Z\d]))[A-Z\d]+(?:_[A-Z\d]+)+  # a variable
    | (?:[A-Za-z_]+|[a-z\d]+_[a-z_]+)(?:\.[A-Za-z_]\w*)*[(\[][\w.,/-]*[)\]]?
    | (?:[a-z_]+\.)+(?:[A-Z_\d]+|[a-z_]+\d?[a-z_]*)  # code
    | (?:~|\.{0,2})(?:/[\w.-]+){2,}/? | [~.]/[\w.-]+ | [a-z]+://.* | arn:.*  # where it is kept"""
)
_CREDENTIAL = re.compile(
    r"(?!(?:TOP|SUPER|VERY)_|.*\d\d+$)(?=.*(?:PASS|PW|SECRET|TOKEN|KEY|CRED|AUTH|ENV|(?<![^_])PAT(?![^_]))).*"
)
_WORDS = re.compile(
    r"(?:[A-Za-z]?+[a-z]*+\d{0,4}+[a-z]?[_/.#:-])+[A-Za-z]?[a-z]*\d{0,4}|(?:[A-Z]{0,3}[a-z]{3,}+\d?){2,}"
)
_RANDOM = re.compile(
    r"(?<![^\W_])(?:(?=[^\W_]{8})[^\W_]*?\d[A-Za-z]+\d|(?=[^\W_]{10})[^\W_]*?\d\d)|(?:[a-z]\d\W?[A-Z]+){3}"
)


def _is_literal(value: str, found: re.Match[str]) -> bool:
    """For a place that holds nothing but passwords. `postgres:postgres@localhost` guards nothing."""
    parts = found.groupdict()
    is_local = re.fullmatch(r"[a-z_-]*|127\.0\.0\.1", parts.get("host") or "")
    return not (
        _USUAL_WORD.fullmatch(value) or _NAME.fullmatch(value) or (is_local and value == parts.get("user"))
    )


def _is_password(value: str, found: re.Match[str]) -> bool:
    """There, a variable or code has to name a credential: DB_PASS, but not TOP_SECRET_99 or blue.horse."""
    is_name = _NAME.fullmatch(value) and not re.search("[/:]", value) and not _USUAL_WORD.fullmatch(value)
    return not _CREDENTIAL.fullmatch(value.upper()) if is_name else _is_literal(value, found)


def _is_made_up(value: str, found: re.Match[str]) -> bool:
    """For a place that also holds prose and settings."""
    is_mixed = re.search(r"\d", value) and re.search(r"[^\W\d]|^\d+$", value)
    return len(value) >= 8 and bool(is_mixed) and _is_literal(value, found)


def _is_no_setting(value: str, found: re.Match[str]) -> bool:
    """For a place that also holds numbers and durations."""
    return _is_made_up(value, found) and not re.fullmatch(r"\d{1,15}\D{0,8}", value)


def _is_random(value: str, found: re.Match[str]) -> bool:
    """For a place that also holds names and terms, such as prod/db-v2 and base64url."""
    return _is_no_setting(value, found) and bool(_RANDOM.search(value)) and not _WORDS.fullmatch(value)


@dataclass(frozen=True, slots=True)
class _Place:
    kind: str
    pattern: str  # with the group `value`
    is_sure: Callable[[str, re.Match[str]], bool]
    always_redacted: bool = False


_PLACES = (
    _Place(
        "password in a URL",
        rf"""://(?P<user>[^\s/:\[`"]{{0,200}}):(?!{_PORT})(?P<value>(?:(?!://|"\W)[^\s`]){{1,300}}?){_HOST}""",
        _is_password,
        always_redacted=True,
    ),
    _Place("token in a URL", r"://(?P<value>[\w-]{20,300})(?::[\w-]{0,20})?@", _is_random),
    _Place(
        "password in a URL",
        rf"[?&]\w{{0,20}}?{_PASSWORD}=(?P<value>[^\s&`\"']+)",
        _is_password,
        always_redacted=True,
    ),
    _Place(
        "token in a URL",
        r"[?&](?:sig|signature|x-amz-signature|key|auth)=(?P<value>[^\s&`\"']{16,})",
        _is_random,
    ),
    _Place(
        "password in a connection string",
        rf"(?:=[^\n=;`]{{0,200}}; ?|=[^\s=;]{{0,200}},"
        rf"|\b(?:host|user|dbname|port)=\S{{1,200}} |:\d{{2,5}}[;,])"
        rf"\w{{0,20}}?{_PASSWORD} ?= ?{_VALUE}"
        rf"|\b{_PASSWORD} ?= ?(?P<first>'[^'\n]{{1,200}}'|[^\s;]{{1,200}})"
        r"(?= ?; ?[\w ]{1,30}=| (?:host|user|dbname|port|sslmode)=)",
        _is_password,
        always_redacted=True,
    ),
    _Place(
        "password in a connection string",
        r"(?<![\w.-])(?P<user>[\w.-]{1,80}):(?P<value>[^\s`]{1,200}?)@(?:tcp\d?\(|unix\(|/\w)"
        r"|(?:jdbc:oracle:\w{1,8}:|\b(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,80}/(?P<first>[^\s@]{1,200})@",
        _is_password,
        always_redacted=True,
    ),
    _Place(
        "password in a connection string",
        r"(?<![\w./:-])(?!mailto|npm:|sip:)[\w.-]{1,80}:(?P<value>[^\s/:@`=]{8,200})@(?!sha\d)[a-z\d]"
        r"|:(?:\d{4,5}|\*):[\w*-]{1,80}:[\w*-]{1,80}:(?P<first>[^\s`]+)",  # .pgpass
        _is_random,
    ),
    _Place(
        "bearer token", r"\b(?:bearer|authorization: ?token)\s{1,9}(?P<value>[\w.~+/-]{16,}=*)", _is_random
    ),
    _Place("password", r"\bauthorization: ?basic (?P<value>[A-Za-z\d+/]{12,}=*)", _is_literal),
    _Place(
        "password on a command line",
        r"""(?x) (?: (?<![\w-]) --(?:[a-z]{1,12}-){0,2}(?:password|passwd|pass|token|secret|api-?key) [ =]
          | \bcurl\b [^\n;|&]{0,300}? [ ](?:-u[ ]?|--user[ =]) ["']? [\w.@-]{0,80} :
          | \b(?:mysql\w{0,9}|mariadb)\b [^\n;|&]{0,300}? [ ](?-i:-p)
          | \b(?:sshpass|login|mongo\w{0,9}|sqlcmd)\b [^\n;|&]{0,300}? [ ]-p[ ]
          | \bredis-cli\b [^\n;|&]{0,300}? [ ]-a[ ]
          | (?<!\w) (?-i:[A-Z_]{0,30}(?:PASSWORD|PASSWD|_PASS|_PWD)) = ) (?!-|\w{1,9}=)"""
        + _VALUE,
        _is_made_up,
        always_redacted=True,
    ),
    _Place(
        "password",
        rf"""(?:{_PASSWORD}{_ABOUT}\w{{0,20}}["'`]?[ \t]{{0,20}}(?:=>|:=|[:=])[ \t]{{0,20}}"""
        rf"|\b(?:password|passphrase) is:? (?=\S{{0,80}}\d))`?{_VALUE}",
        _is_made_up,
    ),
    _Place("password or token", rf"""{_SECRET}{_ABOUT}\w{{0,20}}={_VALUE}""", _is_no_setting),
    _Place(
        "password or token",
        rf"""(?:{_SECRET}|_auth\b){_ABOUT}\w{{0,20}}["'`]?"""
        rf"(?:[ \t]{{0,20}}(?:=>|:=|[:=])[ \t]{{0,20}}| is:? | (?![^\s=]{{0,80}}=\w))`?{_VALUE}",
        _is_random,
    ),
)
# Too unsure for an entry, but not worth sending anywhere.
_IN_PROSE = (
    r"(?i)(\b(?:password|passphrase|token|api key)(?: is:?|:) )(?=\S{0,80}\d)(?![\"']?[$<{\[-])[^\s;]+"
)


def secret_in(text: str) -> str | None:
    """The kind of the first secret in the text."""
    return next((kind for kind, _, is_sure in _finds(text) if is_sure), None)


def redact(text: str) -> str:
    kept, done = [], 0
    for start, end in sorted(span for _, span, _ in _finds(text)):
        kept += [text[done:start], "[secret]"] if start >= done else []
        done = max(done, end)
    return re.sub(_IN_PROSE, r"\1[secret]", "".join(kept) + text[done:])


def _finds(text: str) -> Iterator[tuple[str, tuple[int, int], bool]]:
    """The kind and span of all that is to be redacted, and whether it surely is a secret."""
    for kind, patterns in patterns_in("secret_shapes.txt").items():
        yield from ((kind, found.span(), True) for pattern in patterns for found in pattern.finditer(text))
    for place, pattern in _compiled_places():
        for found in pattern.finditer(text):
            group = "value" if found["value"] else "first"
            value = found[group].strip("\"'").rstrip(".,:)") or "."
            value = value.partition("@")[0] if _WITH_REVISION.match(value) else value
            is_sure = place.is_sure(value, found)
            if (is_sure or place.always_redacted) and not _STAND_IN.fullmatch(value):
                yield place.kind, found.span(group), is_sure


@cache
def _compiled_places() -> list[tuple[_Place, re.Pattern[str]]]:
    return [(place, re.compile(place.pattern, re.IGNORECASE)) for place in _PLACES]
