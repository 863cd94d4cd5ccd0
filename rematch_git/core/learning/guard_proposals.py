"""Guards that rematch may propose: they match the offending call, and few other past calls."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rematch_git.core.digest import Deed, Digest
from rematch_git.core.entry import Guard
from rematch_git.core.guards import matches
from rematch_git.core.learning.motives import Motive
from rematch_git.core.learning.repeats import same_topic
from rematch_git.core.learning.subjects import subjects

FEW_CALLS = 2
FEW_SHARE = 0.01
CALLS_TRIED = 5_000
# A young clone has few past calls, so these stand in for them. They show up a pattern such as `.`.
_EVERYDAY = (
    Deed(0, "ls"),
    Deed(0, "git status"),
    Deed(0, "cat README.md"),
    Deed(0, paths=("README.md",), written="Hello"),
)
_FORBIDDING = (
    r"(?:don['’]?t|not|never|stop|avoid|no more|instead of)\s+(?:(?:ever|use|using|run|running)\s+)*`?"
)
_PROGRAM = re.compile(r"(?:^|[;&|(\n])\s*([a-z][\w-]*)(?: +([a-z][\w-]*)(?!\S))?")


@dataclass(frozen=True, slots=True)
class GuardTest:
    offending: int  # calls that it matches in the runs that were complained of
    others: int  # other calls that it matches, counted until they are too many
    calls: int
    everyday: bool

    @property
    def passed(self) -> bool:
        return self.offending > 0 and self.others <= _few(self.calls) and not self.everyday


def try_guard(guard: Guard, motives: Sequence[Motive], history: Iterable[Digest]) -> GuardTest:
    def hit(deed: Deed) -> bool:
        return matches(guard, deed.command, deed.paths, deed.written)

    calls = list(_other_calls(motives, history))[-CALLS_TRIED:]
    offending = sum(hit(deed) for motive in motives for deed in motive.deeds)
    others = 0
    for deed in calls if offending else ():
        others += hit(deed)
        if others > _few(len(calls)):
            break
    return GuardTest(offending, others, len(calls), any(map(hit, _EVERYDAY)))


def proposed_guard(
    motives: Sequence[Motive], history: Sequence[Digest], suggestion: Guard | None = None
) -> Guard | None:
    """A model's suggestion, or else a guard on a command that the complaint forbids, if it passes."""
    options = [*([suggestion] if suggestion else []), *dict.fromkeys(_forbidden_commands(motives))]
    return next((guard for guard in options[:4] if try_guard(guard, motives, history).passed), None)


def _few(calls: int) -> float:
    return max(FEW_CALLS, FEW_SHARE * calls)


def _forbidden_commands(motives: Sequence[Motive]) -> Iterator[Guard]:
    for motive in motives:
        for deed in reversed(motive.deeds):
            for program, verb in _PROGRAM.findall(deed.command):
                said = re.search(rf"(?i)\b{_FORBIDDING}{program}(?![\w-])(?: +([\w-]+))?", motive.text)
                # "Don't git push" forbids no `git add` of the same run.
                run_with = {
                    other for d in motive.deeds for p, other in _PROGRAM.findall(d.command) if p == program
                }
                if said and (said[1] == verb or said[1] not in run_with):
                    words = rf"{program}\s+{verb}" if verb else program
                    yield Guard("warn", command=rf"(^|[;&|(\n])\s*{words}\b")


def _other_calls(motives: Sequence[Motive], history: Iterable[Digest]) -> Iterator[Deed]:
    """Past calls, except in runs that drew this complaint."""
    topics = [subjects(motive.text).keys() for motive in motives]
    for digest in history:
        own = [motive.input for motive in motives if motive.digest.session == digest.session]
        if None in own:
            continue
        objections = {
            index
            for index, said in enumerate(digest.inputs)
            if index in own or (said.kind and any(same_topic(subjects(said.text), topic) for topic in topics))
        }
        yield from (deed for deed in digest.deeds if deed.after_input + 1 not in objections)
