"""The files that a Python or JavaScript program touches, when the command itself holds the program."""

import ast
import posixpath
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

_PYTHON_SIGN = re.compile(r"open\(|\.(?:read|write)_(?:text|bytes)|shutil\.|os\.re|unlink\(|\.rename\(")
_STRING = r"""(?:'([^'\n]*)'|"([^"\n]*)"|`([^`$\n]*)`)"""
_JS_CALL = re.compile(
    r"\b(?:(readFile|readTextFile|Bun\.file)|writeFile|appendFile|writeTextFile|Bun\.write|unlink|rm|rename)"
    rf"(?:Sync)?\(\s*(?:{_STRING}|(\w+))?\s*([,)])?(?:\s*{_STRING}\s*[,)])?"
)
_REMOVING = ("os.remove", "os.unlink", "os.rename", "os.replace", "shutil.move", "shutil.rmtree")


@dataclass(frozen=True, slots=True)
class Use:
    path: str | None  # None if the program works it out
    writes: bool
    added: str = ""  # as much of the new text as the program spells out


def uses_in(language: str, program: str) -> list[Use]:
    if language == "javascript":
        return list(_javascript(program))
    if not _PYTHON_SIGN.search(program):
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(program)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return [Use(None, writes=True)] if "write" in program else []
    reader = _Python()
    try:
        reader.visit(tree)
    except RecursionError:
        return [Use(None, writes=True)]
    return reader.uses


def _javascript(program: str) -> Iterator[Use]:
    for call in _JS_CALL.finditer(program):
        path = call[2] or call[3] or call[4]
        if call[5]:
            values = re.findall(rf"\b{call[5]}\s*=\s*{_STRING}\s*[;,\n]", program)
            path = "".join(values[0]) if len(values) == 1 else None
        added = (call[7] or call[8] or call[9] or "").replace("\\n", "\n")
        yield Use(path if call[6] else None, not call[1], added)


class _Python(ast.NodeVisitor):
    """Follows texts and paths through plain assignments, in the order of the source."""

    def __init__(self) -> None:
        self.uses: list[Use] = []
        self._values: dict[str, str | None] = {}
        self._lists: dict[str, ast.expr] = {}  # what each name was last given, for a loop over it
        self._added: list[str] = []  # what `replace` has put in since the last write

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        value = self._text(node.value)
        for target in node.targets:
            self.visit(target)
            if isinstance(target, ast.Name):
                self._values[target.id], self._lists[target.id] = value, node.value

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self._values[node.id] = None

    def visit_arg(self, node: ast.arg) -> None:
        self._values[node.arg] = None

    def visit_For(self, node: ast.For) -> None:
        items = self._lists.get(node.iter.id) if isinstance(node.iter, ast.Name) else node.iter
        if not (isinstance(node.target, ast.Name) and isinstance(items, ast.List | ast.Tuple) and items.elts):
            self.generic_visit(node)
            return
        is_nested = any(isinstance(each, ast.For) for part in node.body for each in ast.walk(part))
        for item in [None] if is_nested or items.elts[50:] else items.elts:
            self._values[node.target.id] = self._text(item)
            for part in node.body:
                self.visit(part)

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        owner = node.func.value if isinstance(node.func, ast.Attribute) else None
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        dotted = f"{getattr(owner, 'id', '')}.{name}"
        first, second = [*map(self._text, node.args[:2]), None, None][:2]
        if name == "open":
            is_method = owner is not None and dotted not in ("io.open", "codecs.open")
            path, mode = (self._text(owner), first) if is_method else (first, second)
            mode = next((self._text(each.value) for each in node.keywords if each.arg == "mode"), mode)
            self.uses.append(Use(path, bool(re.fullmatch(r"[bt]?(?:[wax]|r\+)[bt+]*", mode or ""))))
        elif name in ("read_text", "read_bytes"):
            self.uses.append(Use(self._text(owner), writes=False))
        elif dotted in _REMOVING:
            self.uses += [Use(path, writes=True) for path in (first, second)[: len(node.args)]]
        elif dotted.startswith("shutil.copy"):
            self.uses.append(Use(second, writes=True))
        elif name in ("write_text", "write_bytes", "unlink", "rename"):
            self.uses.append(Use(self._text(owner), True, self._written(first if "write" in name else None)))
        elif name == "write" and self.uses and self.uses[-1].writes:
            last = self.uses.pop()
            self.uses.append(Use(last.path, True, f"{last.added}\n{self._written(first)}".strip("\n")))
        elif name == "replace" and first is not None and second is not None:
            old = set(first.split("\n"))
            self._added += [line for line in second.split("\n") if line not in old]

    def _written(self, text: str | None) -> str:
        added, self._added = self._added, []
        return text or "\n".join(added)

    def _text(self, node: ast.expr | None) -> str | None:
        """The text or path that an expression surely stands for."""
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.Name(id=name):
                return self._values.get(name)
            case ast.Call(func=ast.Name(id="Path") | ast.Attribute(attr="Path"), args=[only]):
                return self._text(only)
            case ast.BinOp(left=left, op=ast.Div() | ast.Add() as sign, right=right):
                one, other = self._text(left), self._text(right)
                if one is not None and other is not None and len(one) + len(other) < 100_000:
                    return posixpath.join(one, other) if isinstance(sign, ast.Div) else one + other
        return None
