"""Whether an earlier rule, in words that code cannot read, may have asked the same as a later one.

A match proves nothing. It only keeps rematch from calling the later rule new, and from saying that it works.
"""

import re

from rematch_git.base.negation import negated_words
from rematch_git.base.words import stem, words
from rematch_git.expectations.forms import Ban, Expectation
from rematch_git.expectations.patterns import Pattern
from rematch_git.rules.code_blocks import prose_of
from rematch_git.rules.english.reader import kind_of_rule
from rematch_git.rules.english.sentences import sentences_in
from rematch_git.rules.rule import Rule
from rematch_git.sessions.steps import Action

_KEY_LETTERS = 4  # a shorter word, such as "the" or "use", is no key word
_FEWEST_KEYS = 3
_UNSPOKEN = frozenset({"git", "run"})  # people write "push to main" for `git push origin main`


def may_have_asked(earlier: Rule, rule: Rule, expectation: Expectation, *, is_gone: bool) -> bool:
    """`is_gone` says that the earlier rule went when this one came. One that stayed must be more alike."""
    if kind_of_rule(earlier) != "instruction":
        return False
    if is_gone and _shares_key_words(earlier.own_words, rule.own_words):
        return True
    own = _stems(rule.text)
    subject = _literals(expectation.subject, own)
    if not (subject and subject <= _stems(earlier.text)):
        return False
    if isinstance(expectation, Ban):
        said = (f"{earlier.lead} {sentence}" for sentence in sentences_in(prose_of(earlier.own_words)))
        return any(subject <= _stems(each) and negated_words(each) for each in said)
    others = (each for each in expectation.patterns.values() if each != expectation.subject)
    moment = {word for each in others for word in _literals(each, own)}
    return is_gone or (bool(moment) and moment <= _stems(earlier.text))


def _literals(pattern: Pattern, own: set[str]) -> set[str]:
    """The words of the pattern that its rule says too. `own` are the rule's words."""
    if pattern.adds:
        return _stems(re.sub(r"\\\w|\[[^\]]*\]", " ", pattern.adds)) & own
    first = re.sub(r"\|\S+", "", pattern.values[0]) if pattern.action is Action.RUN else pattern.values[0]
    return (_stems(first) - _UNSPOKEN) & own


def _shares_key_words(one: str, other: str) -> bool:
    """Whether half of the key words of a sentence on one side stand in a sentence on the other."""
    ours, theirs = ([_key_words(each) for each in sentences_in(prose_of(text))] for text in (one, other))
    return any(len(a & b) >= max(_FEWEST_KEYS, min(len(a), len(b)) / 2) for a in ours for b in theirs)


def _key_words(text: str) -> set[str]:
    return {stem(word) for word in words(text) if len(word) >= _KEY_LETTERS}


def _stems(text: str) -> set[str]:
    return set(map(stem, words(text)))
