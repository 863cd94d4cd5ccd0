"""A hook that cannot take rematch's line, being a link or no shell script, makes way for a stand-in."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

from rematch_git.store.hook_events import HOOK_EVENTS
from rematch_git.store.hooks import hook_scripts as scripts


def is_stand_in(script: bytes) -> bool:
    return b".before-rematch/" in script and scripts.calls_rematch(script)


def needs_its_place(program: Path, folder: Path) -> bool:
    """Whether it may use files of the hooks' folder. Links are not enough for that: `find` passes them by."""
    others = (path for path in folder.iterdir() if path.suffix != ".sample")
    return os.access(program, os.X_OK) and any(
        path.name.removesuffix(".legacy") not in HOOK_EVENTS for path in others
    )


def earlier(hook: Path) -> Path | None:
    """The moved hook that this stand-in runs. The pre-commit framework may have renamed the stand-in."""
    places = (_place(hook), _place(hook.with_suffix("")))
    is_ours = not hook.is_symlink() and is_stand_in(scripts.content_of(hook))
    return next((place for place in places if is_ours and os.path.lexists(place)), None)


def move(hook: Path) -> Path | None:
    """Where the hook went; None if it has to stay."""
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
    """The same name at the same depth, because hooks find their way by `$0` and by relative links."""
    return hook.parent.with_name(hook.parent.name + ".before-rematch") / hook.name
