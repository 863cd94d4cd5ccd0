"""Makes an expectation from a complaint, by testing the possible readings of its words against the agent's
steps.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rematch_git.base.words import stem
from rematch_git.expectations.covering import banned
from rematch_git.expectations.forms import END, Ban, Expectation, Faulty, Requirement
from rematch_git.learning.motives import Motive
from rematch_git.rules.english.complaints import (
    Objection,
    excuses_a_command,
    objections_in,
    omissions_in,
    suggestions_in,
    with_backticks,
)
from rematch_git.rules.english.cues import is_everyday
from rematch_git.rules.english.lexicon import listed
from rematch_git.rules.english.reader import expectations_for
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.spellings import for_purpose, is_command, required, split
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.steps import Action, ToolCall

Fields = dict[str, Any]


def expectation_for(
    text: str, motives: Sequence[Motive], history: Sequence[Digest], scope: Scope
) -> Expectation | None:
    """Return the first reading of the complaint that the agent broke in its sessions, or else the first
    reading.
    """
    text = with_backticks(text)
    sessions = (*history, *(motive.digest for motive in motives))
    programs = {c.program for d in sessions for call in d.calls for c in call.commands or ()}
    bans = list(_checked(_forbidden(text, motives, programs)))
    named = {program for ban in bans for program in _programs_banned(ban)}
    as_a_rule = list(_in_evidence(expectations_for(text, (), scope), text, motives))
    readings = [
        # Read as a rule, "use pnpm" bans all its rivals. If the complaint names one, keep only the bans that
        # include it.
        *(
            each
            for each in as_a_rule
            if not (isinstance(each, Ban) and named) or named & _programs_banned(each)
        ),
        *bans,
        *_checked(_commands_omitted(text, programs, scope)),
    ]
    # A rule's ban on `python` takes in `python3`, which this complaint may be asking for.
    readings = [each for each in readings if not _bans_its_own_way_out(each)]
    readings = [each for each in readings if not (isinstance(each, Requirement) and excuses_a_command(text))]
    broken = (each for each in readings if any(motive.shows_broken(each) for motive in motives))
    return next(broken, readings[0] if readings else None)


def _in_evidence(
    readings: Iterable[Expectation], text: str, motives: Sequence[Motive]
) -> Iterator[Expectation]:
    """Narrow each ban to the programs that the complaint names, or that the agent had run before it."""
    ran = {c.program for motive in motives for call in motive.calls_before for c in call.commands or ()}
    known = ran | set(re.findall(r"[\w-]+", text.lower()))
    for each in readings:
        if not (motives and isinstance(each, Ban) and each.never.action is Action.RUN):
            yield each
        elif lines := [line for line in each.never.values if _is_about(line, known)]:
            yield replace(each, never=replace(each.never, values=tuple(lines)))


def _is_about(line: str, known: set[str]) -> bool:
    """A ban on a Git command comes from words such as "force push", which name it well enough."""
    program = line.removeprefix("python|python3 -m ").partition(" ")[0]
    return program == "git" or not known.isdisjoint(program.split("|"))


def _bans_its_own_way_out(ban: Expectation) -> bool:
    return isinstance(ban, Ban) and bool(ban.when and banned(ban.when, ban))


def _programs_banned(ban: Expectation) -> set[str]:
    lines = ban.never.values if isinstance(ban, Ban) and ban.never.action is Action.RUN else ()
    return {program for line in lines for program in line.partition(" ")[0].split("|")}


def _checked(readings: Iterable[Fields]) -> Iterator[Expectation]:
    for fields in readings:
        with suppress(Faulty):
            yield Expectation.of({key: part for key, part in fields.items() if part})


def _forbidden(text: str, motives: Sequence[Motive], programs: set[str]) -> Iterator[Fields]:
    """Yield a ban for each objection in the text, except conditional ones, since code cannot tell when they
    apply.
    """
    calls = [call for motive in motives for call in motive.calls_before]
    for objection in objections_in(text):
        said, never = objection.to, objection.to.words
        instead = _instead(objection, programs)
        is_replaced = said.verb and (instead or said.in_backticks) and objection.has_purpose
        # "You used npm" objects only if it goes on to say what to use.
        is_only_a_remark = objection.is_remark and not (said.verb and instead)
        if is_only_a_remark or not (is_replaced or objection.is_for_good):
            continue
        bans = _checked([{"never": {"run": never}}])
        has_run = any(motive.shows_broken(ban) for ban in bans for motive in motives)
        if said.in_backticks and not has_run and (ban := _code_banned(never, calls)):
            yield ban
        elif _is_meant_as_command(objection, instead, programs, has_run=has_run):
            yield {"never": {"run": never}, "when": instead and {"run": instead}}


def _is_meant_as_command(
    objection: Objection, instead: str | None, programs: set[str], *, has_run: bool
) -> bool:
    said = objection.to
    program, _, rest = said.words.partition(" ")
    if said.in_backticks:
        is_known = program in programs or _is_program(program, programs)
        return is_known or any(map(_looks_like_command, (said.words, instead) if instead else ()))
    # "Don't make assumptions" and "don't just guess" name no program.
    is_named = said.verb or objection.is_contrast
    if has_run:
        return bool(is_named or rest)
    return bool(_is_program(program, programs) and is_named and (instead or said.verb == "run"))


def _instead(objection: Objection, programs: set[str]) -> str | None:
    """What the complaint says to run instead: a command in backticks, or a known program."""
    never = objection.to.words
    for said in suggestions_in(objection.rest):
        run = said.words
        is_other = not f"{never} ".startswith(f"{run} ") and not f"{run} ".startswith(f"{never} ")
        is_known = _is_program(run.partition(" ")[0], programs) and (said.verb or " " not in run)
        if is_other and re.fullmatch(r"[\w ./:=-]+", run) and (is_known or (said.in_backticks and said.verb)):
            return run
    return None


def _is_program(word: str, programs: set[str]) -> bool:
    return (
        is_command(word)
        or word in listed("shell-tools")
        or (word in programs and not is_everyday(stem(word)))
    )


def _code_banned(code: str, calls: Sequence[ToolCall]) -> Fields | None:
    """A ban on adding this code to the kind of file in which the agent wrote it."""
    name = code.removesuffix("()")
    adds = (r"\b" if name[:1].isalnum() else "") + re.escape(name) + (r"\b" if name[-1:].isalnum() else "")
    paths = [edit.path for call in calls for edit in call.edits if re.search(adds, edit.added)]
    if not paths or not re.fullmatch(r"\.\w+", ending := posixpath.splitext(paths[-1])[1]):
        return None
    return {"never": {"edit": f"**/*{ending}", "adds": adds}, "when": {"edit": f"**/*{ending}"}}


def _looks_like_command(code: str) -> bool:
    """Whether quoted code is a shell command.

    A lone word such as `print` may be code, which is never run as one.
    """
    several_words = r"(?!(?:import|from|export|new|as|async|await|const|let|var) )[a-z]\w*[ -]+[a-z][\w ./-]*"
    return _is_program(code.partition(" ")[0], set()) or bool(re.fullmatch(several_words, code))


def _commands_omitted(text: str, programs: set[str], scope: Scope) -> Iterator[Fields]:
    """Yield an order for each command that the agent left out, as in "you pushed without running
    make lint".
    """
    for omission in omissions_in(text):
        order = {"before": {"run": omission.before} if omission.before else END}
        if omission.purpose:
            yield order | {"after": {"edit": scope.code()}, "must": {"run": for_purpose(omission.purpose)}}
        said = omission.command
        if said and (commands := split(said.words)):
            words = commands[0]
            if said.in_backticks or _is_program(words[0], programs):
                must = required(words, scope.contents.tasks)
                yield order | {"after": {"edit": scope.code(words[0])}, "must": {"run": must}}
