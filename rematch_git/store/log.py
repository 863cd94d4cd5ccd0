"""The clone's log, where background work reports to `rematch doctor`. Hooks import this module."""

import os
import time

from rematch_git.store.location import Location

ERROR = "error"
NOTE = "note"
_LARGEST = 1_000_000


def path_of(location: Location) -> str:
    return os.path.join(location.data, "log")


def write(location: Location, level: str, message: str) -> None:
    from rematch_git.base.masking import masked

    path, message = path_of(location), masked(message, only_sure=True)
    line = f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {level} {' '.join(message.split())}\n"
    try:
        with open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(line)
        if os.path.getsize(path) > _LARGEST:
            os.replace(path, f"{path}.old")
    except OSError:
        pass  # there is nowhere left to report to


def read(location: Location) -> list[tuple[str, str, str]]:
    """Time, level and message of each line, oldest first."""
    if not os.path.exists(path_of(location)):
        return []
    with open(path_of(location), encoding="utf-8", errors="replace") as file:
        lines = [line.rstrip("\n").split(" ", 2) for line in file]
    return [(line[0], line[1], line[2]) for line in lines if len(line) == 3]
