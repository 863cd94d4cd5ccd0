"""Checks that the results of replays can be read, and have not been edited."""

from collections.abc import Iterator

from rematch_git.reviewing.check.review import Review
from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store.formats.record_names import is_unedited
from rematch_git.store.location import REPLAYS
from rematch_git.store.replays import read_results

_REMEDY = "restore or remove it, since only `rematch replay` writes such files"


def findings(review: Review) -> Iterator[CheckFinding]:
    tree = review.new.tree
    results, problems = read_results(tree)
    for problem in problems:
        yield CheckFinding(
            Level.ERROR, FindingKind.BAD_FILE, problem.path, problem.line, problem.cause, _REMEDY
        )
    judged = {path: stamp for path, stamp in tree.listing(REPLAYS).items() if review.judges(path)}
    for path, data in tree.read(judged):
        if path in results and isinstance(data, bytes) and not is_unedited(data, path):
            cause = (
                "this replay result was edited or written by hand, so it does not match the hash in its name"
            )
            yield CheckFinding(Level.ERROR, FindingKind.EDITED_RECORD, path, 1, cause, _REMEDY)
    if review.old:
        for path in read_results(review.old.tree)[0].keys() - tree.listing(REPLAYS).keys():
            remedy = "restore it, or reviewers will see only the other results"
            cause = "this replay result was deleted"
            yield CheckFinding(Level.NOTICE, FindingKind.REMOVED_ROWS, path, 1, cause, remedy)
