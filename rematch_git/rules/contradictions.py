"""Contradictions between lessons, whether a rule file holds them or an entry. Silence beats a wrong one."""

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from rematch_git.core.entry import Entry
from rematch_git.core.expect.contradictions import contradiction, covers
from rematch_git.core.expect.expectation import Ban, Expectation, Order, Requirement
from rematch_git.core.expect.patterns import Pattern
from rematch_git.core.steps import Action
from rematch_git.rules.english.lexicon import phrases
from rematch_git.rules.english.reader import expectations_for
from rematch_git.rules.english.scope import Scope, language_in
from rematch_git.rules.english.sentences import CODE, SentenceReading, read
from rematch_git.rules.in_place import copies_of
from rematch_git.rules.rule import Rulebook, wording
from rematch_git.rules.spellings import is_command, split

_LONGEST = 4_000  # characters
_FIRMLY = r"^(?:(?:always|only|please|we|you must|you should|must) )*"
_END = r"(?: only| here| in this (?:repo\w*|project))?(?:$|[,:(—–]| [(—–-]| because )"
_PACKAGES = r"(?:all |new |the |any )?(?:packages|dependencies|deps)"
_HANDLE = r"(?:(?:add|install|manage|update|remove)(?:ing)?(?:,? and |, | or )?)+"
_MANAGER = re.compile(
    rf"{_FIRMLY}(?:{_HANDLE} {_PACKAGES} (?:only )?(?:with|using|via) ({CODE})"
    rf"|use ({CODE})(?: (?:to|for) (?:{_HANDLE} )?{_PACKAGES})?"
    rf"|(?:the )?package manager(?::| is) ({CODE})){_END}"
)
_MANAGERS = (
    {name: f"{name} install" for name in ("npm", "pnpm", "yarn", "bun")},
    {"pip": "pip install", "uv": "uv add", "poetry": "poetry add", "pipenv": "pipenv install"},
)
_ALWAYS = re.compile(rf"^(?:always|you must|must)(?: always)? (?:run|use) ({CODE}){_END}")
_THING = rf"{CODE}|[\w-]+(?: [\w-]+){{0,2}}?"
_CHOICE = re.compile(
    rf"{_FIRMLY}(?:use|prefer) ({_THING})((?: for [a-z ]+?)?)[ ,(—–-]+(?:and |but )?"
    rf"(?:never(?: use)?|not|instead of|rather than|over) ({_THING})((?: for [a-z ]+?)?)\)?{_END}"
)


@dataclass(frozen=True, slots=True)
class Stance:
    """What one rule or entry asks for, as far as code can tell."""

    text: str
    path: str
    line: int
    entry: Entry | None = None  # None for a rule
    reach: tuple[object, ...] = ()  # the files, or the part of the project, to which it is confined
    expects: tuple[Expectation, ...] = ()
    choices: frozenset[tuple[str, str, str]] = frozenset()  # what to use, what not, and for what
    lead: str = ""  # the start of `text` that comes from a heading or a lead-in

    @property
    def name(self) -> str:
        return f"the entry {self.entry.id}" if self.entry else f"{self.path}:{self.line}"

    @property
    def key(self) -> tuple[object, ...]:
        """It outlasts a move."""
        return self.entry.version if self.entry else wording(self.text), self.reach


@dataclass(frozen=True, slots=True)
class Conflict:
    asking: Stance
    banning: Stance
    thing: str

    @property
    def key(self) -> frozenset[object]:
        return frozenset((self.asking.key, self.banning.key))


def stances(book: Rulebook, entries: dict[str, Entry], scope: Scope) -> list[Stance]:
    """`entries` are those in use, by path. One in place speaks through its rule."""
    held = [
        (rule.id, entry.expect)
        for entry in entries.values()
        if entry.in_place and entry.expect
        for rule in copies_of(entry, book)
    ]
    found = []
    for rule in book.rules:
        above = " ".join(heading for heading in rule.headings if heading != rule.title).lower()
        part = (*phrases("scoping").findall(above), *re.findall(r"`[^`]*`|\S+/\S*", above))
        stance = Stance(rule.text, rule.source, rule.line, reach=(*sorted(rule.paths), *part), lead=rule.lead)
        given = tuple(expect for name, expect in held if name == rule.id)
        found.append(_read(stance, rule.headings, replace(scope, within=rule.paths), given))
    for path, entry in entries.items():
        if not entry.in_place:
            stance = Stance(entry.text, path, 1, entry, tuple(sorted(entry.trigger.paths)))
            found.append(_read(stance, (), scope, ()))
    return [stance for stance in found if stance.expects or stance.choices]


def conflicts(found: Iterable[Stance]) -> list[Conflict]:
    """A rule that several files repeat is reported once."""
    pairs = (_conflict(one, other) for one, other in combinations(found, 2) if _meet(one, other))
    return list({pair.key: pair for pair in reversed(list(filter(None, pairs)))}.values())[::-1]


def _conflict(one: Stance, other: Stance) -> Conflict | None:
    if found := contradiction(one.expects, other.expects):
        return Conflict(one, other, found.step) if found.first_asks else Conflict(other, one, found.step)
    reversed_choices = (thing for thing, rival, use in one.choices if (rival, thing, use) in other.choices)
    return next((Conflict(one, other, thing) for thing in sorted(reversed_choices)), None)


def _meet(one: Stance, other: Stance) -> bool:
    """Whether they speak to the same work. A lesson for one part may well make an exception."""
    if one.reach != other.reach or one.key == other.key:
        return False
    a, b = one.entry, other.entry
    if not a or not b:
        return True
    related = a.id in (b.replaces, b.sibling_of) or b.id in (a.replaces, a.sibling_of)
    apart = (a.branch and b.branch and a.branch != b.branch) or (
        a.families and b.families and set(a.families).isdisjoint(b.families)
    )
    return not (related or apart)


def _read(stance: Stance, headings: tuple[str, ...], scope: Scope, given: tuple[Expectation, ...]) -> Stance:
    own = (stance.entry.expect,) if stance.entry and stance.entry.expect else ()
    if len(stance.text) > _LONGEST:
        return replace(stance, expects=(*own, *given))
    reading = read(stance.text)
    compiled = (*given, *(() if own else expectations_for(stance.text, headings, scope)))
    is_firm = not any(phrases("hedging").match(heading) for heading in headings)
    plain = tuple(_plain_demands(reading)) if is_firm else ()
    language = language_in(" ".join(headings[-1:]).lower())
    return replace(
        stance,
        expects=(*own, *(_as_written(each, reading) for each in compiled), *plain),
        choices=frozenset(_choices(reading, language) if is_firm else ()),
    )


def _as_written(expectation: Expectation, reading: SentenceReading) -> Expectation:
    """The compiler accepts `pnpm test` for `npm test`, but it is the latter that the rule tells the agent."""
    if not isinstance(expectation, Requirement) or expectation.must.action is not Action.RUN:
        return expectation
    must = expectation.must
    written = [line for line in map(_one_command, reading.code) if line and covers(must, line)]
    return expectation.replacing(must=replace(must, values=tuple(written))) if written else expectation


def _plain_demands(reading: SentenceReading) -> Iterator[Expectation]:
    """These name no moment, so no session can be judged by them. They can still be contradicted."""
    for sentence in reading.sentences:
        if found := _MANAGER.search(sentence):
            name, *rest = reading.codes(found[0])[0].lower().split() or [""]
            for group in (
                group for group in _MANAGERS if name in group and rest in ([], ["install"], ["add"])
            ):
                # A bare "use bun" may mean the runtime, and uv has a pip of its own.
                if "packag" in sentence or "dep" in sentence or sentence.startswith(("always", "only")):
                    rivals = tuple(way for other, way in group.items() if other != name)
                    yield Ban(never=Pattern(Action.RUN, rivals), when=Pattern(Action.RUN, (group[name],)))
        if (found := _ALWAYS.search(sentence)) and (line := _one_command(reading.codes(found[1])[0])):
            yield Order(must=Pattern(Action.RUN, (line,)), before="end")


def _one_command(code: str) -> str | None:
    commands = split(code) if is_command(code) else []
    return shlex.join(commands[0]) if len(commands) == 1 and "|" not in code else None


def _choices(reading: SentenceReading, language: str) -> Iterator[tuple[str, str, str]]:
    def spelled(thing: str) -> str:
        return re.sub(CODE, lambda word: reading.codes(word[0])[0].lower(), thing)

    for sentence in reading.sentences:
        found = _CHOICE.search(sentence)
        if found and not re.search(r"\b(?:unless|except|if|when|in|for)\b", sentence[found.end() :]):
            yield spelled(found[1]), spelled(found[3]), language + found[2] + found[4]
