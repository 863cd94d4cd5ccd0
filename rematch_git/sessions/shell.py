"""Finding the commands in a shell script. tree-sitter parses Bash, and `powershell.py` PowerShell."""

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
UNSEEN = "\0"  # stands for a word or a text that the session does not show
_LONGEST_PATH = 1_000
_LONGEST_VALUE = 10_000
_MOST_VARIABLES = 200  # in one command; with more, none is filled in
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
_GROUPS = ("compound_statement", "subshell")
_SUBSHELLS = ("subshell", "command_substitution", "process_substitution")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_RUNS_MORE = re.compile(rb"[(`]")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
# Codex calls every shell "Bash", so a script is also known as PowerShell by how a statement starts.
_POWERSHELL = re.compile(
    r"(?:\A|[;|]) *(?:(?:Get|Set|Add|New|Remove|Copy|Move|Rename|Select|Write|Out|Invoke|Test|Start|Push"
    r"|ForEach|Where)-[A-Z][a-z]|\$env:\w+ *=)|\A(?:& |\$\w+ = |@['\"]\r?\n)"
)


class Command(Struct, frozen=True, omit_defaults=True, gc=False):
    """One program with its arguments. `cd web && npm install` has two of these."""

    words: tuple[str, ...]  # the program and its arguments, without quotes; variables stay as written
    text: str  # as written, with its variables, wrappers, redirections and here-documents
    wrappers: tuple[tuple[str, ...], ...] = ()  # for `sudo time make`, the words from `sudo` and from `time`
    joint: str = ""  # what ties it to the command before: &&, || or |
    redirected: bool = False  # its input or output is a file or a here-document
    folder: str = ""  # the folder that earlier `cd` commands of the script moved to, as they wrote it
    outputs: tuple[str, ...] = ()  # the files that its output goes to, each after `>` or `>>`
    source: str = ""  # the file that is its input
    fed: str | None = None  # the here-document or here-string that is its input
    # The variables that it uses and that the script has set. That of a loop is listed once for each value.
    variables: tuple[tuple[str, str], ...] = ()

    @property
    def program(self) -> str:
        return base_name(self.words[0])

    def expanded(self, word: str) -> list[str]:
        """The word with the script's own variables filled in. In a loop, there is one for each turn."""
        if not self.variables or "$" not in word:
            return [word]
        last = dict(self.variables)
        turns = (last | {name: value} for name, value in self.variables)
        return list(dict.fromkeys(_filled(word, turn) for turn in turns))


def _filled(word: str, values: dict[str, str]) -> str:
    return _VARIABLE.sub(lambda used: values.get(used[1] or used[2], used[0]), word)


@lru_cache(maxsize=4096)
def base_name(program: str) -> str:
    return program.replace("\\", "/").rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")


def commands_in(script: str, powershell: bool = False) -> tuple[Command, ...] | None:
    """The simple commands in the order in which they would start. None when the script cannot be parsed."""
    return _commands_in(script, powershell)


@lru_cache(maxsize=4096)
def _commands_in(script: str, powershell: bool) -> tuple[Command, ...] | None:
    walk = _Walk()
    try:
        if powershell or _is_powershell(script):
            walk.powershell(script)
        else:
            walk.script(script)
    except (_Unparsable, RecursionError):
        return None
    return tuple(walk.commands)


def _is_powershell(script: str) -> bool:
    """Looks only before the first quote or here-document, since quoted text may be in any language."""
    found = _POWERSHELL.search(script, 0, 300)
    return bool(found and not re.search(r"['\"]|<<", script[: found.start()]))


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
    for _ in range(_MOST_REPAIRS if "\n" in script or root.has_error else 0):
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


class _Streams(Struct, frozen=True, gc=False):
    """A command's redirections. The fields are those of `Command`."""

    redirected: bool = False
    outputs: tuple[str, ...] = ()
    source: str = ""
    fed: str | None = None


_NO_STREAMS = _Streams()


def _streams(own: Sequence["Node"], around: Sequence["Node"]) -> _Streams:
    outputs, source, fed = [], "", None
    pending = [*own, *around]
    for redirect in pending:
        if redirect.type == "heredoc_redirect":
            pending += redirect.children_by_field_name("redirect")
            body = next((_source(part) for part in redirect.children if part.type == "heredoc_body"), "")
            fed = body.rstrip("\t").removesuffix("\n")
        elif redirect.type == "herestring_redirect":
            fed = _word(redirect.children[-1])
        elif target := redirect.child_by_field_name("destination"):
            sign = _source(redirect).lstrip("1&")[:2]
            if sign[0] == ">" and sign != ">&":
                outputs.append((">>" if sign == ">>" else ">") + _word(target))
            elif sign[0] == "<" and sign != "<&":
                source = _word(target)
    redirected = any(not _source(redirect).startswith("2>") for redirect in around)
    return _Streams(redirected, tuple(outputs), source, fed)


class _Walk:
    """Collects the commands of a syntax tree, in the order in which they would start."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self._functions: dict[str, Node] = {}
        self._joint = ""
        self._folders = ("", "")  # the present one, and the one before
        self._read = 0
        self._variables: dict[str, list[str]] = {}

    def script(self, text: str) -> None:
        self._read += len(text)
        if self._read > LONGEST_SCRIPT or not _is_small(text) or (root := _tree_of(text)).has_error:
            raise _Unparsable
        self._visit(root)

    def powershell(self, text: str) -> None:
        from rematch_git.sessions.powershell import as_posix, statements_in

        self._read += len(text)
        statements = statements_in(text) if self._read <= LONGEST_SCRIPT else None
        if statements is None:
            raise _Unparsable
        for each in statements:
            if each.assigns:
                self._variables[each.assigns] = each.words
                continue
            self._joint = each.joint
            words, outputs, fed = as_posix(each)
            typed = [] if words == each.words else [tuple(each.words)]
            streams = _Streams(bool(outputs), tuple(outputs), "", fed)
            self._add(words, each.text, streams, typed, powershell=True)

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
        elif kind == "variable_assignment":
            variable, value = node.child_by_field_name("name"), node.child_by_field_name("value")
            if value:
                self._visit(value)
            if variable:
                is_plain = node.children[1].type == "=" and not (value and value.type == "array")
                self._set(_source(variable), [value] if value and is_plain else [])
        elif kind == "redirected_statement":
            own = [part for part in node.children if part.type.endswith("_redirect")]
            for part in node.children:
                self._visit(part, () if part in own else [*own, *redirects])
        else:
            if kind in ("declaration_command", "unset_command"):
                self._add([_word(part) for part in node.children], _source(node), _NO_STREAMS)
            elif kind == "for_statement" and (variable := node.child_by_field_name("variable")):
                self._set(_source(variable), node.children_by_field_name("value"))
            parts, folders = node.children, self._folders
            for part in parts:
                is_redirected = kind in _GROUPS or (kind in _SEQUENCES and part is parts[-1])
                self._visit(part, redirects if is_redirected else ())
            if kind in _SUBSHELLS:
                self._folders = folders

    def _set(self, name: str, values: Sequence["Node"]) -> None:
        known = {name: each[0] for name, each in self._variables.items() if len(each) == 1}
        self._variables[name] = [_filled(_word(value), known)[:_LONGEST_VALUE] for value in values[:50]]

    def _command(self, node: "Node", redirects: Sequence["Node"]) -> None:
        joint = self._joint
        for part in node.named_children:
            if part.type not in ("word", "raw_string") and _RUNS_MORE.search(part.text or b""):
                self._visit(part)  # substitutions run first
        self._joint = joint
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        for redirect in redirects:  # in `git > log push`, the grammar puts `push` in the redirection
            parts += redirect.children_by_field_name("destination")[1:]
            parts += redirect.children_by_field_name("argument")
        text = " ".join([_source(node), *map(_redirect_text, redirects)])
        own = node.children_by_field_name("redirect")
        streams = _streams(own, redirects) if own or redirects else _NO_STREAMS
        self._add([_word(part) for part in parts], text, streams)

    def _add(
        self,
        words: list[str],
        text: str,
        streams: "_Streams",
        typed: Sequence[tuple[str, ...]] = (),
        *,
        powershell: bool = False,
    ) -> None:
        wrappers = list(typed)
        while inner := _wrapped(words):
            wrappers.append(tuple(words))
            words = inner
        if not words:
            return
        if max(len(self.commands), len(wrappers) * len(words) // 100) >= MOST_COMMANDS:
            raise _Unparsable
        here, before = self._folders
        is_filled = self._variables and text.count("$") <= _MOST_VARIABLES
        used = dict.fromkeys(a or b for a, b in _VARIABLE.findall(text)) if is_filled else ()
        command = Command(
            tuple(words),
            text,
            tuple(wrappers),
            self._joint,
            streams.redirected,
            here,
            streams.outputs,
            streams.source,
            streams.fed,
            tuple((name, value) for name in used for value in self._variables.get(name, ())),
        )
        fed = streams.fed
        if self._joint == "|" and self.commands and self.commands[-1].words == ("cat",):
            fed = self.commands[-1].fed
        self.commands.append(command)
        self._joint = ""
        if words[0] in ("cd", "pushd", "popd"):
            goes_back = words[0] == "popd" or words[-1] == "-"
            to = command.expanded(words[-1]) if words[1:] else ["~"]
            self._folders = (before if goes_back else moved(here, words[-1] if to[1:] else to[0]), here)
        elif body := self._functions.pop(words[0], None):  # removed during the visit, in case it calls itself
            self._visit(body)
            self._functions[words[0]] = body
        elif script := _powershell_in(words, fed):
            self.powershell(script)
            self._folders = (here, before)
        elif script := script_in(words, fed):
            (self.powershell if powershell and words[0] == "eval" else self.script)(script)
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


def _powershell_in(words: list[str], fed: str | None) -> str:
    """The script that `pwsh -Command` is given. `cmd /c` is read alike, since it has no escapes either."""
    if base_name(words[0]).lower() not in ("pwsh", "powershell", "cmd"):
        return ""
    for at, word in enumerate(words[1:], 2):
        if word.lower() in ("-c", "-command", "/c", "//c"):
            return (fed or "") if words[at:] == ["-"] else " ".join(words[at:])
    return ""


def script_in(words: Sequence[str], fed: str | None = None) -> str:
    """The script that `bash -c`, `bash <<EOF` or `eval` is given. Empty for any other command."""
    if words[0] == "eval":
        return " ".join(words[1:])
    if base_name(words[0]) not in _SHELLS:
        return ""
    asked, arguments = False, iter(words[1:])
    for word in arguments:
        if word == "-n":
            return ""
        if not word.startswith(("-", "+")):
            return word if asked else (fed or "") if "-s" in words else ""
        if not word.startswith("--"):
            asked = asked or "c" in word
            if word.endswith(("o", "O")):
                next(arguments, None)
    return fed or ""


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
