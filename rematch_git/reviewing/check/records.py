"""Checks that no entry was deleted, and that no decision, sidecar or shared history was edited or removed."""

import shlex
from collections.abc import Iterator
from pathlib import PurePosixPath

from rematch_git.reviewing.check import shared_history
from rematch_git.reviewing.check.decisions import was_unsupported
from rematch_git.reviewing.check.review import Review
from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store import revisions
from rematch_git.store.formats.record_names import is_unedited, written_again
from rematch_git.store.formats.sidecars import is_lfs_pointer
from rematch_git.store.location import COUNTERS
from rematch_git.store.view import View


def findings(review: Review) -> Iterator[CheckFinding]:
    yield from _edited(review)
    yield from shared_history.findings(review)
    yield from _deleted_entries(review)
    if review.old:
        yield from _deleted_decisions(review, review.old)
        yield from _removed_sidecars(review, review.old)


def _edited(review: Review) -> Iterator[CheckFinding]:
    """Report edited decisions and sidecars. Their names hold a hash, so this needs no earlier version."""
    view = review.new
    listing = view.tree.listing(view.policy.entries_dir)
    records = {path: listing[path] for path in view.decisions_by_path} | _sidecars(review, view)
    for path, data in view.tree.read({path: stamp for path, stamp in records.items() if review.judges(path)}):
        if isinstance(data, bytes) and not is_lfs_pointer(data) and _is_edited(review, path, data):
            what = "counter file" if path.endswith(".jsonl") else "decision"
            line, remedy = _way_back(review, path, data)
            cause = f"this {what} was edited or written by hand, so it does not match the hash in its name"
            if what == "decision":
                remedy += " (to change a status, use `rematch retire`, `revive` or `pin`)"
            yield CheckFinding(Level.ERROR, FindingKind.EDITED_RECORD, path, line, cause, remedy)


def _is_edited(review: Review, path: str, data: bytes) -> bool:
    """Whether the file's values were edited.

    Reformatting does not count, so the original in Git is compared too.
    """
    if is_unedited(data, path):
        return False
    again = written_again(data, path)
    return not (again and any(written_again(body, path) == again for _, body in _originals(review, path)))


def _originals(review: Review, path: str) -> Iterator[tuple[str, bytes]]:
    """The commits that hold the file as rematch wrote it, each with that content."""
    for commit in revisions.history(review.repo.git, review.heads, path):
        for body in review.repo.git.blobs(filter(None, [commit.changes[0].after])):
            if is_unedited(body, path):
                yield commit.id, body


def _way_back(review: Review, path: str, data: bytes) -> tuple[int, str]:
    """Return the first line that differs from the committed file, and advice on how to restore it."""
    for commit, original in _originals(review, path):
        pairs = zip([*_unix(original).split(b"\n"), None], _unix(data).split(b"\n"), strict=False)
        line = next((number for number, (was, now) in enumerate(pairs, 1) if was != now), 1)
        return line, f"restore it with {_restore(commit, path)}"
    return 1, "remove it, since only rematch writes such files"


def _deleted_entries(review: Review) -> Iterator[CheckFinding]:
    view, old = review.new, review.old
    # An entry that cannot be read is reported as that.
    present = {*view.entry_paths, *(PurePosixPath(problem.path).stem for problem in view.problems)}
    gone = {name: path for name, path in old.entry_paths.items() if name not in present} if old else {}
    for name, path in gone.items():
        its = {other for other, d in old.decisions_by_path.items() if d.entry == name} if old else set()
        folders = {str(PurePosixPath(other).parent) for other in its - view.decisions_by_path.keys()}
        remedy = f"restore it with {_restore(review.start, path, *folders)}, then `rematch retire {name}`"
        yield CheckFinding(
            Level.ERROR, FindingKind.DELETED_ENTRY, path, 1, f"the entry {name} was deleted", remedy
        )
    orphans = {d.entry for path, d in view.decisions_by_path.items() if review.judges(path)}
    for name in orphans - present - gone.keys():
        path = f"{view.policy.entries_dir}/{name}.yaml"
        held = [c.id for c in revisions.history(review.repo.git, review.heads, path) if c.changes[0].after]
        way = f"restore it with {_restore(held[-1], path)}" if held else f"commit {path} too"
        cause = f"the entry {name} has decisions but no file"
        remedy = f"{way}; `rematch retire {name}` takes an entry out of use"
        yield CheckFinding(Level.ERROR, FindingKind.DELETED_ENTRY, path, 1, cause, remedy)


def _deleted_decisions(review: Review, old: View) -> Iterator[CheckFinding]:
    view = review.new
    present = {_record_name(path) for path in (*view.decisions_by_path, *(p.path for p in view.problems))}
    for path, decision in old.decisions_by_path.items():
        if (
            _record_name(path) in present
            or decision.entry not in view.entry_paths
            or _was_forged(review, old, path)
        ):
            continue
        if was_unsupported(review, decision, path):  # removing it is the remedy that `check` names
            continue
        name = decision.entry
        if _reverted(review, path):
            cause = f"a revert removed the decision to {decision.verb} {name}"
            remedy = (
                "if you reverted rematch's own commit, the entry's trial starts again, but if rematch had "
                "added the decision to a commit of yours, it comes back with your next commit"
            )
            yield CheckFinding(Level.NOTICE, FindingKind.DELETED_DECISION, path, 1, cause, remedy)
        else:
            cause = f"the decision to {decision.verb} {name} was deleted"
            remedy = (
                f"restore it with {_restore(review.start, path)}, and use `rematch retire`, `revive` or `pin`"
            )
            yield CheckFinding(Level.ERROR, FindingKind.DELETED_DECISION, path, 1, cause, remedy)


def _was_forged(review: Review, old: View, path: str) -> bool:
    """Whether the decision was edited or written by hand.

    Removing such a file is the fix, so it is allowed.
    """
    return any(
        isinstance(data, bytes) and _is_edited(review, path, data)
        for _, data in old.tree.read(old.tree.listing(path))
    )


def _reverted(review: Review, path: str) -> bool:
    git = review.repo.git
    if review.local and revisions.find_commit(git, "REVERT_HEAD"):
        return True
    since = [*review.heads, f"^{review.start}"]
    return any(commit.reverts for commit in revisions.history(git, since, path, removals=True))


def _removed_sidecars(review: Review, old: View) -> Iterator[CheckFinding]:
    removed = _sidecars(review, old).keys() - _sidecars(review, review.new).keys()
    for path in removed:
        restore = f"restore it with {_restore(review.start, path)}"
        if _reverted(review, path):
            cause, remedy = "a revert removed this counter file", f"{restore}, or with `rematch sync`"
        else:
            cause, remedy = "this counter file was deleted", restore
        cause += ", so the sessions in it no longer count"
        yield CheckFinding(Level.NOTICE, FindingKind.REMOVED_ROWS, path, 1, cause, remedy)


def _sidecars(review: Review, view: View) -> dict[str, str]:
    listing = view.tree.listing(COUNTERS) if review.everything or review.sidecars_changed else {}
    return {path: stamp for path, stamp in listing.items() if path.endswith(".jsonl")}


def _record_name(path: str) -> tuple[str, ...]:
    """Return a decision's path within `entries_dir`, which stays the same if that folder is moved."""
    return PurePosixPath(path).parts[-2:]


def _restore(commit: str | None, *paths: str) -> str:
    return f"`git checkout {(commit or '')[:10]} -- {shlex.join(paths)}`"


def _unix(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")
