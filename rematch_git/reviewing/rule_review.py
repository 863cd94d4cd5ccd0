"""What a reviewer should know of a change to rule files and entries: cost, stale names, contradictions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from rematch_git.base.plain import plain_line
from rematch_git.base.secrets import redact
from rematch_git.hosts import all_hosts
from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.rules.changes import RuleFileChange, file_changes, session_costs
from rematch_git.rules.contradictions import Contradiction, contradictions
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.in_place import RuleLocation
from rematch_git.rules.meaning import Meaning, meanings_in
from rematch_git.rules.rule import Rule, Rulebook
from rematch_git.rules.stale.name import StaleName
from rematch_git.store import working_tree
from rematch_git.store.accepted_changes import newly_accepted
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.in_place import locate_in, rule_files_for, tracked

# The pre-commit hook follows no moves, and should not wait for those modules to be imported.
if TYPE_CHECKING:
    from rematch_git.trimming.checking import Check

_QUOTED = 80  # characters


class PrivateFinding(CheckFinding):
    """A finding that names or quotes a rule file which Git does not track.

    Output for other people leaves it out.
    """


class RuleSide:
    """The rules and entries of a revision, or else of the working tree, as far as Git would share them.

    With `is_wanted`, it has only the rule files whose names that accepts. `like` is the other side,
    which saves time.
    """

    def __init__(
        self,
        repo: Repository,
        view: View,
        revision: str | None,
        is_wanted: Callable[[str], bool] | None = None,
        like: "RuleSide | None" = None,
    ) -> None:
        self._repo = repo
        self.view = view
        self.revision = revision
        self._tracked = [trial.entry for trial in tracked(view.library)]
        if is_wanted is None:
            self.files = rule_files_for(repo, self._tracked, revision)
        else:
            self.files = RuleFiles(repo, revision, is_wanted=is_wanted, like=like.files if like else None)
            self._tracked = [entry for entry in self._tracked if is_wanted(entry.in_place or "")]
        book = self.files.book
        sources = frozenset(file.source for file in book.files) | {file.source for file in book.unread}
        shared = sources.union(rule.source for rule in book.rules).intersection(self.files.project.files)
        self.book = Rulebook(
            tuple(rule for rule in book.rules if rule.source in shared),
            tuple(file for file in book.files if file.source in shared),
            unread=tuple(file for file in book.unread if file.source in shared),
        )
        # Those that are searched for stale names and contradictions. A caller may narrow them beforehand.
        self.examined: Sequence[Rule] = self.book.rules
        sources &= shared
        self.untracked = frozenset() if revision else sources - working_tree.tracked_files(repo.git)

    def followed_from(self, old: "RuleSide") -> "Check | None":
        """What became of the old side's rules. No sessions are read, so that every clone says the same."""
        from rematch_git.trimming.checking import check
        from rematch_git.trimming.usage import Usage
        from rematch_git.trimming.versions import compare

        if not old.revision or old.book.unread or self.book.unread:
            return None
        found = compare(self._repo, old.files, self.files, old.revision, self.revision)
        return check(found, Usage(), newly_accepted(old.view.tree, self.view.tree))

    def finding_about(self, *paths: str) -> type[CheckFinding]:
        return CheckFinding if self.untracked.isdisjoint(paths) else PrivateFinding

    def stale(self, since: str | None) -> list[tuple[Rule, StaleName]]:
        gone = self.files.with_only(self.examined).stale(since).names if self.examined else {}
        return [(rule, name) for rule in self.examined for name in gone.get(rule.id, ())]

    @cached_property
    def contradictions(self) -> list[Contradiction]:
        return contradictions(self.meanings(self.examined))

    def meanings(self, rules: Sequence[Rule]) -> list[Meaning]:
        """Those of these rules, and then those of the entries in use."""
        in_use = [trial.entry for trial in self.view.library if not trial.status.archived]
        return meanings_in(replace(self.book, rules=tuple(rules)), in_use, Scope(self.files.contents))

    def place_of(self, meaning: Meaning) -> tuple[str, int]:
        """The file and line of a rule or an entry."""
        origin = meaning.origin
        return (
            (origin.source, origin.line)
            if isinstance(origin, Rule)
            else (self.view.entry_paths[origin.id], 1)
        )

    @cached_property
    def places(self) -> dict[str, RuleLocation]:
        return locate_in(self.files, self._tracked, self.book)


@dataclass(frozen=True, slots=True)
class RuleReview:
    files: tuple[RuleFileChange, ...] = ()
    notices: tuple[CheckFinding, ...] = ()
    untracked: frozenset[str] = frozenset()  # rule files that may be personal, since Git does not track them
    costs: str = ""  # a sentence on what every session loads, if that changed
    followed: "Check | None" = None  # what was moved, lost or buried


def review_rules(
    old: RuleSide | None, new: RuleSide, *, everything: bool = False, follow_moves: bool = True
) -> RuleReview:
    """Review the rules. Only problems that `old` did not have are reported, unless `everything` is set."""
    settled = None if everything else old
    notices = (
        *_unread(old, new),
        *_contradictions(old, settled, new),
        *_stale(settled, new),
        *_lost(settled, new),
    )
    if not old:
        return RuleReview((), notices, new.untracked)
    titles = {host.name: host.title for host in all_hosts()}
    changes = tuple(file_changes(old.book, new.book, titles))
    if followed := new.followed_from(old) if changes and follow_moves else None:
        from rematch_git.reviewing.moved_rules import without_moves

        changes = without_moves(changes, followed)
    return RuleReview(changes, notices, new.untracked, session_costs(old.book, new.book, titles), followed)


def _unread(old: RuleSide | None, new: RuleSide) -> Iterator[CheckFinding]:
    """Report the rule files that cannot be read.

    This is said every time, since their rules may have changed.
    """
    for file in new.book.unread:
        cause, remedy = f"the rules of {file.source} were not read or compared", plain_line(file.message)
        yield new.finding_about(file.source)(
            Level.NOTICE, FindingKind.UNREAD_RULES, file.source, 1, cause, remedy
        )
    for file in old.book.unread if old else ():
        if not new.book.is_unread(file.source):
            cause = f"the earlier version of {file.source} cannot be read, so its changes are not shown"
            finding = new.finding_about(file.source)
            yield finding(
                Level.NOTICE, FindingKind.UNREAD_RULES, file.source, 1, cause, "`git diff` shows them"
            )


def _contradictions(old: RuleSide | None, settled: RuleSide | None, new: RuleSide) -> Iterator[CheckFinding]:
    known = {found.key for found in settled.contradictions} if settled and new.contradictions else set()
    earlier = {rule.text for rule in old.book.rules} if old else set()
    earlier |= {entry.text for entry in old.view.library.entries} if old else set()
    for found in new.contradictions:
        if found.key in known:
            continue
        # The notice stands at the newer of the two, which is where a forge shows it.
        asks = found.asking.text not in earlier or found.banning.text in earlier
        here, there = (found.asking, found.banning) if asks else (found.banning, found.asking)
        ours, theirs = ("asks for", "rules out") if asks else ("rules out", "asks for")
        name = f"the entry {there.name}" if there.entry else there.name
        cause = f'this {ours} `{found.thing}`, which {name} {theirs} ("{_quoted(there)}")'
        entry = there.entry or here.entry
        remedy = "an agent cannot follow both, so change one" + (
            f", or `rematch retire {entry.id}`" if entry else ""
        )
        path, line = new.place_of(here)
        finding = new.finding_about(path, new.place_of(there)[0])
        yield finding(Level.NOTICE, FindingKind.CONTRADICTION, path, line, cause, remedy)


def _quoted(meaning: Meaning) -> str:
    origin = meaning.origin
    # A long lead-in would leave no room for the rule itself.
    if isinstance(origin, Rule) and len(origin.lead) > _QUOTED // 2:
        return plain_line(redact(origin.own_words), _QUOTED)
    return plain_line(redact(origin.text), _QUOTED)


def _stale(settled: RuleSide | None, new: RuleSide) -> Iterator[CheckFinding]:
    """Report rules that name something missing, also unchanged ones whose target this change removed."""
    since = settled.revision if settled else None
    found = new.stale(since)
    known = {(rule.text, stale.name) for rule, stale in settled.stale(since)} if settled and found else set()
    for rule, stale in found:
        if (rule.text, stale.name) not in known:
            what = f"was {stale.fate}" if stale.fate else "the repository does not have"
            cause = f"this rule names `{stale.name}`, which {what}"
            finding, remedy = new.finding_about(rule.source), "correct the rule or delete it"
            yield finding(
                Level.NOTICE, FindingKind.STALE_RULE, rule.source, stale.line or rule.line, cause, remedy
            )


def _lost(settled: RuleSide | None, new: RuleSide) -> Iterator[CheckFinding]:
    for name, found in new.places.items():
        was = settled.places.get(name) if settled else None
        if found.state == "unreadable":
            continue  # the file has a notice of its own
        if (trouble := found.trouble(name)) and not (was and replace(was, line=found.line) == found):
            path = found.file if found.line else new.view.entry_paths[name]
            finding = new.finding_about(found.file)
            yield finding.of(Level.NOTICE, FindingKind.LOST_RULE, path, found.line or 1, trouble)
