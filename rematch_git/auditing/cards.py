"""A card for each finding: the rule, the evidence, and what to do."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rematch_git.auditing.results import Audit, Figures, Result
from rematch_git.base.plain import plain_line
from rematch_git.base.private_text import private as masked
from rematch_git.base.times import day
from rematch_git.expectations.measurement import Breaks
from rematch_git.hosts import host_named
from rematch_git.output.blocks import Card, Fact
from rematch_git.output.charts import Bars, Share
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Code
from rematch_git.rules.code_blocks import on_one_line
from rematch_git.rules.findings import FINDINGS, Remedy, UnreadFile
from rematch_git.rules.rule import Rule

_LONG_LEAD = 48  # characters
_LONG_RULE = 240
_AUTHORS = {"model": " (written by a model)", "user": " (written by you)"}
_ALWAYS_SHOWN = ("but", "tracked", "do", "command")  # the facts that a shortened card keeps


def cards_of(audit: Audit, *, everything: bool = False, examples: int = 1) -> list[Card]:
    """In the order of the findings' table. `everything` adds repeats, and rules of which little is known."""
    by_id = {result.id: result for result in audit.results}

    def is_private(result: Result) -> bool:
        return result.rule.source in audit.private_files

    def is_shown(result: Result) -> bool:
        if everything:
            return result.finding.tone != "quiet" or bool(
                result.expectation or result.expects.dropped or result.replays
            )
        # A shared document leaves private cards out, so one of them cannot stand for a team's rule.
        if result.repeats and (is_private(result) or not is_private(by_id[result.repeats])):
            return False
        return result.finding.tone != "quiet" or bool(result.figures.since.sessions or result.replays)

    shown = sorted(filter(is_shown, audit.results), key=_worst_first)
    cards = [card_of(audit, result, examples) for result in shown]
    cards += [card for search in _OTHER_FINDINGS for card in search(audit)]
    return sorted(cards, key=lambda card: list(FINDINGS).index(card.label))


def _worst_first(result: Result) -> tuple[bool, float, int]:
    """A model's expectation is less sure, so it comes last. Adding 4 keeps 1 of 1 from outranking 9 of 10."""
    since = result.figures.since
    return result.expects.author == "model", -since.broken / (since.sessions + 4), -since.sessions


def by_urgency(cards: Sequence[Card]) -> list[int]:
    """The cards' indexes, for choosing a few. Each serious finding gets one card before any gets a second."""

    def urgency(at: int) -> tuple[bool, int]:
        rank = sum(other.label == cards[at].label for other in cards[:at])
        is_first_good_one = cards[at].tone == "good" and not rank
        return cards[at].tone != "bad" and not is_first_good_one, rank

    return sorted(range(len(cards)), key=urgency)


def shortened_card(card: Card) -> Card:
    """For the first screen, where a rule that is ignored or works keeps the most evidence."""
    most = {"ignored": None, "works": None, "stale": 1}.get(card.label, 2)
    evidence = [fact for fact in card.facts if fact.label not in (*_ALWAYS_SHOWN, "by model")][:most]
    facts = [fact for fact in card.facts if fact in evidence or fact.label in _ALWAYS_SHOWN]
    return replace(card, facts=facts, brief=True)


def card_of(audit: Audit, result: Result, examples: int = 1) -> Card:
    facts = [Fact("gone", ", ".join(f"`{name}`" for name in result.gone))] if result.gone else []
    facts += [Fact("replayed", each.summary) for each in result.replays]
    if result.expectation:
        facts.append(Fact("expects", result.expect_words + _AUTHORS.get(result.expects.author or "", "")))
        facts += [*_counts(result), *_examples(result, examples), *_remarks(result.figures, examples > 1)]
    if result.expects.dropped:
        facts.append(Fact("dropped", result.expects.dropped))
    if entry := result.entry:
        enforced = f" (enforce: {entry.enforced})" if entry.enforced else ""
        facts.append(Fact("tracked", f"as {entry.id}{enforced}"))
    card = _card(audit, result, result.finding.name, facts, _remedy(result))
    return replace(card, bars=_bars(result.figures))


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
        f"{rule.place} {result.id}",
        text_of(rule),
        [*facts, *_advice(remedy)],
        private=rule.source in audit.private_files,
    )


def _remedy(result: Result) -> Remedy:
    """A replay is an experiment, so its advice outranks what past sessions suggest."""
    if not result.replays or result.gone:
        return result.finding.advice(result.record)
    latest = result.replays[0]
    if latest.outdated:
        return Remedy("the rule has changed since, so replay it again", f"rematch replay {result.id}")
    return Remedy(latest.advice, latest.command)


def _advice(remedy: Remedy) -> Iterator[Fact]:
    if remedy.words:
        yield Fact("do", remedy.words)
    if remedy.command:
        yield Fact("command", Code(remedy.command))


def _counts(result: Result) -> Iterator[Fact]:
    figures = result.figures
    since = f"since {day(figures.split)}" if figures.split else "since"
    if figures.since.sessions:
        before = f", and in {figures.before} before" if figures.before.sessions else ""
        yield Fact("broken", f"in {figures.since} sessions {since}{before}")
    else:
        if figures.given_to:
            yield Fact("seen", f"It never applied in the {counted(figures.given_to, 'session')} {since}.")
        else:
            yield Fact("seen", "No session has run with this rule yet.")
        if figures.before.sessions:
            yield Fact("broken", f"in {figures.before} sessions before it was written")
    if figures.improved and figures.same_models:
        yield Fact("effect", "The same models break it less often since it was written.")
    elif figures.improved:
        yield Fact("effect", "It is broken less often now, but the model changed too.")
    if figures.not_loaded_by:
        hosts = " or ".join(host_named(name).title for name in figures.not_loaded_by)
        yield Fact("but", f"{result.rule.source} is not loaded in {hosts}, so the agent was not told.")


def _examples(result: Result, most: int) -> Iterator[Fact]:
    """Steps that bear out the finding. With room for several, also steps that went the other way."""
    is_ignored = result.finding.name == "ignored"
    for broken in (is_ignored, not is_ignored) if most > 1 else (is_ignored,):
        for each in [each for each in result.figures.examples if each.broken == broken][:most]:
            step = f"{day(each.at)} {each.session[:8]} {each.step}"
            yield Fact("broke it" if broken else "kept it", step, private=True)


def _remarks(figures: Figures, in_full: bool) -> Iterator[Fact]:
    if figures.first_asked and figures.before.sessions:
        yield Fact("note", f"An earlier wording asked for the same from {day(figures.first_asked)}.")
    if figures.before.sessions and not figures.split_is_sure:
        yield Fact("note", "Git cannot date this rule, so the earlier sessions may have had it.")
    if len(figures.models) > 1:
        models = (
            f"{each.model} "
            + ", ".join(f"{arm.part}/{arm.whole} {name}" for name, arm in _shares(each.before, each.since))
            for each in figures.models
        )
        yield Fact("by model", "; ".join(models), is_drawn=True)
    elif figures.models and in_full:
        yield Fact("model", figures.models[0].model)


def _bars(figures: Figures) -> list[Bars]:
    if not figures.models:
        return []
    models = figures.models if len(figures.models) > 1 else ()
    return [
        Bars("Sessions that broke it", _shares(figures.before, figures.since)),
        *(Bars(each.model, _shares(each.before, each.since)) for each in models),
    ]


def _shares(before: Breaks, since: Breaks) -> list[tuple[str, Share]]:
    arms = {"before": before, "since": since}
    return [(name, Share(arm.broken, arm.sessions)) for name, arm in arms.items() if arm.sessions]


def _failing_commands(audit: Audit) -> Iterator[Card]:
    """One card for each command, however many rules name it. The team's rules are preferred."""
    seen = set()
    for result in sorted(audit.results, key=lambda result: result.rule.source in audit.private_files):
        for failing in result.failing:
            if failing.command not in seen and failing.command not in result.gone:
                seen.add(failing.command)
                when = f" every time in the last {failing.sessions} sessions that ran it"
                fact = Fact("failed", (Code(masked(failing.command)), f"{when}, since {day(failing.since)}"))
                yield _card(audit, result, "failing", [fact], FINDINGS["failing"].advice(failing.session[:8]))


def _unread_files(audit: Audit) -> Iterator[Card]:
    finding = FINDINGS["unread"]
    for name, sources in audit.unread.items():
        host = host_named(name)
        loaded = [file.source for file in audit.files if name in file.hosts and not file.paths]
        for source in sources if loaded else ():
            count = sum(each.rule.source == source and each.kind == "instruction" for each in audit.rules)
            text = f"{host.title} loads {loaded[0]}, and misses this file's {counted(count, 'instruction')}."
            sessions = Fact(
                "sessions", f"{audit.hosts[name]:,} of your {audit.sessions:,} ran in {host.title}"
            )
            remedy = finding.advice(UnreadFile(source, loaded[0], host.instructions.FOLLOWS_INCLUDES))
            facts = [sessions, *_advice(remedy)]
            yield Card(finding.name, finding.tone, source, text, facts, private=source in audit.private_files)


# A function for each finding in the table that is no verdict on a rule.
_OTHER_FINDINGS: tuple[Callable[[Audit], Iterator[Card]], ...] = (_failing_commands, _unread_files)
