"""Moments: the prompts of past sessions after which an expectation had an occasion."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rematch_git.entries.replay_results.verdicts import USUAL_RUNS
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.judge import Conduct, together
from rematch_git.expectations.measurement import judge_session
from rematch_git.replaying.treatment import Treatment
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.session import Via

TOKENS_PER_TURN = 25_000  # a guess, where no session tells: the hosts' own instructions are most of it
_MOST_MOMENTS = 12


class LeftOut(StrEnum):
    """Why a moment cannot be played again."""

    COMPLAINT = "it is the complaint, or follows it"
    MID_RUN = "it was typed while the agent worked"
    SAYS_IT = "the prompt states what is being tested"
    GONE = "its transcript is gone"
    OTHER_HOST = "it continues a conversation that another agent held"
    NO_CUT = "its transcript cannot be cut there"
    NO_COMMIT = "its commit is not in this clone"
    UNCLEAN = "the working tree had uncommitted changes then"
    COMMAND = "an earlier command changed files"
    EDITS = "earlier edits cannot be made again"
    DIFFERS = "its files differ from what the agent read"


class Unusable(Exception):
    def __init__(self, why: LeftOut) -> None:
        self.why = why


@dataclass(frozen=True, slots=True)
class Moment:
    digest: Digest
    input: int
    broken: bool = False
    occasions: int = 1  # in its turn, up to the first that was broken
    calls: int = 0  # likewise
    is_told: bool = False  # the user had objected to an earlier turn that broke it

    @property
    def name(self) -> str:
        return f"{self.digest.session}#{self.input}"

    @property
    def tokens(self) -> int:
        """What one run from here may cost, going by the session's own turns."""
        return (self.calls + 1) * (self.digest.tokens // self.digest.turns or TOKENS_PER_TURN)


def moments_for(lesson: Treatment, digests: Iterable[Digest]) -> list[Moment]:
    """Broken ones first, and among them the cheapest."""
    found = [moment for digest in digests for moment in _moments(lesson, digest)]
    return sorted(found, key=_rank)


def _rank(moment: Moment) -> tuple[bool, int, bool, float]:
    return not moment.broken, moment.tokens, moment.input > 0, -moment.digest.at.timestamp()


def room_for(runs: int) -> int:
    """How many tasks to use. With fewer than two pairs of runs for each, the test loses much of its power."""
    return min(_MOST_MOMENTS, max(1, runs // 4))


def usual_price(expectation: Expectation, digests: Iterable[Digest]) -> int:
    """The tokens of a usual replay if every moment can be restored, or 0 if there is no moment."""
    found = [moment for digest in digests for moment in _occasions([expectation], digest)]
    usable = sorted((moment for moment in found if not _obstacle_in_session(moment)), key=_rank)
    best = chosen(usable, room_for(USUAL_RUNS))
    return USUAL_RUNS * sum(moment.tokens for moment in best) // len(best) if best else 0


def chosen(usable: Sequence[Moment], most: int) -> list[Moment]:
    """Where the agent did right by itself, a run is likely to show nothing. So few such join broken ones."""
    broken = sum(moment.broken for moment in usable)
    return list(usable[: min(most, broken + broken // 2 or most)])


def obstacle(lesson: Treatment, moment: Moment) -> LeftOut | None:
    """As far as the record of the session tells."""
    said = moment.digest.inputs[moment.input]
    complaints = [at for at in _complaints(lesson, moment.digest) if at > 0]
    if any(at <= moment.input for at in complaints):
        return LeftOut.COMPLAINT
    return _obstacle_in_session(moment) or (LeftOut.SAYS_IT if lesson.is_in(said.text) else None)


def _obstacle_in_session(moment: Moment) -> LeftOut | None:
    said = moment.digest.inputs[moment.input]
    if said.kind or moment.is_told:
        return LeftOut.COMPLAINT
    return None if said.via is Via.PROMPT else LeftOut.MID_RUN


def _moments(lesson: Treatment, digest: Digest) -> Iterator[Moment]:
    if not lesson.expects:
        # Only its evidence tells where such a lesson was wanted: at the prompt before each complaint.
        for at in _complaints(lesson, digest):
            if 0 < at < len(digest.inputs):
                yield Moment(digest, at - 1, True, calls=sum(call.input == at - 1 for call in digest.calls))
    else:
        yield from _occasions(lesson.expects, digest)


def _occasions(expects: Sequence[Expectation], digest: Digest) -> Iterator[Moment]:
    turns = defaultdict(list)
    for occasion in together(judge_session(each, digest) for each in expects).occasions:
        turns[occasion.step.call.input if occasion.step else 0].append(occasion)
    told = len(digest.inputs)
    for at, occasions in sorted(turns.items()):
        breaks = [number for number, each in enumerate(occasions, 1) if each.conduct is not Conduct.FOLLOWED]
        count = breaks[0] if breaks else len(occasions)
        step = None if any(each.settled_at_end for each in expects) else occasions[count - 1].step
        calls = digest.calls[: step.number + 1] if step else digest.calls
        yield Moment(digest, at, bool(breaks), count, sum(call.input == at for call in calls), at >= told)
        if breaks and any(said.kind for said in digest.inputs[at + 1 : at + 2]):
            told = min(told, at + 1)


def _complaints(lesson: Treatment, digest: Digest) -> list[int]:
    return [e.input for e in lesson.evidence if e.session == digest.session and e.input is not None]
