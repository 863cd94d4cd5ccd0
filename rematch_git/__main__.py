"""The `rematch` command. Hooks are dispatched here, before click is imported."""

import gc
import io
import os
import sys

from rematch_git.store.hook_events import NEVER_FETCH

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # Python's own 700 makes a command spend a tenth of its time on them


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    folder, arguments = _without_folder(sys.argv[1:])
    if arguments[:1] == ["hook"]:
        os.environ[NEVER_FETCH] = "1"
    if arguments[:2] == ["hook", "git"]:
        from rematch_git.hook import git_events

        sys.exit(git_events.main(arguments[2:], folder))
    if len(arguments) == 2 and arguments[0] == "hook" and not arguments[1].startswith("-"):
        from rematch_git.hook import agent_events

        agent_events.main(arguments[1], folder)
        os._exit(0)  # the host is waiting, and tearing the interpreter down would take a tenth longer

    from rematch_git.cli.main import rematch

    # Python makes a closed stream None.
    sys.stdin, sys.stdout = sys.stdin or io.StringIO(), sys.stdout or io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        rematch(prog_name="rematch")
    finally:
        gc.freeze()  # or the interpreter's exit would search every object for cycles, several times


def _without_folder(words: list[str]) -> tuple[str, list[str]]:
    """Where the `-C` options lead, each from the one before, and the other words."""
    folder, others, rest = ".", [], iter(words)
    for word in rest:
        if word.startswith("-C") and (step := word[2:] or next(rest, "")):
            folder = os.path.join(folder, step)
        else:
            others.append(word)
    return folder, others


if __name__ == "__main__":
    main()
