"""The rules for which nobody should be asked for an expectation again.

Each `rematch expect save` writes a file of its own, so that two branches never conflict.
"""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, fields

from rematch_git.base.hashes import short_hash
from rematch_git.base.problems import BadFile, Problem
from rematch_git.store.trees import Tree

SKIPPED = ".rematch/skipped"


@dataclass(frozen=True, slots=True)
class Skip:
    text: str  # the start of the rule, for whoever reviews the file
    why: str
    same_as: str = ""  # the id of a rule that it repeats; the skip holds only while that rule is checked
    revision: int = 0  # how many skips of this rule came before; the latest one holds


def skips_file(skips: Mapping[str, Skip]) -> tuple[str, bytes]:
    """The path and content of a file that holds these skips. The keys are rules' ids."""
    from rematch_git.store.formats.yaml_text import yaml_bytes

    listed = {name: {k: v for k, v in asdict(skip).items() if v} for name, skip in skips.items()}
    body = yaml_bytes({"format": 1, "skipped": listed})
    return f"{SKIPPED}/{short_hash(body, 8)}.yaml", body


def skipped_rules(tree: Tree) -> tuple[dict[str, Skip], list[Problem]]:
    """The latest skip of each rule by its id, and what is wrong with the files that cannot be read."""
    skips: dict[str, Skip] = {}
    problems = []
    listing = {path: stamp for path, stamp in tree.listing(SKIPPED).items() if path.endswith(".yaml")}
    for path, data in sorted(tree.read(listing), key=lambda pair: pair[0]):
        try:
            for name, skip in _skips_in(path, data) if isinstance(data, bytes) else ():
                skips[name] = max(skips.get(name, skip), skip, key=lambda each: each.revision)
        except BadFile as error:
            problems.append(error.problem)
    return skips, problems


def _skips_in(path: str, data: bytes) -> Iterator[tuple[str, Skip]]:
    from rematch_git.store.formats.yaml_tree import Limits, parse_tree

    root = parse_tree(data, path, Limits(size=4 * 1024 * 1024, values=120_000, format=1)).root
    for key, listed in root.pairs or ():
        for name, skip in (listed.pairs or ()) if key.text == "skipped" else ():
            given = {field.text: value.text or "" for field, value in skip.pairs or ()}
            text, why, same_as, revision = (given.get(f.name, "") for f in fields(Skip))
            number = int(revision) if revision.isdecimal() and len(revision) < 10 else 0
            yield name.text or "", Skip(text, why, same_as, number)
