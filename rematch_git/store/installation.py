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
    """How hosts and Git start it, whatever their PATH, and after an upgrade that renames its folder."""
    if not (script := shutil.which("rematch", path=sysconfig.get_path("scripts"))):
        return [sys.executable, "-P", "-m", "rematch_git"]
    # A folder that is named after a version or a build has a digit in its name.
    return [str(min(_ways_to(Path(script)), key=lambda way: len(re.findall(r"\d[^/\\]*", str(way)))))]


def _ways_to(script: Path) -> Iterator[Path]:
    """The script, and the links and shims by which package managers lead to whichever version is current."""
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
    """What pip takes to install the same commit, if this came from a Git URL that holds no name or token."""
    from importlib import metadata

    try:
        origin = json.loads(metadata.distribution("rematch-git").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    url, commit = origin.get("url", ""), origin.get("vcs_info", {}).get("commit_id")
    return f"git+{url}@{commit}" if commit and re.fullmatch(r"https://[\w.:/~-]+", url) else None
