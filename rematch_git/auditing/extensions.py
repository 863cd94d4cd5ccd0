"""What skills, commands, subagents and MCP servers cost at a session's start, and how often they are used."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from rematch_git.auditing.extension_files import ExtensionFile, extension_files
from rematch_git.auditing.results import Extension, Owner
from rematch_git.hosts import host_named
from rematch_git.rules.findings import IDLE_SESSIONS
from rematch_git.rules.rule import Rule
from rematch_git.rules.tokens import USUAL_MODELS, bytes_per_token, tokens_of
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.extensions import ExtensionKind
from rematch_git.store.past_names import first_added
from rematch_git.store.repository import Repository

_IDLE_TIME = timedelta(days=14)
_FIRST_FORMAT_WITH_USES = 3

Key = tuple[ExtensionKind, str]


class Extensions:
    """Those of the hosts in `models`, which gives each host's model. The first host decides the tokens."""

    def __init__(self, repo: Repository, digests: Sequence[Digest], models: Mapping[str, str]) -> None:
        self._repo = repo
        self._models = models
        self._sessions = [(digest, _used_in(digest)) for digest in digests]
        self._files: dict[Key, ExtensionFile] = {}

    def all(self, rules: Sequence[Rule]) -> tuple[Extension, ...]:
        found: dict[Key, Extension] = {}
        for host in self._models:
            for each in self._of(host):
                known = found.setdefault((each.kind, each.name), each)
                found[each.kind, each.name] = replace(known, hosts=(*known.hosts, host))
        in_use = [file.text for key, file in self._files.items() if found[key].sessions != 0]
        text = "\n".join([*(rule.text for rule in rules), *in_use])
        # A plugin's text is not read, so a part that is in use may refer to any other.
        plugins = tuple(
            f"{e.name.partition(':')[0]}:" for e in found.values() if e.sessions and ":" in e.name
        )
        marked = (
            replace(each, unused=not each.name.startswith(plugins) and self._is_unused(each, text))
            for each in found.values()
        )
        return tuple(sorted(marked, key=lambda each: -(each.tokens or 0)))

    def _of(self, host: str) -> Iterator[Extension]:
        """The latest session's listing has the true sizes, and also what plugins and the host itself add."""
        latest = next((digest for digest, _ in reversed(self._sessions) if digest.host == host), None)
        listed = {(e.kind, e.name): e.size for e in latest.extensions if e.size} if latest else {}
        files = {(f.kind, f.name): f for f in reversed([*extension_files(host_named(host), self._repo.top)])}
        self._files = files | self._files
        rate = bytes_per_token(self._models[host] or USUAL_MODELS.get(host, ""))
        for key, file in files.items():
            size = listed.pop(_as_seen(key), file.size)
            tokens = None if size is None else tokens_of(size, rate)
            is_counted = key[0] == "skill" or host_named(host).instructions.LOADING.shows_calls
            yield Extension(*key, tokens, self._uses(key, file) if is_counted else None, file.owner)
        for key, size in listed.items():
            owner: Owner = "user" if ":" in key[1] or key[0] == "mcp" else "other"
            yield Extension(*key, tokens_of(size, rate), self._uses(key, None), owner)

    def _uses(self, key: Key, file: ExtensionFile | None) -> int:
        """Reading its file counts as a use."""
        forms = {_as_seen(key)}
        if forms == {("skill", key[1])}:  # a call of a plugin's skill is recorded without the plugin
            forms.add(("skill", key[1].rpartition(":")[2]))
        path = self._path(file) if file and key[0] != "mcp" else None
        return sum(not forms.isdisjoint(used) or path in digest.paths for digest, used in self._sessions)

    def _path(self, file: ExtensionFile) -> str:
        return (file.path.relative_to(self._repo.top) if file.owner == "project" else file.path).as_posix()

    def _is_unused(self, extension: Extension, text_in_use: str) -> bool:
        """Enough sessions, over enough days, must surely have had it, and nothing in use may name it."""
        if extension.sessions != 0 or extension.owner == "other" or len(self._sessions) < IDLE_SESSIONS:
            return False
        if re.search(
            rf"(?i)(?<![a-z-]){re.escape(extension.name.rpartition(':')[2])}(?![a-z-])", text_in_use
        ):
            return False
        key = (extension.kind, extension.name)
        able = [
            digest
            for digest, _ in self._sessions
            if digest.host in extension.hosts and digest.format >= _FIRST_FORMAT_WITH_USES
        ]
        had = [d.at for d in able if any((each.kind, each.name) == _as_seen(key) for each in d.extensions)]
        file = self._files.get(key)
        if file and file.owner == "project" and file.kind != "mcp":
            added = first_added(self._repo.git, [self._path(file)])
            saved = added.timestamp() if added else file.path.stat().st_mtime
            had = max(had, [digest.at for digest in able if digest.start.timestamp() > saved], key=len)
        return len(had) >= IDLE_SESSIONS and max(had) - min(had) >= _IDLE_TIME


def _as_seen(key: Key) -> Key:
    return ("skill", key[1]) if key[0] == "command" else key


def _used_in(digest: Digest) -> set[Key]:
    used: set[Key] = {(each.kind, each.name) for each in digest.extensions if each.is_called}
    used |= {("skill", name) for name in digest.skills_opened}
    tools = {call.tool for call in digest.calls}
    return used | {("mcp", tool.split("__")[1]) for tool in tools if tool.startswith("mcp__")}
