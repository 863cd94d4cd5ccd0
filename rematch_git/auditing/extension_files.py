"""Finds the skills, commands, subagents and MCP servers that are set up on disk, for one host."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rematch_git.auditing.results import Owner
from rematch_git.base.errors import RematchError
from rematch_git.hosts import all_hosts
from rematch_git.hosts.host import Host
from rematch_git.hosts.settings_files import read_text
from rematch_git.rules.files.documents import MarkdownFile, read_document
from rematch_git.rules.files.extension_folders import extension_folders
from rematch_git.rules.files.host_text import settings_in
from rematch_git.sessions.extensions import ExtensionKind, server_name


@dataclass(frozen=True, slots=True)
class ExtensionFile:
    kind: ExtensionKind
    name: str
    owner: Owner
    path: Path
    size: int | None = None  # of its name and description, in bytes; None for a server, which only it knows
    text: str = ""


def extension_files(host: Host, top: Path) -> Iterator[ExtensionFile]:
    """The project's come first. A file that cannot be read is left out."""
    for kind, owner, folder, pattern in extension_folders(host, top):
        for path in sorted(folder.glob(pattern)):
            with suppress(RematchError, OSError):
                yield _described(kind, owner, folder, path)
    for whose, path in _server_files(host, top):
        with suppress(RematchError, AttributeError):
            for name, server in _settings(path).get(host.instructions.LOADING.servers_key, {}).items():
                if server.get("enabled") is not False:
                    yield ExtensionFile("mcp", server_name(name), whose, path)


def extension_places(top: Path) -> Iterator[str]:
    """The paths that a cache must watch."""
    for host in all_hosts():
        for _, _, folder, pattern in extension_folders(host, top):
            yield from map(str, (folder, *folder.glob("*/"), *folder.glob(pattern)))
        yield from (str(path) for _, path in _server_files(host, top))


def _server_files(host: Host, top: Path) -> Iterator[tuple[Owner, Path]]:
    loading, personal = host.instructions.LOADING, host.setup.settings_folder()
    yield from (("project", top / name) for name in loading.server_files)
    yield from (("user", personal / name) for name in loading.personal_server_files)


def _settings(path: Path) -> dict[str, Any]:
    return next(iter(settings_in([(path.name, read_text(path).encode())])), {})


def _described(kind: ExtensionKind, owner: Owner, folder: Path, path: Path) -> ExtensionFile:
    document = MarkdownFile(_settings(path), "") if path.suffix == ".toml" else read_document(path)
    description = document.text("description")
    if kind == "command":
        name = ":".join(path.relative_to(folder).with_suffix("").parts)
        description = description or document.body.strip().partition("\n")[0]
    elif not description:
        raise RematchError(f"{path} has no description, so it is no {kind}")
    else:
        name = path.parent.name if kind == "skill" else document.text("name") or path.stem
        name = name.removesuffix(".agent")
    is_listed = document.fields.get("disable-model-invocation") is not True
    is_listed &= document.text("mode") != "primary"  # such an agent of OpenCode is no subagent
    size = len(f"- {name}: {description}\n".encode(errors="replace")) if is_listed else 0
    return ExtensionFile(kind, name, owner, path, size, document.whole)
