"""Confining an unattended agent: it reads the machine, and writes only to the folders of its run."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rematch_git.shipped_files import HOOKS

# The network stays open, for the model. So what would let the agent act in the user's name is hidden.
_KEYS = (".ssh", ".gnupg", ".netrc", ".git-credentials", ".pypirc", ".docker", ".kube")
_KEYS_IN_CONFIG = (".config/gh", ".config/glab-cli", ".config/git/credentials")
_DROPPED = (
    "GIT_",
    "SSH_",
    "GH_",
    "GITHUB_TOKEN",
    "GITLAB_TOKEN",
    "GLAB_",
    "NPM_TOKEN",
    "DBUS_",
    "TMUX",
    "CLAUDECODE",
)
_GIT_SETTINGS = {
    "url.replays-never-push://.pushInsteadOf": "",
    "credential.helper": "",
    "commit.gpgSign": "false",
}
_BUBBLEWRAP = "bubblewrap"
_READ_ONLY = ("--ro-bind", "/", "/")


@dataclass(frozen=True, slots=True)
class Sandbox:
    name: str
    program: str
    nests: bool  # whether a host's own sandbox works inside it

    def around(
        self, argv: Sequence[str], scratch: Path, writable: Sequence[Path], covers: Mapping[Path, Path]
    ) -> list[str]:
        """`writable` are folders in `scratch`. `covers` has files, and what is read in the place of each."""
        keys = [
            path.resolve() for name in (*_KEYS, *_KEYS_IN_CONFIG) if (path := Path.home() / name).exists()
        ]
        if self.name == _BUBBLEWRAP:
            return [self.program, *_bubblewrap(argv[0], scratch, writable, keys, covers), *argv]
        return [self.program, *_seatbelt(writable, [*keys, *covers]), *argv]  # it can only hide them


def system_sandbox() -> Sandbox | None:
    """One that is installed, and that this system lets run."""
    if (program := shutil.which("bwrap")) and _works(outer := [program, *_bubblewrap_base()]):
        return Sandbox(_BUBBLEWRAP, program, nests=_works([*outer, program, "--unshare-user", *_READ_ONLY]))
    if (program := shutil.which("sandbox-exec")) and _works([program, *_seatbelt([], [])]):
        return Sandbox("Seatbelt", program, nests=False)
    return None


def _works(wrapper: Sequence[str]) -> bool:
    return not subprocess.run([*wrapper, sys.executable, "-S", "-c", ""], capture_output=True).returncode


def environment(folder: Path) -> dict[str, str]:
    """The user's, with temporary files and caches in `folder`, no keys to forges, and no way to push."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_DROPPED)}
    for name, names in (("tmp", ["TMPDIR"]), ("cache", ["XDG_CACHE_HOME", "npm_config_cache"])):
        (folder / name).mkdir(parents=True, exist_ok=True)
        variables |= dict.fromkeys(names, str(folder / name))
    for number, (key, value) in enumerate(_GIT_SETTINGS.items()):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables | {"GIT_CONFIG_COUNT": str(len(_GIT_SETTINGS)), "REMATCH_DISABLE": "1"}


def _bubblewrap_base() -> list[str]:
    flags = [*_READ_ONLY, "--dev", "/dev", "--proc", "/proc", "--unshare-pid", "--unshare-ipc"]
    # Root could otherwise make any mount writable again. What it keeps, it needs to nest a sandbox.
    for_root = [] if os.geteuid() else ["--cap-drop", "ALL", "--cap-add", "CAP_SETFCAP"]
    return [*flags, "--die-with-parent", "--new-session", *for_root]


def _bubblewrap(
    program: str, scratch: Path, writable: Sequence[Path], keys: Iterable[Path], covers: Mapping[Path, Path]
) -> list[str]:
    flags = _bubblewrap_base()
    # A read-only socket still works, and these two hold those of Docker, D-Bus and the like.
    flags += ["--tmpfs", "/tmp", "--tmpfs", "/run"]
    for place in _needed(program):
        flags += ["--ro-bind-try", str(place), str(place)]
    for file, cover in covers.items():
        flags += ["--ro-bind", str(cover), str(file)]
    for key in keys:
        flags += ["--tmpfs", str(key)] if key.is_dir() else ["--ro-bind", os.devnull, str(key)]
    flags += ["--ro-bind", str(scratch), str(scratch)]
    return [*flags, *(word for folder in writable for word in ("--bind", str(folder), str(folder))), "--"]


def _needed(program: str) -> list[Path]:
    """What must stay in sight in the two folders that are hidden."""
    places = [
        Path.home(),
        HOOKS,
        *map(Path, (program, sys.executable, "/etc/resolv.conf", *os.get_exec_path())),
    ]
    places += [place.resolve() for place in places]
    in_tmp = (
        Path(*place.parts[:3]) for place in places if place.parts[:2] == ("/", "tmp") and place.parts[2:]
    )
    return sorted({*in_tmp, *(place for place in places if place.parts[:2] == ("/", "run"))})


def _seatbelt(writable: Sequence[Path], keys: Iterable[Path]) -> list[str]:
    def below(paths: Iterable[Path]) -> str:
        return " ".join(f"(subpath {json.dumps(str(path), ensure_ascii=False)})" for path in paths)

    rules = ["(version 1)", "(allow default)", "(deny file-write*)"]
    rules += [f"(allow file-write* {below([*writable, Path('/dev')])})"]
    return ["-p", " ".join([*rules, *(f"(deny file-read* {below([key])})" for key in keys)])]
