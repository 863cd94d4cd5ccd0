"""A card for each mistake that the agent repeats."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rematch_git.auditing.results import Audit
from rematch_git.base.plain import plain_line
from rematch_git.base.private_text import private
from rematch_git.base.times import day
from rematch_git.expectations.wording import in_words
from rematch_git.hosts import host_named
from rematch_git.mistakes.mistake import Mistake, RuleAbout
from rematch_git.output.blocks import Card, Fact
from rematch_git.output.spans import Code
from rematch_git.rules.findings import FINDINGS, Remedy

_LONG_RULE = 240


def mistake_cards(audit: Audit, *, everything: bool) -> Iterator[Card]:
    """`everything` adds those that have stopped, and those that the user has answered.

    The cards are private, since they quote sessions.
    """
    for mistake in audit.mistakes:
        if everything or not (mistake.stopped or mistake.answer):
            yield _card(audit, mistake)


def mistakes_named(audit: Audit, name: str) -> list[Mistake]:
    """The mistake with this id, or those that the rule with this id causes or warns of."""
    rule_id = next((result.rule.id for result in audit.results if result.id == name), name)
    return [each for each in audit.mistakes if each.id == name or (each.rule and each.rule.id == rule_id)]


def explained_cards(audit: Audit, mistakes: Sequence[Mistake], name: str) -> Iterator[Card]:
    """For `audit --rule NAME`. Each has the drafted lesson too, and no command that leads back there."""
    for mistake in mistakes:
        card, lesson = _card(audit, mistake), mistake.lesson
        facts = [fact for fact in card.facts if fact.text != Code(f"rematch audit --rule {name}")]
        draft = [Fact("lesson", lesson.text)]
        draft += [Fact("expects", in_words(lesson.expect))] if lesson.expect else []
        at = [fact.label for fact in facts].index("do")
        yield replace(card, facts=[*facts[:at], *draft, *facts[at:]])


def _card(audit: Audit, mistake: Mistake) -> Card:
    is_open = not (mistake.stopped or mistake.answer)
    rule = mistake.rule
    name = "past-mistake" if not is_open else "misleading" if rule and rule.role == "causes" else "mistake"
    tried = f"in {mistake.sessions} of the {mistake.attempts} sessions that tried"
    facts = [Fact("error", Code(mistake.error)), Fact("seen", f"{tried}, last on {day(mistake.last)}")]
    facts += [Fact("worked", Code(mistake.next))] if mistake.next else []
    place, text = mistake.id, Code(mistake.command)
    if rule and rule.role == "causes":
        place = f"{rule.source}:{rule.line} {rule.id}"
        facts.insert(0, Fact("rule", plain_line(private(rule.text), _LONG_RULE)))
        if rule.told == 0:
            facts.append(Fact("but", "None of the sessions that failed had the rule in these words."))
    elif rule:
        facts.append(Fact("rule", _warning(audit, rule, mistake.sessions)))
    remedy = FINDINGS[name].advice(_remedy(audit, mistake))
    facts += [Fact("do", remedy.words), Fact("command", Code(remedy.command))]
    return Card(name, FINDINGS[name].tone, place, text, facts, private=True)


def _hosts_without(audit: Audit, rule: RuleAbout) -> list[str]:
    unread = (each for each in audit.unread if each.source == rule.source and each.line <= rule.line)
    return [host_named(each.host).title for each in unread]


def _warning(audit: Audit, rule: RuleAbout, failed: int) -> str:
    warns = f"{rule.source}:{rule.line} warns of it"
    if hosts := " or ".join(_hosts_without(audit, rule)):
        return f"{warns}, but {hosts} does not load it"
    if not rule.told:
        return f"{warns}, but no session had that warning when it failed"
    if rule.told < failed:
        return f"{warns}; {rule.told} of the {failed} sessions had that warning, and still failed"
    return f"{warns}, but in vain"


def _is_in_every_session(audit: Audit, rule: RuleAbout) -> bool:
    own = (file for file in audit.files if file.source == rule.source and not file.paths)
    return any(audit.main_host in file.hosts for file in own)


def _remedy(audit: Audit, mistake: Mistake) -> Remedy:
    accept = f"rematch accept {mistake.id}"
    if mistake.answer == "accepted":
        show = f"rematch show {mistake.entry}" if mistake.entry else "rematch ls"
        return Remedy("see how its entry is doing", show)
    if rule := mistake.rule:
        show = f"rematch audit --rule {rule.id}"
        if rule.is_in_skill:
            home = "~/" if rule.source.startswith("~/") else ""  # a shell would not expand it in quotes
            edit = f"$EDITOR {home}{shlex.quote(rule.source.removeprefix(home))}"
            return Remedy(f"correct line {rule.line}, which {rule.fault}", edit)
        if rule.role == "causes":
            return Remedy("correct the rule, which names what fails", show)
        if _hosts_without(audit, rule):
            fixes = (each.command for each in audit.unread if each.source == rule.source and each.command)
            return Remedy("have the agent load that file", next(fixes, show))
        if rule.told:
            return Remedy("reword the rule, or enforce it", show)
        if _is_in_every_session(audit, rule):
            return Remedy("nothing yet, since new sessions get the warning; audit again after a few", show)
        return Remedy("move the warning to a file that every session loads", show)
    if mistake.answer:
        return Remedy("nothing, since you declined it; to change your mind", accept)
    if mistake.stopped:
        return Remedy("nothing, since it has stopped; if it comes back", accept)
    if mistake.lesson.personal:
        return Remedy(
            "put a lesson on trial for yourself, as the cause seems to be your machine or plugins", accept
        )
    return Remedy("put a lesson on trial", accept)
