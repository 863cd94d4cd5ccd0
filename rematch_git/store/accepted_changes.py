"""What the user gave up on purpose with `trim --check --accept`, stored so that a reviewer and CI see it.

Each has a file of its own, so that two branches never conflict.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from rematch_git.base.hashes import short_hash
from rematch_git.base.problems import BadFile, Problem
from rematch_git.store.trees import Tree

ACCEPTED = ".rematch/accepted"


@dataclass(frozen=True, slots=True)
class Accepted:
    id: str  # a rule's id, or the path of a file that saves nothing
    text: str  # the start of the rule, for whoever reviews the file
    why: str


def accepted_file(accepted: Accepted, base: str) -> tuple[str, bytes]:
    """The path and content. Accepting the same change again gives the same path."""
    from rematch_git.store.formats.yaml_text import yaml_bytes

    body = yaml_bytes({"format": 1, "id": accepted.id, "text": accepted.text, "why": accepted.why})
    return f"{ACCEPTED}/{short_hash(f'{base} {accepted.id}', 8)}.yaml", body


def newly_accepted(old: Tree, new: Tree) -> dict[str, str]:
    """The reason for each id. A file that `old` has was about an earlier change, and excuses no later one."""
    earlier = old.listing(ACCEPTED)
    listing = {path: stamp for path, stamp in new.listing(ACCEPTED).items() if path not in earlier}
    return {each.id: each.why for each in _read(new, listing) if isinstance(each, Accepted)}


def accepted_problems(tree: Tree) -> list[Problem]:
    return [each for each in _read(tree, tree.listing(ACCEPTED)) if isinstance(each, Problem)]


def _read(tree: Tree, listing: dict[str, str]) -> Iterator[Accepted | Problem]:
    files = {path: stamp for path, stamp in sorted(listing.items()) if path.endswith(".yaml")}
    for path, data in tree.read(files):
        try:
            yield _parsed(path, data) if isinstance(data, bytes) else data
        except BadFile as error:
            yield error.problem


def _parsed(path: str, data: bytes) -> Accepted | Problem:
    from rematch_git.store.formats.yaml_tree import Limits, parse_tree

    root = parse_tree(data, path, Limits(size=1024 * 1024, values=100, format=1)).root
    given = {key.text: value.text or "" for key, value in root.pairs or ()}
    if not given.get("id"):
        return Problem.of(path, 1, "has no `id`; delete it, and run `rematch trim --check --accept` again")
    return Accepted(given["id"], given.get("text", ""), given.get("why", ""))
