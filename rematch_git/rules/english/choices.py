"""Reads demands that no session can be judged by, but that another rule can contradict.

"Use tabs, not spaces" names no step, and "always run `make lint`" names no moment.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rematch_git.expectations.forms import END, Ban, Expectation, Order
from rematch_git.expectations.patterns import Pattern
from rematch_git.rules.english.lexicon import any_of, phrases
from rematch_git.rules.english.sentences import CODE, PlainText
from rematch_git.rules.spellings import single_command
from rematch_git.sessions.steps import Action

_FIRMLY = rf"^(?:{any_of('firm-openings')} )*"
_END = r"(?: only| here| in this (?:repo\w*|project))?(?:$|[,:(—–]| [(—–-]| because )"
_PACKAGES = r"(?:all |new |the |any )?(?:packages|dependencies|deps)"
_HANDLE = r"(?:(?:add|install|manage|update|remove)(?:ing)?(?:,? and |, | or )?)+"
_MANAGER = re.compile(
    rf"{_FIRMLY}(?:{_HANDLE} {_PACKAGES} (?:only )?(?:with|using|via) ({CODE})"
    rf"|use ({CODE})(?: (?:to|for) (?:{_HANDLE} )?{_PACKAGES})?"
    rf"|(?:the )?package manager(?::| is) ({CODE})){_END}"
)
# For each language, its package managers and how each installs a package.
_MANAGERS = (
    {name: f"{name} install" for name in ("npm", "pnpm", "yarn", "bun")},
    {"pip": "pip install", "uv": "uv add", "poetry": "poetry add", "pipenv": "pipenv install"},
)
_ALWAYS = re.compile(rf"^(?:always|you must|must)(?: always)? (?:run|use) ({CODE}){_END}")
_THING = rf"{CODE}|[\w-]+(?: [\w-]+){{0,2}}?"
_CHOICE = re.compile(
    rf"{_FIRMLY}(?:use|prefer) ({_THING})((?: for [a-z ]+?)?)[ ,(—–-]+(?:and |but )?"
    rf"(?:never(?: use)?|{any_of('instead-of')}) ({_THING})((?: for [a-z ]+?)?)\)?{_END}"
)


@dataclass(frozen=True, slots=True, order=True)
class EitherOr:
    """As in "use tabs, not spaces, for Go"."""

    wanted: str
    unwanted: str
    purpose: str  # the language or the work for which it holds; empty if it holds for all

    def reversed(self) -> "EitherOr":
        return EitherOr(self.unwanted, self.wanted, self.purpose)


def choices(prose: PlainText, language: str) -> Iterator[EitherOr]:
    """`language` is the one that the rule's heading names, if any."""
    for sentence in prose.sentences:
        found = _CHOICE.search(sentence)
        if found and not phrases("choice-conditions").search(sentence[found.end() :]):
            yield EitherOr(prose.spelled(found[1]), prose.spelled(found[3]), language + found[2] + found[4])


def standing_orders(prose: PlainText) -> Iterator[Expectation]:
    """Read "install packages with X" as a ban on other managers, and "always run X" as a required step."""
    for sentence in prose.sentences:
        # A bare "use bun" may mean the runtime, and not the package manager.
        is_clear = "packag" in sentence or "dep" in sentence or sentence.startswith(("always", "only"))
        if is_clear and (found := _MANAGER.search(sentence)):
            yield from _other_managers_banned(prose.codes(found[0])[0])
        if (found := _ALWAYS.search(sentence)) and (line := single_command(prose.codes(found[1])[0])):
            yield Order(must=Pattern(Action.RUN, (line,)), before=END)


def _other_managers_banned(code: str) -> Iterator[Ban]:
    name, *rest = code.lower().split() or [""]
    for group in _MANAGERS:
        if name in group and rest in ([], ["install"], ["add"]):
            others = tuple(way for other, way in group.items() if other != name)
            yield Ban(never=Pattern(Action.RUN, others), when=Pattern(Action.RUN, (group[name],)))
