"""What an audit has to say, worst first. The terminal, Markdown and the page all lay out these cards."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rematch_git.cli.report_formats.document import Tone, counted
from rematch_git.core.expect.measurement import Breaks
from rematch_git.core.learning.subjects import private
from rematch_git.core.plain import plain_line
from rematch_git.core.rulebook.audited import Audit, AuditedRule, Example
from rematch_git.core.rulebook.commands import on_one_line
from rematch_git.core.times import day
from rematch_git.hosts import host_named

CAUTION = "Before against since is no experiment: models, tasks and prompts changed too."
_LONG_LEAD = 48
_BY = {"code": "", "model": " (a model's reading)", "user": " (your reading)", None: ""}


@dataclass(frozen=True, slots=True)
class Fact:
    label: str
    text: str
    is_caveat: bool = False  # it stays when the card is shortened
    is_drawn: bool = False  # the page has a chart in its place


@dataclass(frozen=True, slots=True)
class Card:
    """Its texts may be the user's. Of its `facts`, the first three matter most."""

    finding: str
    tone: Tone
    place: str
    text: str
    facts: tuple[Fact, ...]
    advice: str = ""
    command: str = ""
    rule: AuditedRule | None = None


def cards_of(audit: Audit, *, everything: bool = False, examples: int = 1) -> list[Card]:
    """Without `everything`, no rule that repeats another, or of which nothing is known."""
    shown = [rule for rule in audit.rules if everything or not rule.repeats]

    def found(finding: str) -> list[Card]:
        rules = [rule for rule in shown if rule.finding == finding]
        rules.sort(key=lambda rule: (-rule.since.broken / (rule.since.sessions + 4), -rule.since.sessions))
        rules.sort(key=lambda rule: rule.expect_by == "model")  # its reading is less sure
        return [card_of(rule, examples) for rule in rules]

    known = [*found("ignored"), *found("stale"), *_failing(audit), *_unread(audit)]
    known += [*found("works"), *found("no-occasion"), *found("followed")]
    known += [card for card in found("unchecked") if card.rule and card.rule.replays]
    return known + [
        card
        for card in found("too-few")
        if everything or (card.rule and (card.rule.since.sessions or card.rule.replays))
    ]


def by_urgency(cards: list[Card]) -> list[int]:
    """Their places, for choosing a few. The first of each weighty finding precedes any second one."""

    def urgency(at: int) -> tuple[bool, int]:
        rank = sum(other.finding == cards[at].finding for other in cards[:at])
        is_first_works = cards[at].tone == "good" and not rank
        return cards[at].tone != "bad" and not is_first_works, rank

    return sorted(range(len(cards)), key=urgency)


def card_of(rule: AuditedRule, examples: int = 1) -> Card:
    facts = [Fact("gone", ", ".join(f"`{name}`" for name in rule.gone))] if rule.gone else []
    facts += [Fact("replayed", each.summary) for each in rule.replays]
    facts += _measures(rule, examples) if rule.expect else []
    facts += [Fact("dropped", rule.dropped)] if rule.dropped else []
    track, kept = f"rematch audit --track {rule.id}", rule.since.sessions and not rule.since.broken
    replay = f"rematch replay {rule.id}"
    advice: dict[str, tuple[Tone, str, str]] = {
        "stale": ("bad", f"mend or delete it at {place_of(rule)}", ""),
        "ignored": ("bad", "reword it, or enforce it", f"{track} --enforce warn"),
        "works": ("good", "keep it, and go on counting", track),
        "followed": (
            "open",
            "it may be needless; replay it" if kept else "go on counting",
            replay if kept else track,
        ),
        "no-occasion": ("open", "move it out of every session's way, to a nested file or a skill", ""),
        "too-few": ("quiet", "wait for more sessions, or replay it", replay),
        "unchecked": ("quiet", "", ""),
    }
    tone, words, command = advice[rule.finding]
    if rule.finding == "ignored" and rule.not_loaded_by:
        words = "have the agent load the file, or enforce the rule"
    if rule.tracked_as:
        facts.append(
            Fact(
                "tracked",
                f"as {rule.tracked_as}" + f" (enforce: {rule.enforced})" * bool(rule.enforced),
                is_caveat=True,
            )
        )
        if rule.finding == "ignored" and rule.enforced == "warn":
            words, command = "if warnings do not help, block it", f"{track} --enforce block"
        elif command == track or (rule.finding == "ignored" and rule.enforced):
            words, command = "see the sessions since it is tracked", f"rematch show {rule.tracked_as}"
    if rule.replays and not rule.gone:  # an experiment outranks before against since
        latest = rule.replays[0]
        words, command = ("replay it again", replay) if latest.outdated else (latest.advice, latest.command)
    return Card(
        rule.finding, tone, f"{place_of(rule)} {rule.id}", text_of(rule), tuple(facts), words, command, rule
    )


def place_of(rule: AuditedRule) -> str:
    return f"{rule.source}:{rule.line}" if rule.line else rule.source


def text_of(rule: AuditedRule) -> str:
    """On one line. A long lead-in would leave no room for the rule."""
    own = on_one_line(rule.text.removeprefix(rule.lead).strip()) or rule.text
    lead = rule.lead if len(rule.lead) <= _LONG_LEAD else "…"
    own = re.sub(r" # [^`]*`", "`", own)  # the comments of a code block
    return plain_line(private(f"{lead} {own}").replace("**", ""))


def _measures(rule: AuditedRule, examples: int) -> Iterator[Fact]:
    yield Fact("expects", rule.expect_words + _BY[rule.expect_by])
    since = f"since {day(rule.split)}" if rule.split else "since"
    if rule.since.sessions:
        line = f"in {rule.since} sessions {since}"
    else:
        line = f"no occasion in {counted(rule.given_to, 'session')} that had it {since}"
    line += f"; {rule.before} before" if rule.before.sessions else ""
    if rule.improved:
        line += ", so it changed what the agent does" if rule.same_models else ", but the model changed too"
    yield Fact("broken" if rule.since.sessions else "seen", line)
    if rule.not_loaded_by:
        hosts = " or ".join(host_named(name).title for name in rule.not_loaded_by)
        yield Fact(
            "but",
            f"{rule.source} is not loaded in {hosts}, so this is what the agent does untold",
            is_caveat=True,
        )
    wanted = [each for each in rule.examples if each.broken == (rule.finding == "ignored")]
    others = [each for each in rule.examples if each not in wanted] if examples > 1 else []
    for example in [*wanted[:examples], *others[:examples]]:
        yield Fact("broke it" if example.broken else "kept it", _example(example))
    if rule.first_asked and rule.before.sessions:
        yield Fact("note", f"an earlier wording asked the same from {day(rule.first_asked)}")
    if rule.before.sessions and not rule.split_is_sure:
        yield Fact("note", "Git cannot tell when it was written, so the sessions before may have had it")
    if len(rule.models) > 1:
        yield Fact(
            "by model",
            "; ".join(f"{each.model} {_arms(each.before, each.since)}" for each in rule.models),
            is_drawn=True,
        )
    elif rule.models and examples > 1:
        yield Fact("model", rule.models[0].model)


def _arms(before: Breaks, since: Breaks) -> str:
    arms = [
        f"{arm.broken}/{arm.sessions} {name}"
        for name, arm in (("before", before), ("since", since))
        if arm.sessions
    ]
    return ", ".join(arms)


def _example(example: Example) -> str:
    return f"{day(example.at)} {example.session[:8]} {example.step}"


def _failing(audit: Audit) -> Iterator[Card]:
    seen = set()
    for rule in audit.rules:
        for failing in rule.failing:
            if failing.command not in seen and failing.command not in rule.gone:
                seen.add(failing.command)
                fact = f"`{private(failing.command)}` each time, in its last {failing.sessions} sessions"
                facts = (Fact("failed", f"{fact}, since {day(failing.since)}"),)
                place, look = f"{place_of(rule)} {rule.id}", f"rematch why {failing.session[:8]}"
                yield Card(
                    "failing", "bad", place, text_of(rule), facts, "mend the command or the rule", look
                )


def _unread(audit: Audit) -> Iterator[Card]:
    for name, sources in audit.unread.items():
        host = host_named(name)
        loaded = [file.source for file in audit.files if name in file.hosts and not file.paths]
        for source in sources if loaded else ():
            count = sum(rule.source == source and rule.kind == "instruction" for rule in audit.rules)
            text = (
                f"{host.title} loads {loaded[0]} here, and not this file's {counted(count, 'instruction')}."
            )
            facts = (
                Fact("sessions", f"{audit.hosts[name]:,} of your {audit.sessions:,} ran in {host.title}"),
            )
            line = f"add the line @{source} to" if host.instructions.FOLLOWS_INCLUDES else "move them to"
            yield Card("unread", "bad", source, text, facts, f"{line} {loaded[0]}")
