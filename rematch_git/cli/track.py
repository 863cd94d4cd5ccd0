"""`rematch audit --track`"""

from rematch_git.cli.output import plural, print_json, report_commits, say, warn
from rematch_git.core.errors import RematchError
from rematch_git.core.expect.wording import in_words
from rematch_git.core.rulebook.audited import Audit
from rematch_git.core.rulebook.measuring import shortened
from rematch_git.hosts import host_named
from rematch_git.store.repository import Repository
from rematch_git.workflows.audit import rule_named
from rematch_git.workflows.committing import commit_entries
from rematch_git.workflows.tracking import track

_STATES = {
    "tracked": "is tracked at",
    "changed": "is updated, and tracked at",
    "unchanged": "is tracked already, at",
}


def track_rules(
    repo: Repository, audit: Audit, names: list[str], enforce: str | None, no_commit: bool, as_json: bool
) -> None:
    results = track(repo, audit, names, enforce)
    if not results:
        raise RematchError("no rule has an expectation to count; `rematch audit --all` lists the rules")
    library = repo.view().library
    if as_json:
        print_json(results)
    for result in results:
        if not result.id:
            warn(f"{result.rule} at {result.place} is not tracked: {result.message}")
        elif not as_json:
            state = f"{result.id} {_STATES[result.outcome]} {result.place}"
            say("; ".join(filter(None, (state, result.message))) + ".")
            if expect := library[result.id].entry.expect:
                say(f"  expects: {in_words(shortened(expect))}")
            rule = rule_named(audit, result.rule)
            for host in map(host_named, rule.not_loaded_by):
                say(f"  {host.title} does not load {rule.source}; its sessions are counted once it does.")
    done = [result.id for result in results if result.id and result.outcome != "unchanged"]
    if done and not as_json:
        say("The rule stays in its file. rematch counts the sessions from now on: `rematch ls`.")
    if done and not no_commit:
        subject = f"rematch: track {done[0] if len(done) == 1 else plural(len(done), 'rule')}"
        body = "".join(f"{result.id}: {result.place}\n" for result in results if result.id in done)
        report_commits(commit_entries(repo, done, f"{subject}\n\n{body}"), as_json)
    if any(result.outcome == "refused" for result in results):
        raise SystemExit(1)
