"""Checks that the files of `rematch audit --share` can be read, and were neither edited nor deleted."""

from collections.abc import Iterator

from rematch_git.base.problems import BadFile
from rematch_git.reviewing.check.review import Review
from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store.formats.history_files import EditedFile
from rematch_git.store.team_history import history_listing, read_history


def findings(review: Review) -> Iterator[CheckFinding]:
    tree = review.new.tree
    listing = history_listing(tree)
    judged = {path: stamp for path, stamp in listing.items() if review.judges(path)}
    for path, found in read_history(tree, judged):
        if isinstance(found, BadFile):
            kind = FindingKind.EDITED_RECORD if isinstance(found, EditedFile) else FindingKind.BAD_FILE
            problem = found.problem
            yield CheckFinding(Level.ERROR, kind, path, problem.line, problem.cause, problem.remedy)
    for path in history_listing(review.old.tree).keys() - listing.keys() if review.old else ():
        cause = "this shared history was deleted, so its sessions leave the team's figures"
        remedy = "restore it, or have its author run `rematch audit --share` again"
        yield CheckFinding(Level.NOTICE, FindingKind.REMOVED_ROWS, path, 1, cause, remedy)
