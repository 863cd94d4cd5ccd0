"""Finds the latest replay results in a tree, and notes which are outdated because their lesson
has changed.
"""

from collections.abc import Iterable

from rematch_git.entries.replay_results.result import ReplayResult
from rematch_git.replaying.shown_result import Shown
from rematch_git.replaying.treatment import Treatment
from rematch_git.store.replays import read_results
from rematch_git.store.view import View


def standing(view: View, lesson: str = "") -> list[Shown]:
    """Return the latest result for each lesson, host and model. Current ones come first, then the newest."""
    results = read_results(view.tree, lesson)[0].values()
    latest: dict[tuple[str, str, str], Shown] = {}
    for each in sorted(shown(view, results), key=lambda each: not each.outdated):
        latest[each.id, each.host, each.model] = each
    return sorted(latest.values(), key=lambda each: (each.outdated, -each.at.timestamp()))


def shown(view: View, results: Iterable[ReplayResult]) -> list[Shown]:
    return [Shown.of(result, _is_outdated(view, result)) for result in results]


def _is_outdated(view: View, result: ReplayResult) -> bool:
    if result.lesson != result.rule:
        trial = view.library.get(result.lesson)
        if not trial or trial.entry.version != result.version:
            return True
    if not result.source:
        return False
    rule, files = Treatment(result.lesson, result.version, result.text), view.tree.listing(result.source)
    texts = (data.decode(errors="replace") for _, data in view.tree.read(files) if isinstance(data, bytes))
    return not any(map(rule.stands_in, texts))
