"""Finding the blocks that somebody else's branch brought. They act only once the user has approved them."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cache

from rematch_git.base.problems import BadFile
from rematch_git.enforcing.blocks import EntryBlock
from rematch_git.entries.approval import in_effect
from rematch_git.entries.library import Trial
from rematch_git.store import log, provenance, revisions
from rematch_git.store.git import GitError
from rematch_git.store.repository import Repository
from rematch_git.store.view import View


def foreign_blocks(repo: Repository, view: View, approved: Container[str]) -> frozenset[str]:
    """The ids of the entries in use whose block is neither on the default branch nor written here."""
    in_use = (trial for trial in view.library if not (trial.status.archived or trial.entry.personal))
    blocks = [(trial, block) for trial in in_use if (block := EntryBlock.of(trial.entry))]
    if not blocks:
        return frozenset()
    try:
        return _foreign(repo, view, blocks, approved)
    except GitError as error:  # as in a partial clone that is offline; the entries' text must still arrive
        log.write(repo.location, log.ERROR, f"cannot tell where the blocks come from, so they wait: {error}")
        return frozenset(trial.entry.id for trial, _ in blocks)


def _foreign(
    repo: Repository, view: View, blocks: list[tuple[Trial, EntryBlock]], approved: Container[str]
) -> frozenset[str]:
    heads = list(dict.fromkeys(provenance.default_heads(repo.git).values()))
    agreed = cache(lambda commit: _acting_blocks(repo, commit, approved))
    return frozenset(
        trial.entry.id
        for trial, block in blocks
        if not any(block.is_within(agreed(commit).get(trial.entry.id)) for commit in heads)
        and not _is_revived_here(repo, view, trial, block, heads)
        and not _is_written_here(repo, view.entry_paths[trial.entry.id], block, heads)
    )


def _acting_blocks(repo: Repository, commit: str, approved: Container[str]) -> dict[str, EntryBlock | None]:
    """Return the blocks in force at a commit, by id.

    Those that are ended, unapproved or without their rule do not count.
    """
    library = repo.at(commit).library
    blocks = {
        t.entry.id: EntryBlock.of(in_effect(t.entry, approved)) for t in library if not t.status.archived
    }
    if any(block and block.in_place for block in blocks.values()) and _rules_may_differ(repo, commit):
        from rematch_git.workflows.in_place import locate

        if lost := [name for name, place in locate(repo, library, commit).items() if place.state != "held"]:
            # If the rule is missing here too, its block stops nothing, and needs no approval.
            here = locate(repo, repo.view().library)
            blocks |= {name: None for name in lost if name not in here or here[name].state == "held"}
    return blocks


def _rules_may_differ(repo: Repository, commit: str) -> bool:
    """Whether a rule file may differ between the commit and HEAD.

    This avoids the slow reading of the commit's rules.
    """
    head = revisions.find_commit(repo.git, "HEAD")
    changed = revisions.changed_paths(repo.git, commit, head) if head and head != commit else []
    return any(
        path.endswith((".md", ".mdc", ".markdown", ".txt", "rules", ".yaml", ".yml")) for path in changed
    )


def _is_revived_here(repo: Repository, view: View, trial: Trial, block: EntryBlock, heads: list[str]) -> bool:
    """Whether this clone started a new round of a block that the default branch has ended."""
    if not trial.admission or view.branch_of(trial.admission) is None:
        return False
    ended = filter(None, (repo.at(commit).library.get(trial.entry.id) for commit in heads))
    return any(was.round < trial.round and block.is_within(EntryBlock.of(was.entry)) for was in ended)


def _is_written_here(repo: Repository, path: str, block: EntryBlock, heads: list[str]) -> bool:
    """Whether this clone wrote the block.

    The first commit with it decides, so amending or squashing changes nothing.
    """

    def has_it(files: Iterable[bytes]) -> bool:
        return any(map(block.is_within, _blocks_in(files, path)))

    edits = provenance.edits_beyond(repo.git, path, heads)
    brought = [e for e in edits if e.made != "rebased here" and has_it([e.after]) and not has_it(e.before)]
    if brought:
        return min(brought, key=lambda edit: (edit.at, edit.made == "here")).made == "here"
    if not (head := revisions.find_commit(repo.git, "HEAD")):
        return True
    tree = repo.at(head).tree
    return not has_it(data for _, data in tree.read(tree.listing(path)) if isinstance(data, bytes))


def _blocks_in(files: Iterable[bytes], path: str) -> Iterator[EntryBlock | None]:
    from rematch_git.store.formats.entry_files import parse_entry

    for data in files:
        with suppress(BadFile):
            yield EntryBlock.of(parse_entry(data, path))
