"""The rules for which nobody should be asked for an expectation again.

Each `rematch expect save` writes a file of its own, so that two branches never conflict.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rematch_git.base.hashes import short_hash
from rematch_git.base.problems import BadFile, Problem
from rematch_git.store.trees import Tree

SKIPPED = ".rematch/skipped"


@dataclass(frozen=True, slots=True)
class Skip:
    text: str  # the start of the rule, for whoever reviews the file
    why: str


def skips_file(skips: Mapping[str, Skip]) -> tuple[str, bytes]:
    """The path and content of a file that holds these skips. The keys are rules' ids."""
    from rematch_git.store.formats.yaml_text import yaml_bytes

    listed = {name: {"text": skip.text, "why": skip.why} for name, skip in skips.items()}
    body = yaml_bytes({"format": 1, "skipped": listed})
    return f"{SKIPPED}/{short_hash(body, 8)}.yaml", body


def skipped_rules(tree: Tree) -> tuple[dict[str, str], list[Problem]]:
    """The reason for each skipped rule by its id, and what is wrong with the files that cannot be read."""
    reasons: dict[str, str] = {}
    problems = []
    listing = {path: stamp for path, stamp in tree.listing(SKIPPED).items() if path.endswith(".yaml")}
    for path, data in tree.read(listing):
        try:
            reasons |= _reasons_in(path, data) if isinstance(data, bytes) else ()
        except BadFile as error:
            problems.append(error.problem)
    return reasons, problems


def _reasons_in(path: str, data: bytes) -> Iterator[tuple[str, str]]:
    from rematch_git.store.formats.yaml_tree import Limits, parse_tree

    root = parse_tree(data, path, Limits(size=4 * 1024 * 1024, values=120_000, format=1)).root
    for key, listed in root.pairs or ():
        for name, skip in (listed.pairs or ()) if key.text == "skipped" else ():
            why = next((value.text for field, value in skip.pairs or () if field.text == "why"), "")
            yield name.text or "", why or ""
