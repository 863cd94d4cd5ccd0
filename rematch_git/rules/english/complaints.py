"""Reads what a user tells an agent in a session, such as "you pushed without running make lint".

A complaint is looser than a rule, and seldom has backticks. These functions only say what its words offer.
Learning then holds that against the session, to see whether the words really name a command.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rematch_git.rules.english.lexicon import phrases, shape
from rematch_git.rules.english.sentences import clauses_in, sentences_in

_QUOTED = re.compile(r"""(?<![\w`])["'“‘]([^"'“”‘’`\n]+)["'”’](?![\w`])""")
_MOMENTS = {"git commit": "mentions-commit", "git push": "mentions-push"}
_QUOTED_WORDING = re.compile(r'"[^"]* [^"]*"|“[^”]* [^”]*”')
_QUESTION = re.compile(r"[?？]\W*$")


@dataclass(frozen=True, slots=True)
class Mention:
    """Words that may name a command or a piece of code."""

    words: str
    in_backticks: bool
    verb: str = ""  # the verb before them, such as "use" or "run"


@dataclass(frozen=True, slots=True)
class Objection:
    """A place where a complaint objects to something: "don't use npm", "not npm", "why did you run npm"."""

    to: Mention
    is_contrast: bool  # as in "pnpm, not npm"
    is_remark: bool  # as in "you used npm", which only says what happened
    is_for_good: bool  # no condition follows
    has_purpose: bool  # "for" or "to" follows, as in "don't use npm to install"
    rest: str  # the remainder of the complaint


@dataclass(frozen=True, slots=True)
class Omission:
    """A command that the agent should have run."""

    command: Mention | None
    purpose: str | None  # "test" or "lint", where the complaint names no command
    before: str | None  # the command before which it was due; None means before the agent finished


@dataclass(frozen=True, slots=True)
class ForbiddingClause:
    rest: str  # what follows the word that forbids
    is_sure: bool  # False after "instead of", which may also just say what the agent does now


def with_backticks(complaint: str) -> str:
    """The complaint with backticks in place of quotation marks, and in lower case if it shouts."""
    return _QUOTED.sub(r"`\1`", complaint.lower() if complaint.isupper() else complaint)


def without_outburst(complaint: str) -> str:
    """The complaint without an opening such as "No, wait:" or "I told you to"."""
    return shape("opening-outburst").sub("", complaint) or complaint


def objections_in(complaint: str) -> Iterator[Objection]:
    for said in shape("objection").finditer(complaint):
        yield Objection(
            _mention(said),
            is_contrast=bool(said["contrast"]),
            is_remark=bool(said["remark"]),
            is_for_good=bool(shape("ends-for-good").match(complaint, said.end())),
            has_purpose=bool(shape("for-a-purpose").match(complaint, said.end())),
            rest=f"{complaint[: said.start()]}; {complaint[said.end() :]}",
        )


def suggestions_in(complaint: str) -> Iterator[Mention]:
    """What the complaint may be telling the agent to use."""
    return map(_mention, shape("suggestion").finditer(complaint))


def omissions_in(complaint: str) -> Iterator[Omission]:
    """It leaves out a command that was due before something that code cannot recognise."""
    for said in shape("omission").finditer(complaint):
        rest = f"{complaint[: said.start()]} {said['moment'] or ''} {complaint[said.end() :]}"
        before = next((run for run, named in _MOMENTS.items() if shape(named).search(rest)), None)
        before = command[1] if (command := shape("before-a-command").search(rest)) else before
        if before or not shape("mentions-an-order").search(rest):
            named = said["code"] or said["bare"]
            mention = Mention(named, bool(said["code"])) if named else None
            yield Omission(mention, said["purpose"] and said["purpose"].lower(), before)


def excuses_a_command(complaint: str) -> bool:
    """Whether it says "you don't need to run…"."""
    return bool(shape("excuse").search(complaint))


def sentences_that_tell(complaint: str) -> list[str]:
    """The sentences without quoted wording, and without questions unless they are requests."""
    sentences = sentences_in(_QUOTED_WORDING.sub(" ", complaint))
    return [each for each in sentences if not _QUESTION.search(each) or phrases("request").search(each)]


def forbidding_clauses(text: str) -> Iterator[ForbiddingClause]:
    for clause in clauses_in(text):
        if ban := shape("forbidding-word").search(clause):
            yield ForbiddingClause(clause[ban.end() :], is_sure=ban[0].lower() != "instead of")


def asking_clauses(text: str) -> list[str]:
    """The clauses that ask for something, as "always use pnpm" does."""
    asking = filter(phrases("asking").search, clauses_in(text))
    return [
        clause
        for clause in asking
        if not shape("forbidding-word").search(clause) and not shape("says-not-done").search(clause)
    ]


def gives_an_order(sentence: str) -> bool:
    """Whether a sentence forbids something, asks for something, or says that something was not done."""
    return any(
        sign.search(sentence)
        for sign in (shape("forbidding-word"), phrases("asking"), shape("says-not-done"))
    )


def _mention(said: re.Match[str]) -> Mention:
    # Without backticks, a program may have a capital only because it starts the sentence.
    program, space, rest = (said["bare"] or "").partition(" ")
    words = said["code"] or program.lower() + space + rest
    return Mention(words, bool(said["code"]), (said["verb"] or "").strip())
