"""Decides which of the names in rules are stale.

Most names that a repository lacks were never meant to be in it: they belong to a library, or are examples.
So a name is stale only if a commit removed it, or if it is so plainly the project's that it must exist.
"""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from rematch_git.base.hashes import short_hash
from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.removed.definitions import TASK, Removal, removed_definitions
from rematch_git.rules.removed.paths import RemovedPaths, bare
from rematch_git.rules.rule import Rule
from rematch_git.rules.stale import mentions
from rematch_git.rules.stale.name import StaleName
from rematch_git.store.removals import MOST_SECONDS, Removals
from rematch_git.store.repository import Repository


class StaleSearch:
    """`names` has the stale names of each rule that has any, by its id. `notes` says what could not be seen.

    `text_of` gives the text of a rule file. With `since`, only the commits after that one are read.
    """

    def __init__(
        self,
        repo: Repository,
        rules: Sequence[Rule],
        contents: ProjectContents,
        text_of: Callable[[str], str],
        revision: str | None = None,
        since: str | None = None,
    ) -> None:
        self._repo = repo
        self._rules = rules
        self._contents = contents
        self._history = Removals(repo.git, revision, since)
        self._paths = RemovedPaths(self._history, contents)
        found: dict[str, dict[str, StaleName]] = {}
        for rule, stale in (*self._stale_paths(), *self._stale_definitions()):
            line = _line_with(stale.name, rule, text_of(rule.source))
            found.setdefault(rule.id, {}).setdefault(stale.name, replace(stale, line=line))
        self.names = {rule: tuple(names.values()) for rule, names in found.items()}

    @cached_property
    def _cut_off(self) -> str:
        """Text that changes when a shallow clone is deepened. It is empty for a whole clone."""
        shallow = Path(self._repo.location.common, "shallow")
        return short_hash(shallow.read_bytes(), 8) if shallow.exists() else ""

    @property
    def notes(self) -> Iterator[str]:
        if self._cut_off:
            yield "This clone is shallow, so names that older commits removed are not found as stale."
        if self._repo.git.is_partial_clone:
            unseen = "removed files, identifiers" if self._history.is_cut_short else "removed identifiers"
            yield (
                f"This is a partial clone, and rematch fetches no old files, so it may miss {unseen} and "
                "renames, and may not know how old a rule is. A full clone shows these."
            )
        elif self._history.is_cut_short:
            yield (
                "The search for stale names did not reach the oldest commits, because this clone lacks some "
                f"of their files or because it stops after {MOST_SECONDS} seconds."
            )

    def _stale_paths(self) -> Iterator[tuple[Rule, StaleName]]:
        suspects, miscased = [], []
        for rule in self._rules:
            folder, missing = posixpath.dirname(rule.source), [*mentions.missing_paths(rule, self._contents)]
            absent = mentions.absent_paths(rule, self._contents)
            for name, drawn_in in dict.fromkeys([*((name, "") for name in missing), *absent]):
                if real := self._contents.in_its_case(drawn_in + bare(name), folder):
                    right = name.replace(bare(name), real[len(drawn_in) :])
                    miscased += [(rule, StaleName(name, "path", None, right))] if right != name else []
                elif (meant := self._paths.meant_by(drawn_in + name, folder)) or name in missing:
                    suspects.append((rule, name, meant))
        yield from miscased
        # What Git ignores is built or copied into place, and so is missing from any fresh clone.
        forms = {name: {bare(name), *meant[:1]} for _, name, meant in suspects}
        ignored = self._repo.git.ignored(
            {p + end for each in forms.values() for p in each for end in ("", "/")}
        )
        ignored = {path.rstrip("/") for path in ignored}
        # A short name that the code still has may be that of a file which the program makes or reads.
        short = {name for _, name, meant in suspects if "/" not in bare(name) and name != f"{meant[0]}/"}
        in_use = self._history.in_code({bare(name) for name in short})
        for rule, name, meant in suspects:
            if ignored.isdisjoint(forms[name]) and not (name in short and bare(name) in in_use):
                yield rule, self._paths.stale(name, meant) if meant else StaleName(name, "path")

    def _stale_definitions(self) -> Iterator[tuple[Rule, StaleName]]:
        scripts = [(r, name) for r in self._rules for name in mentions.missing_scripts(r, self._contents)]
        named = [
            (rule, *mention) for rule in self._rules for mention in mentions.identifiers(rule, self._contents)
        ]
        removed = self._removed({word for *_, word in named}, {TASK + s.split()[-1] for _, s in scripts})
        for rule, script in scripts:
            task = script.split()[-1]
            yield rule, _stale(StaleName(script, "script"), task, removed.get(TASK + task))
        for rule, name, word in named:
            if word in removed:
                yield rule, _stale(StaleName(name, "identifier"), word, removed[word])

    def _removed(self, words: set[str], tasks: set[str]) -> dict[str, Removal]:
        """A few commits are quicker to read than all the code, and a whole history is slower."""
        history, kept = self._history, None
        if not history.since:
            words = words - history.in_code(words)
            if not self._repo.git.is_partial_clone:
                kept = Path(
                    self._repo.location.cache, f"removed-{self._repo.location.key}{self._cut_off}.json"
                )
        was_cut_short = history.is_cut_short
        found = removed_definitions(words | tasks, history, kept)
        if self._repo.git.is_partial_clone:
            history.is_cut_short = was_cut_short  # it is bound to lack old text, which its own note says
        successors = {removal.new_name for removal in found.values() if removal.new_name}
        present = history.in_code(successors | (words & found.keys() if history.since else set()))
        return {
            name: removal if removal.new_name in present else Removal(removal.commit)
            for name, removal in found.items()
            if name not in present
        }


def _line_with(name: str, rule: Rule, text: str) -> int:
    """The rule's first line stands in if the name is wrapped, or comes from a lead-in."""
    alone = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-]|:[^\W\d])")
    lines = enumerate(text.split("\n")[rule.line - 1 : rule.last_line], rule.line)
    return next((number for number, line in lines if alone.search(line)), rule.line)


def _stale(stale: StaleName, word: str, removal: Removal | None) -> StaleName:
    if not removal:
        return stale
    before, _, after = stale.name.rpartition(word)
    return replace(
        stale, commit=removal.commit, new_name=removal.new_name and before + removal.new_name + after
    )
