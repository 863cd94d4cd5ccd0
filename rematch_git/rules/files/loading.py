"""Would this host, at this version, on this tree, load this file, and when?

    found = loaded_by(host, tree, "2.1.300")
    found.files["web/CLAUDE.md"].paths   # ("web/**",): it arrives once the agent works there
    found.skipped["AGENTS.md"].reason    # "hidden": the host loads CLAUDE.md in its place

It reads nothing but the tree, and the user's own files if it is given a `Machine`.
"""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, Literal

from wcmatch import glob

from rematch_git.hosts.host import Host
from rematch_git.rules.files.host_text import decoded, host_text, settings_in
from rematch_git.rules.files.source import MARKDOWN_SUFFIXES, folder_ruled, globs_ruled
from rematch_git.rules.files.trees import Disk, Tree

_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX
_DISK = Disk()

Reason = Literal["hidden", "too-old", "misspelt", "excluded", "cut", "include", "nested"]


@dataclass(frozen=True, slots=True)
class Load:
    """A file that the host gives to the model without being asked."""

    text: str  # what the model gets; each line keeps its number
    paths: tuple[str, ...] = ()  # globs; with any, it arrives only once the agent works on such a file
    included_by: str = ""  # the rule file that pulls it in, directly or through others

    @property
    def size(self) -> int:
        """In bytes, without the empty lines that stand in for what the host strips."""
        return len(re.sub(r"\n{3,}", "\n\n", self.text).lstrip("\n").encode(errors="replace"))


@dataclass(frozen=True, slots=True)
class Skip:
    """Why the host leaves out a file, or the end of one."""

    reason: Reason
    # The file that hides it, its right name, the excluding glob, the size of the cut, or the including file.
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Machine:
    """Says that the user's own files and settings count too, and so do the folders above the repository."""

    checkout: str  # the clone's first worktree, after which a host names its memory
    ignores_case: bool = False  # the disk takes claude.md for CLAUDE.md


@dataclass(slots=True)
class Loaded:
    files: dict[str, Load] = field(default_factory=dict)  # by their real names in the tree
    skipped: dict[str, Skip] = field(default_factory=dict)  # files that were meant for it, but do not arrive
    outside: dict[str, Load] = field(default_factory=dict)  # by absolute path
    watched: list[str] = field(default_factory=list)  # the other places on which this answer depends

    @property
    def start_bytes(self) -> int:
        """What every session gets."""
        return sum(load.size for load in (*self.files.values(), *self.outside.values()) if not load.paths)


def loaded_by(
    host: Host, tree: Tree, version: str = "", start: str = "", machine: Machine | None = None
) -> Loaded:
    """`start` is the folder in which the session starts. Without a `version`, it is the newest."""
    return _Loader(host, tree, version, machine).load(start)


class _Loader:
    def __init__(self, host: Host, tree: Tree, version: str, machine: Machine | None) -> None:
        self._host, self._rules = host, host.instructions.LOADING
        self._tree, self._version, self._machine = tree, version, machine
        self._found = Loaded()
        self._settings = self._read_settings()
        self._excluded = self._rules.excluded(self._settings)
        self._room = self._most_bytes = self._rules.most_bytes(self._settings)

    def load(self, start: str) -> Loaded:
        folders: dict[str, dict[str, str]] = {}
        for name in self._tree.names:
            folder = folder_ruled(name)
            own = name[len(folder) :].lstrip("/")
            is_same_file = self._machine and self._machine.ignores_case
            folders.setdefault(folder, {})[_proper(own) if is_same_file else own] = name
        first = sorted(folder for folder in folders if not folder or f"{start}/".startswith(f"{folder}/"))
        above = self._folders_above()
        at_start = [name for present in (*above, *map(folders.__getitem__, first)) for name in present]
        if self._machine:
            self._load_outside(self._machine, above, at_start)
        for folder in first:
            self._load_folder(folders[folder], at_start, "", may_include_from=start and f"{start}/")
        if not self._found.files:
            for name in [*filter(self._tree.target, self._rules.stand_ins(self._settings))][:1]:
                self._load(self._tree, name)
        for name in self._added():
            self._load(self._tree, name)
        for folder in sorted(folders.keys() - first):
            self._load_folder(folders[folder], at_start, folder)
        found = self._found
        found.skipped = {
            name: skip
            for name, skip in found.skipped.items()
            if skip.reason == "cut" or name not in found.files
        }
        return found

    def _load_folder(
        self, present: Mapping[str, str], at_start: Sequence[str], below: str, may_include_from: str = ""
    ) -> None:
        """`below` is the folder, if it is not one that the host reads at its start."""
        chosen = self._rules.rule_files([*present], at_start, self._version)
        for own in chosen:
            if below and not self._rules.reads_below:
                self._skip(present[own], Skip("nested"))
            else:
                self._load(self._tree, present[own], below, may_include_from)
        rival = next((present[own] for own in chosen if "rules/" not in own), "")
        for own in sorted(present.keys() - chosen):
            if self._rules.rule_files([own], [], ""):
                is_newer_enough = own in self._rules.rule_files([*present], at_start, "")
                self._skip(present[own], Skip("too-old") if is_newer_enough else Skip("hidden", rival))
            elif _proper(own) not in present and self._rules.rule_files([_proper(own)], [], self._version):
                self._skip(present[own], Skip("misspelt", _proper(own)))

    def _load(self, tree: Tree, name: str, below: str = "", may_include_from: str = "") -> None:
        """Load a file with all that it pulls in. The host asks before it leaves `may_include_from`."""
        if not (root := tree.target(name)):
            return
        if self._rules.waits_to_be_asked(name, host_text(tree.content(root)).document.fields):
            return
        if self._is_excluded(tree, name):
            return
        latest, seen = [(name, root)], {root}
        for hop in range(self._rules.most_hops + 1):
            following = []
            for path, real in latest:
                self._add(tree, real, below, folder_ruled(name), root if hop else "")
                for included in _includes(tree, path, real):
                    if included in seen or self._is_excluded(tree, included):
                        continue
                    seen.add(included)
                    if hop == self._rules.most_hops:
                        self._skip(included, Skip("include", real))
                    elif not self._rules.asks_to_leave or included.startswith(may_include_from):
                        following.append((included, included))
            latest = following

    def _add(self, tree: Tree, name: str, below: str, folder: str, included_by: str) -> None:
        loads = self._found.outside if tree is _DISK else self._found.files
        content = tree.content(name)
        read = host_text(content)
        is_scoped = tree is not _DISK and (below or read.document.listed(*self._rules.scope_fields))
        paths = globs_ruled(read.document, folder if is_scoped else "", self._rules.scope_fields)
        if known := loads.get(name):
            if known.paths:
                loads[name] = Load(known.text, paths and (*known.paths, *paths), known.included_by)
            return
        text = read.stripped if self._rules.strips_notes else read.whole
        if self._room is not None and tree is not _DISK:
            if content[self._room :].strip():
                text = decoded(content[: self._room])
                self._skip(name, Skip("cut", f"{self._most_bytes:,}"))
            self._room = max(0, self._room - len(content))
        loads[name] = Load(text, paths, included_by)

    def _is_excluded(self, tree: Tree, name: str) -> bool:
        path = posixpath.join(tree.top, name)
        pattern = next((each for each in self._excluded if glob.globmatch(path, each, flags=_FLAGS)), None)
        if pattern:
            self._skip(name, Skip("excluded", pattern))
        return bool(pattern)

    def _skip(self, name: str, skip: Skip) -> None:
        """A cut or an exclusion outranks the other reasons, since it would remain if they were mended."""
        real = None if posixpath.isabs(name) else self._tree.target(name)
        if real and (skip.reason in ("cut", "excluded") or real not in self._found.skipped):
            self._found.skipped[real] = skip

    def _added(self) -> list[str]:
        patterns = [posixpath.normpath(each) for each in self._rules.added(self._settings)]
        inside = [each for each in patterns if not each.startswith(("/", "~", "../"))]
        return [*inside, *glob.globfilter(self._tree.names, inside, flags=_FLAGS)] if inside else []

    # The user's machine

    def _read_settings(self) -> list[dict[str, Any]]:
        rules, top = self._rules, self._tree.top
        personal = [str(self._host.setup.settings_folder() / name) for name in rules.personal_settings]
        local = [f"{top}/{name}" for name in rules.local_settings]
        self._found.watched += [*personal, *local, *(f"{top}/{name}" for name in rules.project_settings)]
        files = [(name, self._tree.content(name)) for name in rules.project_settings]
        if self._machine:
            files[:0] = [(name, _DISK.content(name)) for name in personal]
            files += [(name, _DISK.content(name)) for name in local]
        return settings_in(files)

    def _folders_above(self) -> list[dict[str, str]]:
        """For each, its rule files by name. A worktree inside a checkout does not get that one's files."""
        if not self._machine:
            return []
        personal, names = self._host.setup.settings_folder().as_posix(), self._rules.files_above
        parents = reversed(PurePosixPath(self._tree.top).parents)
        folders = [
            {name: str(parent / name) for name in names if str((parent / name).parent) != personal}
            for parent in parents
            if not parent.is_relative_to(self._machine.checkout)
            if not self._rules.stays_in_home or parent.is_relative_to(os.path.expanduser("~"))
        ]
        self._found.watched += [path for folder in folders for path in folder.values()]
        return [{name: path for name, path in folder.items() if _DISK.target(path)} for folder in folders]

    def _load_outside(
        self, machine: Machine, above: Sequence[Mapping[str, str]], at_start: Sequence[str]
    ) -> None:
        folder = self._host.setup.settings_folder().as_posix()
        self._found.watched += [f"{folder}/{name}" for name in ("rules", self._host.instructions.PERSONAL)]
        for pattern in self._rules.personal_files(folder):
            root, star, rest = pattern.partition("/**")
            for path in sorted(glob.glob(glob.escape(root) + star + rest, flags=_FLAGS)):
                self._load(_DISK, path)
        for present in above:
            for name in self._rules.rule_files([*present], at_start, self._version):
                self._load(_DISK, present[name])
        if memory := self._rules.memory_file(folder, machine.checkout, self._settings):
            self._found.watched.append(memory)
            if text := self._rules.memory_loaded(decoded(_DISK.content(memory))):
                self._found.outside[memory] = Load(text)


def _includes(tree: Tree, path: str, real: str) -> Iterator[str]:
    """The files that a file pulls in. The host asks before a repository's file may pull in an outside one."""
    names = host_text(tree.content(real)).includes if real.lower().endswith(MARKDOWN_SUFFIXES) else ()
    for name in names:
        for folder in dict.fromkeys(map(posixpath.dirname, (real, path))):
            wanted = posixpath.normpath(posixpath.join(folder, os.path.expanduser(name)))
            is_allowed = tree is _DISK or not wanted.startswith(("/", "../", ".git/"))
            if is_allowed and (target := tree.target(wanted)):
                yield target
                break


def _proper(name: str) -> str:
    """`.claude/claude.md` as hosts spell it."""
    return re.sub(r"(?i)(?<![^/])(claude|agents)\.md$", lambda found: f"{found[1].upper()}.md", name)
