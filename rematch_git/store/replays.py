"""Reads the results of replays from a tree, and keeps an unfinished replay's progress in the journal."""

from collections.abc import Sequence

from rematch_git.base.problems import BadFile, Problem
from rematch_git.entries.replay_results.result import ReplayResult
from rematch_git.entries.replay_results.runs import Run
from rematch_git.store.journal import Journal
from rematch_git.store.location import REPLAYS
from rematch_git.store.trees import Tree

_UNFINISHED = "replay-runs"
_FINISHED = "replay-finished"


def read_results(tree: Tree, lesson: str = "") -> tuple[dict[str, ReplayResult], list[Problem]]:
    """Return the results by path, oldest first, and a problem for each file that cannot be read."""
    listing = tree.listing(f"{REPLAYS}/{lesson}".rstrip("/"))
    results, problems = {}, []
    for path, data in tree.read({path: stamp for path, stamp in listing.items() if path.endswith(".yaml")}):
        from rematch_git.store.formats.replay_files import parse_result  # most trees need no YAML parser

        try:
            if isinstance(data, Problem):
                raise BadFile(data)
            results[path] = parse_result(data, path)
        except BadFile as error:
            problems.append(error.problem)
    return dict(sorted(results.items(), key=lambda item: (item[1].at, item[0]))), problems


def runs_so_far(journal: Journal, key: str) -> list[Run | None]:
    """Return an unfinished replay's runs in the order of its schedule.

    None stands for a run still to be made.
    """
    return journal.get(_UNFINISHED, key, list[Run | None]) or []


def keep_runs(journal: Journal, key: str, runs: Sequence[Run | None]) -> None:
    if any(runs):
        journal.put(_UNFINISHED, key, runs)
    else:
        journal.remove(_UNFINISHED, key)


def finished(journal: Journal, key: str) -> tuple[ReplayResult, str] | None:
    """Return the result of a finished replay and the path of its file, or None."""
    return journal.get(_FINISHED, key, tuple[ReplayResult, str])


def keep_finished(journal: Journal, key: str, result: ReplayResult, path: str) -> None:
    journal.put(_FINISHED, key, (result, path))
    journal.remove(_UNFINISHED, key)


def forget_finished(journal: Journal, key: str) -> None:
    journal.remove(_FINISHED, key)
