"""rematch's jobs in lefthook's personal settings, which outlive `lefthook install`."""

import io
from pathlib import Path
from typing import Any

from rematch_git.store.git import Git

_PREFIXES = ("", ".", ".config/")
_SUFFIXES = ("yml", "yaml", "toml", "json", "jsonc")
_JOB = 'h="$(git rev-parse --git-common-dir)/rematch/git-hook"; [ ! -f "$h" ] || sh "$h" %s {0}'


def _existing(top: Path, name: str) -> Path | None:
    paths = (top / f"{prefix}{name}.{suffix}" for prefix in _PREFIXES for suffix in _SUFFIXES)
    return next((path for path in paths if path.is_file()), None)


def local_settings(git: Git) -> Path | None:
    """Return lefthook's personal settings file.

    None if lefthook is not used, or the file is tracked or not YAML.
    """
    if not (shared := _existing(git.top, "lefthook")):
        return None
    local = _existing(git.top, "lefthook-local") or shared.with_name(f"{shared.stem}-local.yml")
    editable = local.suffix in (".yml", ".yaml") and not local.is_symlink() and _load(local) is not None
    return local if editable and not git.names("ls-files", "-z", "--", str(local)) else None


def claims(git: Git, event: str) -> bool:
    """Whether the next `lefthook install` will take over this hook."""
    shared = _existing(git.top, "lefthook")
    return bool(shared and event.encode() in shared.read_bytes())


def has_job(settings: Path, event: str) -> bool:
    return "rematch" in (((_load(settings) or {}).get(event) or {}).get("commands") or {})


def set_jobs(settings: Path, events: dict[str, bool]) -> bool:
    """Add or remove our job for each event. Says whether the file changed."""
    changes = {event: wanted for event, wanted in events.items() if has_job(settings, event) != wanted}
    if not changes:
        return False
    document = _load(settings)
    for event, wanted in changes.items():
        hook = document[event] = document.get(event) or {}
        commands = hook["commands"] = hook.get("commands") or {}
        if wanted:
            commands["rematch"] = {"run": _JOB % event}
            continue
        del commands["rematch"]
        if not commands:
            del hook["commands"]
        if not hook:
            del document[event]
    if document:
        text = io.StringIO()
        _yaml().dump(document, text)
        settings.write_text(text.getvalue(), encoding="utf-8")
    else:
        settings.unlink()
    return True


def _yaml() -> Any:
    from ruamel.yaml import YAML  # slow to import, and most clones have no lefthook

    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _load(settings: Path) -> Any:
    """Parse a settings file, or return None if we cannot safely edit it."""
    from ruamel.yaml.error import YAMLError

    try:
        content = settings.read_bytes() if settings.exists() else b""
        document = _yaml().load(content) if content.strip() else {}
    except YAMLError:
        return None
    return document if isinstance(document, dict) else None
