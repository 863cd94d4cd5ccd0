"""The controls of a tracked rule: the past sessions with which its new sessions are compared."""

from collections.abc import Sequence
from functools import cache

from rematch_git.entries.entry import Entry
from rematch_git.rules.english.reader import expectations_in
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.in_place import copies_of
from rematch_git.sessions.digest import Digest
from rematch_git.store.repository import Repository
from rematch_git.workflows.baselines import Baselines
from rematch_git.workflows.in_place import rule_files_for
from rematch_git.workflows.rule_ages import Ages


class RuleControls:
    """It reads the rule files and their history once, for any number of entries."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._usual = RuleFiles(repo)
        self._history = cache(lambda files: (Ages(repo, files), Baselines(repo, files)))

    def of(self, entry: Entry, past: Sequence[Digest]) -> list[Digest]:
        """The sessions that surely went without the rule, in any wording, and that could have obeyed it."""
        if not entry.expect:
            return []
        is_usual = self._usual.book.file(entry.in_place or "")
        files = self._usual if is_usual else rule_files_for(self._repo, [entry])
        (ages, baselines), firsts = self._history(files), []
        for rule in copies_of(entry, files.book):
            plain = expectations_in(rule, files.contents)
            is_plain = entry.expect.demand() in (each.demand() for each in plain)
            age = ages.of(rule, entry.expect, is_plain=is_plain)
            if not age.is_sure or ages.forerunner(rule, entry.expect, age, is_plain=is_plain):
                return []
            firsts.append(age.asked)
        before = [digest for digest in past if firsts and digest.start < min(firsts)]
        lacked = baselines.lacked(entry.expect, before)
        return [digest for digest in before if not lacked or digest.start >= lacked.added]
