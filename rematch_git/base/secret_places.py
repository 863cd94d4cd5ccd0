"""Finds a password or token by where it stands, such as in a URL or after a command-line option.

The hook imports this module, so no pattern is compiled until a text holds one of its place's words.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

_PASSWORD = r"(?:password|passwd|passphrase|pwd|(?<=[_.])(?:pass|pw)|\bpass(?==))"
_SECRET = rf"(?:{_PASSWORD}|secret|token|credential|(?:api|access|account|private|auth|master)[ _-]?key)"
_SECRET_WORDS = "pass|pw|secret|token|credential|key|_auth|-auth"
_IN_PROSE = "password|passphrase|passwort|kennwort|wachtwoord|contraseña|senha|пароль|密码|パスワード"
# A name with one of these endings holds a fact about a secret, not the secret: TOKEN_TTL, PASSWORD_FILE.
_ABOUT = (
    r"(?!s\b|i[sz]|\w{0,20}?(?:ttl|file|path|dir|ur[li]|name|ids?\b|len|exp|age\b|time|limit|count|type|size"
    r"|ref\b|arn\b|env\b|var\b|header|alg|hasher|version|endpoint|policy|prefix|field"
    r"|rounds|iter|cost|duration|interval|period|window))"
)
_VALUE = (
    r"""(?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|\$?\{\{?[^}\n]{1,200}\}\}?|<[^>\n]{1,80}>"""
    r"""|(?:(?!&\w{1,20}=)[^\s;`"']){1,4000})"""
)
_NEXT_COMMAND = r"""(?:&&|\|\||\|(?=[a-z]+$))(?![^"']*["']$)"""  # unless it is inside quotes
_HOST = r"@(?![^\s=,`@]{0,200}@)(?P<host>[\w.-]{0,200})"
_PORT = r"(?:\d{2,5}|\$?[{<]?\w{0,20}port[}>]?)(?:[/,)\]']|;\w{1,40}=|\?\w{1,40}=)"

_STAND_IN = r"""(?x) \$(?:[A-Z_\d]+|[a-z_\d]+|[A-Za-z_]+|env:\w+) | [$\#%]?\{+\s*[A-Za-z_.]*\d?\s*\}+
    | %\w+% | %s | (?:\$[{(]|\{\{|\#\{|%\().* | <.*> | \[[A-Za-z_ -]+\] | [*xX.…•_]+
    | .*(?:x{8}|X{8}|0{8}).* | (?:[xX0]+[\W_]+)+[xX0]* | 0+  # masked
    | .*\\[sSwWd].* | (?:\[[^\]]*+\]|\{[\d,]*+\}|[.*+?()])++  # a guard's pattern"""
_WITH_REVISION = r"[^@]{3,}@[\w-]+\.[\w.:-]+/"  # of user:$TOKEN@example.com/shop.git@v1
_USUAL_WORD = (
    r"(?i)(?:(?:your|my|the|db|some)[_-]?)?(?:pass(?:word|wd)?|pwd|secret|token|key|api[_-]?key)(?:[_-]?here)?"
    r"|your[_-][\w-]*|change[_-]?(?:me|it)|example|redacted|placeholder|dummy|true|false|yes|no|null|none"
    r"|(?:(?:pbkdf2|sha[_-]?\d{1,3}|argon2(?:id|i|d)?|[bs]crypt|md5|hmac|aes[_-]?\d{0,3}|gcm|cbc|scram|with"
    r"|[hre]s(?:256|384|512)|ed25519|base64(?:url)?|utf-?8|encoded|hashed|encrypted)[_-]?)++"
)
_DEFAULT = (
    r"(?i)(?:postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|minio|elastic|neo4j|root|admin|guest"
    r"|user|test(?:ing)?|dev(?:elopment)?|local|demo|fake|invalid|wrong|pass(?:word)?|secret|default|empty"
    r"|required|optional|prompt|enabled|disabled|string|value|[_-])++"
)
_PHRASE = r"(?=.{10})(?:[A-Z][a-z]{2,}+){2,}[!?#]?|[A-Za-z]{4,}+(?:-[A-Za-z]{4,}+){2,}"
# A phrase with one of these words describes a password or says where it is kept, so it is not one.
_TERM = (
    r"(?i)pass|secret|secure|str(?:ing)?$|field|input|type|hash|vault|value|option|requir|valid|manag|config"
    r"|schema|param|prompt|warden|(?:ed|ly|ive|able|ific)(?:-|$)"
)
_ENGLISH_ENDING = r"(?i)(?:[ts]ion|ment|ness|ing|[ae]n(?:t|ce)|[oa]ry|ous|ible|ity|ect|ate|al|wn)s?!?$"
_NAME = r"""(?x) (?=.*(?<![A-Z\d])[A-Z]{3,}(?![A-Z\d]))[A-Z\d]+(?:_[A-Z\d]+)+  # a variable
    | (?:[A-Za-z_]+|[a-z\d]+_[a-z_]+)(?:\.[A-Za-z_]\w*)*[(\[][\w.,/-]*[)\]]?
    | (?:[a-z_]+\.)+(?:[A-Z_\d]+|[a-z_]+\d?[a-z_]*)  # code
    | (?:~|\.{0,2})(?:/[\w.-]+){2,}/? | [~.]/[\w.-]+ | [a-z]+://.* | arn:.*  # where it is kept"""
_CREDENTIAL = (
    r"(?!(?:TOP|SUPER|VERY)_|.*\d\d+$)(?=.*(?:PASS|PW|SECRET|TOKEN|KEY|CRED|AUTH|ENV|(?<![^_])PAT(?![^_]))).*"
)
_WORDS = r"(?:[A-Za-z]?+[a-z]*+\d{0,4}+[a-z]?[_/.#:-])+[A-Za-z]?[a-z]*\d{0,4}|(?:[A-Z]{0,3}[a-z]{3,}+\d?){2,}"
_RANDOM = (
    r"(?<![^\W_])(?:(?=[^\W_]{8})[^\W_]*?\d[A-Za-z]+\d|(?=[^\W_]{10})[^\W_]*?\d\d)|(?:[a-z]\d\W?[A-Z]+){3}"
)


def _is_literal(value: str, found: re.Match[str]) -> bool:
    """Whether the value is a real password, not a placeholder, a variable or a local default such as
    `postgres`.
    """
    parts = found.groupdict()
    is_local = re.fullmatch(r"[a-z_-]*|127\.0\.0\.1", parts.get("host") or "")
    if value.lower() == "pw":  # manuals write `user:pw@`, but `app:pw@` is a real login
        return (parts.get("user") or "user").lower() not in ("user", "username", "u")
    return not (
        re.fullmatch(_USUAL_WORD, value)
        or re.fullmatch(_NAME, value)
        or (is_local and value == parts.get("user"))
    )


def _is_password(value: str, found: re.Match[str]) -> bool:
    """Whether the value is a secret, in a place that holds only passwords.

    A value that looks like a variable is spared only if it names a credential, as DB_PASS does. TOP_SECRET_99
    is taken for a password.
    """
    is_name = (
        re.fullmatch(_NAME, value) and not re.search("[/:]", value) and not re.fullmatch(_USUAL_WORD, value)
    )
    return not re.fullmatch(_CREDENTIAL, value.upper()) if is_name else _is_literal(value, found)


def _is_made_up(value: str, found: re.Match[str]) -> bool:
    """Whether the value has at least 8 characters and a digit, which sets it apart from ordinary prose."""
    is_mixed = re.search(r"\d", value) and re.search(r"[^\W\d]|^\d+$", value)
    return len(value) >= 8 and bool(is_mixed) and _is_literal(value, found)


def _is_no_setting(value: str, found: re.Match[str]) -> bool:
    """Whether the value looks made up and is not just a number or a duration."""
    return _is_made_up(value, found) and not re.fullmatch(r"\d{1,15}\D{0,8}", value)


def _is_random(value: str, found: re.Match[str]) -> bool:
    """Whether the value looks random, unlike names and terms such as prod/db-v2 and base64url."""
    return (
        _is_no_setting(value, found) and bool(re.search(_RANDOM, value)) and not re.fullmatch(_WORDS, value)
    )


def _is_default(value: str) -> bool:
    """Whether the value is a well-known default from a manual or a test database, which protects nothing."""
    return bool(re.fullmatch(_DEFAULT, value))


def _is_assigned(value: str, found: re.Match[str]) -> bool:
    """Whether the value is a secret, after a variable or option that takes a password.

    Even a plain word counts.
    """
    return len(value) >= 6 and _is_literal(value, found) and not _is_default(value)


def _is_chosen(value: str, found: re.Match[str]) -> bool:
    """Whether the value looks like a chosen password: Xk39vmQ2, SwordfishTango or correct-horse-battery."""
    is_phrase = re.fullmatch(_PHRASE, value) and not re.search(_TERM, value)
    return _is_made_up(value, found) or bool(is_phrase and _is_literal(value, found))


def _is_no_english(value: str, found: re.Match[str]) -> bool:
    """Whether a long word after "password:" is the password, and does not describe or type it."""
    is_term = re.search(_TERM, value) or re.search(_ENGLISH_ENDING, value)
    return not is_term and _is_assigned(value, found)


def _is_login(value: str, found: re.Match[str]) -> bool:
    """Whether the value after a user's name is a password, and not an email address or a path."""
    has_all = all(re.search(kind, value) for kind in (r"\d", "[a-z]", "[A-Z]"))
    return _is_random(value, found) or (
        has_all and _is_made_up(value, found) and not re.search("[./]", value)
    )


def _is_before_a_server(value: str, found: re.Match[str]) -> bool:
    """Whether VALUE in `app:VALUE@host` is a password.

    A port or a path after the host shows that the text is not an address like `contact:alice@example.com`.
    """
    is_chosen = _is_chosen(value, found) and "." not in value and not re.search(r"-\w+\d$", value)
    return is_chosen or (bool(found["server"]) and value != "git" and _is_password(value, found))


class _Place:
    """A place in which a secret can stand.

    `pattern` captures the secret as the group `value`, and is tried only on lines that contain one of the
    lower-case `words`.
    """

    def __init__(
        self,
        kind: str,
        words: str,
        pattern: str,
        is_sure: Callable[[str, re.Match[str]], bool],
        holds_only_secrets: bool = False,
    ) -> None:
        self.kind, self.words, self.pattern, self.is_sure = kind, words.split("|"), pattern, is_sure
        self.holds_only_secrets = holds_only_secrets


_PLACES = (
    _Place(
        "password in a URL",
        "://",
        rf"""://(?P<user>[^\s/:\[`"]{{0,200}}):(?!{_PORT})(?P<value>(?:(?!://|"\W)[^\s`]){{1,300}}?){_HOST}""",
        _is_password,
        holds_only_secrets=True,
    ),
    _Place("token in a URL", "://", r"://(?P<value>[\w-]{20,300})(?::[\w-]{0,20})?@", _is_random),
    _Place(
        "password in a URL",
        "pass|pw",
        rf"[?&]\w{{0,20}}?{_PASSWORD}=(?P<value>[^\s&`\"']+)",
        _is_password,
        holds_only_secrets=True,
    ),
    _Place(
        "token in a URL",
        "sig=|signature=|key=|auth=",
        r"[?&](?:sig|signature|x-amz-signature|key|auth)=(?P<value>[^\s&`\"']{16,})",
        _is_random,
    ),
    _Place(
        "password in a connection string",
        "pass|pw",
        rf"(?:=[^\n=;`]{{0,200}}; ?|=[^\s=;]{{0,200}},"
        rf"|\b(?:host|user|dbname|port)=\S{{1,200}} |:\d{{2,5}}[;,])"
        rf"\w{{0,20}}?{_PASSWORD} ?= ?{_VALUE}"
        rf"|\b{_PASSWORD} ?= ?(?P<first>'[^'\n]{{1,200}}'|[^\s;]{{1,200}})"
        r"(?= ?; ?[\w ]{1,30}=| (?:host|user|dbname|port|sslmode)=)",
        _is_password,
        holds_only_secrets=True,
    ),
    _Place(
        "password in a connection string",
        "@tcp|@unix|@/|oracle:|sqlplus|pdp ",
        r"(?<![\w.-])(?P<user>[\w.-]{1,80}):(?P<value>[^\s`]{1,200}?)@(?:tcp\d?\(|unix\(|/\w)"
        r"|(?:jdbc:oracle:\w{1,8}:|\b(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,80}/(?P<first>[^\s@]{1,200})@",
        _is_password,
        holds_only_secrets=True,
    ),
    _Place(
        "password in a connection string",
        "@|:5432:|:*:",
        r"(?<![\w./:-])(?!mailto|npm:|sip:)[\w.-]{1,80}:(?P<value>[^\s/:@`=]{8,200})@(?!sha\d)[a-z\d]"
        r"|:(?:\d{4,5}|\*):[\w*-]{1,80}:[\w*-]{1,80}:(?P<first>[^\s`]+)",  # .pgpass
        _is_random,
    ),
    _Place(
        "password in a connection string",
        "@",
        r"(?<![\w./:-])(?!mailto|npm:|sip:)(?P<user>[\w.-]{1,80}):(?P<value>[^\s/:@`=]{2,200})@(?!sha\d)"
        r"(?P<host>[a-z][\w.-]{0,200}+|\d{1,3}(?:\.\d{1,3}){3})(?P<server>:\d{2,5}\b|/\w)?",
        _is_before_a_server,
    ),
    _Place(
        "bearer token",
        "bearer|authorization",
        r"\b(?:bearer|authorization: ?token)\s{1,9}(?P<value>[\w.~+/-]{16,}=*)",
        _is_random,
    ),
    _Place(
        "password", "authorization", r"\bauthorization: ?basic (?P<value>[A-Za-z\d+/]{12,}=*)", _is_literal
    ),
    _Place(
        "password on a command line",
        "-pass|storepass|-token|-secret|-apikey|-api-key|curl| -p| -a | -w ",
        r"""(?x) (?: (?<![\w-]) --(?!no-|with-|show-|ask-)(?:[a-z]{1,12}-){0,2}
            (?:password|passwd|pass|token|secret|api-?key) [ =]
          | \bcurl\b [^\n;|&]{0,300}? [ ](?:-u[ ]?|--user[ =]) ["']? [\w.@-]{0,80} :
          | \b(?:mysql\w{0,9}|mariadb)\b [^\n;|&]{0,300}? [ ](?-i:-p)
          | \b(?:sshpass|login|mongo\w{0,9}|sqlcmd)\b [^\n;|&]{0,300}? [ ]-p[ ]
          | \bredis-cli\b [^\n;|&]{0,300}? [ ]-a[ ]
          | \b(?:un)?zip\b [^\n;|&]{0,300}? [ ](?-i:-P)[ ]
          | \b7z[ar]?\b [^\n;|&]{0,300}? [ ](?-i:-p)
          | \bldap\w{3,9}\b [^\n;|&]{0,300}? [ ](?-i:-w)[ ]
          | [ ]-(?:storepass[ ]|pass(?:in|out)?[ ]pass:) ) (?!-|\w{1,9}=)"""
        + _VALUE,
        _is_chosen,
        holds_only_secrets=True,
    ),
    _Place(
        "password",
        "passw",
        r"(?<![\w-])(?:(?-i:[A-Z_\d]{0,30}PASS(?:WORD|WD))|--password)=(?!-|\w{1,9}=)" + _VALUE,
        _is_assigned,
        holds_only_secrets=True,
    ),
    _Place(
        "password or token",
        "_pass|_pwd|secret|api_key",
        r"(?<!\w)(?-i:[A-Z_\d]{0,30}(?:_PASS|_PWD|SECRET|SECRET_KEY|API_KEY))=" + _VALUE,
        _is_chosen,
    ),
    _Place(
        "password or token",  # a plain word may be a manual's example, so an entry may hold it
        "secret",
        r"(?<!\w)(?-i:[A-Z_\d]{0,30}SECRET(?:_KEY)?)=(?=\S{10})" + _VALUE,
        _is_chosen,
        holds_only_secrets=True,
    ),
    _Place(
        "password in a statement or a settings file",
        "passw|identified ",
        r"""(?x) (?: \b(?:user|role)[ ][^\n;]{1,100}?[ ]password[ ](?=')
          | \bidentified[ ](?:with[ ]\w{1,40}[ ])?by[ ](?=['"])
          | \bmachine[ ]\S{1,200}[ ]login[ ]\S{1,80}[ ]password[ ]
          | (?-i:\bENV[ ]\w{0,30}PASSWORD[ ]) )"""
        + _VALUE
        + r"| <\w{0,20}password>(?P<first>[^<\s]{1,200})</",
        _is_assigned,
    ),
    _Place(
        "password on a command line",
        "sudo -s|password-stdin|secret set",
        r"""(?x) \b(?:echo|printf)[ ](?:-n[ ])? (?P<first>"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s|]{1,200})
            [ ]?\|[ ]? (?: sudo[ ](?-i:-S) | [^\n;|&]{0,300}?--password-stdin )
          | \bsecret[ ]set[ ][^\n;|&]{0,100}?(?:--body[ =]|[ ]-b[ ])"""
        + _VALUE,
        _is_assigned,
    ),
    _Place(
        "key",  # elsewhere, hexadecimal names a commit or a file
        "key|cookie:",
        r"(?:(?<!cache[ _-])(?<!public[ _-])(?<!idempotency[ _-])(?<![a-z])key"
        r"|cookie:.{0,200}?session\w{0,3})"
        r"""["'`]?(?: ?[:=] ?| is )["'`]?(?P<value>[\da-f]{32,128})\b""",
        _is_literal,
    ),
    _Place(
        "password",
        f"{_IN_PROSE}|passe",
        rf"(?:{_IN_PROSE}|mot de passe)(?: (?:for|of|to|für)(?: [\w.-]{{1,40}}){{1,3}}?)?"
        rf"(?: (?:is|ist|lautet|est|es|é|—):? | ?[是は：] ?)`?"
        r"(?P<value>[!#-&(-_a-~]{6,200}|\"[^\"\s]{6,200}\")",
        _is_chosen,
    ),
    _Place(
        "password",
        "login |log in|sign in|credentials",
        r"\b(?:log ?in|sign in|credentials)\b[^\n/]{0,60}?(?: as| with| are|:) `?[\w.@+-]{1,60}`?"
        r" ?[/:] ?(?!/)`?" + _VALUE,
        _is_login,
    ),
    _Place(
        "password",
        "pass|pw",
        rf"""{_PASSWORD}{_ABOUT}\w{{0,20}}["'`]?[ \t]{{0,20}}(?:=>|:=|[:=])[ \t]{{0,20}}`?{_VALUE}""",
        _is_chosen,
    ),
    _Place(
        "password",  # one word without digits, which must end its line or sentence
        "password",
        r"""password["']?(?:: | is:? )["'`]?(?P<value>(?-i:[a-z]{12,60}|[A-Z][a-z]{5,60}!))"""
        r"""["'`]?(?:[.,]?\s*$|\. |(?<=!) )""",
        _is_no_english,
    ),
    _Place("password or token", _SECRET_WORDS, rf"""{_SECRET}{_ABOUT}\w{{0,20}}={_VALUE}""", _is_no_setting),
    _Place(
        "password or token",
        _SECRET_WORDS,
        rf"""(?:{_SECRET}|[_-]auth\b|\bx-[\w-]{{1,30}}-key){_ABOUT}\w{{0,20}}["'`]?"""
        rf"(?:[ \t]{{0,20}}(?:=>|:=|[:=])[ \t]{{0,20}}| is:? | (?![^\s=]{{0,80}}=\w))`?{_VALUE}",
        _is_random,
    ),
    _Place(
        "password or token",  # too unsure to refuse an entry for, but still masked
        "password|passphrase|token is|token: |api key",
        r"\b(?:password|passphrase|token|api key)(?: is:?|:) (?=\S{0,80}\d)(?![\"']?[$<{\[-])"
        r"(?P<value>[^\s;]{6,})",
        lambda value, found: False,
        holds_only_secrets=True,
    ),
)
_SHARED_PARTS = {"auth", "sig", " -"}  # each is in several words, and rare enough to be looked for first
_ALL_WORDS = {word for place in _PLACES for word in place.words} | _SHARED_PARTS
# Searching a whole text costs most, so `password` is looked for only in lines that hold `pass`.
_SHORTEST_WORDS = [word for word in _ALL_WORDS if sum(other in word for other in _ALL_WORDS) == 1]
_PLACES_BY_WORD = {
    short: [(word, at) for at, place in enumerate(_PLACES) for word in place.words if short in word]
    for short in _SHORTEST_WORDS
}


def secrets_by_place(text: str) -> Iterator[tuple[str, tuple[int, int], bool]]:
    """Yield the kind and span of each value that may be a secret, and whether it surely is one."""
    lower = text.replace("İ", "I").lower()  # lower-casing İ would give two characters, and shift every span
    candidates = set()
    for short in [word for word in _SHORTEST_WORDS if word in lower]:
        for start, end in _lines_with(lower, short):
            line = lower[start:end]
            candidates |= {(at, start, end) for word, at in _PLACES_BY_WORD[short] if word in line}
    for at, start, end in sorted(candidates):
        yield from _secrets_in_line(_PLACES[at], text, start, end)


def _secrets_in_line(
    place: _Place, text: str, start: int, end: int
) -> Iterator[tuple[str, tuple[int, int], bool]]:
    if place.is_sure in (_is_no_setting, _is_random) and not _compiled(r"\d").search(text, start, end):
        return  # both of these tests need a digit
    for found in _compiled(place.pattern).finditer(text, start, end):
        group = "value" if found["value"] else "first"
        written = re.split(_NEXT_COMMAND, found[group])[0]
        value = written.strip("\"'").rstrip(".,:)") or "."
        value = value.partition("@")[0] if re.match(_WITH_REVISION, value) else value
        if re.fullmatch(_STAND_IN, value):
            continue
        is_sure = place.is_sure(value, found)
        if is_sure or (place.holds_only_secrets and _is_literal(value, found) and not _is_default(value)):
            yield place.kind, (found.start(group), found.start(group) + len(written)), is_sure


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _lines_with(text: str, word: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (at := text.find(word, end)) >= 0:
        end = text.find("\n", at) % (len(text) + 1)  # the text's end, if no line break follows
        yield text.rfind("\n", 0, at) + 1, end
