"""A rule in a subfolder's file holds in that folder, and there it overrules the files above it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rematch_git.expectations.covering import covers, ways_of
from rematch_git.expectations.forms import Ban, Expectation, Requirement
from rematch_git.expectations.patterns import TOP, Pattern
from rematch_git.rules.english.reader import preferences_in
from rematch_git.rules.rule import Rule
from rematch_git.sessions.steps import Action

_GIT = re.compile(r"(?:git|gh)\b")  # they work on the whole repository, from whichever folder


def folder_of(rule: Rule) -> str:
    """The subfolder that the rule's file governs by lying in it. Empty for any other rule."""
    folder = rule.paths[0].removesuffix("/**") if len(rule.paths) == 1 else ""
    return folder if folder and rule.source.startswith(f"{folder}/") else ""


class Folders:
    """It is given each rule of a project with the expectations that its words ask for."""

    def __init__(self, rules: Iterable[tuple[Rule, Sequence[Expectation]]]) -> None:
        # For each folder, the commands that the rules further down ask for, and the folders of those rules.
        self._asked: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for rule, expectations in rules:
            if folder := folder_of(rule):
                for each in (*expectations, *preferences_in(rule.text, rule.headings).orders):
                    for command in _asked_for(each):
                        for above in _folders_above(folder):
                            self._asked[above][command].add(folder)

    def confine(self, rule: Rule, expectation: Expectation) -> Expectation:
        """The expectation, limited to the folders in which its rule holds."""
        folder = folder_of(rule)
        if not self._asked and not folder:
            return expectation
        outside = self._overruling(expectation, folder)
        parts = {
            key: replace(pattern, within=(folder,) if _needs(pattern, folder) else (), outside=outside)
            for key, pattern in expectation.patterns.items()
            if key in ("never", "when", "after") and _has_a_folder(pattern)
        }
        # A check that is run from the top takes in the folder. One in another subfolder does not.
        if folder and isinstance(expectation, Requirement) and not re.search(r"\bcd |\.\./| -C ", rule.text):
            must = expectation.must
            if must.action is Action.RUN and _has_a_folder(must):
                parts["must"] = replace(must, within=(folder, TOP))
        return expectation.replacing(**parts)

    def _overruling(self, expectation: Expectation, folder: str) -> tuple[str, ...]:
        """The folders below `folder` whose rules ask for a command that the expectation bans."""
        if not isinstance(expectation, Ban) or expectation.never.action is not Action.RUN:
            return ()
        asking = {
            other
            for command, others in self._asked.get(folder, {}).items()
            if covers(expectation.never, command)
            for other in others
        }
        return tuple(sorted(asking))


def _folders_above(folder: str) -> list[str]:
    parts = folder.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts))]


def _asked_for(expectation: Expectation) -> list[str]:
    """The commands that the rule itself names as right, without their other spellings."""
    if isinstance(expectation, Requirement):
        must = expectation.must
        return list(ways_of(replace(must, values=must.values[:1])))[:1] if must.action is Action.RUN else []
    wanted = expectation.when if isinstance(expectation, Ban) else None
    return list(ways_of(wanted)) if wanted and wanted.action is Action.RUN else []


def _has_a_folder(pattern: Pattern) -> bool:
    if pattern.action is Action.RUN:
        return not all(map(_GIT.match, pattern.values))
    return pattern.action is not Action.TOOL


def _needs(pattern: Pattern, folder: str) -> bool:
    """Whether the pattern reaches beyond the folder. A glob that starts at the top has named its place."""
    is_loose = any(glob.startswith("**") or "/" not in glob.rstrip("/") for glob in pattern.values)
    return bool(folder) and (pattern.action is Action.RUN or is_loose)
