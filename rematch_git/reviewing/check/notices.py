"""Changes that are allowed, but that a reviewer should not miss."""

from collections.abc import Iterator

from rematch_git.base.plain import plain_line
from rematch_git.enforcing.blocks import EntryBlock
from rematch_git.entries.decision import Status
from rematch_git.entries.guards import patterns_of
from rematch_git.entries.library import Library
from rematch_git.entries.lint import overruled
from rematch_git.expectations.wording import in_words
from rematch_git.reviewing.check.review import Review
from rematch_git.reviewing.crowding import crowds
from rematch_git.reviewing.field_changes import policy_changes
from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store.location import POLICY
from rematch_git.store.view import View
from rematch_git.workflows.export import REFRESH, stale_files

_QUOTED = 200  # characters


def findings(review: Review) -> Iterator[CheckFinding]:
    yield from _passed_caps(review)
    yield from _overrulings(review)
    if review.old:
        yield from _restarts(review, review.old)
    if review.old and not review.staged:  # the author of a commit knows these
        yield from _new_blocks(review, review.old)
        yield from _pins(review, review.old)
        yield from _policy(review, review.old)
    if review.local and not review.staged:  # exports are read from the working tree
        for path, cause in stale_files(review.repo, review.new.library):
            yield CheckFinding(Level.NOTICE, FindingKind.STALE_EXPORT, path, 1, f"{path} {cause}", REFRESH)


def _restarts(review: Review, old: View) -> Iterator[CheckFinding]:
    for was in old.library:
        trial = review.new.library.get(was.entry.id)
        if not trial or trial.entry.version == was.entry.version or trial.status is not Status.PROVISIONAL:
            continue
        counters = old.ledger.counters(was.key)
        cause, remedy = (
            f"this edit restarts the trial of {was.entry.id}, which was {was.status} ({counters})",
            "the new wording is counted from zero, and undoing the edit brings the old counters back",
        )
        yield review.at_field(
            Level.NOTICE,
            FindingKind.RESTARTED_TRIAL,
            review.new.entry_paths[was.entry.id],
            "text",
            cause,
            remedy,
        )


def _overrulings(review: Review) -> Iterator[CheckFinding]:
    """Report each fault that `allow` lets through.

    This repeats at every edit, as `allow` also covers later text.
    """
    for entry in review.new.library.entries:
        path = review.new.entry_paths[entry.id]
        for fault in overruled(entry) if review.judges(path) else ():
            cause = f"{fault.cause}, but the entry's `allow` line lets it through"
            yield review.at_field(
                Level.NOTICE,
                FindingKind.OVERRULED,
                path,
                fault.field,
                cause,
                "make sure that this is a false alarm",
            )


def _new_blocks(review: Review, old: View) -> Iterator[CheckFinding]:
    """Report each block that is new, changed, revived, or applies to more branches or models."""
    for trial in review.new.library:
        entry, was = trial.entry, old.library.get(trial.entry.id)
        before = EntryBlock.of(was.entry) if was and not was.status.archived else None
        if trial.status.archived or not (block := EntryBlock.of(entry)):
            continue
        if entry.builtin and not old.has_policy and not review.target:
            continue  # the user's own `init` has just written it
        skips_approval = was and was.entry.source and not entry.source
        if skips_approval or not block.is_within(before):
            cause, remedy = (
                f"{entry.id} has a {'changed' if before else 'new'} block, which stops {_stopped_by(block)}",
                "once merged it holds for the whole team, so make sure that the team wants it",
            )
            path, field = review.new.entry_paths[entry.id], "guard" if block.guard else "expect"
            yield review.at_field(Level.NOTICE, FindingKind.NEW_BLOCK, path, field, cause, remedy)


def _stopped_by(block: EntryBlock) -> str:
    stopped = []
    if guard := block.guard:
        parts = [f"{part} matching `{pattern}`" for part, pattern in patterns_of(guard)]
        parts += [f"{guard.failures} failures in a row before it"] if guard.failures else []
        stopped.append(f"every tool call with {' and '.join(parts)}")
    if block.expect:
        stopped.append(f"an agent that breaks this: {in_words(block.expect)}")
    return plain_line(", and ".join(stopped), _QUOTED)


def _pins(review: Review, old: View) -> Iterator[CheckFinding]:
    for entry in review.new.library.entries:
        was = old.library.get(entry.id)
        if entry.pinned and not (was and was.entry.pinned):
            cause, remedy = (
                f"{entry.id} is now pinned, so rematch will never retire or shelve it",
                f"`rematch unpin {entry.id}` undoes that",
            )
            yield review.at_field(
                Level.NOTICE, FindingKind.PINNED, review.new.entry_paths[entry.id], "pinned", cause, remedy
            )


def _policy(review: Review, old: View) -> Iterator[CheckFinding]:
    if old.has_policy and not review.new.has_policy:
        cause = "the policy was deleted, so rematch is no longer set up for anyone"
        remedy = "restore it, unless the team is giving rematch up"
        yield CheckFinding(Level.NOTICE, FindingKind.POLICY_CHANGED, POLICY, 1, cause, remedy)
        return
    comparable = old.has_policy and not review.new.policy_problems
    for change in policy_changes(old.policy, review.new.policy) if comparable else ():
        cause, remedy = (
            f"{change.field} changes from {change.a or 'nothing'} to {change.b or 'nothing'}",
            "it will hold for everyone, so make sure that the team wants it",
        )
        yield review.at_field(Level.NOTICE, FindingKind.POLICY_CHANGED, POLICY, change.field, cause, remedy)


def _passed_caps(review: Review) -> Iterator[CheckFinding]:
    view = review.new
    target = review.repo.at(review.target) if review.target else review.old
    known = [] if review.everything or not target else crowds(target.library, view.policy)
    settled = {(crowd.where, name) for crowd in known for name in crowd.entries}
    for crowd in crowds(_once_merged(review), view.policy):
        ours = [
            name for name in crowd.entries if name in view.entry_paths and (crowd.where, name) not in settled
        ]
        if ours:
            name = max(ours, key=lambda name: (not target or not target.library.get(name), name))
            cause, remedy = (
                f"the limit {crowd.limit} is {crowd.cap}, but {len(crowd.entries)} entries are {crowd.where}"
                f"{' once this is merged' if review.target else ''} ({', '.join(crowd.entries)})",
                "they all stay in use until you `rematch retire` one, or you can raise the limit with "
                f"`rematch policy caps set {crowd.limit} N`",
            )
            yield review.at_field(
                Level.NOTICE, FindingKind.CAP_PASSED, view.entry_paths[name], "text", cause, remedy
            )


def _once_merged(review: Review) -> Library:
    """The target's entries with this side's changes, so that the notice comes before the merge."""
    ours = review.new.library
    if not review.target or not review.old:
        return ours
    theirs = review.repo.at(review.target).library
    entries = {entry.id: entry for entry in theirs.entries}
    entries |= {entry.id: entry for entry in ours.entries if entry not in review.old.library.entries}
    return Library(entries.values(), [*theirs.decisions, *ours.decisions])
