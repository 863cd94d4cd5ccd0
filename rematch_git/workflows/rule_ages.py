"""When each rule was written, according to the Git history of the rule files."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, cached_property

from rematch_git.base.times import from_epoch
from rematch_git.expectations.forms import Expectation
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD
from rematch_git.rules.earlier_wordings import EarlierWordings
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.rule import Rule, wording
from rematch_git.store import clock
from rematch_git.store.file_history import FileHistory, Version
from rematch_git.store.repository import Repository


@dataclass(frozen=True, slots=True)
class Age:
    worded: datetime  # when the rule got its present wording
    asked: datetime  # when any wording first asked for the same
    is_sure: bool  # False if Git cannot tell, so that the rule may be older
    arrived: datetime | None = None  # when this branch first asked for it; after `asked` if by a merge


class Ages:
    def __init__(self, repo: Repository, files: RuleFiles) -> None:
        self._files = files
        self.history = FileHistory(repo.location, files.revision, may_fetch=False)
        self._git = repo.git
        self._blame = cache(self._blame_of)
        self._merged_by = cache(lambda commit: self.history.versions(self._names, merged_by=commit))
        self.text_of = cache(self.history.blob)
        self._wording = cache(lambda blob: wording(self.text_of(blob)))
        self._cut_off_at = cache(self.history.cut_off_at)
        self._earlier = EarlierWordings(files.contents)
        self.asks = self._earlier.asks

    def written(self, rule: Rule) -> datetime | None:
        """When a commit last changed the rule's first line."""
        return self._blame(rule.source).get(rule.line) if rule.source in self._tracked else None

    def _blame_of(self, name: str) -> dict[int, datetime]:
        now = self._files.tree.content(name).decode("utf-8-sig", "replace")
        committed = self.text_of(self.versions[-1].blobs[name])
        return self.history.blame(name, is_committed=now.splitlines() == committed.splitlines())

    def of(self, rule: Rule, expectation: Expectation, *, is_plain: bool) -> Age:
        """Work out when a rule was written.

        With `is_plain`, code read its expectation, and looks for it in older wordings.
        """
        versions, written = self.versions, self.written(rule)

        names = self._files_for(rule)

        @cache
        def is_in(blob: str) -> bool:
            return self.asks(self.text_of(blob), rule, expectation, is_plain)

        def asks(version: Version) -> bool:
            return any(is_in(version.blobs[name]) for name in names if name in version.blobs)

        first = bisect_left(versions, True, key=asks) if versions and asks(versions[-1]) else len(versions)
        asked = None
        if first < len(versions):
            # Sessions on a branch had the rule from its commit there, which may be weeks before the merge.
            on_its_branch = filter(
                asks, self._merged_by(versions[first].commit) if versions[first].is_merge else ()
            )
            asked = min(versions[first].at, next(on_its_branch, versions[first]).at)
        cut_off = self._cut_off_at()
        if asked and not written and self._git.is_partial_clone:  # it lacks the file's earlier texts
            return Age(asked, asked, is_sure=False)
        if written:
            worded = max(written, asked or written)
            arrived = versions[first].at if asked else None
            return Age(worded, asked or written, not (cut_off and first == 0), arrived)
        if asked and cut_off and first == 0:
            return Age(cut_off, cut_off, is_sure=False)
        # It is not committed. Sessions since the file was last saved have surely had it.
        path = self._files.project.top / rule.source
        saved = from_epoch(path.stat().st_mtime) if path.is_file() else clock.now()
        return Age(saved, asked or saved, is_sure=rule.source in self._tracked and bool(versions))

    def forerunner(self, rule: Rule, expectation: Expectation, age: Age, *, is_plain: bool) -> Rule | None:
        """A rule that stood in the files until this one came, and that may have asked the same."""
        last = next((each for each in reversed(self.versions) if each.at < age.asked), None)
        arrived, names = age.arrived or age.asked, self._files_for(rule)
        if following := next((each for each in self.versions if each.at >= arrived), None):
            later = "".join(self._wording(following.blobs[name]) for name in names if name in following.blobs)
        else:  # it is not committed
            later = "".join(each.wording for each in self._files.book.rules)
        for name in names:
            if last and name in last.blobs:
                text = self.text_of(last.blobs[name])
                if found := self._earlier.forerunner(text, rule, expectation, is_plain, later):
                    return replace(found, source=name)
        return None

    @cached_property
    def versions(self) -> list[Version]:
        """The rule files after each commit that changed any of them, oldest first."""
        return self.history.versions(self._names)

    @property
    def _names(self) -> set[str]:
        return {AGENTS_MD, CLAUDE_MD, *self._inside}

    @cached_property
    def _inside(self) -> set[str]:
        return {file.source for file in self._files.book.files} & set(self._files.project.files)

    @cached_property
    def _tracked(self) -> set[str]:
        return self._inside & set(self.versions[-1].blobs) if self.versions else set()

    @cached_property
    def _by_paths(self) -> dict[tuple[str, ...], list[str]]:
        names = defaultdict(list)
        for file in self._files.book.files:
            names[file.paths].append(file.source)
        return names

    def _files_for(self, rule: Rule) -> list[str]:
        """Its own file, and the others that could have asked the same of the same work."""
        file = self._files.book.file(rule.source)
        alike = self._by_paths.get(file.paths, ()) if file else ()
        return list(dict.fromkeys([rule.source, *alike, AGENTS_MD, CLAUDE_MD, *self._by_paths.get((), ())]))
