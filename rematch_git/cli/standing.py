"""`rematch`, without a command"""

from rematch_git.cli.output import say
from rematch_git.entries.decision import Status
from rematch_git.output.numbers import counted
from rematch_git.reporting.overview import standing
from rematch_git.store.repository import Repository

_FILES_NAMED = 3


def print_standing(repo: Repository) -> None:
    now = standing(repo)
    say(f"rematch is {'on' if now.on else 'not running'} in {repo.top}.")
    if now.rule_files:
        more = len(now.rule_files) - _FILES_NAMED
        files = ", ".join(now.rule_files[:_FILES_NAMED]) + (f" and {more} more" if more > 0 else "")
        say(f"  rule files  {files}" + (f" ({counted(now.tracked, 'check')} tracked)" if now.tracked else ""))
    if now.entries:
        names = {status: "on trial" if status is Status.PROVISIONAL else status for status in Status}
        say("  entries     " + ", ".join(f"{now.entries[s]} {names[s]}" for s in Status if s in now.entries))
    if now.on or now.sessions:
        read = f"; the audit has {now.read:,}, with the past ones" if now.read > now.sessions else ""
        say(f"  sessions    {now.sessions:,} counted since setup{read}")
    if now.trusted:
        say(f"Agents get the entries of commit {now.trusted[:7]}, until you run a plain `rematch init`.")
    say("")
    for number, step in enumerate(now.steps):
        say(f"{'Also' if number else 'Next'}: `{step.command}` {step.purpose}.")
    say("`rematch help` lists the commands.")
