"""Drafts lessons from a check, such as lint, that the user reports as failing in several sessions."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from rematch_git.entries.entry import Entry
from rematch_git.expectations.forms import END, Expectation, Order
from rematch_git.expectations.judge import judge
from rematch_git.learning.labels import class_name
from rematch_git.learning.motives import Motive
from rematch_git.rules.english.failures import Check, checks_reported, known_checks
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.spellings import is_command, required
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
        if len(reports) < SESSIONS or not (ways := _ways_to_run(check, digests, project())):
            continue
        expectation = Expectation.of(
            {
                "after": {"edit": project().code(ways[0].partition(" ")[0])},
                "must": {"run": ways},
                "before": {"run": "git push"} if check.name == "CI" else END,
            }
        )
        assert isinstance(expectation, Order)
        if sum(_was_left_out(expectation, m, digests[:number]) for number, m in reports.items()) >= 2:
            moment = "finish" if expectation.settled_at_end else "push"
            name = class_name(check.name)
            entry = Entry(
                id=f"{name}-before-{moment}",
                text=f"After you change code, run `{ways[0]}` before you {moment}.",
                expect=expectation,
                evidence=tuple(motive.evidence for motive in reports.values()),
            )
            yield Recurring(entry, f"you reported failing {check.name} in {len(reports)} sessions")


def _ways_to_run(check: Check, digests: Sequence[Digest], scope: Scope) -> tuple[str, ...]:
    """Return `run` patterns for the check. The first is the command that passed in the most sessions."""
    used: Counter[tuple[str, ...]] = Counter()
    for digest in digests:
        ran = (c.words for call in digest.calls if call.ending is Ending.OK for c in call.commands or ())
        heads = (tuple(takewhile(re.compile(r"\w[\w:-]*").fullmatch, words[:4])) for words in ran)
        used.update(dict.fromkeys(filter(None, (_as_far_as(check, head) for head in heads)), 1))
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
