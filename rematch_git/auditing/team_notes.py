"""What an audit says about the team's sessions."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from rematch_git.auditing.results import Audit
from rematch_git.output.numbers import counted

SHARE = "`rematch audit --share`"
_CAUSES_SHOWN = 3


def team_sentence(audit: Audit) -> str:
    if not (others := audit.team.others):
        return ""
    more = "more " if audit.sessions else ""
    return f" For tracked rules, Git holds the outcomes of {counted(others, f'{more}session')} of your team."


def team_notes(audit: Audit) -> Iterator[str]:
    if outdated := len({result.rule.id for result in audit.results if result.figures.outdated}):
        yield (
            f"Some shared sessions no longer count for {counted(outdated, 'rule')}, whose wording or "
            f"expectation has changed. Ask your teammates to run {SHARE} again."
        )
    if audit.team.unshared:
        yield (
            f"Your team lacks what {counted(audit.team.unshared, 'session')} of this clone showed about the "
            f"tracked rules. {SHARE} commits that, without prompts, commands or paths."
        )
    elif audit.team.is_waiting:
        yield f"What you last shared is not committed, so your team lacks it. {SHARE} commits it."
    by_cause = defaultdict(list)
    for each in audit.team.left_out:
        by_cause[each.why].append(each.entry)
    for why, (first, *more) in islice(by_cause.items(), _CAUSES_SHOWN):
        alike = f" The same holds for {counted(len(more), 'more rule')}." if more else ""
        yield f"{SHARE} holds back {first}: {why}.{alike}"
    if len(by_cause) > _CAUSES_SHOWN:
        yield f"It holds back {counted(len(audit.team.left_out), 'rule')} in all, and names each."
