"""The word lists in `languages/`, and which of them a text calls for."""

import pkgutil
import re
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

from rematch_git.sessions.classifier.phrases import Phrase
from rematch_git.sessions.classifier.prose import Prose, fold

_SCRIPTS = {
    "ja": re.compile("[\u3040-\u30ff]"),
    "zh": re.compile("[\u3400-\u9fff]"),
    "ko": re.compile("[\uac00-\ud7af]"),
    "ru": re.compile("[\u0400-\u04ff]"),
}


class Sense(StrEnum):
    """What a cue says about the input that holds it. Each is a section of a word list."""

    HARMLESS = "harmless"  # looks like an objection and is none; hides the cues inside it
    REVERT = "revert"
    NEGATION = "negation"
    ANSWER = "answer"  # a negation, unless the agent has just asked something
    CORRECTION = "correction"
    HINT = "hint"  # tone, or a word that bug reports and new tasks have too; never enough alone
    FAILURE = "failure"  # something is broken, which blames no choice of the agent's
    AGAINST = "against"  # assent, thanks or a new task


@dataclass(frozen=True, slots=True)
class Cue:
    sense: Sense
    points: int
    phrase: Phrase


@dataclass(frozen=True)
class Language:
    cues: tuple[Cue, ...]
    lasting: tuple[Phrase, ...]  # an instruction meant for later sessions too
    passing: tuple[Phrase, ...]  # one that is not, whatever else it says
    asks: tuple[Phrase, ...]  # the agent waits for an answer, without a question mark
    proposes: tuple[Phrase, ...]  # it says what it would do or is about to do
    admits: tuple[Phrase, ...]  # the agent owns up to a mistake
    slips: tuple[Phrase, ...]  # the user owns up to one
    tasks: tuple[Phrase, ...]  # a new one starts, so what follows is its terms
    praise: tuple[Phrase, ...]  # for the last one, without a "but"
    requests: tuple[Phrase, ...]  # a new task, if there was praise
    advice: tuple[Phrase, ...]  # the user asks for some
    chores: tuple[Phrase, ...]  # something in the project's history is to be taken back
    blames: tuple[Phrase, ...]  # the agent's work is meant, which overrides slips, tasks, advice and chores
    plain_words: frozenset[str]  # those that name no topic

    def cues_possible_in(self, prose: Prose) -> list[Cue]:
        index = self._places_by_key
        places = {place for key in index.keys() & prose.tokens for place in index[key]}.union(index[""])
        return [cue for place in sorted(places) if (cue := self.cues[place]).phrase.could_be_in(prose)]

    @cached_property
    def _places_by_key(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = defaultdict(list)
        for place, cue in enumerate(self.cues):
            for key in cue.phrase.keys or [""]:
                index[key].append(place)
        return index


def languages_of(prose: Prose) -> list[Language]:
    return [language(code) for code in codes_of(prose)]


def codes_of(prose: Prose) -> list[str]:
    """The languages of the scripts in a text, and the likeliest of those written in Latin letters."""
    scripts = () if prose.text.isascii() else _SCRIPTS.items()
    codes = [code for code, script in scripts if script.search(prose.text)]
    if "ja" in codes and "zh" in codes:
        codes.remove("zh")
    counts = {code: len(markers & prose.tokens) for code, markers in _markers().items()}
    most = max(counts.values())
    # A short text may hold only words that the Romance languages share.
    likeliest = ["en"] if counts["en"] == most else [code for code in counts if counts[code] == most]
    return [*codes, *likeliest]


@cache
def language(code: str) -> Language:
    sections = _sections(code)
    sets = {name: fold(choices) for name, _, choices in (line.partition(" = ") for line in sections["sets"])}

    def phrases(section: str) -> tuple[Phrase, ...]:
        return tuple(Phrase(line, sets) for line in sections[section])

    cues = [Cue(Sense.HARMLESS, 0, phrase) for phrase in phrases(Sense.HARMLESS)]
    for sense in Sense:
        if sense is not Sense.HARMLESS:
            rows = (line.split(maxsplit=1) for line in sections[sense])
            cues += (Cue(sense, int(points), Phrase(notation, sets)) for points, notation in rows)
    return Language(
        cues=tuple(cues),
        lasting=phrases("lasting"),
        passing=phrases("passing"),
        asks=phrases("asks"),
        proposes=phrases("proposes"),
        admits=phrases("admits"),
        slips=phrases("slips"),
        tasks=phrases("tasks"),
        praise=phrases("praise"),
        requests=phrases("requests"),
        advice=phrases("advice"),
        chores=phrases("chores"),
        blames=phrases("blames"),
        plain_words=_word_set(sections["plain words"]),
    )


@cache
def _markers() -> dict[str, frozenset[str]]:
    return {code: _word_set(lines) for code, lines in _sections("markers").items()}


def _word_set(lines: list[str]) -> frozenset[str]:
    return frozenset(fold(" ".join(lines)).split())


def _sections(name: str) -> dict[str, list[str]]:
    content = pkgutil.get_data(__name__, f"languages/{name}.txt") or b""
    sections: dict[str, list[str]] = defaultdict(list)
    title = ""
    for line in map(str.strip, content.decode().splitlines()):
        if line.startswith("== "):
            title = line.removeprefix("== ")
        elif line and not line.startswith("#"):
            sections[title].append(line)
    return sections
