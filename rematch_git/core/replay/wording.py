"""A replay's result in words, and the command that acts on it."""

from rematch_git.core.replay.result import Result
from rematch_git.core.replay.verdicts import Verdict, checks
from rematch_git.core.times import day


def setting(result: Result) -> str:
    return f"{result.model or 'the default model'} in {result.host}, {day(result.at)}"


def counts(result: Result) -> str:
    """The verdict's reason, and the runs that are not in it."""
    given, control = result.given, result.control
    parts = [result.because]
    if given.passed + given.failed + control.passed + control.failed and "the check" not in result.because:
        parts.append(checks(given, control))
    for count, what in (
        (given.no_occasion + control.no_occasion, "had no occasion"),
        (given.void + control.void, "void"),
    ):
        parts += [f"{count} more {what}"] if count else []
    return "; ".join(parts)


def summary(result: Result, outdated: bool) -> str:
    return f"{result.verdict}{', but outdated' * outdated} ({setting(result)}): {counts(result)}"


def next_step(result: Result, outdated: bool, is_entry: bool = True) -> str:
    """It ends with the command."""
    name = result.lesson
    again = f"rematch replay {name}" + " --verify CMD" * (result.judge == "verify")
    if outdated:
        return f"The lesson has changed since: `{again}`"
    if result.verdict is Verdict.INCONCLUSIVE:
        if result.runs_to_settle:
            return f"More runs may settle it: `{again} --runs {result.runs_to_settle}`"
        return f"More runs would hardly settle it. Write a task that tempts the agent: `{again} --task TEXT`"
    if result.verdict is Verdict.HELPS:
        return (
            f"Keep it. To exempt it from automatic decisions: `rematch pin {name}`"
            if is_entry
            else "Keep it. To see how it fares: `rematch audit`"
        )
    if result.verdict is Verdict.IGNORED:
        if result.judge == "verify":
            return (
                f"It did not mend the task. Reword it: `rematch edit {name}`"
                if is_entry
                else f"Reword it in {result.source}"
            )
        return (
            f"Reword it, or enforce it: `rematch edit {name} --enforce block`"
            if is_entry
            else f"Reword it in {result.source}, or enforce it: `rematch audit`"
        )
    why = "This model did without it, so it can go" if result.verdict is Verdict.NEEDLESS else "Take it out"
    return f"{why}: `rematch retire {name}`" if is_entry else f"{why}: delete it from {result.source}"
