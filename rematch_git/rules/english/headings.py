"""What a heading, or the sentence that leads into a list, means for the items below it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rematch_git.base.words import words
from rematch_git.rules.code_blocks import CODE_SPAN
from rematch_git.rules.english.kinds import instructs
from rematch_git.rules.english.lexicon import listed, phrases, shape
from rematch_git.rules.rule import Rule


def governs_its_items(heading: str) -> bool:
    """Whether items mean something else below this heading than alone, as below "Don't" or "Before you push".

    A heading that is a whole rule, such as "Never commit secrets to Git", does not govern them.
    """
    changes_them = any(
        form.search(heading)
        for form in (shape("conditional-heading"), shape("names-a-moment"), phrases("forbidding"))
    )
    return changes_them and not (_gives_an_order(heading) and len(words(heading)) > 4)


def is_rule_by_itself(heading: str, *, has_content: bool) -> bool:
    if has_content:
        return _gives_an_order(heading)
    return len(words(heading)) > 3 or not heading.isascii() or instructs(heading, ())


def announces_a_list(paragraph: str) -> bool:
    """Whether a paragraph leads into a list: it is a label, ends in a colon, or forbids "the following"."""
    is_label = re.fullmatch(r"\W*\*\*[^*]+[^*.!]\*\*", paragraph)
    goes_on = paragraph.rstrip("*_").endswith((":", "：")) or shape("points-ahead").search(paragraph)
    last = shape("the-rules-themselves").sub("", CODE_SPAN.sub("code", paragraph).rpartition(". ")[2])
    forbids = phrases("forbidding").search(last) and (phrases("a-list").search(last) or _is_bare_ban(last))
    return bool(is_label or goes_on or forbids)


def announces_rules(paragraph: str) -> bool:
    """Whether a numbered list after this paragraph holds separate rules, and not the steps of one."""
    return bool(phrases("a-list-of-rules").search(paragraph)) or _is_bare_ban(paragraph)


def is_neutral(heading: str) -> bool:
    """Whether a heading surely only names a topic, such as "Testing"."""
    return listed("neutral").issuperset(word for word in words(heading) if not word.isdigit())


def needs_no_heading(text: str) -> bool:
    """Whether a rule says by itself if the thing is wanted or not, as "Never…" and "…must…" do."""
    return bool(shape("says-which-way").search(text))


def with_limits(rules: Sequence[Rule]) -> list[Rule]:
    """Mark the rules that another one limits, as a paragraph that opens with "Exception:" does."""
    limited: set[int] = set()
    above: dict[tuple[str, ...], int] = {}  # for a section, the place up to which its rules are limited
    below: set[tuple[str, ...]] = set()  # the sections whose further rules are limited
    for at, rule in enumerate(rules):
        headings = rule.headings
        if any(headings[:depth] in below for depth in range(len(headings) + 1)):
            limited.add(at)
        if headings and re.match(r"(?i)\W*exceptions?\W*$", headings[-1]):
            above[headings[:-1]] = at
        elif shape("limits-those-above").match(rule.text):
            above[headings] = at
        elif shape("limits-the-last").match(rule.own_words):
            limited.add(at - 1)
        if shape("limits-those-below").match(rule.text):
            below.add(headings)
    return [
        replace(rule, is_limited=True) if at in limited or at < above.get(rule.headings, 0) else rule
        for at, rule in enumerate(rules)
    ]


def _gives_an_order(heading: str) -> bool:
    return bool(shape("heading-that-orders").search(heading)) and not phrases("a-list").search(heading)


def _is_bare_ban(text: str) -> bool:
    """Whether the text only forbids, as "You must never" does, and leaves the rest to its list."""
    return listed("around-a-bare-ban").issuperset(words(phrases("forbidding").sub("", text)))
