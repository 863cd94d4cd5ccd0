"""Moves aside a hook that we cannot edit, such as a link or a binary. A stand-in then runs it and rematch."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from rematch_git.store.hook_events import HOOK_EVENTS
from rematch_git.store.hooks import hook_scripts as scripts

_PART = "zz-rematch"
_MAY_SKIP_LINKS = re.compile(
    rb"(?<!\.)\b(find|fd)\b|walk|rglob|\*\*|lstat|symlink|is_?link|withFileTypes|\[ (! )?-[Lh] ",
    re.IGNORECASE,
)


def is_stand_in(script: bytes) -> bool:
    return b".before-rematch/" in script and scripts.calls_rematch(script)


def needs_its_place(program: Path, folder: Path) -> bool:
    """Whether the hook might break if it were moved.

    It would see only links to its neighbours, which `find` skips.
    """
    beside = _files_beside(folder)
    if not (beside and os.access(program, os.X_OK)):
        return False
    script = scripts.content_of(program)
    texts = [script, *map(scripts.content_of, beside)]
    return not script.startswith(b"#!") or any(map(_MAY_SKIP_LINKS.search, texts))


def lacks_its_files(moved: Path, hook: Path) -> bool:
    """Whether a moved hook cannot reach the files that were beside it.

    The stand-in of 0.1.0 made no links to them.
    """
    is_unlinked = b"ln -s" not in scripts.content_of(hook) and bool(_files_beside(hook.parent))
    return (is_unlinked and os.access(moved, os.X_OK)) or needs_its_place(moved, hook.parent)


def _files_beside(folder: Path) -> list[Path]:
    others = (path for path in folder.iterdir() if path.suffix != ".sample")
    return [path for path in others if path.name.removesuffix(".legacy") not in HOOK_EVENTS]


def part_for(hook: Path) -> Path | None:
    """If the hook runs the scripts in `<event>.d`, return a path there at which our script would run last."""
    folder = hook.with_name(f"{hook.name}.d")
    if folder.is_symlink() or not folder.is_dir() or not re.search(rb"\.d\b", scripts.content_of(hook)):
        return None  # a linked folder may be tracked
    # run-parts passes over a name with a dot, and other runners take only *.sh.
    suffixes = {path.suffix for path in folder.iterdir() if os.access(path, os.X_OK)}
    if suffixes == {".sh"}:
        return folder / f"{_PART}.sh"
    return folder / _PART if "" in suffixes else None


def parts(hook: Path) -> list[Path]:
    """Return the scripts that rematch has put into the hook's `<event>.d` folder."""
    found = hook.parent.glob(f"{hook.name}.d/{_PART}*")
    return [path for path in found if scripts.calls_rematch(scripts.content_of(path))]


def earlier(hook: Path) -> Path | None:
    """The moved hook that this stand-in runs. The pre-commit framework may have renamed the stand-in."""
    places = (_place(hook), _place(hook.with_suffix("")))
    is_ours = not hook.is_symlink() and is_stand_in(scripts.content_of(hook))
    return next((place for place in places if is_ours and os.path.lexists(place)), None)


def move(hook: Path) -> Path | None:
    """Move the hook aside and return its new path, or return None if it has to stay."""
    if os.path.lexists(_place(hook)) or needs_its_place(hook, hook.parent):
        return None
    _place(hook).parent.mkdir(exist_ok=True)
    return hook.rename(_place(hook))


def move_back(moved: Path, hook: Path) -> None:
    moved.replace(hook)
    for path in list(moved.parent.iterdir()):
        if path.is_symlink() and path.readlink() == Path("..", hook.parent.name, path.name):
            path.unlink()
        elif not os.path.lexists(hook.with_name(path.name)):  # what the hook has written beside itself
            path.rename(hook.with_name(path.name))
    with suppress(OSError):
        moved.parent.rmdir()


def stand_in(moved: Path, hook: Path, event: str) -> bytes:
    names = {"moved": f"{moved.parent.name}/{moved.name}", "folder": hook.parent.name}
    script = scripts.template("stand-in", **{key: shlex.quote(name) for key, name in names.items()})
    return scripts.with_last_line(script, event)


def _place(hook: Path) -> Path:
    """Return where a hook is moved to.

    Name and depth stay the same, because hooks use `$0` and relative links.
    """
    return hook.parent.with_name(hook.parent.name + ".before-rematch") / hook.name
