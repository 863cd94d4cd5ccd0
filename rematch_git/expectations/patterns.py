"""A pattern, such as `{run: git commit}`, says which steps a part of an expectation means."""

import posixpath
import re
import shlex
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache, lru_cache

from rematch_git.base.masking import masked
from rematch_git.base.regexes import found, matches_in
from rematch_git.sessions.meanings import Meaning, Reach, meanings_of
from rematch_git.sessions.predicate import matching_paths
from rematch_git.sessions.run_patterns import RunPattern
from rematch_git.sessions.session import SUBAGENT_TOOLS, Ending
from rematch_git.sessions.shell import Command, base_name
from rematch_git.sessions.steps import SUBAGENT, Action, Step, Steps, is_inside
from rematch_git.sessions.touches import How

SECONDS_PER_SEARCH = 0.25
TOP = "."  # among a pattern's folders, the top folder itself without those below it

_WILDCARD = re.compile(r"[*?\[{]")
_run_pattern = cache(RunPattern)


@cache
def _spellings(*patterns: str) -> tuple[str, ...]:
    """Stored sessions are masked, so a pattern that spells out a random id has to match its mask too."""
    return tuple(dict.fromkeys([*patterns, *map(masked, patterns)]))


@dataclass(frozen=True, slots=True)
class Pattern:
    action: Action
    values: tuple[str, ...]  # alternatives
    adds: str | None = None
    unless: str | None = None
    within: tuple[str, ...] = ()  # folders; with any, only steps in one of them match
    outside: tuple[str, ...] = ()  # folders in which no step matches
    passes: bool = False  # for a `must`: the command has to succeed
    new: bool | None = None  # for an edit: True if it has to create the file, False if the file has to exist
    others: "tuple[Pattern, ...]" = ()  # for a `must`: other steps that meet it too, written under `or`
    by: str | None = None  # "main" or "subagent", if it matters who took the step

    @property
    def needs_format_3(self) -> bool:
        is_narrowed = self.within or self.outside or self.passes or self.excluded or self.new is not None
        return bool(is_narrowed or self.others or self.is_about_who)

    @property
    def is_about_who(self) -> bool:
        """Whether it, or a pattern under its `or`, says who takes a step or which subagent is started."""
        return any(each.by or each._names_subagent for each in self.choices)

    @property
    def _names_subagent(self) -> bool:
        return self.action is Action.TOOL and any(value.lower().startswith(SUBAGENT) for value in self.values)

    @property
    def choices(self) -> "tuple[Pattern, ...]":
        """This pattern and those under its `or`. All other members look at this one alone."""
        return (replace(self, others=()), *self.others) if self.others else (self,)

    @property
    def excluded(self) -> tuple[str, ...]:
        """The globs that were written with `!` in front, whose files do not match."""
        is_glob = self.action in (Action.EDIT, Action.READ)
        return tuple(value[1:] for value in self.values if is_glob and value.startswith("!"))

    @property
    def included(self) -> tuple[str, ...]:
        """The values without those globs."""
        return tuple(value for value in self.values if value[0] != "!") if self.excluded else self.values

    def matches(self, step: Step) -> bool:
        """Ignores how the step ended. If `adds` or `unless` takes too long, the step does not match."""
        return (
            self._names(step)
            and (self.by is None or bool(step.thread) is (self.by == "subagent"))
            and (self.new is None or step.creates is self.new)
            and (self.adds is None or _adds(self.adds, step))
            and (not (self.within or self.outside) or self._is_placed(step))
            and (self.unless is None or search_step(self.unless, step) is False)
        )

    def forbids(self, step: Step, instead: "Pattern | None") -> bool:
        """Whether a ban on this pattern holds for a step that matches it.

        A runner may be just what the rule asks for: "never `pytest`, always `uv run pytest`".
        """
        reach = self._reach(step)
        if not reach:
            return True
        if reach is Reach.SCRIPTED:
            return False
        if instead:
            asked = instead._reach(step) if instead.matches(step) else None
            return asked is None or asked >= reach
        named = (each for each in map(_run_pattern, self.values) if each.reach(step.meanings) is not None)
        return reach is Reach.STARTED or not all(each.is_bare for each in named)

    def among(self, steps: Steps) -> list[Step]:
        """The steps that match, in order."""
        if self not in steps.matched:
            found = [step for step in self._candidates(steps) if self.matches(step)]
            if self.new is False:  # a file that this session made is still new to the project
                found = [step for step in found if step.place < steps.made_at.get(step.path, len(steps))]
            steps.matched[self] = found
        return list(steps.matched[self])

    def done_among(self, steps: Steps) -> list[Step]:
        """The steps that match and that really happened, in order."""
        return [step for step in self.among(steps) if step.done]

    def generated_among(self, steps: Steps) -> list[Step]:
        """The matching files that got a program's output. That is a change, but breaks no ban on edits."""
        made = (step for step in steps.unnamed if step.touch and step.touch.how is How.GENERATES)
        return [step for step in made if self.action is Action.EDIT and self.matches(step)]

    def unparsed_among(self, steps: Steps) -> list[Step]:
        """Steps that may or may not match, because the session does not show enough of them.

        They are commands that could not be parsed and that name one of its programs, pushes to an unknown
        branch, commits with an unseen message, edits or reads of files that cannot be named, and
        subagents of an unknown type.
        """
        if self._names_subagent:
            calls = (step for step in steps.by_action[Action.TOOL] if step.call.tool in SUBAGENT_TOOLS)
            return [step for step in calls if step.done and not step.subagent]
        if self.action in (Action.EDIT, Action.READ):
            return [step for step in self._maybe_touched(steps) if step.done]
        patterns = [_run_pattern(value) for value in self.values if self.action is Action.RUN]
        of_git = [each for each in patterns if each.names("git")]
        vague = [
            step
            for step in (steps.by_program.get("git", ()) if of_git else ())
            if step.done and not step.elsewhere and not self._names(step)
            if any(each.may_match(step.meanings) for each in of_git)
        ]
        # The shell works out the program, as in `$(which pytest)`.
        for program in (name for name in steps.by_program if "$" in name) if patterns else ():
            if any(
                each.names(word) for word in re.findall(r"[\w.+-]+", program.lower()) for each in patterns
            ):
                vague += [step for step in steps.by_program[program] if step.done]
        return vague + [
            step
            for step in steps.unparsed
            if step.call.ending is Ending.OK
            and any(each.names(word) for word in set(re.findall(r"[\w.+-]+", step.text)) for each in patterns)
        ]

    def only_in_script(self, step: Step) -> bool:
        """Whether the step matches only by a line of a script, which is not in the step's own text."""
        return self._reach(step) is Reach.SCRIPTED

    def may_include(self, other: "Pattern") -> bool:
        """Whether a command that is typed just as `other` says could match this, on some branch."""
        if not (self.action is other.action is Action.RUN):
            return False
        typed = (tuple(word.split("|")[0] for word in shlex.split(value)) for value in other.values)
        meanings = [each for words in typed for each in meanings_of(Command(words, "")) if not each.reach]
        return any(
            each.reach(meanings) is not None or each.may_match(meanings)
            for each in map(_run_pattern, self.values)
        )

    def unplaced_among(self, steps: Steps) -> list[Step]:
        """The steps that would match, except that their folder matters and is not known."""
        if not (self.within or self.outside):
            return []
        anywhere = replace(self, within=(), outside=())
        return [step for step in anywhere.among(steps) if not _paths_of(step)]

    def fields(self) -> dict[str, object]:
        """The mapping that an entry's file and JSON output hold."""
        value = self.values[0] if len(self.values) == 1 and "," not in self.values[0] else list(self.values)
        given: dict[str, object] = {self.action.value: value, "adds": self.adds, "unless": self.unless}
        given |= {"within": list(self.within) or None, "outside": list(self.outside) or None}
        given |= {"passes": self.passes or None, "new": self.new, "by": self.by}
        given["or"] = [each.fields() for each in self.others] or None
        return {key: part for key, part in given.items() if part is not None}

    def _is_placed(self, step: Step) -> bool:
        paths = _paths_of(step)
        is_within = (
            not self.within or _lies_in(paths, self.within) or (TOP in self.within and paths[:1] == [""])
        )
        return bool(paths) and is_within and not _lies_in(paths, self.outside)

    def _names(self, step: Step) -> bool:
        if self.action is Action.TOOL:
            names = [name.lower() for name in (step.call.tool, step.skill, step.subagent) if name]
            return any(fnmatchcase(name, value.lower()) for name in names for value in self.values)
        if self.action is not step.action:
            return False
        if self.action is Action.RUN:
            return self._reach(step) is not None
        return _covers(self.values, step.path)

    def _reach(self, step: Step) -> Reach | None:
        return _reach(self.values, step.meanings) if self.action is Action.RUN else None

    def _maybe_touched(self, steps: Steps) -> Iterable[Step]:
        for step in steps.unnamed:
            if step.action is self.action and _may_cover(self.values, step.path):
                yield step
        for step in steps.by_action[Action.EDIT] if self.adds else ():
            if step.partly_seen and self._names(step) and not self.matches(step):
                yield step
        if self.new is not None:
            yield from (step for step in replace(self, new=None).among(steps) if step.creates is None)

    def _candidates(self, steps: Steps) -> Iterable[Step]:
        if self.action is Action.TOOL:
            return steps.all
        programs = _programs(self.values) if self.action is Action.RUN else None
        if programs is None:
            return steps.by_action[self.action]
        by_place = {step.place: step for name in programs for step in steps.by_program.get(name, ())}
        return [by_place[place] for place in sorted(by_place)]


def search_step(expression: str, step: Step) -> bool | None:
    """Like `search`, in each of a step's texts."""
    results = [search(expression, text) for text in step.texts]
    return True if True in results else None if None in results else False


def _paths_of(step: Step) -> list[str]:
    """A step's file, or a command's folder and what its arguments would name there. Empty if not known."""
    if not step.command:
        return [step.path] if step.path else []
    if (folder := step.where.folder) is None:
        return []
    # A bare word, as in `npm run site`, is more often a name than a path.
    named = (word.rpartition("=")[2] for word in step.command.words[1:] if "/" in word)
    return [folder, *(posixpath.normpath(posixpath.join(folder, path)) for path in named)]


def _lies_in(paths: list[str], folders: tuple[str, ...]) -> bool:
    return any(f"{path}/".startswith(f"{folder}/") for path in paths for folder in folders)


def _adds(expression: str, step: Step) -> bool:
    """Text that was already on the lines that the edit replaces is not added."""
    if search_step(expression, step) is not True:
        return False
    if not (removed := step.edit and step.edit.removed) or search(expression, removed) is not True:
        return True
    new, old = (matches_in(expression, text, SECONDS_PER_SEARCH) or () for text in (step.text, removed))
    # Hosts' diffs do not all keep a line's indentation.
    return bool(Counter(map(str.strip, new)) - Counter(map(str.strip, old)))


def search(expression: str, text: str) -> bool | None:
    """Whether the regular expression is found in the text. None if the search takes too long."""
    written, *others = _spellings(expression)
    result = found(written, text, SECONDS_PER_SEARCH, multiline=True)
    if result is False and others:
        return found(others[0], text, SECONDS_PER_SEARCH, multiline=True) is True
    return result


@cache
def _programs(values: tuple[str, ...]) -> frozenset[str] | None:
    """The programs that the commands name. None if one has a `*`, and so could be any program."""
    named = [_run_pattern(value).programs for value in values]
    return None if None in named else frozenset(name for names in named for name in names or ())


@lru_cache(maxsize=100_000)
def _reach(values: tuple[str, ...], meanings: tuple[Meaning, ...]) -> Reach | None:
    programs = {base_name(meaning.words[0]) for meaning in meanings}
    reaches = (each.reach(meanings) for program in programs for each in _naming(values, program))
    return min((reach for reach in reaches if reach is not None), default=None)


@lru_cache(maxsize=10_000)
def _naming(values: tuple[str, ...], program: str) -> list[RunPattern]:
    return [each for each in map(_run_pattern, _spellings(*values)) if each.names(program)]


@lru_cache(maxsize=10_000)
def _may_cover(globs: tuple[str, ...], path: str) -> bool:
    """Whether the globs may match a file that is known only by its folder, or by another glob."""
    start, ending = _WILDCARD.split(path, maxsplit=1)[0], posixpath.splitext(path)[1]
    if not is_inside(path) or (start == path and ending):
        return _covers(globs, path)
    start += "/" if path and start == path else ""
    for glob in (glob.removeprefix("./").lstrip("/") for glob in globs if glob[0] != "!"):
        own_start = _WILDCARD.split(glob, maxsplit=1)[0] if "/" in glob.rstrip("/") else ""
        own_ending = posixpath.splitext(glob)[1]
        endings_differ = ending and own_ending and ending != own_ending
        if endings_differ and not _WILDCARD.search(ending + own_ending):
            continue
        if start.startswith(own_start) or own_start.startswith(start):
            return True
    return False


@lru_cache(maxsize=100_000)
def _covers(globs: tuple[str, ...], path: str) -> bool:
    return is_inside(path) and bool(matching_paths(globs, [path]))
