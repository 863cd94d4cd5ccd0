"""What Codex's shell commands and scripts do. It has no tool for reading: it runs `cat` or `sed`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import unquote

from rematch_git.sessions.shell import commands_in

_READERS = ("cat", "nl", "head", "tail", "sed")
_NO_FILE = re.compile(r"[-+]|\d+$|.*[*$`]")
_SCRIPT_TOOLS = ("tools.exec_command", "tools.shell_command", "tools.apply_patch")
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`|[\w$.]+|\S""",
    re.DOTALL,
)


def files_shown(command: str, folder: object) -> tuple[str, ...]:
    """The files that a command prints. Newer rollouts list them, and older ones leave it to this."""
    files: list[str] = []
    for each in (commands_in(command) or ()) if any(name in command for name in _READERS) else ():
        program, arguments = each.program, each.words[1:]
        if program == "sed":
            arguments = arguments[2:] if arguments[:1] == ("-n",) else ()
        words = [word for word in arguments if word and not _NO_FILE.match(word)]
        if program == "cd" and words:
            folder = within(folder, words[0])
        elif program in _READERS and not each.redirected and each.joint != "|":
            files += [within(folder, word) for word in words]
    return tuple(files)


def within(folder: object, path: str) -> str:
    if not (folder and isinstance(folder, str)) or path.startswith(("/", "~")) or path[1:2] == ":":
        return path
    if folder.startswith("file://"):
        folder = unquote(folder.removeprefix("file:///" if folder[9:10] == ":" else "file://"))
    return f"{folder}/{path}"


def calls_in_script(script: str) -> list[tuple[str, dict[str, str]]]:
    """The tool and arguments of each command or patch that a script spells out, in the order of its text."""
    tokens = [token for token in _TOKEN.findall(script) if not token.startswith(("//", "/*"))]
    values: dict[str, str] = {}
    calls = []
    for at, (token, following) in enumerate(pairwise(tokens)):
        if following == "=":
            values[token] = "".join(tokens[at + 2 : at + 3])
        elif token in _SCRIPT_TOOLS and following == "(":
            given = dict(_arguments(tokens[at + 2 : at + 100]))
            texts = {key: _text(values.get(value, value)) for key, value in given.items()}
            key = next((key for key in ("cmd", "command") if key in given), "")
            rest = {name: texts.get(name, "") for name in ("workdir", "shell")}
            for each in [texts[key]] if texts.get(key) else _looped_over(given.get(key, ""), tokens[:at]):
                calls.append((token.removeprefix("tools."), {"command": each, **rest}))
    return calls


def _arguments(tokens: list[str]) -> Iterator[tuple[str, str]]:
    """The keys of an object, each with the first token of its value. A lone argument has the key ""."""
    if tokens[:1] != ["{"]:
        yield "", "".join(tokens[:1])
        return
    for before, key, after, value in zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False):
        if key == "}":
            return
        if before in ("{", ","):
            yield key.strip("\"'"), value if after == ":" else key


def _looped_over(name: str, earlier: list[str]) -> list[str]:
    """The commands of `for (const cmd of [...])` or `[...].map(cmd => ...)`: the last list of plain texts."""
    if not any(pair in ((name, "of"), (name, "="), (name, ")")) for pair in pairwise(earlier[-40:])):
        return []
    kinds = "".join("s" if _text(each) else each if each in "[,]" else "x" for each in earlier)
    last = [*re.finditer(r"\[(?:s,)*s,?\]", kinds)][-1:]
    return [_text(each) for found in last for each in earlier[found.start() : found.end()] if _text(each)]


def _text(token: str) -> str:
    """The value of a string in JavaScript. Empty for any other token."""
    if len(token) < 2 or token[0] not in "\"'`":
        return ""
    return re.sub(r"\\(u[0-9a-fA-F]{4}|.)", _unescaped, token[1:-1], flags=re.DOTALL)


def _unescaped(escape: "re.Match[str]") -> str:
    sign = escape[1]
    if len(sign) > 1:
        return chr(int(sign[1:], 16)).encode(errors="replace").decode()
    return {"n": "\n", "t": "\t", "r": "\r", "\n": ""}.get(sign, sign)
