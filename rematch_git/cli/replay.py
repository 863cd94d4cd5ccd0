"""`rematch replay`"""

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from rematch_git.base.errors import RematchError
from rematch_git.base.plain import plain_text
from rematch_git.cli import replay_text
from rematch_git.cli.options import commit_option, entry_ids, json_option, repository
from rematch_git.cli.output import print_json, report_commits, warn
from rematch_git.entries.replay_results.result import ReplayResult
from rematch_git.entries.replay_results.runs import Run
from rematch_git.entries.replay_results.verdicts import MOST_RUNS
from rematch_git.replaying.plan import FEWEST_RUNS, Options, Plan, plans
from rematch_git.replaying.series import NoVerdict, close, replay
from rematch_git.replaying.shown_result import Shown
from rematch_git.store.repository import Repository
from rematch_git.workflows.committing import commit_changes

_USUAL = Options()


def _cap(flag: str, name: str, least: int, most: int | None, about: str) -> Callable[[Any], Any]:
    default = getattr(_USUAL, name)
    return click.option(
        flag,
        name,
        type=click.IntRange(least, most),
        default=default,
        metavar="N",
        help=f"{about} Default: {default}.",
    )


def _allow(flag: str, name: str, metavar: str, about: str) -> Callable[[Any], Any]:
    return click.option(flag, name, metavar=metavar, multiple=True, help=f"{about} Repeatable.")


@click.command("replay")
@click.argument("names", metavar="[ID]...", nargs=-1, shell_complete=entry_ids)
@click.option(
    "--all", "everything", is_flag=True, help="Replay every entry and rule that has an expectation."
)
@click.option("--host", help="The agent to run. Default: the one with most sessions here.")
@click.option("--model", help="The model, by the name that the agent uses. Default: the agent's own choice.")
@click.option(
    "--task",
    "tasks",
    metavar="TEXT",
    multiple=True,
    help="Use this prompt instead of tasks from past sessions. Repeatable.",
)
@click.option(
    "--setup", metavar="CMD", help="Run this command to prepare each clone. It may use the network."
)
@click.option(
    "--verify", metavar="CMD", help="Run this command after each run. Exit code 0 means that the run passed."
)
@_cap(
    "--runs",
    "runs",
    FEWEST_RUNS,
    MOST_RUNS,
    "The most runs for an entry or rule, counting those with it and those without.",
)
@_cap("--jobs", "jobs", 1, 16, "How many runs to do at the same time.")
@_cap("--timeout", "timeout", 1, 43_200, "The most seconds for a run.")
@_cap("--max-tokens", "most_tokens", 1, None, "The most tokens for a run, cached ones too.")
@click.option(
    "--budget",
    type=click.IntRange(1),
    metavar="N",
    help="Plan only as many runs as N tokens pay for, and stop before they are spent.",
)
@_allow("--allow-host", "allow_hosts", "HOST[:PORT]", "Let runs connect to this host too.")
@_allow("--allow-read", "allow_paths", "PATH", "Let runs read this file or folder too.")
@_allow("--allow-env", "allow_variables", "NAME", "Give runs this environment variable too.")
@click.option(
    "--no-sandbox", "unconfined", is_flag=True, help="Run without a sandbox, if none works on this machine."
)
@click.option("--dry-run", is_flag=True, help="Show the tasks, cost and sandbox, and start no agent.")
@click.option("--yes", "-y", is_flag=True, help="Spend the tokens without asking.")
@commit_option
@json_option
def command(
    names: tuple[str, ...],
    everything: bool,
    dry_run: bool,
    yes: bool,
    no_commit: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Play past tasks again with an entry or rule and without it, and say whether it helps.

    ID names an entry, or a rule by its id or as FILE:LINE. rematch starts your own agent with your login,
    in scratch clones, so this spends tokens. If you press Ctrl-C, run the same command again to resume.

    \b
    Examples:
      rematch replay use-pnpm
      rematch replay CLAUDE.md:12 --task "Add the date-fns package."
      rematch replay --all --model haiku --dry-run
    """
    if bool(names) == everything:
        raise click.UsageError("Name an entry or a rule, or give --all.")
    if not all(text.strip() for text in given["tasks"]):
        raise click.UsageError("--task is empty.")
    repo = repository()
    planned = plans(repo, names, Options(**given))
    ready = [plan for plan in planned if plan.tasks]
    if dry_run and as_json:
        print_json(replay_text.plan_fields(repo, planned))
        return
    for line in replay_text.plan_lines(repo, planned):
        click.echo(plain_text(line), err=as_json)
    if dry_run:
        return
    if not ready:
        raise RematchError(
            "there is no task; write one with --task, or bring in sessions: `rematch import --history`"
        )
    ready[0].require_runnable()
    if not yes and not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise RematchError("a replay spends tokens, and there is no terminal to ask in; give --yes")
    if not (yes or click.confirm("Go on?", err=True)):
        click.echo("Nothing was run.", err=as_json)
        return
    _carry_out(repo, planned, no_commit, as_json)


def _carry_out(repo: Repository, planned: Sequence[Plan], no_commit: bool, as_json: bool) -> None:
    done: list[ReplayResult] = []
    paths: list[str] = []
    failures: list[str] = []
    try:
        for plan in (plan for plan in planned if plan.tasks):
            try:
                with _progress(repo, plan) as on_run:
                    result, path = replay(repo, plan, on_run, warn)
            except NoVerdict as error:
                failures.append(str(error))
                if len(failures) > len(done) + 1:  # then the fault is hardly with one lesson
                    break
                continue
            done.append(result)
            paths.append(path)
    except KeyboardInterrupt:
        failures.append("stopped; the finished runs are kept, and the same command resumes")
    if not failures:
        close(repo, planned)
    if not no_commit:
        report_commits(commit_changes(repo, paths), as_json)
    if as_json:
        print_json({"results": list(map(Shown.of, done))})
    elif done:
        replay_text.show_results(done)
    for failure in failures[:-1]:
        warn(failure)
    if failures:
        raise RematchError(failures[-1])


@contextmanager
def _progress(repo: Repository, plan: Plan) -> Iterator[Callable[[Run], None]]:
    """On standard error: a line for each run, and in a terminal a bar. A hang-up or `kill` is Ctrl-C here."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    # nohup leaves one ignored.
    ends = [each for each in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(each) != signal.SIG_IGN]
    handlers = [signal.signal(number, signal.default_int_handler) for number in ends]
    try:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            bar = progress.add_task(
                plan.lesson.id, total=2 * plan.pairs, completed=sum(map(bool, plan.made(repo)))
            )

            def on_run(run: Run) -> None:
                progress.advance(bar)
                console.print(replay_text.run_line(plan, run))

            yield on_run
    finally:
        for number, handler in zip(ends, handlers, strict=True):
            signal.signal(number, handler)
