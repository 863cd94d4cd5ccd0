"""Drafts lessons from a command that keeps failing before the agent finds the one that works."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rematch_git.entries.entry import Entry, Evidence
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.measurement import measure
from rematch_git.learning.failing_checks import SESSIONS, Recurring
from rematch_git.learning.labels import class_name
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.session import Ending
from rematch_git.sessions.shell import Command
from rematch_git.sessions.steps import ToolCall

Words = tuple[str, ...]

_CALLS_AHEAD = 4
_NAME = re.compile(r"[a-z][\w:-]*")
_ASIDES = ("cd", "export", "echo", "ls", "cat", "pwd", "which", "grep", "rg", "find", "head", "tail", "sleep")


def wrong_commands(digests: Sequence[Digest]) -> Iterator[Recurring]:
    """Yield a lesson for each command that the agent had to replace or prepare for.

    `digests` are oldest first.
    """
    found: dict[tuple[str, str, bool], dict[str, None]] = defaultdict(dict)
    for digest in reversed(digests):
        for mend in _mends(digest):
            found[mend][digest.session] = None
    for (failed, helped, is_preparation), sessions in found.items():
        if len(sessions) < SESSIONS:
            continue
        if is_preparation:
            fields = {"must": {"run": helped}, "before": {"run": failed}}
            text, sequel = f"Run `{helped}` before `{failed}`.", f"passed after `{helped}`"
        else:
            fields = {"never": {"run": failed}, "when": {"run": helped}}
            text, sequel = f"Run `{helped}`, not `{failed}`, which fails here.", f"`{helped}` then worked"
        expectation = Expectation.of(fields)
        if _mostly_fails(expectation, digests):
            evidence = tuple(map(Evidence, sessions))
            entry = Entry(class_name(helped) or "", text, expect=expectation, evidence=evidence)
            yield Recurring(entry, f"in {len(sessions)} sessions `{failed}` failed, and {sequel}")


def _mends(digest: Digest) -> Iterator[tuple[str, str, bool]]:
    """Yield the command that failed, the one that helped, and whether that was a preparation, not a
    replacement.
    """
    calls = [call for call in digest.calls[digest.inherited_calls :] if call.command or call.edits]
    for at, call in enumerate(calls):
        if call.ending is not Ending.ERROR or not (failed := _only_command(call)):
            continue
        between: list[Words] = []
        for later in calls[at + 1 : at + 1 + _CALLS_AHEAD]:
            if later.edits:  # then the code was at fault, and not the command
                break
            if (
                later.thread != call.thread
                or later.ending is not Ending.OK
                or not (ran := _only_command(later))
            ):
                continue
            if ran.words == failed.words:
                if (
                    len(between) == 1
                    and _head(between[0])
                    and _head(ran.words) not in ("", _head(between[0]))
                ):
                    yield _head(ran.words), _head(between[0]), True
                break
            if swap := _swap(failed.words, ran.words):
                yield *swap, False
                break
            between.append(ran.words)


def _only_command(call: ToolCall) -> Command | None:
    commands = [c for c in call.commands or () if c.program not in _ASIDES and c.joint != "|"]
    return commands[0] if len(commands) == 1 else None


def _head(words: Words) -> str:
    head = words[: 3 if words[1:2] == ("run",) else 2]
    return " ".join(head) if all(map(_NAME.fullmatch, head)) else ""


def _swap(failed: Words, worked: Words) -> tuple[str, str] | None:
    """If two commands differ only in how they start, like `pytest -q` and `uv run pytest -q`, return both
    starts.
    """
    for kept in range(min(len(failed), len(worked)), 0, -1):
        if failed[-kept:] == worked[-kept:]:
            # A subcommand that they share is part of the lesson, as `npm test` may fail where `npm ls` works.
            shared = failed[-kept:][:1] if _NAME.fullmatch(failed[-kept]) else ()
            wrong, right = (*failed[:-kept], *shared), (*worked[:-kept], *shared)
            are_plain = all(re.fullmatch(r"-m|(?:\.?\w*/)*[a-z][\w:-]*", word) for word in (*wrong, *right))
            # Another subcommand of one program does another job.
            is_swap = wrong[:1] != right[:1] or right == (*wrong[:1], "run", *wrong[1:])
            return (" ".join(wrong), " ".join(right)) if wrong and right and are_plain and is_swap else None
    return None


def _mostly_fails(expectation: Expectation, digests: Sequence[Digest]) -> bool:
    """Whether the command failed at least twice as often as it worked, and in enough sessions."""
    broken = (each.judgement.broken for each in measure(expectation, digests))
    endings = [found[0].step.call.ending for found in broken if found and found[0].step]
    return endings.count(Ending.ERROR) >= max(SESSIONS, 2 * endings.count(Ending.OK))
