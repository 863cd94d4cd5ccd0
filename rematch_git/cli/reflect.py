"""`rematch reflect`"""

import click

from rematch_git.base.errors import RematchError
from rematch_git.base.plain import plain_line
from rematch_git.cli.options import commit_option, json_option, repository
from rematch_git.cli.output import print_json, report_commits, say
from rematch_git.learning.reflection_progress import ATTEMPTS, all_progress, forgive_failures
from rematch_git.learning.reflection_queue import reflect, suggest
from rematch_git.models.model_settings import chosen
from rematch_git.output.numbers import counted
from rematch_git.workflows.catch_up import catch_up
from rematch_git.workflows.committing import commit_decisions
from rematch_git.workflows.decide import decide


@click.command("reflect")
@click.option("--retry", is_flag=True, help="Also retry sessions on which the model failed three times.")
@commit_option
@json_option
def command(retry: bool, no_commit: bool, as_json: bool) -> None:
    """Draft entries from recent sessions now. rematch normally does this in the background.

    If you have chosen a model, rematch calls it at most three times for each session, and leaves further
    corrections for the next run. Without a model, corrections and failures that repeat become proposals.

    \b
    Example:
      rematch reflect
    """
    repo = repository()
    catch_up(repo)
    if retry:
        forgive_failures(repo)
    results = []
    for result in reflect(repo, typed=True):
        results.append(result)
        if not as_json and result.outcome != "failed":
            say(plain_line(f"{result.session[:8]}  {result.message}"))
    decide(repo)
    proposed = [proposal.id for proposal in suggest(repo)]
    if as_json:
        print_json({"reflections": results, "proposed": proposed})
    elif proposed or any(result.outcome == "proposed" for result in results):
        say(*(f"proposed {name}" for name in proposed), "See `rematch proposals`.")
    elif not results:
        without = (
            "No new correction repeats across sessions. With a `rematch model`, one correction is enough."
        )
        say("There is no new session to learn from." if chosen(repo) else without)
    stuck = sum(progress.given_up for progress in all_progress(repo).values())
    if stuck and not as_json and chosen(repo):
        say(f"The model failed {ATTEMPTS} times on {counted(stuck, 'session')}; `--retry` tries again.")
    if not no_commit:
        report_commits(commit_decisions(repo, typed=True), as_json)
    if results and results[-1].outcome == "failed":
        raise RematchError(results[-1].message)
