"""`rematch backtest`"""

import math
from collections.abc import Iterator

import click

from rematch_git.cli.options import entry_ids, json_option, repository
from rematch_git.cli.output import print_json, print_table, say
from rematch_git.entries.evidence.backtest import SLOWEST, TRIALS
from rematch_git.output.numbers import counted
from rematch_git.workflows import backtest as workflow

_FEW_SESSIONS = 40


def _share(_context: click.Context, _parameter: click.Parameter, typed: str | None) -> float | None:
    if typed is None:
        return None
    try:
        share = float(typed.strip().removesuffix("%")) / (100 if "%" in typed else 1)
    except ValueError:
        share = math.nan
    if not 0 <= share <= 1:
        raise click.BadParameter("give a share from 0 to 1, such as 0.35 or 35%")
    return share


@click.command()
@click.argument("entry_id", metavar="[ID]", required=False, shell_complete=entry_ids)
@click.option(
    "--recurrence",
    metavar="SHARE",
    callback=_share,
    help="Suppose a mistake made in this share of matching sessions, in place of your real redirects.",
)
@click.option(
    "--trials",
    type=click.IntRange(1, 100_000),
    default=TRIALS,
    show_default=True,
    help="How many times each entry is tried.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="One seed gives one result.")
@json_option
def backtest(entry_id: str | None, recurrence: float | None, trials: int, seed: int, as_json: bool) -> None:
    """Show how each decision rule would judge a useless entry and a perfect one, in your sessions.

    The useless entry changes nothing. The perfect one prevents every recurrence, but not interrupts and
    errors that have other causes. Both match one session in four and have no class; with an ID they have
    that entry's trigger, class and expectation. Nothing is changed.

    \b
    Example:
      rematch backtest --recurrence 35%
    """
    result = workflow.backtest(repository(), entry_id, recurrence=recurrence, trials=trials, seed=seed)
    if as_json:
        print_json(result)
        return
    _print_forecasts(result)
    say("", *_notes(result))


def _print_forecasts(result: workflow.Backtest) -> None:
    say(*_setting(result), "")
    columns = ["kept", "retired", "dormant", "provisional", "kept_then_retired"]
    print_table(
        ["rule", "entry", *(column.replace("_", " ") for column in columns)],
        [
            [f.rule, f.entry, *(f"{getattr(f.endings, column):4.0%}" for column in columns)]
            for f in result.forecasts
        ],
    )


def _setting(result: workflow.Backtest) -> Iterator[str]:
    which = f" that match {result.entry} and did not have it" if result.entry else ""
    recurred = "its recurrence" if result.entry else "a revert, negation or mark"
    had, involving = f"had {recurred}", ""
    if result.expect:
        yield f"{result.entry} expects: {result.expect}."
        had, involving = "broke it or had a redirect in its class", " that involved its calls"
    yield (
        f"Of {result.sessions:,} sessions{which}, {result.recurrence:,} {had}, "
        f"and {result.harm:,} {'had ' * bool(result.expect)}an interrupt or a new error cluster{involving}."
    )
    if result.supposed_recurrence is not None:
        yield f"Suppose instead a recurrence in {result.supposed_recurrence:.0%} of sessions."
    yield (
        f"Status after {result.live_matches} matching sessions drawn from them ({result.matches_per_week:g} "
        f"a week, and {result.past_matches} in the past), over {counted(result.trials, 'trial')}:"
    )


def _notes(result: workflow.Backtest) -> Iterator[str]:
    yield f"A good rule keeps the perfect entry and not the useless one. Yours is `{result.rule}`."
    if not (result.recurrence if result.supposed_recurrence is None else result.supposed_recurrence):
        yield "With no recurrence to prevent, the two entries are the same; try `--recurrence 35%`."
    if result.matches_per_week < SLOWEST:
        yield "An entry that matches so seldom may be shelved before it can be judged."
    if result.sessions < _FEW_SESSIONS:
        yield f"{result.sessions} sessions are few, so take these shares as rough."
    if result.blocks:
        yield f"{result.entry} blocks, so rematch would ask you before it is retired or shelved."
    if result.warning:
        yield f"{result.warning}."
