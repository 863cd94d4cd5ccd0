"""The cues in an input's own words, and the points that each earns there."""

from collections.abc import Callable
from dataclasses import dataclass

from rematch_git.sessions.classifier.excuses import excused_spans, is_own_slip
from rematch_git.sessions.classifier.language import Sense, languages_of
from rematch_git.sessions.classifier.prose import Prose

# People object first and explain afterwards, while a long brief is full of "do not" and "instead".
# Lengths are in characters of prose.
_FIRST_WORDS = 60
_OPENING = 280
_BRIEF = 900
# Weak cues add up in a short remark. In a long message they meet by chance.
_REMARK = 180
_CUES_COUNTED = 3
_OUTRIGHT = 11  # points


@dataclass(frozen=True, slots=True)
class CueMatch:
    sense: Sense
    points: float
    notation: str


class Wording:
    def __init__(self, text: str, *, answering: Callable[[], bool], agent_changed: bool) -> None:
        prose = Prose(text)
        self.findings = _those_that_count(_findings(prose, agent_changed=agent_changed, answering=answering))
        self._prose = prose
        self._support = _REMARK / max(_REMARK, len(prose.text))

    @property
    def is_own_slip(self) -> bool:
        return is_own_slip(self._prose)

    def points(self, *senses: Sense) -> float:
        """The strongest cue of these senses, with what the next ones add to it."""
        found = [finding.points for finding in self.findings if finding.sense in senses]
        return sum(found[:1]) + self._support * sum(found[1:_CUES_COUNTED])


def _findings(prose: Prose, *, agent_changed: bool, answering: Callable[[], bool]) -> list[CueMatch]:
    """Each cue once, strongest first. Words count for one cue only, and for a hint last."""
    cues = [cue for each in languages_of(prose) for cue in each.cues_possible_in(prose)]
    cues.sort(key=lambda cue: (cue.sense is not Sense.HARMLESS, cue.sense is Sense.HINT, -cue.points))
    taken = bytearray(len(prose.text))
    found = []
    excused = None  # worked out only when a cue needs it
    for cue in cues:
        starts = []
        for start, end in cue.phrase.spans(prose):
            if cue.points > 0:
                excused = excused_spans(prose, agent_changed=agent_changed) if excused is None else excused
                if any(start < last and first < end for first, last in excused):
                    continue
            if cue.sense is Sense.HARMLESS or taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                starts.append(start)
        if starts and cue.points:
            points = cue.points * _weight_at(starts[0], prose)
            if cue.sense is Sense.ANSWER and answering():
                points /= 2
            found.append(CueMatch(cue.sense, points, cue.phrase.notation))
    return sorted(found, key=lambda finding: -abs(finding.points))


def _those_that_count(findings: list[CueMatch]) -> list[CueMatch]:
    """Drop the cues that should not count.

    Only one hint counts, and none beside a report of failure. A report of failure is dropped beside an
    outright objection.
    """
    hints = [finding for finding in findings if finding.sense is Sense.HINT]
    failures = [finding for finding in findings if finding.sense is Sense.FAILURE]
    idle = hints if failures else hints[1:]
    if any(finding.points >= _OUTRIGHT and finding.sense is not Sense.ANSWER for finding in findings):
        idle += failures
    return [finding for finding in findings if finding not in idle]


def _weight_at(position: int, prose: Prose) -> float:
    length = len(prose.text)
    in_first_words = position < min(_FIRST_WORDS, prose.text.find("\n"))
    if in_first_words or length <= _OPENING:
        return 1
    if position < _OPENING:
        return 0.85 if length <= _BRIEF else 0.7
    return 0.6 if length <= _BRIEF else 0.25
