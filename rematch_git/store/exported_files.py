"""The files that hold an export. They are changed in the working tree, for the user to review and commit."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.entries import export_block
from rematch_git.entries.export_files import APART
from rematch_git.entries.skill import PREFIX
from rematch_git.sessions.delivery import trials_in
from rematch_git.store.atomic import write_whole

Changes = dict[str, str | None]  # the new text of each path; None removes the file


class _ExportPlace:
    def __init__(self, top: Path, path: str) -> None:
        self.top = top.resolve()
        self.path = path

    def apply(self, changes: Changes) -> None:
        for path, text in changes.items():
            file = self._writable(path)
            if text is None:
                file.unlink()
                with contextlib.suppress(OSError):  # stops at the first folder that holds something
                    for folder in (self.top / path).parents:
                        folder.rmdir()
                continue
            mode = file.stat().st_mode if file.exists() else 0o755 if text.startswith("#!") else None
            write_whole(file, text.encode(errors="surrogateescape"))
            if mode:
                file.chmod(mode)

    def _read(self, path: str) -> str:
        """Read a file so that bytes which are not UTF-8 survive being written back."""
        file = self.top / path
        return file.read_bytes().decode(errors="surrogateescape") if file.is_file() else ""

    def _writable(self, path: str) -> Path:
        """Return the real file to write, so that a link stays a link.

        Raises if it is outside the working tree.
        """
        file = (self.top / path).resolve()
        if not file.is_relative_to(self.top) or ".git" in file.relative_to(self.top).parts:
            raise RematchError(
                f"{path} is a link that leads out of the working tree; export elsewhere with --to"
            )
        return file


class ExportedBlock(_ExportPlace):
    """An export that is a marked block in one of the user's files. The rest of the file is never changed."""

    def trials(self) -> list[str]:
        return trials_in(self._read(self.path), "exported")

    def changes(self, lines: Mapping[str, str]) -> Changes:
        before = self._read(self.path)
        if lines and "\0" in before:
            raise RematchError(f"{self.path} is not UTF-8 text; save it as UTF-8")
        try:
            after = export_block.with_block(before, list(lines.values()))
        except RematchError as error:
            raise RematchError(f"{self.path}: {error}") from error
        if after == before:
            return {}
        self._writable(self.path)
        return {self.path: after if after or (self.top / self.path).is_symlink() else None}


class ExportedFolder(_ExportPlace):
    """An export that is a set of rule or skill files, in a folder that may also hold the user's own."""

    def trials(self) -> list[str]:
        return sorted({trial for path in self._marked() for trial in trials_in(self._read(path), "exported")})

    def changes(self, files: Mapping[str, str]) -> Changes:
        wanted = {f"{self.path}/{name}": text for name, text in files.items()}
        ours = self._marked()
        for skill in [self.top / path for path in ours if path.endswith("/SKILL.md")]:
            ours += map(self._relative, [*skill.parent.glob("scripts/run*"), *skill.parent.glob(APART)])
        for path in [*wanted, *ours]:
            if self._writable(path).exists() and path not in ours:
                raise RematchError(f"{path} was not written by `rematch export`; rename or remove it")
        stale = {path: text for path, text in wanted.items() if not self._holds(path, text)}
        return {**stale, **{path: None for path in ours if path not in wanted}}

    def _holds(self, path: str, text: str) -> bool:
        """Whether the file has this text, ignoring line endings and what a Markdown formatter
        would change.
        """
        found = self._read(path).replace("\r\n", "\n")
        return export_block.says_the_same(found, text) if path.endswith(".md") else found == text

    def _marked(self) -> list[str]:
        folder = self.top / self.path
        found = map(self._relative, [*folder.glob(f"{PREFIX}*.md"), *folder.glob(f"{PREFIX}*/SKILL.md")])
        return sorted(path for path in found if trials_in(self._read(path), "exported"))

    def _relative(self, file: Path) -> str:
        return file.relative_to(self.top).as_posix()
