"""What Git holds about the team's sessions: the history that people shared, and the rows of counted ones."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property

from rematch_git.base.problems import BadFile, Problem
from rematch_git.entries.rows import SessionRow
from rematch_git.expectations.outcomes import Group, Outcome, Outcomes, Seen
from rematch_git.sessions.families import UNKNOWN
from rematch_git.store.committing.rename_detection import respaced
from rematch_git.store.formats.history_files import (
    SUFFIX,
    CheckFacts,
    HistoryFile,
    SharedSession,
    history_lines,
    history_path,
    parse_history,
)
from rematch_git.store.formats.sidecars import parse_sidecar
from rematch_git.store.location import COUNTERS, HISTORY
from rematch_git.store.trees import Tree, is_link

Judged = dict[str, tuple[Seen, Outcome]]  # by session
# By whether a row says broken, and loaded. A rule that was not loaded may only have been not tracked yet.
_OUTCOMES = {
    (True, True): Outcome("broken", "broken"),
    (False, True): Outcome("followed", "followed"),
    (True, False): Outcome("broken", "outside"),
    (False, False): Outcome("followed", "outside"),
}


def history_file(
    at: datetime,
    checks: Sequence[str],
    facts: Sequence[CheckFacts],
    sessions: Mapping[Seen, Sequence[Outcome]],
) -> tuple[str, bytes]:
    """The path and content of a new file. Each session has its outcomes in the order of `checks`."""
    head, lines = history_lines(at, checks, facts, sessions)
    spaced = respaced([head, *lines])
    spaced.insert(0, spaced.pop(sorted({head, *lines}).index(head)))
    body = b"".join(line + b"\n" for line in spaced)
    return history_path(at, body), body


def history_listing(tree: Tree) -> dict[str, str]:
    return {
        path: stamp
        for path, stamp in tree.listing(HISTORY).items()
        if path.endswith(SUFFIX) or is_link(stamp)
    }


def read_history(tree: Tree, listing: dict[str, str]) -> Iterator[tuple[str, HistoryFile | BadFile]]:
    for path, data in tree.read(listing):
        try:
            yield path, BadFile(data) if isinstance(data, Problem) else parse_history(data, path)
        except BadFile as error:
            yield path, error


def outcome_in(copy: SharedSession, checks: Collection[str]) -> Outcome:
    """A session's outcome for the rule that has had these checks.

    It has several if the rule stood in two files that have since become one. Then either gave it the rule.
    """
    outcomes = [copy.others.get(check, copy.usual) for check in checks if check in copy.checks]
    return max(outcomes, key=lambda outcome: (outcome.had_rule, outcome.told != "outside"))


class SharedSessions:
    """The last of the given copies of each session."""

    def __init__(self, copies: Iterable[SharedSession]) -> None:
        self.by_id = {each.seen.session: each for each in copies}
        self._groups: dict[tuple[Group, frozenset[str]], list[tuple[float, str, dict[str, Outcome]]]]
        self._groups = defaultdict(list)
        for seen, checks, usual, others in sorted(self.by_id.values(), key=lambda each: each.seen.start):
            group = Group(seen.host, seen.model, usual)
            self._groups[group, checks].append((seen.start, seen.session, others))

    def outcomes(self, checks: Collection[str], instead: Judged) -> Outcomes:
        """Their outcomes for one rule. The sessions in `instead` are added, or replace their copies."""
        starts: dict[Group, list[float]] = defaultdict(list)
        for (group, in_file), sessions in self._groups.items():
            check, *more = in_file.intersection(checks)
            by_outcome, usual = defaultdict[Outcome, list[float]](list), list[float]()
            for start, session, others in sessions:
                if session in instead:
                    continue
                if more:
                    by_outcome[outcome_in(self.by_id[session], checks)].append(start)
                else:
                    (by_outcome[others[check]] if check in others else usual).append(start)
            for outcome, times in (*by_outcome.items(), (group.outcome, usual)):
                starts[group._replace(outcome=outcome)] += times
        for group, times in Outcomes.of(instead.values()).starts.items():
            starts[group] += times
        return Outcomes({group: sorted(times) for group, times in starts.items() if times})


class TeamHistory:
    """It reads the files of all the trees. No answer depends on their order, or on repeated sessions."""

    def __init__(self, *trees: Tree) -> None:
        self._trees = trees
        read: dict[str, HistoryFile | BadFile] = {}
        for tree in trees:
            new = {path: stamp for path, stamp in history_listing(tree).items() if path not in read}
            read |= read_history(tree, new)
        self.problems = [found.problem for _, found in sorted(read.items()) if isinstance(found, BadFile)]
        dated = {(found.at, path): found for path, found in read.items() if isinstance(found, HistoryFile)}
        files = [dated[key] for key in sorted(dated)]
        # Later items replace earlier ones: the longest copy of a session wins, and then the last shared.
        self._shared: list[SharedSession] = [each for file in files for each in file.sessions]
        self._shared.sort(key=lambda each: each.seen.extent)
        self._selections: dict[frozenset[frozenset[str]], SharedSessions] = {}
        self._facts: dict[str, list[CheckFacts]] = defaultdict(list)
        for file in files:
            for facts in file.facts:
                self._facts[facts.check].append(facts)

    def checks_of(self, entry: str) -> list[str]:
        """Every check that was shared for the entry with this hash, in the order of their first files."""
        return [check for check, facts in self._facts.items() if any(each.entry == entry for each in facts)]

    def shared(self, checks: Collection[str]) -> SharedSessions:
        """The sessions that have any of these. Rules that were always shared together get the same object."""
        key = frozenset(in_file for in_file in self._by_checks if not in_file.isdisjoint(checks))
        if key not in self._selections:
            self._selections[key] = SharedSessions(each for each in self._shared if each.checks in key)
        return self._selections[key]

    def facts(self, checks: Iterable[str]) -> list[CheckFacts]:
        """Check by check, the oldest first."""
        return [each for check in checks for each in self._facts.get(check, ())]

    def shared_otherwise(self, check: str, entries: Collection[str], wording: str) -> set[str]:
        """The sessions in files that lack this check, but have another of these entries or this wording."""
        latest = (facts[-1] for facts in self._facts.values())
        akin = {each.check for each in latest if each.entry in entries or each.wording == wording}
        others = (ids for checks, ids in self._by_checks.items() if check not in checks and checks & akin)
        return set[str]().union(*others)

    @cached_property
    def _by_checks(self) -> dict[frozenset[str], list[str]]:
        sessions = defaultdict(list)
        for each in self._shared:
            sessions[each.checks].append(each.seen.session)
        return sessions

    def counted(self, entry_id: str, version: str) -> list[tuple[Seen, Outcome]]:
        """The counted sessions in which this version of a tracked rule applied. Rows name no others."""
        return self._counted.get((entry_id, version), [])

    @cached_property
    def _counted(self) -> dict[tuple[str, str], list[tuple[Seen, Outcome]]]:
        """The ledger has these rows too, but a fresh clone takes much longer to build it."""
        found, done = defaultdict(list), set[str]()
        for tree in self._trees:
            listing = tree.listing(COUNTERS)
            new = {
                path: stamp for path, stamp in listing.items() if path.endswith(".jsonl") and path not in done
            }
            done.update(new)
            for path, data in tree.read(new):
                for row in parse_sidecar(data, path)[0] if isinstance(data, bytes) else ():
                    if isinstance(row, SessionRow):
                        end = row.at.timestamp()  # a row does not say when its session began
                        seen = Seen(row.session, row.host, row.model or UNKNOWN, end, end, row.events)
                        for result in row.results:
                            if result.occasions:
                                found[result.entry, result.version].append(
                                    (seen, _OUTCOMES[bool(result.broken), result.loaded and result.hit])
                                )
        return found
