"""This installation of rematch: how to start it, and where it came from."""

import json
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from rematch_git import __version__


def command() -> list[str]:
    """Return the command with which hosts and Git start rematch.

    It needs no PATH, and should survive an upgrade.
    """
    if not (script := shutil.which("rematch", path=sysconfig.get_path("scripts"))):
        return [sys.executable, "-P", "-m", "rematch_git"]
    # Prefer the path with the fewest numbered folders, since those are named after a version or a build.
    return [str(min(_ways_to(Path(script)), key=lambda way: len(re.findall(r"\d[^/\\]*", str(way)))))]


def _ways_to(script: Path) -> Iterator[Path]:
    """Yield the paths that start this script: its own, and package managers' links and shims."""
    found = [shutil.which("rematch", path=folder) for folder in os.get_exec_path()]
    for way in (Path(os.path.abspath(path)) for path in (script, *found, sys.argv[0]) if path):
        if way.parent.name == "shims" and script.is_relative_to(way.parents[1]):
            yield from [way] if __version__ in script.parts else []
        elif way.exists() and way.samefile(script):
            yield way
            for folder in way.parents:
                aliases = (folder.parent / name / way.relative_to(folder) for name in ("latest", "current"))
                yield from (alias for alias in aliases if os.path.exists(alias) and alias.samefile(script))


def public_source() -> str | None:
    """Return the pip requirement for this very commit, if it was installed from a Git URL without
    credentials.
    """
    from importlib import metadata

    try:
        origin = json.loads(metadata.distribution("rematch-git").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    url, commit = origin.get("url", ""), origin.get("vcs_info", {}).get("commit_id")
    return f"git+{url}@{commit}" if commit and re.fullmatch(r"https://[\w.:/~-]+", url) else None
