"""Expectations from a complaint and the steps before it, without a model."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

from rematch_git.core.digest import Digest
from rematch_git.core.expect.contradictions import banned
from rematch_git.core.expect.expectation import END, Expectation, Faulty
from rematch_git.core.learning.cues import is_everyday
from rematch_git.core.learning.motives import Motive
from rematch_git.core.rulebook.compiling import expectations_for
from rematch_git.core.rulebook.scope import Scope
from rematch_git.core.rulebook.spellings import is_command, required, split
from rematch_git.core.shell import Command
from rematch_git.core.words import stem

Fields = dict[str, Any]

_FORBIDDING = (
    r"(?:don['’]?t|not|never|stop|avoid|no more|instead of)\s+(?:(?:ever|use|using|run|running|call)\s+)*"
)
_ADVISING = r"(?i)(?:^|[.,;:!–—]|\b(?:always|please|just|we|but|and|should)|\s-)\s*(?:(?:use|run|prefer)\s+)?"
_OMITTED = re.compile(
    r"(?i)(?:\b(?:without running|forg[eo]t to run|didn['’]?t run|never ran)"
    r"|(?:^|[.,;:!]\s|\b(?:always|please|must|should|to)\s)run(?=.*\bbefore\b))\s+"
    r"(?:`([^`]+)`|([\w./:= -]+?)(?=\s+(?:before|first|after|again|and|so|when|on)\b|[.,;!](?:\s|$)|$))"
)
_SUBCOMMAND = re.compile(r"[a-z][\w:-]*")
_SHELL_TOOLS = ("awk", "cat", "cp", "curl", "find", "grep", "kill", "ls", "mv", "rg", "rm", "sed", "wget")
_BEFORE_COMMAND = re.compile(r"(?i)\bbefore (?:you )?(?:run(?:ning)? )?`([^`]+)`")
_MOMENTS = {"git commit": r"\bcommit(?:s|ted|ting)?\b", "git push": r"\bpush(?:es|ed|ing)?\b"}


def expectation_for(
    text: str, motives: Sequence[Motive], history: Sequence[Digest], scope: Scope
) -> Expectation | None:
    """The first reading of the complaint that its sessions show broken; failing that, what its words say."""
    programs = {c.program for d in history for call in d.calls for c in call.commands or ()}
    readings = [
        *_checked(_commands_forbidden(motives, programs)),
        *expectations_for(text, (), scope),
        *_checked(_named_in_code(text, motives, programs)),
        *_checked(_commands_omitted(text, programs, scope)),
    ]
    # A rule's ban on `python` takes in `python3`, which this complaint may be asking for.
    readings = [each for each in readings if not (each.when and banned(each.when, each))]
    broken = (each for each in readings if any(motive.shows_broken(each) for motive in motives))
    return next(broken, readings[0] if readings else None)


def _checked(readings: Iterator[Fields]) -> Iterator[Expectation]:
    for fields in readings:
        with suppress(Faulty):
            yield Expectation.of({key: part for key, part in fields.items() if part})


def _commands_forbidden(motives: Sequence[Motive], programs: set[str]) -> Iterator[Fields]:
    """Those that the agent had just run."""
    for motive in motives:
        commands = [command for call in reversed(motive.calls) for command in call.commands or ()]
        for said in re.finditer(rf"(?i)\b{_FORBIDDING}`?(?=(\w[\w:-]*(?: +[\w:-]+){{0,5}}))", motive.text):
            if never := _as_it_ran(said[1].split(), commands):
                yield {"never": {"run": never}, "when": _instead(never, motive.text, programs)}


def _as_it_ran(named: list[str], commands: Sequence[Command]) -> str | None:
    """The command that the words start with. "Don't git push" forbids no `git add` of the same run."""
    runs = [(c.program, *takewhile(_SUBCOMMAND.fullmatch, c.words[1:])) for c in commands]
    runs = [run for run in runs if run[0] == named[0].lower()]
    if not runs:
        return None
    starts = (named[1:end] for end in range(len(named), 0, -1))
    shared = next(start for start in starts if any(list(run[1 : len(start) + 1]) == start for run in runs))
    following = named[1 + len(shared) :][:1]
    if following and (following[0].startswith("-") or (shared and shared[-1] == "run")):
        return None  # a form of it, or a task, that did not run
    # "Not npm" means what the agent did with it. But the word after `grep` is no subcommand.
    return " ".join([runs[0][0], *(shared or runs[0][1:2] * is_command(runs[0][0]))])


def _instead(never: str, text: str, programs: set[str]) -> Fields | None:
    """What the complaint says to run: a command in backticks, or a program that is known to be one."""
    for said in re.finditer(rf"{_ADVISING}(?:`([\w ./:-]+)`|(?=(\w[\w-]*)))", text):
        run = said[1] or said[2].lower()
        told = said[1] and re.search(r"(?i)(use|run|prefer)\s", said[0])
        is_other = not f"{never} ".startswith(f"{run} ") and not f"{run} ".startswith(f"{never} ")
        if is_other and (told or _is_program(run.partition(" ")[0], programs)):
            return {"run": run}
    return None


def _is_program(word: str, programs: set[str]) -> bool:
    return is_command(word) or (word in programs and not is_everyday(stem(word)))


def _named_in_code(text: str, motives: Sequence[Motive], programs: set[str]) -> Iterator[Fields]:
    """What is forbidden in backticks is code if the agent wrote it, or else may be a command."""
    edits = [edit for motive in motives for call in motive.calls_before for edit in call.edits]
    for code in re.findall(rf"(?i)\b{_FORBIDDING}`([^`]+)`", text):
        name = code.removesuffix("()")
        adds = r"\b" * name[:1].isalnum() + re.escape(name) + r"\b" * name[-1:].isalnum()
        endings = [posixpath.splitext(edit.path)[1] for edit in edits if re.search(adds, edit.added)]
        is_run = code.partition(" ")[0] in programs
        instead = _instead(code, text, programs)
        if not is_run and endings and re.fullmatch(r"\.\w+", endings[-1]):
            files = f"**/*{endings[-1]}"
            yield {"never": {"edit": files, "adds": adds}, "when": {"edit": files}}
        elif is_run or (instead and any(map(_looks_like_command, (code, instead["run"])))):
            yield {"never": {"run": code}, "when": instead}


def _looks_like_command(code: str) -> bool:
    """A lone word such as `print` may as well be code, and a ban on running it would never be broken."""
    return (
        is_command(code) or code in _SHELL_TOOLS or bool(re.fullmatch(r"[a-z]\w*[ -]+[a-z][\w ./-]*", code))
    )


def _commands_omitted(text: str, programs: set[str], scope: Scope) -> Iterator[Fields]:
    """As in "you pushed without running make lint"."""
    for said in _OMITTED.finditer(text):
        rest = text[: said.start()] + " " + text[said.end() :]
        moment = next((run for run, named in _MOMENTS.items() if re.search(named, rest, re.I)), None)
        moment = command[1] if (command := _BEFORE_COMMAND.search(rest)) else moment
        for words in split(said[1] or said[2])[:1]:
            if (said[1] or _is_program(words[0], programs)) and (moment or "before" not in rest.lower()):
                yield {
                    "after": {"edit": scope.code(words[0])},
                    "must": {"run": required(words, scope.present.tasks)},
                    "before": {"run": moment} if moment else END,
                }
