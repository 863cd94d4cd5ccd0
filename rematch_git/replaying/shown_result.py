"""A replay's result as every command shows it. This is its JSON too: add fields, never change one."""

from datetime import datetime

from msgspec import Struct

from rematch_git.base.plain import plain_line
from rematch_git.base.times import day
from rematch_git.entries.replay_results.result import ReplayResult
from rematch_git.entries.replay_results.runs import RunCounts
from rematch_git.entries.replay_results.verdicts import ReplayVerdict, checks


class Shown(Struct, frozen=True, rename={"given": "with", "control": "without"}):
    id: str
    rule: str | None  # the id of the rule in place that was tried
    text: str  # what the lesson said
    verdict: ReplayVerdict
    outdated: bool  # the entry has changed since
    because: str
    host: str
    model: str
    at: datetime
    p: float
    given: RunCounts
    control: RunCounts
    tokens: int
    advice: str
    command: str

    @classmethod
    def of(cls, result: ReplayResult, outdated: bool = False) -> "Shown":
        return cls(
            result.lesson,
            result.rule or None,
            result.text,
            result.verdict,
            outdated,
            _counts(result),
            result.host,
            result.model,
            result.at,
            result.p,
            result.given,
            result.control,
            result.tokens,
            *_next_step(result, outdated),
        )

    @property
    def name(self) -> str:
        """Return a name for people to read. A rule's id says nothing, so its first words are added."""
        words = plain_line(self.text.lstrip("-*+ "), 60)
        return f'{self.id} "{words}"' if self.id == self.rule else self.id

    @property
    def headline(self) -> str:
        return self.verdict + (" (outdated)" if self.outdated else "")

    @property
    def setting(self) -> str:
        return f"{self.model or 'the default model'} in {self.host}, {day(self.at)}"

    @property
    def summary(self) -> str:
        return f"{self.headline}: {self.because} ({self.setting})"

    @property
    def next(self) -> str:
        return f"{self.advice[:1].upper()}{self.advice[1:]}: `{self.command}`"


def _counts(result: ReplayResult) -> str:
    """Give the reason for the verdict, and count the runs that did not contribute to it."""
    given, control = result.given, result.control
    parts = [result.because]
    if (checked := checks(given, control)) not in result.because:
        parts.append(checked)
    others = {
        "without an occasion": given.no_occasion + control.no_occasion,
        "void": given.void + control.void,
    }
    return "; ".join([*parts, *(f"{count} more {what}" for what, count in others.items() if count)])


def _next_step(result: ReplayResult, outdated: bool) -> tuple[str, str]:
    name, is_entry = result.lesson, result.lesson != result.rule
    again = f"rematch replay {name}" + (" --verify CMD" if result.judge == "verify" else "")
    track = f"rematch audit --track {name}"
    look = f"rematch show {name}" if is_entry else f"rematch audit --rule {name}"
    if outdated:
        return (
            ("the entry has changed since", again)
            if is_entry
            else ("the rule has changed since; find its new id", "rematch audit --all")
        )
    match result.verdict:
        case ReplayVerdict.HELPS if result.given.failed > result.given.passed:
            return "the agent obeys it, but your check mostly failed; see whether obeying is the cause", look
        case ReplayVerdict.HELPS:
            return (
                "keep it, and see how it fares in real sessions",
                f"rematch why {name}" if is_entry else track,
            )
        case ReplayVerdict.IGNORED if result.judge == "verify":
            return "reword it", f"rematch edit {name}" if is_entry else look
        case ReplayVerdict.IGNORED:
            return (
                "reword it, or enforce it",
                f"{f'rematch edit {name}' if is_entry else track} --enforce warn",
            )
        case ReplayVerdict.INCONCLUSIVE if result.runs_to_settle:
            return "more runs may settle it", f"{again} --runs {result.runs_to_settle}"
        case ReplayVerdict.INCONCLUSIVE:
            return (
                "more runs would hardly settle it; write a task that tempts the agent",
                f"{again} --task TEXT",
            )
    needless = "this model did without it, so it can go if these tasks are the kind that it is for"
    why = "take it out" if result.verdict is ReplayVerdict.HURTS else needless
    if not is_entry:
        return f"{why}; delete the lines that this shows", look
    return why + ("; delete it from its file, then" if result.source else ""), f"rematch retire {name}"
