"""What the audit says, as blocks. The same blocks are shown in a terminal, as Markdown and in the report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rematch_git.auditing.cards import (
    VERDICTS,
    by_urgency,
    card_of,
    cards_of,
    shortened_card,
    text_of,
    unread_cards,
)
from rematch_git.auditing.changes_table import changes_table
from rematch_git.auditing.costs import cost_table, per_session
from rematch_git.auditing.results import Audit, Result
from rematch_git.auditing.start_cost import start_chart, start_sentence, start_table
from rematch_git.auditing.team_notes import team_notes, team_sentence
from rematch_git.base.times import day
from rematch_git.expectations.wording import in_words
from rematch_git.output import terminal
from rematch_git.output.blocks import Block, Card, Cell, Document, Lines, Prose, Section, Table
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Private, Text, line_of

SCREEN_LINES, SCREEN_COLUMNS = 60, 80
_FILES_NAMED = 3
_NOTES_ON_SCREEN = 4
_CARDS_IN_REPORT = 8
_MISTAKES_ON_SCREEN, _MISTAKES_WITHOUT_RULES = 3, 6
_METHOD = (
    'Only sessions in which a rule applied count. "Before" is before it was written or reworded. '
    "Models and tasks changed too, so a difference is no proof."
)
_START = "Where a session's tokens go"
_MORE = "`rematch audit --all` lists every rule, and `--rule ID` explains one."
_NO_RULES = (
    "Found no rules in AGENTS.md, CLAUDE.md or any other usual rule file. "
    "To audit another file, name it: `rematch audit docs/conventions.md`."
)


def first_screen(audit: Audit) -> Document:
    """The most urgent cards, as many as fit on one screen."""
    if not audit.results:
        return _without_rules(audit, _MISTAKES_WITHOUT_RULES)
    cards = list(map(shortened_card, cards_of(audit)))
    ending = [*_costs(audit, 3), *_notes(audit)[-_NOTES_ON_SCREEN:], *_method(audit), Prose(_MORE)]
    frame = _document(audit, [*_left_out(audit, cards, []), *ending])
    room, chosen = SCREEN_LINES - len(terminal.text_of(frame, SCREEN_COLUMNS).splitlines()), list[int]()
    has_left_out_bad = False
    for at in by_urgency(cards):
        alike = sum(cards[other].label == cards[at].label == "mistake" for other in chosen)
        if has_left_out_bad and cards[at].tone not in ("bad", "good"):
            break
        if (lines := 2 + len(cards[at].facts)) <= room and alike < _MISTAKES_ON_SCREEN:
            chosen.append(at)
            room -= lines
        elif cards[at].tone == "bad" and alike < _MISTAKES_ON_SCREEN:
            has_left_out_bad = True
    shown = [cards[at] for at in sorted(chosen)]
    return _document(audit, [*shown, *_left_out(audit, cards, shown), *ending])


def whole_audit(audit: Audit, *, everything: bool, explain: bool) -> Document:
    """Every finding. `everything` adds each rule of which nothing is known, and each section's cost."""
    if not audit.results:
        return _without_rules(audit, None, everything=everything)
    cards = cards_of(audit, everything=everything, examples=3 if explain else 1)
    blocks: list[Block] = [*cards, *_left_out(audit, cards, cards)]
    if everything:
        blocks.append(Section("Rules that rematch cannot check", [_unchecked(audit)]))
    blocks.append(report_changes(audit))
    blocks.append(Section("Cost", _costs(audit, None if everything else 8)))
    blocks.append(Section(_START, [*start_table(audit, None if everything else 12)]))
    return _document(audit, [*blocks, *_notes(audit), *_method(audit)])


def one_rule(audit: Audit, result: Result) -> Document:
    """The rule's own id shows all of its checks, and an id such as r3fa9c-2 only that one."""
    rule, is_private = result.rule, result.rule.source in audit.private_files
    own = [each for each in audit.results if each.rule.id == rule.id]
    shown = own if result.id == rule.id else [result]
    blocks: list[Block] = [Lines(rule.text.splitlines(), private=is_private)]
    for each in shown:
        blocks.append(replace(card_of(audit, each, examples=3 if each is result else 1), text=""))
        if each.expectation:
            blocks.append(Prose(f"The whole expectation: {in_words(each.expectation)}", private=is_private))
    if len(shown) < len(own):
        blocks.append(Prose(f"`rematch audit --rule {rule.id}` shows all {len(own)} checks of this rule."))
    unread = (each for each in audit.unread if each.source == rule.source and each.line <= rule.line)
    blocks += unread_cards(replace(audit, unread=tuple(unread)))
    correcting = (
        f"If it should expect something else, run `rematch audit --rule {result.id}` with --never, --must or "
        "the other flags of an expectation. --reject removes the expectation, and --reset undoes your change."
    )
    title = f"The {result.kind} at {rule.place}, about {counted(sum(each.tokens for each in own), 'token')}"
    return Document(Private(title, "A private rule") if is_private else title, [*blocks, Prose(correcting)])


def report_opening(audit: Audit) -> list[Block]:
    """What the report's page opens with: the things to act on, and a picture of a session's start."""
    cards = [card for card in cards_of(audit) if card.tone == "bad"]
    shown = [cards[at] for at in sorted(by_urgency(cards)[:_CARDS_IN_REPORT])]
    actions: list[Block] = [Table(("Finding", "What to do"), [*map(_action, shown)], "<<")]
    if cards:
        actions += _left_out(audit, cards, shown)
    elif audit.results:
        actions.append(Prose("The audit found no rule that needs a change."))
    start = [*start_chart(audit), *start_table(audit, 6)]
    return [Section("What to act on", actions, page_only=True), Section(_START, start, page_only=True)]


def _action(card: Card) -> list[Cell]:
    facts = {fact.label: fact.text for fact in card.facts}
    return [
        Cell(f"{card.label}: {card.place}", card.text, card.tone, private=card.private),
        Cell(facts.get("do", ""), facts.get("command", "")),
    ]


def report_changes(audit: Audit | None) -> Section:
    return Section("Did each change to a rule hold?", [*changes_table(audit)] if audit else [])


def report_findings(audit: Audit) -> list[Block]:
    """The most urgent cards, for the report."""
    cards = cards_of(audit)
    shown = [cards[at] for at in sorted(by_urgency(cards)[:_CARDS_IN_REPORT])]
    return [_overview(audit), *shown, *_method(audit), Prose(_MORE, method=True)] if shown else []


def report_costs(audit: Audit | None, tokens_by_host: Mapping[str, int]) -> Iterator[Block]:
    """Yield the report's blocks on cost. `audit` is None if the report reads no sessions."""
    if sentence := per_session(tokens_by_host):
        yield Prose(f"{sentence} Entries come on top of that.")
    if audit and audit.results:
        yield cost_table(audit, 5)
        if found := Counter(card.label for card in cards_of(audit)):
            listed = ", ".join(f"{count} {finding}" for finding, count in found.items())
            yield Prose(f"`rematch audit` has the evidence for its findings: {listed}.")


def _document(audit: Audit, blocks: Sequence[Block]) -> Document:
    sources = list(dict.fromkeys(result.rule.source for result in audit.results))
    nameless = f"Audit of {counted(len(sources), 'rule file')}"
    title: Text = nameless
    if len(sources) <= _FILES_NAMED:
        named = f"Audit of {', '.join(sources)}"
        title = named if audit.private_files.isdisjoint(sources) else Private(named, nameless)
    return Document(title, [_overview(audit), *blocks])


def _without_rules(audit: Audit, most: int | None, *, everything: bool = False) -> Document:
    """Say that no rules were found, unless a file could not be read, in which case its error is enough."""
    cards = cards_of(audit, everything=everything)
    shown = list(map(shortened_card, cards[:most])) if most else cards
    blocks: list[Block] = [] if audit.problems else [Prose(_NO_RULES), *_notes(audit)]
    if cards:
        blocks += [
            Prose(f"rematch read {counted(audit.sessions, 'session')}, and found these repeated mistakes."),
            *shown,
        ]
    if hidden := len(audit.mistakes) - len(shown):
        blocks.append(Prose(f"`rematch audit --all` shows {counted(hidden, 'more mistake')}."))
    return Document("", blocks)


def _overview(audit: Audit) -> Prose:
    instructions, checkable = audit.coverage.instructions, audit.coverage.checked
    descriptions = len(audit.rules) - instructions
    found = (
        f"Found {counted(instructions, 'instruction')} and {counted(descriptions, 'description')}. "
        f"rematch can check {checkable or 'none'} of the instructions."
    )
    if repeats := audit.coverage.repeats:
        found += f" Those checks also cover {counted(repeats, 'repeat')}."
    if not audit.sessions and audit.team.others:
        return Prose(f"{found} This clone has no sessions of its own.{team_sentence(audit)}")
    if audit.can_import:
        return Prose(f"{found} It has read no sessions yet; `rematch import --history` reads your past ones.")
    if not audit.first or not audit.last:
        later = "Audit again once you have worked with your agent here."
        return Prose(f"{found} It found no past sessions of this repository. {later}")
    sessions = f"{counted(audit.sessions, 'session')}, from {day(audit.first)} to {day(audit.last)}"
    return Prose(f"{found} It read {sessions}.{team_sentence(audit)}")


def _left_out(audit: Audit, cards: Sequence[Card], shown: Sequence[Card]) -> Iterator[Prose]:
    if left := Counter(card.label for card in cards) - Counter(card.label for card in shown):
        on_screen = {(card.label, card.place) for card in shown}
        ids = defaultdict(list)
        for card in cards:
            if card.label in VERDICTS and not card.private and (card.label, card.place) not in on_screen:
                ids[card.label].append(line_of(card.place).split()[-1])
        named = {finding: f" ({', '.join(each)})" for finding, each in ids.items()}
        counts = (f"{count} {finding}{named.get(finding, '')}" for finding, count in left.items())
        yield Prose(f"Not shown: {', '.join(counts)}.")
    elif not cards and (audit.sessions or audit.team.others):
        yield Prose("No rule is stale, and these sessions show nothing yet about the others.")


def _costs(audit: Audit, most: int | None) -> list[Block]:
    total = per_session(audit.tokens_per_session) or "None of the agents that you use loads these files."
    return [Prose(f"{total} {start_sentence(audit)}".strip()), cost_table(audit, most)]


def _unchecked(audit: Audit) -> Table:
    results = [result for result in audit.results if result.finding.name == "unchecked"]
    rows = [
        [
            *map(Cell, (result.id, result.rule.place, result.kind, f"{result.tokens:,}")),
            Cell(text_of(result.rule), private=result.rule.source in audit.private_files),
        ]
        for result in sorted(results, key=lambda result: result.kind != "instruction")
    ]
    return Table(("Id", "Where", "Kind", "Tokens", "Rule"), rows, "<<<><", cut=["Rule"])


def _notes(audit: Audit) -> list[Prose]:
    """Return the audit's notes. One that names a private file is private too, since it may quote the file."""
    notes = [Prose(note, private=any(name in note for name in audit.private_files)) for note in audit.notes]
    notes += map(Prose, team_notes(audit))
    if audit.open_rules:
        lacking = f"rematch has no check for {counted(audit.open_rules, 'instruction')}"
        how = "type `/rematch` in your agent, which writes checks and tries them on past sessions"
        notes.append(
            Prose(f"{lacking}. Next, {how}. Without an agent, `rematch model` chooses a model for it.")
        )
    return notes


def _method(audit: Audit) -> Iterator[Prose]:
    if any(result.figures.models for result in audit.results):
        yield Prose(_METHOD, method=True)
