"""An adapter that is a few shell hooks in a JSON settings file, as Claude Code and Codex take them.

Both files look like `{"hooks": {EVENT: [GROUP, ...]}}`, where a group is `{"hooks": [HANDLER, ...]}`.
"""

import copy
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.hosts import hook_lines, settings_files
from rematch_git.shipped_files import HOOKS

Json = dict[str, Any]


def is_ours(handler: Json) -> bool:
    return _command_of(handler) is not None


def _command_of(handler: Json) -> list[str] | None:
    arguments = handler.get("args")
    if isinstance(arguments, list) and arguments[-2:-1] == ["hook"]:
        words = [str(word) for word in (handler.get("command"), *arguments[:-2])]
        return words if any(Path(word).stem in ("rematch", "rematch_git") for word in words) else None
    return hook_lines.command_in(handler.get("command"))


@dataclass(frozen=True)
class HooksAdapter:
    template: str
    path: Path
    # Given the whole command, the fields with which a handler runs on Windows.
    for_windows: Callable[[Sequence[str]], Json]
    # Said after each install that changes something.
    next_step: str = ""
    # The host knows the user's hooks by their positions, so taking ours out must not move them.
    keeps_positions: bool = False

    def install(self, command: Sequence[str]) -> list[str]:
        if self.is_current(command):
            return []
        verb = "Added rematch's hooks to" if self.command() is None else "Updated rematch's hooks in"
        settings = self._read()
        wanted = self._handlers(command)
        settings["hooks"] = self._merge(settings.get("hooks", {}), wanted)
        settings_files.write_json(self.path, settings)
        return [f"{verb} {self.path} ({', '.join(wanted)}). {self.next_step}".strip()]

    def uninstall(self) -> list[str]:
        if self.command() is None:
            return []
        settings = self._read()
        settings["hooks"] = self._merge(settings["hooks"], {})
        if not settings["hooks"]:
            del settings["hooks"]
        if settings or self.path.is_symlink():
            settings_files.write_json(self.path, settings)
        else:
            settings_files.remove(self.path)
        return [f"Removed rematch's hooks from {self.path}"]

    def command(self) -> list[str] | None:
        for groups in self._read().get("hooks", {}).values():
            for group in groups:
                for handler in group.get("hooks", []):
                    if is_ours(handler):
                        return _command_of(handler)
        return None

    def is_current(self, command: Sequence[str]) -> bool:
        events = self._read().get("hooks", {})
        return bool(events == self._merge(events, self._handlers(command)))

    def _handlers(self, command: Sequence[str]) -> dict[str, Json]:
        """This release's one handler for each event."""
        template = json.loads((HOOKS / "hosts" / self.template).read_text(encoding="utf-8"))
        handlers = {event: groups[0]["hooks"][0] for event, groups in template["hooks"].items()}
        for handler in handlers.values():
            host = handler["command"].partition(" hook ")[2].split()[0]
            words = [*command, "hook", host]
            handler |= {"command": hook_lines.posix(words), **self.for_windows(words)}
        return handlers

    def _merge(self, events: Json, wanted: dict[str, Json]) -> Json:
        """The events with exactly the wanted handlers of ours, and the user's as they were."""
        merged = {}
        for event in {**events, **wanted}:
            before = events.get(event, [])
            after = self._merge_groups(before, wanted.get(event))
            if after or not before:
                merged[event] = after
        return merged

    def _merge_groups(self, groups: list[Json], wanted: Json | None) -> list[Json]:
        pending = [wanted] if wanted else []
        merged: list[Json] = []
        emptied: list[Json] = []
        for group in copy.deepcopy(groups):
            handlers = group.get("hooks", [])
            if any(map(is_ours, handlers)):
                group["hooks"] = []
                for handler in handlers:
                    if not is_ours(handler):
                        group["hooks"].append(handler)
                    # Under a matcher, ours would miss some calls or starts. It gets a group of its own.
                    elif pending and group.get("matcher") in (None, "", "*", ".*"):
                        group["hooks"].append(pending.pop())
                if not group["hooks"]:
                    emptied.append(group)
                    continue
            if self.keeps_positions:
                merged += emptied
            emptied = []
            merged.append(group)
        return merged + [{"hooks": [handler]} for handler in pending]

    def _read(self) -> Json:
        settings = settings_files.read_json(self.path)
        events = settings.get("hooks", {})
        well_formed = isinstance(events, dict) and all(
            _is_list_of_objects(groups)
            and all(_is_list_of_objects(group.get("hooks", [])) for group in groups)
            for groups in events.values()
        )
        if not well_formed:
            raise RematchError(
                f'"hooks" in {self.path} does not map events to lists of groups: fix it and try again.'
            )
        return settings


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
