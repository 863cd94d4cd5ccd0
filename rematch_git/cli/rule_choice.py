"""What each decision rule would do in the user's sessions, and the choice that `init` offers."""

import click

from rematch_git.cli.backtest import print_backtest
from rematch_git.cli.output import say
from rematch_git.core.decision_rules import COMPARE, TABLE
from rematch_git.store.repository import Repository
from rematch_git.workflows.backtest import TooFewSessions, backtest

_TRIALS = 200  # a few points of error, for an answer within a second or two


def ask_for_rule(repo: Repository) -> str | None:
    """None when there are too few sessions to go by."""
    try:
        result = backtest(repo, trials=_TRIALS)
    except TooFewSessions:
        return None
    say("", "A decision rule says which entries are kept. Here is each on a useless and a perfect entry.")
    print_backtest(result)
    [lost] = [f.endings.retired for f in result.forecasts if (f.rule, f.entry) == (TABLE.name, "perfect")]
    recommended = lost > 0.5
    say(
        "",
        f"Recommended: compare. The table would retire {lost:.0%} of perfect entries, for harm not their own."
        if recommended
        else "Recommended: the table. It decides in a few sessions, and spares most perfect entries here.",
        "Compare judges against sessions without the entry: slower, but background harm cancels out.",
        "An entry with `expect` answers only for harm that involves its calls, either way.",
    )
    return (COMPARE if click.confirm("Use `rule: compare`?", default=recommended) else TABLE).name
