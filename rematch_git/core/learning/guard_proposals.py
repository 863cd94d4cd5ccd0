"""Guards that rematch may propose: they match the offending call, and few other past calls."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rematch_git.core.digest import Digest
from rematch_git.core.entry import Guard
from rematch_git.core.guards import matches
from rematch_git.core.learning.motives import Motive
from rematch_git.core.learning.repeats import same_topic
from rematch_git.core.learning.subjects import subjects
from rematch_git.core.steps import Edit, ToolCall

FEW_CALLS = 2
FEW_SHARE = 0.01
CALLS_TRIED = 5_000
# A young clone has few past calls, so these stand in for them. They show up a pattern such as `.`.
_EVERYDAY = (
    *(ToolCall("bash", command=command) for command in ("ls", "git status", "cat README.md")),
    ToolCall("edit", edits=(Edit("README.md", "Hello"),)),
)
_FORBIDDING = (
    r"(?:don['’]?t|not|never|stop|avoid|no more|instead of)\s+(?:(?:ever|use|using|run|running)\s+)*`?"
)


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
    def hit(call: ToolCall) -> bool:
        return bool(matches(guard, call.command, call.edited, call.added))

    calls = list(_other_calls(motives, history))[-CALLS_TRIED:]
    offending = sum(hit(call) for motive in motives for call in motive.calls)
    others = 0
    for call in calls if offending else ():
        others += hit(call)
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
        commands = [command for call in reversed(motive.calls) for command in call.commands or ()]
        runs = [
            (c.program, "".join(w for w in c.words[1:2] if re.fullmatch(r"[a-z][\w-]*", w))) for c in commands
        ]
        for program, verb in runs:
            said = re.search(rf"(?i)\b{_FORBIDDING}{re.escape(program)}(?![\w-])(?: +([\w-]+))?", motive.text)
            # "Don't git push" forbids no `git add` of the same run.
            if said and (said[1] == verb or (program, said[1]) not in runs):
                words = rf"{program}\s+{verb}" if verb else program
                yield Guard("warn", command=rf"(^|[;&|(\n])\s*{words}\b")


def _other_calls(motives: Sequence[Motive], history: Iterable[Digest]) -> Iterator[ToolCall]:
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
        yield from (
            call for call in digest.calls if (call.command or call.edits) and call.input + 1 not in objections
        )
