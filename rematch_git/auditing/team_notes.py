"""What an audit says about the team's sessions."""

from collections.abc import Iterator

from rematch_git.auditing.results import Audit
from rematch_git.output.numbers import counted

SHARE = "`rematch audit --share`"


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
