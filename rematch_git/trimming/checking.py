"""`rematch trim --check`: a comparison of two versions, with the evidence for each change."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rematch_git.expectations.measurement import Breaks
from rematch_git.hosts import host_named
from rematch_git.output.numbers import counted
from rematch_git.rules.english.reader import kind_of_rule
from rematch_git.rules.files.layout import Layout, Way
from rematch_git.rules.rule import Rule
from rematch_git.rules.team_record import TeamRecord
from rematch_git.rules.tokens import BYTES_PER_TOKEN
from rematch_git.trimming.comparing import Comparison, Fate
from rematch_git.trimming.side_effects import side_effects
from rematch_git.trimming.staying import is_instruction, why_it_stays
from rematch_git.trimming.usage import Usage

MOST_SESSIONS = 0.8  # a move saves little if this share of sessions load the text anyway
OFTEN_LATE = 0.25  # of the sessions that needed it
FEWEST_SESSIONS = 4  # from which a share means anything
_HEADINGS = 6  # that one line names


@dataclass(frozen=True, slots=True)
class Move:
    """All the text that went to one file."""

    to: str
    fates: tuple[Fate, ...]
    ways: tuple[tuple[str, Way], ...]  # by host, the most used first
    tokens: int
    sessions: int
    loaded: int | None  # None where it is up to the agent to open the file
    uses: int
    late: int | None
    has_topic: bool  # False if it names no file or command, so that `uses` says nothing
    hides_cost: str  # why every session still loads the text, if the move only looks like a saving
    pointers: tuple[str, ...]  # the lines that lead to it, or a skill's description, if a host needs them
    left_to_the_agent: tuple[Fate, ...]  # the instructions that a host loaded, and that it now has to look up

    @property
    def way(self) -> Way:
        return self.ways[0][1]


@dataclass(frozen=True, slots=True)
class NewlyLoaded:
    """A file that the project had before, and that a host loads only now."""

    name: str
    instructions: int  # that stood in it before, and still do
    tokens: int


@dataclass(frozen=True, slots=True)
class OlderText:
    """What a file held before text was moved to it."""

    name: str
    tokens: int
    is_counted: bool  # nothing led the host to it before, so it is a cost of this change


@dataclass(frozen=True, slots=True)
class Cost:
    host: str
    before: int
    after: int
    expected: int | None  # `after`, and the moved text in the share of sessions that load it
    most: int  # `after`, and all the moved text
    older_text: tuple[OlderText, ...]
    always_opened: tuple[str, ...]  # nothing says which sessions would open these, so `expected` counts all
    was_cut: tuple[str, ...]  # the files whose end the host did not read before
    newly_loaded: tuple[NewlyLoaded, ...]


@dataclass(frozen=True, slots=True)
class Check:
    costs: tuple[Cost, ...]  # the most used host first
    fates: tuple[Fate, ...]
    moves: tuple[Move, ...]
    added: tuple[Rule, ...]
    warnings: tuple[str, ...]
    sessions: int
    accepted: Mapping[str, str] = field(default_factory=dict)  # the user's reason, by a rule's id or a file
    breaches: Mapping[str, Breaks] = field(default_factory=dict)  # by the id of a rule of the base
    records: tuple[TeamRecord, ...] = ()  # of the tracked rules among `ended`
    ignored: Mapping[str, str] = field(default_factory=dict)  # for a move's file, the line that ignores it

    @property
    def ended(self) -> list[Rule]:
        """The base's rules that are deleted or reworded, or that no longer arrive."""
        whole = ("kept", "moved", "repeat")
        return [f.rule for f in self.fates if f.buried or f.is_split or f.outcome not in whole]

    @property
    def lost(self) -> list[Fate]:
        return [fate for fate in self.having("lost") if fate.rule.id not in self.accepted]

    @property
    def buried(self) -> list[Fate]:
        return [fate for fate in self.fates if fate.buried and fate.rule.id not in self.accepted]

    @property
    def hidden(self) -> list[Move]:
        return [move for move in self.moves if move.hides_cost and move.to not in self.accepted]

    @property
    def given_up(self) -> list[Fate]:
        return [fate for fate in self.fates if fate.fails and fate.rule.id in self.accepted]

    @property
    def fails(self) -> bool:
        return bool(self.lost or self.buried or self.hidden)

    def having(self, outcome: str) -> list[Fate]:
        return [fate for fate in self.fates if fate.outcome == outcome]


def check(found: Comparison, usage: Usage, accepted: Mapping[str, str] | None = None) -> Check:
    found = found.giving_up(accepted) if accepted else found
    by_file = defaultdict(list)
    for fate in found.fates:
        if fate.is_elsewhere and fate.outcome != "repeat":
            others = (part.source for part in fate.now if part.source != fate.rule.source)
            for name in dict.fromkeys([fate.now[0].source, *others]):
                by_file[name].append(replace(fate, now=tuple(p for p in fate.now if p.source == name)))
    moves = [_move(name, fates, found, usage) for name, fates in by_file.items()]
    costs = (_cost(host, moves, found, usage) for host in (*found.hosts, *found.other_hosts))
    doubts = (line for move in moves for line in (*_lateness(move, found, usage), *_doubts(move, found)))
    warnings = [*doubts, *_for_other_hosts(moves, found), *side_effects(found)]
    return Check(
        tuple(costs),
        tuple(found.fates),
        tuple(moves),
        tuple(found.added),
        tuple(dict.fromkeys(warnings)),
        len(usage.history.digests),
        accepted or {},
    )


def _moved_text(fates: Sequence[Fate]) -> list[Rule]:
    """Of a rule that was split or edited, only the words that are in the new place."""
    whole = [fate.rule for fate in fates if not fate.is_split and fate.outcome != "reworded"]
    parts = {part: fate.rule for fate in fates if fate.rule not in whole for part in fate.now}
    return [*whole, *(replace(part, headings=old.headings) for part, old in parts.items())]


def _move(name: str, fates: Sequence[Fate], found: Comparison, usage: Usage) -> Move:
    hosts = dict.fromkeys(host for fate in fates for host, _ in fate.ways)
    ways = tuple((host, found.new.way(host, name, fates[0].now[0].line)) for host in hosts)
    (host, way), history = ways[0], usage.history_of(ways[0][0])
    text = _moved_text(fates)
    topic = found.names.topic_of(text)
    sessions, uses = len(history.digests), len(history.needs(topic))
    loaded, late = {"start": (sessions, 0), "never": (0, uses)}.get(way.kind, (None, None))
    if way.kind == "paths":
        loaded, late = len(history.loads(way.paths)), history.late(topic, way.paths)
    tokens = usage.tokens(host, BYTES_PER_TOKEN * sum(rule.tokens for rule in text))
    hides_cost = _hidden_cost(name, fates[0].rule.source, host, found)
    pointers, left = dict[str, None](), dict[Fate, None]()
    for host, way in ((host, way) for host, way in ways if way.kind in ("link", "skill")):
        pointers |= dict.fromkeys((way.kind == "link" and found.new_pointers(host, name)) or [way.detail])
        had = (fate for fate in fates if found.way_before(host, fate.rule).is_automatic)
        left |= dict.fromkeys(fate for fate in had if _orders(fate.rule) and not fate.buried)
    figures = (tokens, sessions, loaded, uses, late)
    return Move(name, tuple(fates), ways, *figures, bool(topic), hides_cost, tuple(pointers), tuple(left))


def _orders(rule: Rule) -> bool:
    """What a README tells the project's users is no order to an agent."""
    return _is_instruction(rule) or bool(why_it_stays(rule))


def sections_of(fates: Sequence[Fate]) -> str:
    """The outermost headings above these rules, in quotes. Empty if they have none."""
    paths = dict.fromkeys(fate.rule.headings for fate in fates if fate.rule.headings)
    outer = [path for path in paths if not any(path[:end] in paths for end in range(2, len(path)))]
    names = [f'"{name}"' for name in dict.fromkeys(path[-1].replace("`", "") for path in outer)]
    return ", ".join(names[:_HEADINGS]) + (f" and {len(names) - _HEADINGS} more" if names[_HEADINGS:] else "")


def _hidden_cost(name: str, source: str, host: str, found: Comparison) -> str:
    """An include is no disguise if the file was loaded before, or if another host reads it by itself."""
    old, new = found.old, found.new
    if (old.way(host, source).kind, new.way(host, name).kind) != ("start", "start"):
        return ""
    if old.way(host, name).kind == "start":
        return ""
    real = new.tree.target(name) or name
    if includer := new.loaded(host).files[real].included_by:
        loads = (new.loaded(other).files.get(real) for other in new.hosts)
        return (
            "" if any(load and not load.included_by for load in loads) else f"{includer} includes it with `@`"
        )
    ignored = new.document(name).fields.keys() & {"globs", "applyTo", "paths"}
    return f"its `{min(ignored)}:` does not confine it in {host_named(host).title}" if ignored else ""


def _cost(host: str, moves: Sequence[Move], found: Comparison, usage: Usage) -> Cost:
    """A page counts as opened by each session that needed it, or by all if that is not known.

    What the host could load on demand before is in no figure, so only what such a file gained counts.
    """
    old, new, history = found.old, found.new, usage.history_of(host)
    start, later, always_opened = new.loaded(host).start_bytes, 0.0, []
    everything, older = 0, []
    for move in moves:
        way = new.way(host, move.to)
        if way.kind == "skill" and not old.tree.target(move.to):
            start += len(way.detail.encode())  # every session gets the description
        if way.kind in ("start", "never"):
            continue
        topic = found.names.topic_of(_moved_text(move.fates))
        sessions = history.loads(way.paths) if way.paths else history.needs(topic) if topic else None
        always_opened += [move.to] if sessions is None and history.digests else []
        share = 1 if sessions is None else len(sessions) / max(1, len(history.digests))
        size, was = _size(new, move.to), old.way(host, move.to).kind
        if was != "start" and move.to in old.shared and (held := min(size, _size(old, move.to))):
            older.append(OlderText(move.to, usage.tokens(host, held), is_counted=was == "never"))
            size -= 0 if was == "never" else held
        later, everything = later + share * size, everything + size
    expected = usage.tokens(host, start + round(later)) if history.digests else None
    return Cost(
        host,
        usage.tokens(host, old.loaded(host).start_bytes),
        usage.tokens(host, start),
        expected,
        usage.tokens(host, start + everything),
        tuple(older),
        tuple(always_opened),
        tuple(name for name, skip in old.loaded(host).skipped.items() if skip.reason == "cut"),
        tuple(_newly_loaded(host, found, usage)),
    )


def _size(layout: Layout, name: str) -> int:
    return len(layout.document(name).body.strip().encode())


def _newly_loaded(host: str, found: Comparison, usage: Usage) -> Iterator[NewlyLoaded]:
    for name in found.newly_loaded(host):
        before = {rule.wording for rule in found.old.rules_of(name)}
        count = sum(rule.wording in before and _is_instruction(rule) for rule in found.new.rules_of(name))
        yield NewlyLoaded(name, count, usage.tokens(host, found.new.loaded(host).files[name].size))


def _is_instruction(rule: Rule) -> bool:
    """As the audit counts them."""
    return kind_of_rule(rule) == "instruction"


def _lateness(move: Move, found: Comparison, usage: Usage) -> Iterator[str]:
    """For an instruction, even one session counts."""
    if move.way.kind != "paths" or not move.late:
        return
    history, sections = usage.history_of(move.ways[0][0]), defaultdict(list)
    for fate in move.fates:
        sections[fate.rule.headings].append(fate)
    late = [
        fate
        for fates in sections.values()
        if history.late(found.names.topic_of(_moved_text(fates)), move.way.paths)
        for fate in fates
    ] or [*move.fates]
    is_often = move.late >= max(FEWEST_SESSIONS, OFTEN_LATE * move.uses)
    if is_often or any(is_instruction(fate.rule) for fate in late):
        yield (
            f"`{move.to}` would have loaded too late, or not at all, in {move.late:,} of the "
            f"{counted(move.uses, 'past session')} that needed it."
            + (f" That concerns {names}." if (names := sections_of(late)) else "")
        )


def _doubts(move: Move, found: Comparison) -> Iterator[str]:
    """What a reviewer should know of a move, although no instruction is lost by it."""
    way, old, new, to = move.way, found.old, found.new, f"`{move.to}`"
    host, first = move.ways[0][0], move.fates[0].rule
    was = old.way(host, first.source)
    if was.paths and way.paths and (left_out := {*new.matches(was.paths)} - {*new.matches(way.paths)}):
        files = counted(len(left_out), "file")
        yield f"The text in {to} no longer loads for {files} that had it, such as `{min(left_out)}`."
    if way.kind == was.kind == "start" and not move.hides_cost:
        yield f"The move to {to} saves nothing, since every session loads that file too."
    elif way.kind == "paths" and move.sessions >= FEWEST_SESSIONS:
        if (move.loaded or 0) >= MOST_SESSIONS * move.sessions:
            yield f"The move to {to} saves little: {move.loaded} of {move.sessions} sessions would load it."
    elif way.kind == "paths" and len(new.matches(way.paths)) >= MOST_SESSIONS * len(new.shared):
        yield f"The move to {to} saves little: its globs match most of the project's files."
    elif way.kind == "never" and not any(fate.buried for fate in move.fates):
        yield f"The text in {to} reaches no session: {way.detail}."
    for host, each in move.ways:
        if each.kind == "link" and not found.new_pointers(host, move.to):
            yield f"No new line says when to read {to}, so agents may not look for the moved text there."


def _for_other_hosts(moves: Sequence[Move], found: Comparison) -> Iterator[str]:
    """The project has files for these hosts, although this clone has no session of theirs."""
    for host in found.other_hosts:
        title, by_pointer = host_named(host).title, []
        for move in (move for move in moves if host not in dict(move.ways) and move.to in found.new.shared):
            rules = (fate.rule for fate in move.fates)
            had = [rule for rule in rules if found.old.way(host, rule.source, rule.line).is_automatic]
            kind = found.new.way(host, move.to).kind
            if had and kind == "never":
                yield (
                    f"A teammate who uses {title} would no longer get the text in `{move.to}`. "
                    f"Point to it from `{had[0].source}`."
                )
            elif had and kind == "link" and move.way.is_automatic:
                by_pointer.append(f"`{move.to}`")
        if by_pointer:
            yield (
                f"{title} does not load {', '.join(by_pointer)} by itself. A teammate who uses it gets that "
                "text only if the agent follows a pointer."
            )
