"""Finds the sentences of a rule that hold everywhere and always, or at a moment that code can recognise.

An exception, a condition or a scope may stand in the sentence, in one beside it, in a label or in a heading.
A heading or label counts as harmless only if all its words are known to be, so in doubt nothing is read.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from rematch_git.base.words import stem, words
from rematch_git.rules.english.lexicon import listed, phrases, shape, stems
from rematch_git.rules.english.moments import Due, cause_in, moment_in
from rematch_git.rules.english.scope import Scope, language_in
from rematch_git.rules.english.sentences import PlainText, plain_text
from rematch_git.rules.spellings import family_of

_plain_heading = lru_cache(maxsize=1024)(plain_text)


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence without its labels and asides, with what the words above and before it say about it."""

    text: str = ""
    labels: str = ""  # the headings and labels above it
    due: Due | None = None  # from a heading or label such as "Before you push"
    changed: tuple[str, ...] = ()  # globs, from a heading or label such as "After editing `api/`"
    language: str = ""
    is_negative: bool = False  # it stands below a word such as "Don't" or "Pitfalls"
    follows_a_place: bool = False  # an earlier sentence named a path or a part of the project


def statements_of(prose: PlainText, headings: tuple[str, ...], scope: Scope) -> list[Statement]:
    """The first of the `headings` is the file's title, which may be empty."""
    above = _below(headings, scope)
    sentences = [shape("consequence").sub("", sentence) for sentence in prose.sentences] if above else []
    if not above or any(map(shape("exception").search, sentences)):
        return []
    found = []
    is_open = True  # False once a sentence has set terms for the next ones that code cannot carry
    for sentence in filter(None, sentences):
        said = _without_labels(sentence, above, prose, scope)
        text = _without_asides(shape("not-without").sub(r"before \g<step>, run ", said.text))
        moment, rest = moment_in(text)
        changed, rest = cause_in(rest, prose, scope)
        if not (moment or changed) and shape("limiting-opening").match(rest.lstrip("(")):
            return []  # it may limit the sentences on either side
        if is_open:
            found.append(replace(said, text=text))
        has_other_label = ": " in f"{rest} " and not shape("order-opening").match(rest)
        is_open = is_open and not (changed or has_other_label or "?" in rest or shape("scene").match(rest))
        above = replace(said, follows_a_place=said.follows_a_place or is_about_a_place(rest, prose))
    return found


def is_about_a_place(text: str, prose: PlainText) -> bool:
    """Whether the words name a path or a part of the project, such as "the frontend"."""
    paths = (code for code in prose.codes(text) if "/" in code and " " not in code)
    return any(not path.endswith(".sh") for path in paths) or bool(phrases("scoping").search(text))


def _below(headings: tuple[str, ...], scope: Scope) -> Statement | None:
    """What the headings say about their rules. None if they may limit them in a way that code cannot tell."""
    above: Statement | None = Statement()
    for heading in headings if headings and _may_limit(headings[0]) else headings[1:]:
        prose = _plain_heading(heading)
        above = above and _with_label(" ".join(prose.sentences), above, prose, scope)
    return above


@lru_cache(maxsize=1024)
def _may_limit(title: str) -> bool:
    """Most titles only name the project."""
    title = title.lower()
    is_about_a_part = phrases("scoping").search(title) and not shape("file-title").search(title)
    names_a_path = shape("path-in-a-title").search(title)
    is_about_a_time = moment_in(title)[0] or shape("limiting-opening").match(title)
    return bool(is_about_a_part or names_a_path or is_about_a_time or phrases("forbidding").search(title))


def _with_label(label: str, above: Statement, prose: PlainText, scope: Scope) -> Statement | None:
    """`above` with what a heading or label adds. None unless all its words are understood."""
    due, rest = moment_in(label)
    changed, rest = cause_in(rest, prose, scope)
    names_a_path = any("/" in code for code in prose.codes(rest))
    rest = shape("for-everyone").sub("", prose.spelled(rest))
    # "For tests" consists of harmless words, and `scripts/` does too.
    if names_a_path or shape("limiting-word").search(rest) or not all(map(_is_general, words(rest))):
        return None
    return replace(
        above,
        labels=f"{above.labels} {rest}",
        due=due or above.due,
        changed=changed or above.changed,
        language=language_in(rest) or above.language,
        is_negative=above.is_negative or bool(phrases("forbidding").search(rest)),
    )


@lru_cache(maxsize=4096)
def _is_general(word: str) -> bool:
    is_name = word in listed("languages") or (family_of(word) and word not in listed("also-libraries"))
    return bool(is_name or word.isdigit() or stem(word) in stems("general"))


def _without_labels(sentence: str, said: Statement, prose: PlainText, scope: Scope) -> Statement:
    """An item below "Things to avoid" gets a "never" in front."""
    bans_it = False
    while ": " in f"{sentence} ":
        label, _, rest = f"{sentence} ".partition(": ")
        # In "never use `pip`: …" and "conventional commits: …", the words before the colon are the rule.
        is_the_rule = shape("rule-before-a-colon").search(cause_in(label, prose, scope)[1])
        if is_the_rule or not (inner := _with_label(_without_asides(label), said, prose, scope)):
            break
        bans_it = bans_it or bool(shape("ban-lead-in").search(label) and not shape("mixed").search(label))
        said, sentence = inner, re.sub(r"^[^\w§]+", "", rest.strip())
    needs_never = bans_it and sentence and not shape("says-its-direction").match(sentence)
    return replace(said, text=f"never {sentence}" if needs_never else sentence)


def _without_asides(text: str) -> str:
    """Remove the remarks in brackets. One that may limit the sentence stays, so that no shape fits."""

    def kept(aside: re.Match[str]) -> str:
        said = aside[1]
        if shape("clause-in-aside").match(said):
            return f"{'' if said.startswith('or ') else ','} {said}"
        limits = shape("limiting-aside").search(said) or phrases("scoping").search(said)
        return aside[0] if limits or shape("codes").fullmatch(said) else ""

    return shape("aside").sub(kept, text)
