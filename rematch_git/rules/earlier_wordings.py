"""Looks for a rule in earlier versions of the rule files, where it may have had other words."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from rematch_git.base.words import words
from rematch_git.expectations.forms import Expectation
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE
from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.english.reader import expectations_for
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.files.markdown import rules_in
from rematch_git.rules.forerunners import may_have_asked
from rematch_git.rules.rule import Rule, wording

_HEADING = re.compile(rf"{FENCE.pattern}|^(?P<level>#+) .*", re.MULTILINE)
_ALIKE = 0.6  # the share of their words that two wordings of one rule have in common

Words = frozenset[str]


class EarlierWordings:
    """Versions share most of their sections and rules, so each is parsed and read only once."""

    def __init__(self, contents: ProjectContents) -> None:
        self._contents = contents
        self._sections = cache(_sections)
        self._rules = cache(_rules)
        self._words = cache(_words_and_keys)
        self._demands = cache(self._read)

    def asks(self, markdown: str, rule: Rule, expectation: Expectation, is_plain: bool) -> bool:
        """Whether a rule in the text asks the same. `is_plain` says that code can read the expectation."""
        (own, keys), demand = self._words(rule), expectation.demand()
        for other, said in self._likeliest(markdown, own, keys):
            if not is_plain:
                if len(said & own) >= _ALIKE * len(said | own):
                    return True
            elif said & keys and (
                (other.text, other.headings) == (rule.text, rule.headings)
                or demand in self._demands(other.text, other.headings, rule.paths)
            ):
                return True
        return False

    def forerunner(
        self, markdown: str, rule: Rule, expectation: Expectation, is_plain: bool, later: str
    ) -> Rule | None:
        """A rule in the text that may have asked the same. `later` is the `wording` of the next files."""
        own = self._words(rule)[0]
        for section, _ in self._sections(markdown):
            for other, said in self._rules(section):
                is_gone = wording(other.own_words) not in later
                is_alike = said & own and may_have_asked(other, rule, expectation, is_gone=is_gone)
                # Where code reads both rules, it knows that they differ.
                if is_alike and not (is_plain and self._demands(other.text, other.headings, rule.paths)):
                    return other
        return None

    def _likeliest(self, markdown: str, own: Words, keys: Words) -> Iterator[tuple[Rule, Words]]:
        """The rules of the sections that have enough of the keys. Those with most of the words come first."""
        sections = [each for each in self._sections(markdown) if 2 * len(keys & each[1]) >= min(len(keys), 4)]
        for section, _ in sorted(sections, key=lambda each: -len(own & each[1])):
            yield from sorted(self._rules(section), key=lambda each: -len(own & each[1]))

    def _read(self, text: str, headings: tuple[str, ...], paths: tuple[str, ...]) -> list[object]:
        return [each.demand() for each in expectations_for(text, headings, Scope(self._contents, paths))]


def _words_and_keys(rule: Rule) -> tuple[Words, Words]:
    """Its keys are the words of its code, if it has any, since a rewording keeps those."""
    code = [*CODE_SPAN.findall(rule.own_words), *(block["code"] for block in FENCE.finditer(rule.text))]
    own = frozenset(words(rule.own_words))
    return own, frozenset(words(" ".join(code))) or own


def _rules(section: str) -> list[tuple[Rule, Words]]:
    return [(rule, frozenset(words(rule.own_words))) for rule in rules_in(section)]


def _sections(markdown: str) -> list[tuple[str, Words]]:
    """Each section with the headings above it, and its own words."""
    starts = [(found.start(), len(found["level"])) for found in _HEADING.finditer(markdown) if found["level"]]
    sections, above = [], dict[int, str]()
    for (start, level), (end, _) in pairwise([(0, 0), *starts, (len(markdown), 0)]):
        part = markdown[start:end]
        above = {outer: text for outer, text in above.items() if 0 < outer < level}
        sections.append(("\n".join([*above.values(), part]), frozenset(words(part))))
        above[level] = part.partition("\n")[0]
    return sections
