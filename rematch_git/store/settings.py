"""This clone's own choices, kept in `git config rematch.*`."""

from functools import lru_cache
from pathlib import Path

from rematch_git.store.git import Git
from rematch_git.store.location import locate


class Settings:
    def __init__(self, git: Git) -> None:
        self._git = git

    @property
    def enabled(self) -> bool:
        return self._read("--type=bool", "rematch.enabled") == "true"

    @property
    def trusted(self) -> str | None:
        """The commit from which agents get their entries, after `init --trust`."""
        return self.get("trusted")

    @property
    def muted(self) -> list[str]:
        """The ids of the entries that `rematch disable` keeps from this clone's agents."""
        return (self._read("--get-all", "rematch.mute") or "").split()

    def mute(self, entry_id: str) -> None:
        self._git.run(
            "config", "--local", "--fixed-value", "--replace-all", "rematch.mute", entry_id, entry_id
        )

    def unmute(self, entry_id: str) -> None:
        self._git.ask("config", "--local", "--fixed-value", "--unset-all", "rematch.mute", entry_id)

    @property
    def editor(self) -> str | None:
        """Return the text editor that Git would start."""
        return self._git.ask("var", "GIT_EDITOR")

    def section(self, name: str) -> dict[str, str]:
        """Read all `rematch.<name>.*` settings in one call. The keys are the names that `get` takes."""
        listed = self._git.ask("config", "--local", "--get-regexp", rf"^rematch\.{name}\.") or ""
        return dict(line.removeprefix("rematch.").partition(" ")[::2] for line in listed.splitlines())

    def get(self, name: str) -> str | None:
        return self._read("--get", f"rematch.{name}")

    def set(self, name: str, value: str | None) -> None:
        """Change a setting, or remove it if `value` is None."""
        if value is None:
            self._git.ask("config", "--local", "--unset-all", f"rematch.{name}")
        else:
            self._git.run("config", "--local", "--replace-all", "--", f"rematch.{name}", value)

    def _read(self, *question: str) -> str | None:
        """Ask `git config`, and cache the answer until the file changes.

        That is safe, as `--local` follows no includes.
        """
        location = locate(str(self._git.top))
        if location and (file := Path(location.common, "config")).is_file():
            return _answer(self._git.top, file.read_bytes(), question)
        return self._git.ask("config", "--local", *question)


@lru_cache(maxsize=32)
def _answer(top: Path, _content: bytes, question: tuple[str, ...]) -> str | None:
    return Git(top).ask("config", "--local", *question)
