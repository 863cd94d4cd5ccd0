"""Finding the commands in a shell script, with tree-sitter. No other module parses shell."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

LONGEST_SCRIPT = 200_000  # characters
MOST_COMMANDS = 5_000
_LONGEST_PATH = 1_000
_MOST_REPAIRS = 5
_MOST_HERE_DOCUMENTS = 100  # the grammar keeps the open ones in a small buffer

# Programs that run their arguments, each with those of its options that take a value.
_WRAPPERS = {
    # After `time`, the grammar takes these for plain words.
    **dict.fromkeys(("{", "!", "if", "then", "elif", "else", "while", "until", "do"), ""),
    "builtin": "",
    "command": "",
    "doas": "-u -C",
    "env": "-u -C -P --unset --chdir",
    "exec": "-a",
    "gtimeout": "-k -s --kill-after --signal",
    "nice": "-n --adjustment",
    "nohup": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir",
    "time": "-f -o --format --output",
    "timeout": "-k -s --kill-after --signal",
    "xargs": "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars",
}
_SHELLS = frozenset({"bash", "sh", "zsh", "dash", "ksh"})
_SEQUENCES = ("program", "list", "pipeline", "negated_command")
_SUBSHELLS = ("subshell", "command_substitution", "process_substitution")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


class Command(Struct, frozen=True, omit_defaults=True, gc=False):
    """One program with its arguments. `cd web && npm install` has two of these."""

    words: tuple[str, ...]  # the program and its arguments, without quotes; variables stay as written
    text: str  # as written, with its variables, wrappers, redirections and here-documents
    wrappers: tuple[tuple[str, ...], ...] = ()  # for `sudo time make`, the words from `sudo` and from `time`
    joint: str = ""  # what ties it to the command before: &&, || or |
    redirected: bool = False  # its input or output is a file or a here-document
    folder: str = ""  # the folder that earlier `cd` commands of the script moved to, as they wrote it

    @property
    def program(self) -> str:
        return base_name(self.words[0])


def base_name(program: str) -> str:
    return program.replace("\\", "/").rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")


@lru_cache(maxsize=4096)
def commands_in(script: str) -> tuple[Command, ...] | None:
    """The simple commands in the order in which they would start. None when the script cannot be parsed."""
    walk = _Walk()
    try:
        walk.script(script)
    except (_Unparsable, RecursionError):
        return None
    return tuple(walk.commands)


def opening_program(script: str) -> str:
    """The program or keyword that a script starts with, once it has changed folder and set variables.

    The result is part of the error signatures that users have committed, so it must not change. That is why
    it skips fewer wrappers than `commands_in` does.
    """
    for node in _statements(_tree_of(script if _is_small(script) else script[:300])):
        if node.type.startswith("variable_assignment") or _source(node).startswith(("export ", "cd ")):
            continue
        parts = [part for part in node.children if part.type != "variable_assignment"]
        words = [_source(part) for part in parts] if node.type == "command" else _source(node).split()
        while words and (words[0] in ("sudo", "env", "time", "timeout") or _ASSIGNMENT.match(words[0])):
            del words[: 1 + (words[0] == "timeout")]
        if words and words[0].split():
            return words[0].split()[0].strip("();").rpartition("/")[2]
    return ""


def _statements(node: "Node") -> Iterator["Node"]:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type in ("program", "list", "pipeline", "subshell", "redirected_statement"):
            pending += [part for part in reversed(node.named_children) if "_redirect" not in part.type]
        else:
            yield node


def _is_small(script: str) -> bool:
    lines = script.split("\n") if "<<" in script else ()
    return len(script) <= LONGEST_SCRIPT and all(line.count("<<") <= _MOST_HERE_DOCUMENTS for line in lines)


def _tree_of(script: str) -> "Node":
    """Parses the script, and works round two faults of tree-sitter's Bash grammar."""
    source = script.replace("\r\n", "\n").encode(errors="replace") + b"\n"
    root = _parser().parse(source).root_node
    if root.has_error and b"<<" in source:  # after a here-document's start, the grammar knows && but not ;
        source = re.sub(rb"(<<-? ?['\"]?\w+['\"]?[^\n;<]{0,200});", rb"\1 &&", source)
        root = _parser().parse(source).root_node
    for _ in range(_MOST_REPAIRS):
        if not (ends := sorted(_missed_ends(root, source))):
            break
        source = b";".join(source[start:end] for start, end in pairwise([0, *ends, len(source)]))
        root = _parser().parse(source).root_node
    return root


def _missed_ends(root: "Node", source: bytes) -> Iterator[int]:
    """Where the grammar missed that a line ends a command. It does so after a pipe of three commands."""
    pending = [root]
    while pending:
        node = pending.pop()
        parts = [part for part in node.children if part.type != "comment"]
        pending += (part for part in parts if source.find(b"\n", part.start_byte, part.end_byte) >= 0)
        for one, other in pairwise(parts) if node.type in ("command", "file_redirect") else ():
            if re.search(rb"(?<!\\)\n", source[one.end_byte : other.start_byte + 1]):
                yield one.end_byte


@cache
def _parser() -> "Parser":
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))


class _Unparsable(Exception):
    pass


class _Walk:
    """Collects the commands of a syntax tree, in the order in which they would start."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self._functions: dict[str, Node] = {}
        self._joint = ""
        self._folders = ("", "")  # the present one, and the one before
        self._read = 0

    def script(self, text: str) -> None:
        self._read += len(text)
        if self._read > LONGEST_SCRIPT or not _is_small(text) or (root := _tree_of(text)).has_error:
            raise _Unparsable
        self._visit(root)

    def _visit(self, node: "Node", redirects: Sequence["Node"] = ()) -> None:
        """In `a && b > file`, the grammar gives the redirection to the list. `redirects` takes it to `b`."""
        kind = node.type
        if kind == "command":
            self._command(node, redirects)
        elif kind in ("&&", "||", "|", "|&"):
            self._joint = kind.removesuffix("&") if kind == "|&" else kind
        elif kind == "function_definition":
            name, body = node.named_children[:2]
            self._functions[_source(name)] = body
        elif kind == "redirected_statement":
            own = [part for part in node.children if part.type.endswith("_redirect")]
            for part in node.children:
                self._visit(part, () if part in own else [*own, *redirects])
        else:
            if kind in ("declaration_command", "unset_command"):
                self._add([_word(part) for part in node.children], _source(node), redirected=False)
            parts, folders = node.children, self._folders
            for part in parts:
                self._visit(part, redirects if kind in _SEQUENCES and part is parts[-1] else ())
            if kind in _SUBSHELLS:
                self._folders = folders

    def _command(self, node: "Node", redirects: Sequence["Node"]) -> None:
        joint = self._joint
        for part in node.named_children:
            if part.type != "word":
                self._visit(part)  # substitutions run first
        self._joint = joint
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        for redirect in redirects:  # in `git > log push`, the grammar puts `push` in the redirection
            parts += redirect.children_by_field_name("destination")[1:]
            parts += redirect.children_by_field_name("argument")
        text = " ".join([_source(node), *map(_redirect_text, redirects)])
        redirected = any(not _source(redirect).startswith("2>") for redirect in redirects)
        self._add([_word(part) for part in parts], text, redirected)

    def _add(self, words: list[str], text: str, redirected: bool) -> None:
        wrappers = []
        while inner := _wrapped(words):
            wrappers.append(tuple(words))
            words = inner
        if not words:
            return
        if max(len(self.commands), len(wrappers) * len(words) // 100) >= MOST_COMMANDS:
            raise _Unparsable
        here, before = self._folders
        self.commands.append(Command(tuple(words), text, tuple(wrappers), self._joint, redirected, here))
        self._joint = ""
        if words[0] in ("cd", "pushd", "popd"):
            goes_back = words[0] == "popd" or words[-1] == "-"
            self._folders = (before if goes_back else moved(here, words[-1] if words[1:] else "~"), here)
        elif body := self._functions.pop(words[0], None):  # removed during the visit, in case it calls itself
            self._visit(body)
            self._functions[words[0]] = body
        elif script := _script_in(words):
            self.script(script)
            self._folders = self._folders if words[0] == "eval" else (here, before)


def moved(folder: str, to: str) -> str:
    """The folder after `cd to`. A path that starts with `~` or a variable is treated as absolute."""
    return (to if to.startswith(("~", "$", "`")) else posixpath.join(folder, to))[:_LONGEST_PATH]


def _wrapped(words: list[str]) -> list[str]:
    """The command that a wrapper runs, if it is one."""
    program = base_name(words[0]) if words else ""
    if program not in _WRAPPERS or (program == "command" and words[1:2] in (["-v"], ["-V"])):
        return []
    valued, at = _WRAPPERS[program].split(), 1
    while at < len(words) and (words[at].startswith("-") or _ASSIGNMENT.match(words[at])):
        at += 2 if _takes_next(words[at], valued) else 1
    return words[at + program.endswith("timeout") :]


def _takes_next(option: str, valued: list[str]) -> bool:
    """Whether the next word is the option's value. It is in `xargs -rn 1`, but not in `xargs -rn1`."""
    letters = option[1:] if option.startswith("-") and not option.startswith("--") else ""
    takers = [at for at, letter in enumerate(letters, 1) if f"-{letter}" in valued]
    return option in valued or takers[:1] == [len(letters)]


def _script_in(words: list[str]) -> str:
    """The script that `bash -c` or `eval` is given. Empty for any other command."""
    if words[0] == "eval":
        return " ".join(words[1:])
    if base_name(words[0]) not in _SHELLS:
        return ""
    asked, arguments = False, iter(words[1:])
    for word in arguments:
        if not word.startswith(("-", "+")):
            return word if asked else ""
        if not word.startswith("--"):
            asked = asked or "c" in word
            if word.endswith(("o", "O")):
                next(arguments, None)
    return ""


def _word(node: "Node") -> str:
    text = _source(node)
    match node.type:
        case "command_name" | "concatenation":
            return "".join(map(_word, node.children))
        case "raw_string":
            return text[1:-1]
        case "ansi_c_string":
            return text[2:-1].replace("\\n", "\n").replace("\\'", "'")
        case "string":
            return re.sub(r'\\(["\\$`])|\\\n', r"\1", text[1:-1]) if "\\" in text else text[1:-1]
        case "word" if "\\" in text:
            return re.sub(r"\\(.)|\\\n", r"\1", text).strip("\n")
    return text


def _redirect_text(redirect: "Node") -> str:
    """The text of a redirection. For `cat <<EOF && ls`, it has the here-document but not the `ls`."""
    if redirect.type != "heredoc_redirect":
        return _source(redirect)
    parts = [part for part in redirect.children if part.type.startswith(("heredoc_", "file_"))]
    return "<<" + "\n".join(_source(part).removesuffix("\n") for part in parts)


def _source(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")
