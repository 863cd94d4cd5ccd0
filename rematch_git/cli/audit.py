"""`rematch audit`"""

from pathlib import Path

import click

from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import plural, print_json, print_table, say, warn
from rematch_git.core.entry import one_line
from rematch_git.core.secrets import redact
from rematch_git.core.times import day
from rematch_git.workflows import audit as workflow
from rematch_git.workflows.audit import Audit, AuditedRule

_FEW_SESSIONS = 20
_QUOTES = 3


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(readable=False))
@click.option("--explain", is_flag=True, help="Show what was looked for, and every correction.")
@json_option
def audit(files: tuple[str, ...], explain: bool, as_json: bool) -> None:
    """Hold the rule files that you already have against past sessions.

    For each rule: in how many sessions it applied, and in how many you still
    corrected the agent on it. Without FILE it reads AGENTS.md, CLAUDE.md and
    the rules of Cursor, Copilot and omp. It changes nothing.

    \b
    Examples:
      rematch import --history && rematch audit
      rematch audit AGENTS.md --explain
    """
    result = workflow.audit(repository(), files, Path.cwd())
    if as_json:
        print_json(result)
    elif not result.rules:
        say(
            *[]
            if result.problems
            else ["Found no rules. Name a file, as in `rematch audit docs/conventions.md`."]
        )
    elif not result.sessions:
        say(f"Found {plural(len(result.rules), 'rule')}, but no sessions; run `rematch import --history`.")
    else:
        _print(result, explain)
    for problem in result.problems:
        warn(problem)
    if result.problems:
        raise SystemExit(1)


def _print(result: Audit, explain: bool) -> None:
    rules = sorted(result.rules, key=lambda rule: (-rule.corrected, _always(rule), -rule.applied))
    never = [rule for rule in rules if not rule.applied]
    corrected = [rule for rule in rules if rule.corrected]
    say(
        f"{plural(len(rules), 'rule')} in {plural(result.sessions, 'session')}: you corrected the agent on "
        f"{len(corrected)}, and {len(never)} never applied.",
        "",
    )
    rows = [
        ("always" if _always(rule) else rule.applied, rule.corrected, _since(rule), _place(rule), rule.text)
        for rule in rules
    ]
    print_table(["applied", "corrected", "since written", "where", "rule"], rows, cut=["rule"])
    for rule in rules if explain else corrected:
        say("", f"{_place(rule)}  {rule.text}", *[f"  applies: {rule.applies_when}"] * explain)
        for said in rule.corrections[: None if explain else _QUOTES]:
            quote = one_line(redact(said.text))
            quote = quote if explain or len(quote) <= 100 else f"{quote[:99]}…"
            say(f'  {day(said.at)} {said.session[:8]} "{quote}" (shares: {", ".join(said.words)})')
    say("", "Sessions are matched by words, files and commands; --explain shows which.")
    if never:
        say("A rule about manner can apply without being named, so read one before you delete it.")
    if result.sessions < _FEW_SESSIONS:
        say(f"With fewer than {_FEW_SESSIONS} sessions, a zero says little.")


def _always(rule: AuditedRule) -> bool:
    return rule.applies_when == "always"


def _since(rule: AuditedRule) -> str:
    return f"{rule.corrected_since} of {rule.applied_since}" if rule.written else "-"


def _place(rule: AuditedRule) -> str:
    return f"{rule.source}:{rule.line}" if rule.line else rule.source
