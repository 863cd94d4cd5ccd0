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
    help="Assume that the agent makes the mistake in this share of sessions, instead of using your "
    "real corrections.",
)
@click.option(
    "--trials",
    type=click.IntRange(1, 100_000),
    default=TRIALS,
    show_default=True,
    help="How many times each entry is tried.",
)
@click.option(
    "--seed",
    type=int,
    default=0,
    show_default=True,
    help="The random seed. The same seed gives the same result.",
)
@json_option
def backtest(entry_id: str | None, recurrence: float | None, trials: int, seed: int, as_json: bool) -> None:
    """Show how often each decision rule would judge an entry correctly, on sessions like yours.

    A decision rule is the method by which rematch keeps or retires entries. This command simulates many
    trials of two made-up entries under each rule. The useless entry has no effect. The perfect entry
    prevents every mistake, but you still interrupt the agent and tools still fail as often as before.

    Both entries apply to one session in four, and any undo or "no" of yours counts as their mistake. With
    an ID, they take that entry's trigger, class and expectation instead. The command changes nothing.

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
    recurred = (
        "the mistake that it is about"
        if result.entry
        else "a correction in which you said no, had work undone, or ran `rematch mark`"
    )
    had, involving = f"had {recurred}", ""
    if result.expect:
        yield f"{result.entry} expects: {result.expect}."
        had, involving = "broke it or needed your correction on that subject", " that involved its calls"
    yield (
        f"Of {result.sessions:,} sessions{which}, {result.recurrence:,} {had}, and {result.harm:,} "
        f"{'had ' if result.expect else ''}an interrupt or a run of new tool errors{involving}."
    )
    if result.supposed_recurrence is not None:
        yield (
            "The simulation assumes instead that the agent makes the mistake in "
            f"{result.supposed_recurrence:.0%} of sessions."
        )
    yield (
        f"rematch simulated {counted(result.trials, 'trial')} of each entry. Each trial drew "
        f"{result.live_matches} of these sessions at a pace of {result.matches_per_week:g} a week, and "
        f"had {result.past_matches} past ones to compare with. This is how the trials ended:"
    )


def _notes(result: workflow.Backtest) -> Iterator[str]:
    yield (
        "The useless entry has no effect, and the perfect one prevents every mistake. A good decision "
        f"rule keeps only the perfect one. Your policy uses `{result.rule}`."
    )
    if not (result.recurrence if result.supposed_recurrence is None else result.supposed_recurrence):
        yield (
            "These sessions show no mistake to prevent, so the two entries are the same. To assume "
            "one, try `--recurrence 35%`."
        )
    if result.matches_per_week < SLOWEST:
        yield "An entry that matches so seldom may be shelved before it can be judged."
    if result.sessions < _FEW_SESSIONS:
        yield f"With only {result.sessions} sessions to draw from, these percentages are rough."
    if result.blocks:
        yield f"{result.entry} blocks, so rematch would ask you before it is retired or shelved."
    if result.warning:
        yield f"{result.warning}."
