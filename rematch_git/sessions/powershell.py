"""Finding the commands in a PowerShell script.

Its words differ from Bash's: a backslash is part of a path, a backtick escapes, and braces hold statements.
This module splits a script into commands and their words. It does not evaluate expressions.
"""

import posixpath
import re
from dataclasses import dataclass, field
from functools import cache

from rematch_git.sessions.tables import table

_TOKEN = re.compile(
    r"""(?P<space>[ \t]+|`\n|<\#.*?\#>)
    |(?P<comment>(?<![^\s;({])\#[^\n]*)
    |@(?P<quote>['"])[ \t]*\n(?P<here>.*?)\n?(?<=\n)(?P=quote)@
    |'(?P<single>(?:[^']|'')*+)'
    |"(?P<double>(?:\$\((?:[^()]|\([^()]*+\))*+\)|[^"`]|`.|"")*+)"
    |(?P<redirect>(?<![^\s'")])[\d*]?>>?(?:&\d)?|>>?)
    |(?P<end>&&|\|\||[|;\n&])
    |(?P<open>[$@]?\(|@?\{)
    |(?P<close>[)}])
    |(?P<comma>,)
    |(?P<bare>(?:\$\{[^}]*\}|@\{\w+\}|`[^\n]|(?![$@]\(|@['"]\s*\n|@\{)[^\s'"`|;&(){},>])++|>)""",
    re.VERBOSE | re.DOTALL,
)
_KEYWORDS = re.compile(
    r"if|else|elseif|for|foreach|while|do|until|switch|try|catch|finally|function|param|exit|throw|break",
    re.IGNORECASE,
)
_ASSIGNMENT = re.compile(r"(?:\[[\w.\[\]]+\])?\$([\w:.]+)[ \t]*[+]?=[ \t]*")
_EXPRESSION = re.compile(r"[$\[!@-]|\d+(?:\W|$)")
_ESCAPES = {"n": "\n", "t": "\t", "r": ""}
_VALUED = (
    "path", "literalpath", "filepath", "destination", "newname", "value", "inputobject", "pattern",
    "command", "encoding", "erroraction", "ea", "itemtype", "totalcount", "tail", "head",
    "first", "filter", "include", "exclude", "context",
)  # fmt: skip
_SAME = {"literalpath": "path", "filepath": "path", "inputobject": "value"}
_SWITCHES = {"recurse": "-r", "force": "-f", "whatif": "--dry-run", "append": "-a"}


@dataclass(slots=True)
class Statement:
    """One command or, if `assigns` is set, a text that is given to that variable."""

    words: list[str] = field(default_factory=list)
    text: str = ""
    joint: str = ""
    outputs: list[str] = field(default_factory=list)
    fed: str | None = None  # a text that is piped into it
    assigns: str = ""


class _Unparsable(Exception):
    pass


def statements_in(script: str) -> list[Statement] | None:
    """The commands in the order in which they would start. None when the script cannot be parsed."""
    reader = _Reader(script.replace("\r\n", "\n"))
    try:
        reader.block(nested=False)
    except _Unparsable:
        return None
    return reader.statements


class _Reader:
    def __init__(self, script: str) -> None:
        self.statements: list[Statement] = []
        self._script = script + "\n"
        self._at = 0

    def block(self, *, nested: bool) -> None:
        """Reads statements up to the bracket that closes the block, or to the script's end."""
        joint, piped = "", None
        while self._at < len(self._script):
            statement = Statement(joint=joint, fed=piped)
            end, is_command = self._statement(statement)
            is_text = not is_command and len(statement.words) == 1
            piped = statement.words[0] if is_text and end == "|" else None
            if is_text and statement.outputs:
                statement.words, is_command = ["echo", *statement.words], True
            if statement.assigns:
                self.statements.append(Statement(statement.words * is_text, assigns=statement.assigns))
            if is_command:
                statement.assigns = ""
                self.statements.append(statement)
            if end in ")}":
                if not nested:
                    raise _Unparsable
                return
            if statement.words or end != "\n":  # a line may end after `|` or `&&`
                joint = end if end in ("&&", "||", "|") else ""
        if nested:
            raise _Unparsable

    def _statement(self, statement: Statement) -> tuple[str, bool]:
        """Fills in the statement. Returns the sign that ends it, and whether it is a command."""
        words, start = statement.words, self._at
        is_command = is_called = is_joined = False
        into = words
        while True:
            if not words and (assigned := _ASSIGNMENT.match(self._script, self._at)):
                statement.assigns, self._at = assigned[1], assigned.end()
                start = self._at
            token = _TOKEN.match(self._script, self._at)
            if not token:
                raise _Unparsable
            kind, self._at = token.lastgroup, token.end()
            if not words and token[0] in ("&", ".", "return"):
                is_called = token[0] != "return"
            elif kind in ("end", "close"):
                statement.text = self._script[start : token.start()].strip()
                return token[0], is_command and words[1:2] != ["="]  # as in `@{ key = 1 }`
            elif kind in ("space", "comment", "comma"):
                is_joined = False
            elif kind == "redirect":
                is_joined = False
                if "&" not in token[0]:
                    into = statement.outputs if token[0][0] in "1*>" else []
                    into.append(token[0].lstrip("1*"))
            else:
                piece = self._piece(token)
                if not words and into is words:
                    is_plain = kind == "bare" and not _EXPRESSION.match(piece)
                    is_command = kind != "open" and (
                        is_called or (is_plain and not _KEYWORDS.fullmatch(piece))
                    )
                if into is not words:
                    into[-1] += piece
                    into = words
                elif is_joined:
                    words[-1] += piece
                else:
                    words.append(piece)
                is_joined = True

    def _piece(self, token: "re.Match[str]") -> str:
        """The text of one part of a word. The commands in a bracket are collected on the way."""
        kind = token.lastgroup
        if kind == "open":
            self.block(nested=True)
            return "$" + self._script[token.start() : self._at].lstrip("$")
        if kind in ("here", "single"):
            return token["here"] if kind == "here" else token["single"].replace("''", "'")
        if kind == "bare":
            return re.sub(r"`(.)", r"\1", token[0])
        for inner in re.findall(r"(?<!`)\$\(((?:[^()]|\([^()]*+\))*+)\)", token["double"]):
            self.statements += statements_in(inner) or ()
        return re.sub(r'`(.)|"(")', lambda m: m[2] or _ESCAPES.get(m[1], m[1]), token["double"], flags=re.S)


def as_posix(statement: Statement) -> tuple[list[str], list[str], str | None]:
    """The words, outputs and input of a POSIX command that does the same: `Get-Content a` is `cat a`."""
    typed, *arguments = statement.words
    name = typed.lower()
    outputs = [each for each in statement.outputs if not each.lower().endswith("$null")]
    if name not in _cmdlets():
        return [typed if "/" in name or "\\" in name else name, *arguments], outputs, statement.fed
    program, *positions = _cmdlets()[name]
    if program == "command":  # `Start-Process git -ArgumentList 'push', '-f' -Wait`
        started = [word for word in arguments if not re.fullmatch(r"-[A-Z][a-z]\w+", word)]
        return started[:1] + " ".join(started[1:]).split() or [name], outputs, None
    named, switches = _parameters(arguments, positions)
    paths, value = named.get("path", []), "\n".join(named["value"]) if "value" in named else statement.fed
    if "directory" in map(str.lower, named.get("itemtype", ())):
        return ["mkdir", *paths], outputs, None
    if "--dry-run" not in switches and ("value" in positions or (program == "touch" and value)):
        sign = ">>" if name in ("add-content", "ac") or "-a" in switches else ">"
        return ["cat"], [sign + path for path in paths], value
    if "newname" in named and paths:
        named["newname"] = [posixpath.join(posixpath.dirname(paths[0].replace("\\", "/")), *named["newname"])]
    operands = [word for position in positions for word in named.get(position, ())]
    return [program, *(switches if program != "eval" else ()), *operands], outputs, statement.fed


def _parameters(arguments: list[str], positions: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """A cmdlet's values by parameter, and its switches as POSIX options. A name may be cut short."""
    named: dict[str, list[str]] = {}
    switches, unnamed = [], []
    words = iter(arguments)
    for word in words:
        name, _, value = word[1:].partition(":")
        name = name.lower()
        if not word.startswith("-") or not name:
            unnamed.append(word)
        elif switch := next((each for full, each in _SWITCHES.items() if full.startswith(name)), None):
            switches += [] if value.lower() == "$false" else [switch]
        elif full := next((each for each in _VALUED if each.startswith(name)), None):
            named[_SAME.get(full, full)] = [value or next(words, "")]
        else:
            switches.append(word)
    free = [position for position in positions if position not in named] or positions[-1:]
    for at, word in enumerate(unnamed if free else ()):
        named.setdefault(free[min(at, len(free) - 1)], []).append(word)
    return named, switches


def cmdlets_for(program: str) -> list[str]:
    """PowerShell's names for a POSIX program."""
    return [name for name, (posix, *_) in _cmdlets().items() if posix == program]


@cache
def _cmdlets() -> dict[str, list[str]]:
    return dict(table("powershell.txt"))
