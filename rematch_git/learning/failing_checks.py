"""Drafts lessons from a check, such as lint, that the user reports as failing in several sessions."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from rematch_git.entries.entry import Entry
from rematch_git.expectations.forms import END, Expectation, Order
from rematch_git.expectations.judge import judge
from rematch_git.learning.labels import class_name
from rematch_git.learning.motives import Motive
from rematch_git.rules.code_blocks import CODE_SPAN
from rematch_git.rules.english.failures import Check, checks_reported, known_checks
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.spellings import is_command, required, split
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.session import Ending

SESSIONS = 3
_SESSIONS_BACK = 3


@dataclass(frozen=True, slots=True)
class Recurring:
    entry: Entry
    note: str  # the evidence in a line


def reported_failures(digests: Sequence[Digest], project: Callable[[], Scope]) -> Iterator[Recurring]:
    """Yield a lesson for each check that the agent skipped before at least two reports.

    `digests` are oldest first.
    """
    said = [
        (number, Motive.at(digest, index), checks)
        for number, digest in enumerate(digests)
        for index, each in enumerate(digest.inputs)
        if (checks := checks_reported(each.text))
    ]
    for check in known_checks():
        reports = {number: motive for number, motive, checks in reversed(said) if check in checks}
        if len(reports) < SESSIONS or not (command := _command_named(check, reports.values())):
            continue
        if not (ways := required(command, project().contents.tasks)):
            continue
        expectation = Expectation.of(
            {
                "after": {"edit": project().code(ways[0].partition(" ")[0])},
                "must": {"run": ways},
                "before": {"run": "git push"} if check.name == "CI" else END,
            }
        )
        assert isinstance(expectation, Order)
        # The agent did not leave the check out if it ran it in another way.
        any_way = replace(expectation.must, values=(*ways, *_ways_to_run(check, digests, project())))
        widened = replace(expectation, must=any_way)
        if sum(_was_left_out(widened, m, digests[:number]) for number, m in reports.items()) >= 2:
            moment = "finish" if expectation.settled_at_end else "push"
            name, line = class_name(check.name), " ".join(command)
            entry = Entry(
                id=f"{name}-before-{moment}",
                text=f"After you change code, run `{line}` before you {moment}.",
                expect=expectation,
                evidence=tuple(motive.evidence for motive in reports.values()),
            )
            note = f"you reported failing {check.name} in {len(reports)} sessions, where `{line}` came up"
            yield Recurring(entry, note)


def _command_named(check: Check, reports: Iterable[Motive]) -> tuple[str, ...]:
    """The command that at least two reports name, or that the agent ran in answer to them.

    CI runs elsewhere, so what the agent ran next is only its guess at what CI does.
    """
    named: Counter[tuple[str, ...]] = Counter()
    for report in reports:
        typed = [words for code in CODE_SPAN.findall(report.text) for words in split(code)]
        ran = [c.words for call in report.calls_after for c in call.commands or () if check.name != "CI"]
        named.update(_that_run(check, [*typed, *ran]))
    return next((words for words, count in named.most_common(1) if count >= 2), ())


def _that_run(check: Check, commands: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Each of these commands that runs the check, once and without its arguments."""
    heads = (tuple(takewhile(re.compile(r"\w[\w:-]*").fullmatch, words[:4])) for words in commands)
    return list(dict.fromkeys(filter(None, (_as_far_as(check, head) for head in heads))))


def _ways_to_run(check: Check, digests: Sequence[Digest], scope: Scope) -> tuple[str, ...]:
    """Return `run` patterns for the check. The first is the command that passed in the most sessions."""
    used: Counter[tuple[str, ...]] = Counter()
    for digest in digests:
        ran = (c.words for call in digest.calls if call.ending is Ending.OK for c in call.commands or ())
        used.update(_that_run(check, ran))
    usual = [words for words, _ in used.most_common(3)]
    # A pattern for `lint` already matches `lint:full`.
    own = (words for words in usual if (*words[:-1], words[-1].rpartition(":")[0]) not in usual)
    spellings = (required(words, scope.contents.tasks) for words in own)
    return tuple(dict.fromkeys(way for ways in spellings for way in ways))


def _as_far_as(check: Check, head: tuple[str, ...]) -> tuple[str, ...]:
    """Cut a command after the word that names the check.

    Returns nothing for lookalikes, such as `npm ci` for CI.
    """
    at = next((at for at, word in enumerate(head) if word.partition(":")[0] in check.commands), None)
    if at is None or head[0] in ("git", "gh", "docker") or not is_command(head[0]):
        return ()
    is_task = head[:at] in (("make",), ("just",)) or (at == 2 and head[1] == "run")
    if (check.name == "CI" and not is_task) or {"add", "install", "i"} & set(head[:at]):
        return ()
    if head[at] in ("ruff", "golangci-lint"):
        return head[: at + 2] if head[at + 1 : at + 2] in (("check",), ("run",)) else ()
    return head[: at + 1]


def _was_left_out(expectation: Order, report: Motive, earlier: Sequence[Digest]) -> bool:
    """Whether the agent skipped the check.

    If the report came before any edit, the previous sessions are looked at.
    """
    if any(call.edited for call in report.calls_before):
        return report.shows_broken(expectation)
    at_end = replace(expectation, before=END)
    return any(judge(at_end, digest.steps).broken for digest in earlier[-_SESSIONS_BACK:])
