"""`rematch audit --share`"""

from collections.abc import Iterator

from rematch_git.auditing.sharing import Shared, commit_shared, share, uncommitted_history
from rematch_git.base.times import day
from rematch_git.cli.output import print_json, report_commits, say, warn
from rematch_git.output.numbers import counted
from rematch_git.store.repository import Repository


def run(repo: Repository, *, commit: bool, as_json: bool) -> None:
    shared = share(repo)
    if as_json:
        print_json(shared)
    else:
        held = uncommitted_history(repo)
        say(*_lines(shared, held))
        if held and not commit:
            say("It is not committed. `rematch audit --share` or `rematch sync` commits it.")
    for each in shared.left_out:
        warn(f"nothing is shared for {each.entry}: {each.why}")
    if commit:
        committed = commit_shared(repo)
        report_commits(committed, as_json)
        if committed.commits and not as_json:
            say("Push it, or merge it by a pull request. `rematch audit` then shows this in every clone.")


def _lines(shared: Shared, held: list[str]) -> Iterator[str]:
    if shared.first and shared.last:
        days = " to ".join(dict.fromkeys(map(day, (shared.first, shared.last))))
        sessions = f"{counted(shared.sessions, 'session')}, from {days},"
        yield f"Added what {sessions} showed about {counted(shared.rules, 'tracked rule')}:"
        yield from (f"  {path}" for path in shared.files)
        if shared.known:
            yield f"The shared history already had {counted(shared.known, 'other session')} of this clone."
        yield "It holds outcomes, times, hosts and models under hashed ids, and no prompt, command or path."
    elif held:
        yield "Nothing is new since you last shared, which wrote:"
        yield from (f"  {path}" for path in held)
    elif shared.known:
        others = " for the other rules" if shared.left_out else ""
        sessions = counted(shared.known, "session")
        yield f"Nothing is new{others}: the shared history has this clone's {sessions}."
        yield "Share again after more sessions, or after a tracked rule has changed."
    elif shared.left_out:
        yield "Nothing was shared."
    else:
        yield "This clone has no sessions to share. `rematch` names the next step."
