"""When each rule was written, according to the Git history of the rule files."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from rematch_git.base.times import from_epoch
from rematch_git.base.words import words
from rematch_git.expectations.forms import Expectation
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE
from rematch_git.rules.english.reader import expectations_for
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.files.markdown import rules_in
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.rule import Rule
from rematch_git.store import clock
from rematch_git.store.file_history import FileHistory, Version
from rematch_git.store.repository import Repository

_HEADING = re.compile(rf"{FENCE.pattern}|^(?P<level>#+) .*", re.MULTILINE)
_ALIKE = 0.6  # the share of their words that two wordings of one rule have in common


@dataclass(frozen=True, slots=True)
class Age:
    worded: datetime  # when the rule got its present wording
    asked: datetime  # when any wording first asked for the same
    is_sure: bool  # False if Git cannot tell, so that the rule may be older


class Ages:
    def __init__(self, repo: Repository, files: RuleFiles) -> None:
        self._files = files
        self.history = FileHistory(repo.location)
        self._blame = cache(self.history.blame)
        self._blob = cache(self.history.blob)
        self._rules_in = cache(rules_in)

    def written(self, rule: Rule) -> datetime | None:
        """When a commit last changed the rule's first line."""
        return self._blame(rule.source).get(rule.line) if rule.source in self._tracked else None

    def of(self, rule: Rule, expectation: Expectation, *, is_plain: bool) -> Age:
        """Work out when a rule was written.

        With `is_plain`, code read its expectation, and looks for it in older wordings.
        """
        versions, written = self._versions, self.written(rule)

        def asks(version: Version) -> bool:
            return any(
                self.asks(self._blob(blob), rule, expectation, is_plain)
                for blob in filter(None, (version.blobs.get(rule.source), *version.blobs.values()))
            )

        first = bisect_left(versions, True, key=asks) if versions and asks(versions[-1]) else len(versions)
        asked = versions[first].at if first < len(versions) else None
        cut_off = self.history.cut_off_at()
        if written:
            worded = max(written, asked or written)
            return Age(worded, asked or written, not (cut_off and first == 0))
        if asked and cut_off and first == 0:
            return Age(cut_off, cut_off, is_sure=False)
        # It is not committed. Sessions since the file was last saved have surely had it.
        path = self._files.project.top / rule.source
        saved = from_epoch(path.stat().st_mtime) if path.is_file() else clock.now()
        return Age(saved, asked or saved, is_sure=rule.source in self._tracked and bool(versions))

    @cached_property
    def _versions(self) -> list[Version]:
        return self.history.versions({AGENTS_MD, CLAUDE_MD, *self._inside})

    @cached_property
    def _inside(self) -> set[str]:
        return {file.source for file in self._files.book.files} & set(self._files.project.files)

    @cached_property
    def _tracked(self) -> set[str]:
        return self._inside & set(self._versions[-1].blobs) if self._versions else set()

    def asks(self, markdown: str, rule: Rule, expectation: Expectation, is_plain: bool) -> bool:
        """Whether some rule in the text asks the same, in any wording."""
        own, scope = set(words(rule.own_words)), Scope(self._files.contents, rule.paths)
        for other in (other for part in _sections(markdown, rule) for other in self._rules_in(part)):
            said = set(words(other.own_words))
            if is_plain and said & own:
                theirs = expectations_for(other.text, other.headings, scope)
                if expectation.demand() in (each.demand() for each in theirs):
                    return True
            elif len(said & own) >= _ALIKE * len(said | own):
                return True
        return False


def _sections(markdown: str, rule: Rule) -> list[str]:
    """Return the sections that may hold the rule, with their headings.

    Parsing every whole version would take seconds.
    """
    keys = _keys(rule)
    return [text for text, said in _split(markdown) if 2 * len(keys & said) >= min(len(keys), 4)]


@lru_cache(maxsize=16)
def _keys(rule: Rule) -> frozenset[str]:
    code = " ".join(
        [*CODE_SPAN.findall(rule.own_words), *(block["code"] for block in FENCE.finditer(rule.text))]
    )
    return frozenset(words(code) or words(rule.own_words))


@lru_cache(maxsize=1024)
def _split(markdown: str) -> list[tuple[str, frozenset[str]]]:
    """Each section with the headings above it, and its own words."""
    starts = [(found.start(), len(found["level"])) for found in _HEADING.finditer(markdown) if found["level"]]
    sections, above = [], dict[int, str]()
    for (start, level), (end, _) in pairwise([(0, 0), *starts, (len(markdown), 0)]):
        part = markdown[start:end]
        above = {outer: text for outer, text in above.items() if 0 < outer < level}
        sections.append(("\n".join([*above.values(), part]), frozenset(words(part))))
        above[level] = part.partition("\n")[0]
    return sections
