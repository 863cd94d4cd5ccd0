"""`rematch init`"""

import sys

import click

from rematch_git.cli.history import read_history_at_init
from rematch_git.cli.options import commit_option, json_option
from rematch_git.cli.output import print_json, report_commits, say, warn, warn_of
from rematch_git.entries.deciding.decision_rules import RULES
from rematch_git.hosts import HOSTS, setups
from rematch_git.rules.files.rulebook import rule_file_names
from rematch_git.setup import ci_jobs, installing
from rematch_git.store.location import POLICY
from rematch_git.store.repository import Repository
from rematch_git.workflows.policy import change_policy


@click.command()
@click.option(
    "--host",
    "hosts",
    multiple=True,
    type=click.Choice(list(HOSTS)),
    help="Connect this agent. By default, every agent that is installed.",
)
@click.option(
    "--no-hooks",
    is_flag=True,
    help="Install no Git hooks, and connect only the agents that you name with --host.",
)
@click.option("--no-builtins", is_flag=True, help="Start without the built-in entries.")
@click.option(
    "--history/--no-history",
    default=None,
    help="Read your agents' past sessions (the default), or not. This clone remembers the choice.",
)
@click.option(
    "--rule",
    type=click.Choice(list(RULES)),
    help="How rematch decides to keep or retire an entry. Default: checked.",
)
@click.option(
    "--ci", "forge", type=click.Choice(["github", "gitlab"]), help="Add a CI job that checks pull requests."
)
@click.option("--weekly", is_flag=True, help="With --ci: also add a job that audits your rules every week.")
@click.option("--ci-source", metavar="URL", help="The URL or path from which that job installs rematch.")
@click.option(
    "--trust",
    "trusted",
    metavar="REV",
    help="For an agent in CI: give it the entries of REV and enforce them, whatever is checked out. "
    "This changes no file of the repository.",
)
@commit_option
@json_option
def init(
    hosts: tuple[str, ...],
    no_hooks: bool,
    no_builtins: bool,
    history: bool | None,
    rule: str | None,
    forge: str | None,
    weekly: bool,
    ci_source: str | None,
    trusted: str | None,
    no_commit: bool,
    as_json: bool,
) -> None:
    """Set up this repository, this clone and your agents.

    It says what it changed, commits its own files, and is safe to repeat. Each teammate runs it once.

    It also reads your agents' past sessions of this repository, so that entries can be compared with them.
    What you wrote in them stays in this clone.

    \b
    Examples:
      rematch init --host omp --host claude-code --ci github --weekly
      rematch init --host claude-code --trust origin/main
    """
    if (ci_source or weekly) and not forge:
        raise click.UsageError(f"{'--weekly' if weekly else '--ci-source'} needs --ci.")
    if trusted is not None:
        if not hosts or forge or rule or history or no_builtins:
            raise click.UsageError(
                "--trust needs --host, and does not go with --ci, --rule, --history or --no-builtins."
            )
        _init_unattended(trusted, hosts, as_json)
        return
    source = ci_source and ci_jobs.checked_source(ci_source)
    repo, changes = Repository.open(), installing.SetupChanges()
    chosen = list(hosts) or ([] if no_hooks else setups.detected())
    asking = sys.stdin.isatty() and sys.stdout.isatty() and not as_json
    installing.set_up_repository(repo, changes, builtins=not no_builtins)
    if rule:
        _set_rule(repo, rule, changes)
    if forge:
        installing.set_up_forge(repo, forge, changes, source, weekly=weekly)
    installing.set_up_hooks(repo, changes, wanted=not no_hooks)
    installing.set_up_hosts(chosen, changes)
    if not as_json:
        unchanged = "The files of an earlier `rematch init` are not committed yet." if changes.paths else ""
        say(*changes.summary or [unchanged or "Everything was set up already."])
    # History comes before the first admissions, which freeze what they are compared with.
    read = read_history_at_init(repo, history, as_json)
    committed = installing.finish(repo, changes, commit=not no_commit)
    advice = _adapter_advice(chosen)
    rule_files = _rule_files(repo)
    if rule_files and not (asking and changes.lines):
        advice.append(
            f"Next: `rematch audit` says which rules in {rule_files} work, which are ignored, and what they "
            "cost."
        )
    elif not rule_files and repo.journal.digests(latest=1):
        advice.append("Next: `rematch audit` looks for mistakes that your agents repeat.")
    elif not rule_files and all(entry.builtin for entry in repo.view().library.entries):
        advice.append(
            "Next: write your rules in a CLAUDE.md or AGENTS.md, and work with your agent as usual. "
            "`rematch audit` then says which of them work."
        )
    if as_json:
        told = {"changes": changes.lines + read, "problems": changes.problems, "advice": advice}
        print_json({**told, "commits": committed.commits})
    report_commits(committed, as_json)
    if advice and not as_json:
        say("", *advice)
    warn_of(repo.view().problems)
    for problem in changes.problems:
        warn(problem)
    if rule_files and asking and changes.lines:
        _offer_audit(repo, rule_files)
    if changes.problems:
        sys.exit(1)


def _init_unattended(revision: str, hosts: tuple[str, ...], as_json: bool) -> None:
    """It fails if the agent would run without its entries, since nobody is there to notice that."""
    repo, changes = Repository.open(), installing.SetupChanges()
    installing.set_up_unattended(repo, revision, changes)
    installing.set_up_hosts(hosts, changes, with_skill=False)
    installing.finish(repo, changes, commit=False)
    problems = changes.problems or [line for host in hosts for line in setups.diagnose(host, repo.top)]
    if as_json:
        print_json({"changes": changes.lines, "problems": problems, "advice": [], "commits": []})
    else:
        say(*changes.summary)
    for problem in problems:
        warn(problem)
    if problems:
        sys.exit(1)


def _rule_files(repo: Repository) -> str:
    names = rule_file_names(repo)
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1} more files"


def _offer_audit(repo: Repository, rule_files: str) -> None:
    from rematch_git.cli.audit import print_first_screen

    if click.confirm(f"\nSee which rules in {rule_files} work, and what they cost?", default=True):
        print_first_screen(repo)
    else:
        say("`rematch audit` shows it at any time.")


def _set_rule(repo: Repository, rule: str, changes: installing.SetupChanges) -> None:
    if rule != repo.view().policy.rule:
        change_policy(repo, "rule", rule, installing.MESSAGE)
        changes.tell(f"Set `rule: {rule}` in {POLICY}.")
        if POLICY not in changes.paths:
            changes.paths.append(POLICY)


def _adapter_advice(hosts: list[str]) -> list[str]:
    steps = [problem for host in hosts if setups.installed(host) for problem in setups.diagnose(host)]
    steps += [skill.why_left_alone() for skill in map(setups.skill_of, hosts) if skill.is_the_users()]
    if not any(map(setups.installed, HOSTS)):
        steps.append(
            f"No agent is connected yet. To connect one, run `rematch init --host {'|'.join(HOSTS)}`."
        )
    return steps
