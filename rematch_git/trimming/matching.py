"""Finds the new wording of a rule whose own words are gone."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from rematch_git.base.words import words
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE
from rematch_git.rules.rule import Rule

_ALIKE = 0.5  # the share of their words that two wordings have in common, in order
_CONTAINED = 0.8  # the share of a part's words that the whole has, where rules were split or merged
_FEWEST_WORDS = 3


def exact_words(rule: Rule) -> tuple[str, ...]:
    """Equal for rules that say the same. In code, case and stars matter: `-d` is not `-D`."""
    code = [*CODE_SPAN.findall(rule.text), *(block["code"] for block in FENCE.finditer(rule.text))]
    return (rule.wording, *("".join(each.split()) for each in code))


class NewWordings:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = [(rule, said, set(said)) for rule in rules if (said := words(rule.own_words))]

    def of(self, old: Rule) -> tuple[Rule, ...]:
        """The rules that it was split into, or else the one that it was reworded as or merged into."""
        said = words(old.own_words)
        own = set(said)
        best, most, parts, whole, covered = None, _ALIKE, [], None, set[int]()
        for rule, other, theirs in self._rules:
            if len(own & theirs) < _ALIKE * min(len(own), len(theirs)):
                continue
            blocks = SequenceMatcher(None, said, other, autojunk=False).get_matching_blocks()
            common = sum(block.size for block in blocks)
            if (ratio := 2 * common / (len(said) + len(other))) > most:
                best, most = rule, ratio
            places = {block.a + at for block in blocks for at in range(block.size)}
            if len(places - covered) >= max(_CONTAINED * len(other), _FEWEST_WORDS):
                parts.append(rule)
                covered |= places
            if common >= max(_CONTAINED * len(said), _FEWEST_WORDS):
                whole = whole or rule
        if parts[1:] and len(covered) > most * len(said):
            return tuple(parts)
        return tuple(filter(None, [best or whole]))
