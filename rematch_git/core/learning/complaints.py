"""Expectations from a complaint and the steps before it, without a model."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from rematch_git.core.digest import Digest
from rematch_git.core.expect.contradictions import banned
from rematch_git.core.expect.expectation import END, Ban, Expectation, Faulty, Requirement
from rematch_git.core.learning.cues import is_everyday
from rematch_git.core.learning.motives import Motive
from rematch_git.core.rulebook.scope import Scope
from rematch_git.core.rulebook.spellings import for_purpose, is_command, required, split
from rematch_git.core.steps import Action, ToolCall
from rematch_git.core.words import stem
from rematch_git.rules.english.reader import expectations_for

Fields = dict[str, Any]

_QUOTED = re.compile(r"""(?<![\w`])["'“‘]([^"'“”‘’`\n]+)["'”’](?![\w`])""")
# Without backticks, a command ends at the first word of a sentence's own.
_PROSE = (
    r"(?:a|an|the|this|that|these|it|my|your|any|all|is|was|i|we|you|and|or|but|so|not|then|because|since"
    r"|for|to|in|on|of|with|without|from|by|at|over|before|after|prior|when|if|unless|until|instead|rather"
    r"|use|here|again|directly|anymore|please|ever|first|only)(?![\w./:=-]*\w)"
)
_WORD = rf"(?!{_PROSE})(?:\./\.\.\.|[\w./:=-]*\w|\.)"
_NAMED = rf"(?:`(?P<code>[^`]+)`|(?P<bare>(?>{_WORD}(?: {_WORD}){{0,5}})))"
_FORBIDDEN = re.compile(
    r"(?i)\b(?:don['’]?t|do not|never|stop|avoid|(?P<remark>why (?:did|are|do) you|you(?= used| ran))"
    r"|(?P<contrast>not|no more|no|instead of|rather than|over))"
    rf"\s+(?:ever\s+)?(?P<verb>(?:used?|using|r[ua]n|running|call|calling)\s+)?+{_NAMED}"
)
_FOR_GOOD = re.compile(
    r"(?i)(?:\s+(?:here|again|directly|anymore|please|ever|at all|(?:in|for) this (?:repo\w*|project)))*"
    r"(?:\s*(?:$|[.,;:!?()–—]|-\s)|\s+(?:or|and|but|use|because|since|instead|we|it)\b)"
)
_FOR_A_PURPOSE = re.compile(r"(?i)\s+(?:for|to)\b")
_ADVISED = re.compile(
    r"(?i)(?:\b(?P<verb>use|run|prefer)\s+|(?:^|[.,;:!?–—]|\b(?:always|please|just|but|with)\b|\s-)\s*+"
    rf"(?!(?:always|please|just|use|run|prefer)\s)){_NAMED}"
)
_OMITTED = re.compile(
    r"(?i)(?:\b(?:without running|forg[eo]t to run|did(?:n['’]?t| not) run|never ran)"
    r"|\b(?:don['’]?t|do not|never) (?P<moment>commit|push) before running"
    r"|(?:^|[.,;:!]\s|\b(?:always|please|must|should|to|(?:sure|can|could) you)\s)"
    r"run(?=.*\b(?:before|then)\b))\s+"
    rf"(?:(?:the )?(?P<purpose>test|lint)(?:s|ers?)\b|{_NAMED})"
)
_EXCUSED = re.compile(r"(?i)(?:n['’]?t|\bnot|\bno) (?:need|have) to run\b")
_SHELL_TOOLS = ("awk", "cat", "cp", "fd", "find", "grep", "kill", "ls", "mv", "rg", "sed")
_BEFORE_COMMAND = re.compile(r"(?i)\bbefore (?:you )?(?:run(?:ning)? )?`([^`]+)`")
_MOMENTS = {"git commit": r"\bcommit(?:s|ted|ting)?\b", "git push": r"\bpush(?:es|ed|ing)?\b"}


def expectation_for(
    text: str, motives: Sequence[Motive], history: Sequence[Digest], scope: Scope
) -> Expectation | None:
    """The first reading of the complaint that its sessions show broken; failing that, what its words say."""
    text = _QUOTED.sub(r"`\1`", text.lower() if text.isupper() else text)
    sessions = (*history, *(motive.digest for motive in motives))
    programs = {c.program for d in sessions for call in d.calls for c in call.commands or ()}
    bans = list(_checked(_forbidden(text, motives, programs)))
    named = {program for ban in bans for program in _programs_banned(ban)}
    as_a_rule = expectations_for(text, (), scope)
    readings = [
        # As a rule, "use pnpm" bans the rivals that the text leaves unnamed.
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
    readings = [each for each in readings if not (isinstance(each, Requirement) and _EXCUSED.search(text))]
    broken = (each for each in readings if any(motive.shows_broken(each) for motive in motives))
    return next(broken, readings[0] if readings else None)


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
    """What is forbidden under a condition gives none, since code could not tell when that holds."""
    calls = [call for motive in motives for call in motive.calls_before]
    for said in _FORBIDDEN.finditer(text):
        never = said["code"] or _program_lowered(said["bare"])
        instead = _instead(never, f"{text[: said.start()]}; {text[said.end() :]}", programs)
        is_replaced = said["verb"] and (instead or said["code"]) and _FOR_A_PURPOSE.match(text, said.end())
        # "You used npm" objects only if it goes on to say what to use.
        is_remark = said["remark"] and not (said["verb"] and instead)
        if is_remark or not (is_replaced or _FOR_GOOD.match(text, said.end())):
            continue
        bans = _checked([{"never": {"run": never}}])
        has_run = any(motive.shows_broken(ban) for ban in bans for motive in motives)
        if said["code"] and not has_run and (ban := _code_banned(never, calls)):
            yield ban
        elif _is_meant_as_command(said, never, instead, programs, has_run=has_run):
            yield {"never": {"run": never}, "when": instead and {"run": instead}}


def _is_meant_as_command(
    said: re.Match[str], never: str, instead: str | None, programs: set[str], *, has_run: bool
) -> bool:
    program, _, rest = never.partition(" ")
    if said["code"]:
        is_known = program in programs or _is_program(program, programs)
        return is_known or any(map(_looks_like_command, (never, instead) if instead else ()))
    # "Don't make assumptions" and "don't just guess" name no program.
    is_named = said["verb"] or said["contrast"]
    if has_run:
        return bool(is_named or rest)
    return bool(_is_program(program, programs) and is_named and (instead or said["verb"] == "run "))


def _instead(never: str, rest: str, programs: set[str]) -> str | None:
    """What the complaint says to run: a command in backticks, or a program that is known to be one."""
    for said in _ADVISED.finditer(rest):
        run = said["code"] or _program_lowered(said["bare"])
        is_other = not f"{never} ".startswith(f"{run} ") and not f"{run} ".startswith(f"{never} ")
        is_known = _is_program(run.partition(" ")[0], programs) and (said["verb"] or " " not in run)
        if is_other and re.fullmatch(r"[\w ./:=-]+", run) and (is_known or (said["code"] and said["verb"])):
            return run
    return None


def _program_lowered(words: str) -> str:
    program, space, rest = words.partition(" ")
    return program.lower() + space + rest


def _is_program(word: str, programs: set[str]) -> bool:
    return is_command(word) or word in _SHELL_TOOLS or (word in programs and not is_everyday(stem(word)))


def _code_banned(code: str, calls: Sequence[ToolCall]) -> Fields | None:
    """In the kind of file where the agent wrote it."""
    name = code.removesuffix("()")
    adds = r"\b" * name[:1].isalnum() + re.escape(name) + r"\b" * name[-1:].isalnum()
    paths = [edit.path for call in calls for edit in call.edits if re.search(adds, edit.added)]
    if not paths or not re.fullmatch(r"\.\w+", ending := posixpath.splitext(paths[-1])[1]):
        return None
    return {"never": {"edit": f"**/*{ending}", "adds": adds}, "when": {"edit": f"**/*{ending}"}}


def _looks_like_command(code: str) -> bool:
    """A lone word such as `print` may as well be code, and a ban on running it would never be broken."""
    several_words = r"(?!(?:import|from|export|new|as|async|await|const|let|var) )[a-z]\w*[ -]+[a-z][\w ./-]*"
    return _is_program(code.partition(" ")[0], set()) or bool(re.fullmatch(several_words, code))


def _commands_omitted(text: str, programs: set[str], scope: Scope) -> Iterator[Fields]:
    """As in "you pushed without running make lint"."""
    for said in _OMITTED.finditer(text):
        rest = f"{text[: said.start()]} {said['moment'] or ''} {text[said.end() :]}"
        moment = next((run for run, named in _MOMENTS.items() if re.search(named, rest, re.I)), None)
        moment = command[1] if (command := _BEFORE_COMMAND.search(rest)) else moment
        if not moment and re.search(r"(?i)\b(?:before|then)\b", rest):
            continue
        order = {"before": {"run": moment} if moment else END}
        if purpose := said["purpose"]:
            yield order | {"after": {"edit": scope.code()}, "must": {"run": for_purpose(purpose.lower())}}
        for words in split(said["code"] or said["bare"] or "")[:1]:
            if said["code"] or _is_program(words[0], programs):
                must = required(words, scope.present.tasks)
                yield order | {"after": {"edit": scope.code(words[0])}, "must": {"run": must}}
