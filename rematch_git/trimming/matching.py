"""Says whether two rules have the same words, and finds the new wording of one whose words are gone."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from urllib.parse import unquote

from rematch_git.base.words import words
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, prose_of
from rematch_git.rules.rule import Rule

_ALIKE = 0.5  # the share of their words that two wordings have in common, in order
_CONTAINED = 0.8  # the share of a part's words that the whole has, where rules were split or merged
_FEWEST_WORDS = 3
_EMPHASIS = re.compile(r"(?<![\w/.*])(\*{1,3}|_{1,3})(?![\s*_./])(.+?)(?<![\s/])\1(?![\w/*]|\.\w)", re.DOTALL)
_CODE_OR_LINK = re.compile(
    rf"{FENCE.pattern}|`[^`\n]+`|\[(?P<label>[^\]\n]*)\]\((?!\w+:|//)(?P<path>[^\s)#]*)", re.MULTILINE
)
_OUTER_INCLUDES = re.compile(r"\A(?:@\S+\.md\s+)+|(?:\s+@\S+\.md)+\Z")

Words = tuple[str, ...]


def exact_words(rule: Rule) -> Words:
    """Equal for rules that say the same. In code, case matters: `-d` is not `-D`.

    Stars and underscores matter unless they are emphasis: *.lock is not .lock.
    """
    code = [*CODE_SPAN.findall(rule.text), *(block["code"] for block in FENCE.finditer(rule.text))]
    prose, count = CODE_SPAN.sub("x", prose_of(rule.text)), 1
    while count:
        prose, count = _EMPHASIS.subn(r"\2", prose)
    signs = re.findall(r"[^\W_]*[*_]+", prose.casefold())
    return (rule.wording, *("".join(each.split()) for each in code), *signs)


def words_from_anywhere(rule: Rule) -> Words:
    """Equal also for rules in different folders whose relative links lead to the same files."""

    def resolved(link: re.Match[str]) -> str:
        if (path := link["path"]) is None:
            return link[0]
        joined = posixpath.join(posixpath.dirname(rule.source), unquote(path)) if path else rule.source
        target = posixpath.normpath(joined).lstrip("/")
        label = "" if link["label"].strip("`") in (path, target) else link["label"]
        return f"[{label}](`{target}`"

    return exact_words(replace(rule, text=_CODE_OR_LINK.sub(resolved, rule.text)))


def differ_only_in_lead(old: Rule, new: Rule) -> bool:
    """Whether a list item kept its own words, under another lead-in or under none."""
    first, second = (replace(rule, text=rule.own_words) for rule in (old, new))
    is_same = exact_words(first) == exact_words(second)
    return is_same or words_from_anywhere(first) == words_from_anywhere(second)


def differ_only_in_includes(old: Rule, new: Rule) -> bool:
    """Whether a line such as `@AGENTS.md` was put right below or above the passage, and so became a part."""
    return exact_words(old) == exact_words(replace(new, text=_OUTER_INCLUDES.sub("", new.text)))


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
