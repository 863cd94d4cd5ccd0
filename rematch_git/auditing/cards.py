"""Which cards an audit has, in what order, and with what advice. `card_facts.py` words their evidence."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rematch_git.auditing.card_facts import bars_of, evidence_of, line_to_look_at
from rematch_git.auditing.mistake_cards import mistake_cards
from rematch_git.auditing.results import Audit, Failing, Result
from rematch_git.base.plain import plain_line
from rematch_git.base.private_text import private as masked
from rematch_git.base.times import day
from rematch_git.expectations.measurement import Breaks
from rematch_git.hosts import host_named
from rematch_git.output.blocks import Card, Fact
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Code
from rematch_git.rules.code_blocks import on_one_line
from rematch_git.rules.findings import FINDINGS, Remedy
from rematch_git.rules.rule import Rule

_LONG_LEAD = 48  # characters
_LONG_RULE = 240
VERDICTS = ("ignored", "works")  # each of these has a card of its own, which no list leaves out
_ORDER = {name: at for at, name in enumerate(FINDINGS)}
_ALWAYS_SHOWN = (
    "but",
    "team",
    "changed",
    "counted",
    "cost",
    "also",
    "checks",
    "failed",
    "tracked",
    "do",
    "command",
)  # the facts that a shortened card keeps


def cards_of(audit: Audit, *, everything: bool = False, examples: int = 1) -> list[Card]:
    """In the order of the findings' table. `everything` adds repeats, and rules of which little is known."""
    by_id = {result.id: result for result in audit.results}

    def is_private(result: Result) -> bool:
        return result.rule.source in audit.private_files

    def is_shown(result: Result) -> bool:
        if result.change and result.change.revert:
            return True
        if everything:
            return result.finding.tone != "quiet" or bool(
                result.expectation or result.expects.dropped or result.replays
            )
        if result.expects.same_as:  # it has a card only for a finding of its own, such as a stale name
            return result.finding.tone != "quiet"
        # Two rules that ask the same can have different findings if they were written on different days.
        original = by_id[result.repeats or result.id]
        if result.finding.name in VERDICTS and result.finding is not original.finding:
            return True
        # A shared document leaves private cards out, so one of them cannot stand for a team's rule.
        if result.repeats and (is_private(result) or not is_private(by_id[result.repeats])):
            return False
        is_broken_in_git = result.git and result.git.since and result.git.since.broken
        return result.finding.tone != "quiet" or bool(
            result.figures.since.sessions or result.replays or is_broken_in_git
        )

    shown = sorted(filter(is_shown, audit.results), key=_worst_first)
    by_rule: dict[str, list[Result]] = defaultdict(list)
    for result in sorted(shown, key=_most_telling_first):
        by_rule[result.rule.id].append(result)
    failing = _failing_commands(audit)
    cards = [
        _rule_card(audit, by_rule[rule] or [by_id[rule]], failing.get(rule, ()), examples)
        for rule in dict.fromkeys([*by_rule, *failing])
    ]
    labelled = {(card.label, card.place) for card in cards}
    verdicts = (card_of(audit, result, examples) for result in shown if result.finding.name in VERDICTS)
    cards += [card for card in verdicts if (card.label, card.place) not in labelled]
    cards += [card for search in _OTHER_FINDINGS for card in search(audit)]
    cards += mistake_cards(audit, everything=everything)
    return sorted(cards, key=lambda card: _ORDER[card.label])


def _rule_card(audit: Audit, results: Sequence[Result], failing: Sequence[Failing], examples: int) -> Card:
    """A rule's first result has the most urgent finding, and gives the card its label and its advice."""
    first, *others = results
    others = [other for other in others if other.finding.name not in VERDICTS]
    more = [*map(_failure, failing), *(fact for other in others for fact in _further_demand(other))]
    checks = [
        each.finding.name for each in audit.results if each.rule.id == first.rule.id and each.expectation
    ]
    if len(checks) > 1 + len(others):
        findings = ", ".join(f"{count} {name}" for name, count in Counter(checks).most_common())
        more.append(Fact("checks", f"The rule has {len(checks)}: {findings}."))
    if places := [each.rule.place for each in audit.results if _is_repeat(each, first.rule.id)]:
        more.append(Fact("repeated", f"at {', '.join(places)}"))
    for result in results:
        if result.change and result.change.revert:
            remedy = FINDINGS["worse"].advice(result.change.revert)
            return _card(audit, result, "worse", evidence_of(result, examples), remedy)
    if failing and first.finding.tone != "bad":
        remedy = FINDINGS["failing"].advice(failing[0].session[:8])
        return _card(audit, first, "failing", [*more, *evidence_of(first, examples)], remedy)
    return card_of(audit, first, examples, more)


def _is_repeat(result: Result, rule_id: str) -> bool:
    return result.id == result.rule.id and rule_id in (result.expects.same_as, result.copy_of)


def _further_demand(result: Result) -> Iterator[Fact]:
    """It gives figures and no finding, so that a card never says both `ignored` and `works`."""
    figures = result.figures
    if not result.expectation:
        outcome = result.expects.dropped or "not checked"
    elif result.gone or result.dead_globs:
        outcome = f"there is no {' or '.join(f'`{name}`' for name in (*result.gone, *result.dead_globs))}"
    elif figures.since.sessions:
        before = f", and in {figures.before} before" if figures.before.sessions else ""
        outcome = f"broken in {figures.since} sessions{before}"
    else:
        outcome = "no occasion yet"
    yield Fact("also", f"{result.id}, {outcome}: {result.expect_words}".removesuffix(": "))


def _most_telling_first(result: Result) -> tuple[int, int, int]:
    """Among one rule's checks. Of those without a serious finding, one that sessions tested says most."""
    since = (
        result.figures.since if result.record.sees_obeying or result.figures.since.broken else Breaks(0, 0)
    )
    if result.finding.tone in ("bad", "good"):
        return _ORDER[result.finding.name], 0, 0
    return len(_ORDER), -since.broken, -since.sessions


def _worst_first(result: Result) -> tuple[bool, float, int]:
    """A model's expectation is less sure, so it comes last. Adding 4 keeps 1 of 1 from outranking 9 of 10."""
    since = result.figures.since
    return result.expects.author == "model", -since.broken / (since.sessions + 4), -since.sessions


def by_urgency(cards: Sequence[Card]) -> list[int]:
    """The cards' indexes, for choosing a few. Each serious finding gets one card before any gets a second."""

    seen, ranks = Counter[str](), []
    for card in cards:
        ranks.append(seen[card.label])
        seen[card.label] += 1

    def urgency(at: int) -> tuple[bool, int]:
        rank = ranks[at]
        is_first_good_one = cards[at].tone == "good" and not rank
        return cards[at].tone != "bad" and not is_first_good_one, rank

    return sorted(range(len(cards)), key=urgency)


def shortened_card(card: Card) -> Card:
    """For the first screen, where a rule that is ignored or works keeps the most evidence."""
    most = {"ignored": None, "works": None, "misleading": None, "mistake": None, "stale": 1}.get(
        card.label, 2
    )
    evidence = [fact for fact in card.facts if fact.label not in (*_ALWAYS_SHOWN, "by model")][:most]
    if most and evidence and evidence[-1].label in ("broke it", "kept it"):  # not without its session
        evidence.pop()
    facts = [fact for fact in card.facts if fact in evidence or fact.label in _ALWAYS_SHOWN]
    return replace(card, facts=facts, brief=True)


def card_of(audit: Audit, result: Result, examples: int = 1, more: Sequence[Fact] = ()) -> Card:
    card = _card(audit, result, result.finding.name, [*evidence_of(result, examples), *more], _remedy(result))
    is_worse = result.change and result.change.revert
    return replace(card, bars=[] if result.dead_globs or is_worse else bars_of(result.figures))


def text_of(rule: Rule) -> str:
    """The rule on one line. A long lead-in would leave no room for its own words, so that is cut."""
    own = on_one_line(rule.own_words) or rule.text
    own = re.sub(r" # [^`]*`", "`", own)  # the comments of a code block
    lead = rule.lead if len(rule.lead) <= _LONG_LEAD else "…"
    return plain_line(masked(f"{lead} {own}").replace("**", ""), _LONG_RULE)


def _card(audit: Audit, result: Result, finding: str, facts: Sequence[Fact], remedy: Remedy) -> Card:
    rule = result.rule
    return Card(
        finding,
        FINDINGS[finding].tone,
        f"{rule.source}:{line_to_look_at(result)} {result.id}",
        text_of(rule),
        [*facts, *_advice(remedy)],
        private=rule.source in audit.private_files,
    )


def _remedy(result: Result) -> Remedy:
    """A replay is an experiment, so its advice outranks what past sessions suggest."""
    if not result.replays or result.gone or result.dead_globs:
        return result.finding.advice(result.record)
    latest = result.replays[0]
    if latest.outdated:
        return Remedy(
            "the rule has changed since; see what a new replay costs", f"rematch replay {result.id} --dry-run"
        )
    return Remedy(latest.advice, latest.command)


def _advice(remedy: Remedy) -> Iterator[Fact]:
    if remedy.words:
        yield Fact("do", remedy.words)
    if remedy.command:
        yield Fact("command", Code(remedy.command))


def _failing_commands(audit: Audit) -> dict[str, list[Failing]]:
    """By rule. A command is given once, however many rules name it, and the team's rules are preferred."""
    seen, found = set(), defaultdict(list)
    for result in sorted(audit.results, key=lambda result: result.rule.source in audit.private_files):
        for failing in result.failing:
            if failing.command not in seen and failing.command not in result.gone:
                seen.add(failing.command)
                found[result.rule.id].append(failing)
    return found


def _failure(failing: Failing) -> Fact:
    when = f" every time in the last {failing.sessions} sessions that ran it, since {day(failing.since)}"
    return Fact("failed", (Code(masked(failing.command)), when))


def unread_cards(audit: Audit) -> Iterator[Card]:
    finding = FINDINGS["unread"]
    for each in audit.unread:
        title = host_named(each.host).title
        text = f"{title} does not load {counted(each.instructions, 'instruction')} of this file."
        facts = [Fact("because", each.cause)]
        if each.sessions:
            opened = f"The agent opened it in {each.opened_in:,} of {counted(each.sessions, 'session')}"
            opened += f" that worked in {each.folder}/" if each.folder else ""
            mention = f", although {each.mentioned_in} names it" if each.mentioned_in else ""
            facts.append(Fact("opened", f"{opened}{mention}."))
        if each.tokens:
            sessions = f"each session that works in {each.folder}/" if each.folder else "every session"
            facts.append(Fact("cost", f"Loading it adds about {each.tokens:,} tokens to {sessions}."))
        is_private = not audit.private_files.isdisjoint((each.source, each.mentioned_in))
        where = f"{each.source}:{each.line}" if each.reason == "cut" else each.source
        facts += _advice(finding.advice(each))
        yield Card(finding.name, finding.tone, where, text, facts, private=is_private)


# A function for each finding in the table that is no verdict on a rule.
_OTHER_FINDINGS: tuple[Callable[[Audit], Iterator[Card]], ...] = (unread_cards,)
