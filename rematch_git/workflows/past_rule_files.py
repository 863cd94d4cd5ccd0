"""What each host loads today, and what it loaded when a past session began."""

import os
import posixpath
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from rematch_git.hosts import HOSTS, all_hosts, host_named
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD
from rematch_git.rules.files.host_text import decoded
from rematch_git.rules.files.loading import Loaded, Machine, loaded_by
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.files.source import folder_ruled
from rematch_git.rules.files.trees import EditedTree, Tree
from rematch_git.sessions.digest import Digest
from rematch_git.store import past_trees
from rematch_git.store.file_timeline import FileTimeline, Snapshot
from rematch_git.store.repository import Repository

_IN_EACH_FOLDER = (AGENTS_MD, CLAUDE_MD, "AGENTS.override.md")
_AT_THE_TOP = (".claude/CLAUDE.md", ".claude/rules", "CLAUDE.local.md")


def machine_of(files: RuleFiles) -> Machine:
    top = files.project.tops[0]
    return Machine((files.project.checkout or top).resolve().as_posix(), os.path.exists(top / ".GIT"))


def places_loaded(files: RuleFiles) -> Iterator[str]:
    """The paths on which it depends what the hosts load today. A cache must watch them."""
    for host in all_hosts():
        loaded = loaded_by(host, files.tree, machine=machine_of(files))
        yield from (*loaded.watched, *loaded.outside, *(f"{files.tree.top}/{name}" for name in loaded.files))


def start_folder(digest: Digest) -> str:
    return "" if posixpath.isabs(digest.where.folder or "") else digest.where.folder or ""


class PastRuleFiles:
    """`digests` are the sessions that will be asked about, the oldest first."""

    def __init__(self, repo: Repository, files: RuleFiles, digests: Sequence[Digest]) -> None:
        self._repo, self._files, self._digests = repo, files, digests
        self._machine = machine_of(files)
        self._by_session: dict[str, Loaded] = {}
        self._by_setting: dict[object, Loaded] = {}
        self._other_hosts: dict[str, Loaded] = {}

    @cached_property
    def today(self) -> dict[str, Loaded]:
        """By host, at the version of its latest session. Without sessions, for every host."""
        versions = {digest.host: digest.host_version for digest in self._digests} or dict.fromkeys(HOSTS, "")
        return {
            host: loaded_by(host_named(host), self._files.tree, version, machine=self._machine)
            for host, version in versions.items()
        }

    def today_in(self, host: str) -> Loaded:
        """Also for a host that only teammates use, which is taken to have its newest version."""
        if host not in self.today and host not in self._other_hosts:
            self._other_hosts[host] = loaded_by(host_named(host), self._files.tree, machine=self._machine)
        return self.today.get(host) or self._other_hosts[host]

    def then(self, digest: Digest) -> Loaded:
        """Git says what the files held. An uncommitted edit counts from when the file was saved."""
        if digest.session not in self._by_session:
            snapshot, host = self._snapshots[digest.session], host_named(digest.host)
            saved = self._saved_before(digest)
            era = host.instructions.LOADING.era(digest.host_version)
            setting = (snapshot, saved, digest.host, era, start := start_folder(digest))
            if setting not in self._by_setting:
                edits = {name: self._files.tree.content(name) for _, name in self._uncommitted[:saved]}
                tree = EditedTree(_PastTree(self._timeline, snapshot, self._files.tree), edits)
                self._by_setting[setting] = loaded_by(host, tree, digest.host_version, start, self._machine)
            self._by_session[digest.session] = self._by_setting[setting]
        return self._by_session[digest.session]

    def existed(self, name: str, digest: Digest) -> bool:
        saved = self._uncommitted[: self._saved_before(digest)]
        return name in self._snapshots[digest.session].files or any(name == each for _, each in saved)

    def _saved_before(self, digest: Digest) -> int:
        return bisect_right(self._uncommitted, (digest.start.timestamp(), ""))

    @cached_property
    def _snapshots(self) -> dict[str, Snapshot]:
        found = {}
        for digest in self._digests:
            noted = past_trees.start_of(self._repo, digest.session)
            exact = self._timeline.of_commit(noted.commit) if noted else None
            found[digest.session] = exact or self._timeline.at(digest.branch, digest.start.timestamp())
        self._timeline.read_ahead({*found.values(), self._timeline.head})
        return found

    @cached_property
    def _names(self) -> list[str]:
        settings = (name for host in all_hosts() for name in host.instructions.LOADING.project_settings)
        sources = (file.source for file in self._files.book.files)
        return list(filter(self._files.tree.target, {*self._files.tree.names, *sources, *settings}))

    @cached_property
    def _timeline(self) -> FileTimeline:
        folders = {"", *map(folder_ruled, self._files.tree.names)}
        rivals = (posixpath.join(folder, name) for folder in folders for name in _IN_EACH_FOLDER)
        settings = (name for host in all_hosts() for name in host.instructions.LOADING.project_settings)
        paths = {*self._names, *rivals, *settings, *_AT_THE_TOP}
        return FileTimeline(self._repo.git, paths, (digest.branch for digest in self._digests))

    @cached_property
    def _uncommitted(self) -> list[tuple[float, str]]:
        """The files that differ from HEAD, with the times at which they were saved, the oldest first."""
        if self._files.project.revision:
            return []
        tree, head = self._files.tree, self._timeline.head
        changed = (
            name
            for name in self._names
            if name not in head.files
            or (
                tree.target(name) == name
                and decoded(tree.content(name)) != decoded(self._timeline.content(head, name))
            )
        )
        return sorted((os.lstat(f"{tree.top}/{name}").st_mtime, name) for name in changed)


class _PastTree:
    def __init__(self, timeline: FileTimeline, snapshot: Snapshot, today: Tree) -> None:
        self.top = today.top
        self.names = list(snapshot.files)
        self._timeline, self._snapshot = timeline, snapshot

    def target(self, name: str) -> str | None:
        return self._timeline.target(self._snapshot, name)

    def content(self, name: str) -> bytes:
        return self._timeline.content(self._snapshot, name)
