"""The installed programs and libraries that a run may read. `hooks/replay/allowed.toml` has the lists."""

import os
import sys
import tempfile
import tomllib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

from rematch_git.base.masking import masked
from rematch_git.shipped_files import HOOKS

_MOST_LINKS = 40  # as in Linux, so that a loop of links ends
_LARGEST_SCRIPT = 100_000  # bytes; a larger file is a program that somebody else wrote


@cache
def allowed(name: str) -> list[str]:
    lists: dict[str, list[str]] = tomllib.loads((HOOKS / "replay" / "allowed.toml").read_text("utf-8"))
    return lists[name]


def own_python() -> list[Path]:
    """What rematch's own scripts need in order to run inside a sandbox."""
    system = [path for pattern in allowed("system") for path in Path("/").glob(pattern.removeprefix("/"))]
    python = [Path(sys.executable), Path(sys.prefix, "pyvenv.cfg")]
    python += [*_installation(Path(sys.base_prefix, "bin")), Path(sys.base_prefix, "Resources")]
    python += [Path(sys.base_prefix, "Python"), *_installation(Path(sys.executable).resolve().parent)]
    return [path for path in (*system, *python, HOOKS / "hosts", HOOKS / "replay") if os.path.exists(path)]


def toolchain(private: Collection[Path]) -> list[Path]:
    """The system's folders, and the programs on PATH with their libraries.

    No folder is taken that is or holds the user's home, the temporary folder or one of `private`.
    """
    guarded = [path.resolve() for path in (*private, Path.home(), Path(tempfile.gettempdir()))]
    too_wide = {folder for path in guarded for folder in (path, *path.parents)}

    def needed_by(folder: Path) -> Iterable[Path]:
        return () if folder.parent.resolve() in too_wide else _installation(folder)

    found = [Path.home() / name for name in allowed("home")]
    found += [Path(value) for name in allowed("path_variables") if (value := os.environ.get(name))]
    due, seen = _on_path(), set()
    for folder in due:
        if folder in seen or folder.resolve() in too_wide:
            continue
        seen.add(folder)
        found += [folder, *needed_by(folder), *needed_by(folder.resolve())]
        for link in _links_in(folder):
            program = link.resolve()
            found += [link, *needed_by(program.parent)]
            if program.parent.name == "bin":  # as with pipx, where the program's Python is another link
                due.append(program.parent)
    usable = (path for path in dict.fromkeys(found) if path.is_absolute() and os.path.exists(path))
    return [*own_python(), *(path for path in usable if path.resolve() not in too_wide)]


def secrets_on_path(host_program: str) -> list[Path]:
    """What lies beside the programs in a folder on PATH, and may hold a credential.

    A folder such as ~/scripts often has a `.env`, a `.git`, a key, or a script with a token in it. The
    host's own program stays readable, since a run cannot start without it.
    """
    found, home = [], Path.home().resolve()
    for folder in {folder.resolve() for folder in _on_path()}:
        if home.is_relative_to(folder):
            continue  # `toolchain` never makes it readable
        for path in folder.glob("*" if folder.is_relative_to(home) else ".*"):
            if not path.is_symlink() and path.name != host_program and _may_hold_a_secret(path):
                found.append(path)
    return found


def _may_hold_a_secret(path: Path) -> bool:
    if not path.is_file():
        return path.is_dir() and path.name in allowed("private_folders")
    is_program = os.access(path, os.X_OK)
    if not is_program and any(fnmatch(path.name.lower(), name) for name in allowed("private_files")):
        return True
    with suppress(OSError, UnicodeDecodeError):
        if path.stat().st_size <= _LARGEST_SCRIPT:
            text = path.read_text("utf-8")
            return masked(text, only_sure=True) != text
    return False


def links_to(path: Path) -> list[Path]:
    """The symbolic links that the system follows on its way to a path."""
    links: list[Path] = []
    here, ahead = Path("/"), list(path.parts)
    while ahead and len(links) < _MOST_LINKS:
        here = Path(os.path.normpath(here / ahead.pop(0)))
        if here.is_symlink():
            links.append(here)
            here, ahead = here.parent, [*here.readlink().parts, *ahead]
    return links


def _on_path() -> list[Path]:
    return [Path(name) for name in os.get_exec_path() if os.path.isabs(name) and os.path.isdir(name)]


def _links_in(folder: Path) -> Iterator[Path]:
    """Only links to programs: a link to any other file could lead to a secret."""
    with suppress(OSError):
        for entry in os.scandir(folder):
            if entry.is_symlink() and os.path.isfile(entry) and os.access(entry, os.X_OK):
                yield Path(entry)


def _installation(folder: Path) -> Iterable[Path]:
    """What the programs in a folder need beside themselves."""
    if "node_modules" in folder.parts:
        return [Path(*folder.parts[: folder.parts.index("node_modules") + 1])]
    prefix = folder.parent
    if folder.name == "shims":  # of a version manager, which keeps the versions beside them
        return [prefix]
    if folder.name not in ("bin", "sbin") or prefix == Path("/"):
        return []
    if any(os.path.exists(prefix / mark) for mark in allowed("whole_installations")):
        return [prefix]
    # ~/.local/share is where all programs keep the user's data.
    return [prefix / name for name in allowed("beside_bin") if (prefix.name, name) != (".local", "share")]
