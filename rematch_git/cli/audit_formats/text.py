"""An audit in a terminal."""

import shutil
import sys
from collections import Counter
from dataclasses import replace

import click

from rematch_git.cli.audit_formats.cards import (
    CAUTION,
    Card,
    by_urgency,
    card_of,
    cards_of,
    place_of,
    text_of,
)
from rematch_git.cli.audit_formats.summary import Cost, basis, costs, headline, per_session, remarks
from rematch_git.cli.output import coloured, print_table, say
from rematch_git.cli.report_formats.document import counted
from rematch_git.core.plain import plain_line
from rematch_git.core.rulebook.audited import Audit, AuditedRule

FIRST_SCREEN = 60  # lines
_WIDEST = 140
_COLOURS = {"bad": "red", "good": "green", "open": "blue"}
_SECTIONS = 3
_NOTES = 4


def print_first_screen(audit: Audit) -> None:
    cards = cards_of(audit)
    head = [headline(audit), basis(audit)]
    dearest = [cost for cost in costs(audit) if cost.always][:_SECTIONS]
    foot = ["", per_session(audit.tokens_per_session) or "No host in use loads these files by itself."]
    foot += [*map(_cost, dearest), "", *list(remarks(audit))[-_NOTES:]]
    foot += [CAUTION] if any(card.rule and card.rule.before.sessions for card in cards) else []
    foot += ["`rematch audit --all` lists every rule; `--rule ID` shows one, and corrects what it expects."]
    shown = _fitted(cards, FIRST_SCREEN - len(head) - len(foot) - 2)
    say(*head)
    for card in shown:
        _print_card(card)
    if left := Counter(card.finding for card in cards) - Counter(card.finding for card in shown):
        say("", f"And {', '.join(f'{count} more {finding}' for finding, count in left.items())}.")
    elif not cards and audit.sessions:
        say("", "Nothing is stale, and no rule that code can check has had an occasion.")
    say(*foot)


def _fitted(cards: list[Card], room: int) -> list[Card]:
    chosen = {}
    for at in by_urgency(cards):
        card = cards[at]
        if card.finding not in ("ignored", "works"):
            most = 1 if card.finding == "stale" else 2
            caveats = tuple(fact for fact in card.facts if fact.is_caveat)
            others = tuple(fact for fact in card.facts if not fact.is_caveat)
            card = replace(card, facts=(*others[:most], *caveats))
        if (lines := 2 + len(card.facts) + bool(card.advice)) <= room:
            chosen[at], room = card, room - lines
    return [chosen[at] for at in sorted(chosen)]


def print_everything(audit: Audit, explain: bool) -> None:
    say(headline(audit), basis(audit))
    cards = cards_of(audit, everything=True, examples=3 if explain else 1)
    unchecked = [rule for rule in audit.rules if rule.finding == "unchecked"]
    cards += [card_of(rule, 3) for rule in unchecked if rule.dropped]
    for card in cards:
        _print_card(card, cut=False)
    if unchecked:
        say("", "Unchecked:")
        rows = [_row(rule) for rule in sorted(unchecked, key=lambda rule: rule.kind != "instruction")]
        print_table(["id", "where", "kind", "tokens", "rule"], rows, cut=["rule"])
    say("", per_session(audit.tokens_per_session))
    sections = [
        (
            cost.tokens,
            "always" if cost.always else "on demand or never",
            cost.instructions,
            cost.place,
            cost.heading,
        )
        for cost in costs(audit)
    ]
    print_table(["tokens", "loaded", "instructions", "where", "section"], sections, cut=["section"])
    say("", *remarks(audit), CAUTION)


def print_rule(rule: AuditedRule) -> None:
    say(f"{place_of(rule)}, about {counted(rule.tokens, 'token')}", "", rule.text)
    _print_card(replace(card_of(rule, 3), text=rule.kind), cut=False)
    if rule.expect:
        from rematch_git.core.expect.expectation import Expectation
        from rematch_git.core.expect.wording import in_words

        say("", f"In full: {in_words(Expectation.of(rule.expect))}")
    flags = "--never, --must, --before and the other flags of `rematch add`"
    say("", f"To correct it, add {flags}; or --reject, or --reset.")


def _row(rule: AuditedRule) -> tuple[object, ...]:
    return (rule.id, place_of(rule), rule.kind, rule.tokens, plain_line(text_of(rule), _WIDEST))


def _print_card(card: Card, cut: bool = True) -> None:
    width = _width() if cut else None
    title = plain_line(f"{card.place} {card.text}", width and width - len(card.finding) - 2)
    finding = click.style(card.finding, _COLOURS.get(card.tone), bold=True) if coloured() else card.finding
    click.echo(f"\n{finding}  {title}")
    say(*(f"  {fact.label:<9}{plain_line(fact.text, width and width - 11)}" for fact in card.facts))
    if card.advice:
        say(f"  {'do':<9}{plain_line(card.advice)}" + f": {card.command}" * bool(card.command))


def _cost(cost: Cost) -> str:
    about = f"{cost.place} {cost.heading}, with {counted(cost.instructions, 'instruction')}"
    return f"  {cost.tokens:>7,}  {plain_line(about, _width() - 11)}"


def _width() -> int:
    return min(_WIDEST, max(80, shutil.get_terminal_size().columns)) if sys.stdout.isatty() else _WIDEST
