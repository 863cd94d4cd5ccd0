"""Which tracked rules' outcomes can be shared. The audit and `audit --share` both ask here."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from rematch_git.auditing.results import LeftOut
from rematch_git.entries.entry import Entry
from rematch_git.rules.files.host_text import host_text
from rematch_git.rules.files.markdown import rules_in
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.rule import Rule, wording
from rematch_git.store.repository import Repository
from rematch_git.workflows.in_place import locate_in, tracked
from rematch_git.workflows.rule_ages import Ages
from rematch_git.workflows.rule_evidence import RuleEvidence


def entries_to_share(repo: Repository) -> list[Entry]:
    return [trial.entry for trial in tracked(repo.view(personal=False).library) if trial.entry.expect]


class Shareable:
    """It remembers its answers. `in_git` are the files that are committed or staged."""

    def __init__(self, repo: Repository, files: RuleFiles, ages: Ages, in_git: set[str]) -> None:
        self._repo, self._files, self._ages, self._in_git = repo, files, ages, in_git
        self._wordings_in: Callable[[str], set[str]] = cache(self._read_wordings)
        self._done: set[str] = set()  # ids of entries
        self._uncommitted: dict[str, str] = {}  # by the id of an entry, its rule's file
        self.unshared: set[str] = set()  # the sessions that sharing would add

    def admits(self, rule: Rule, found: RuleEvidence) -> bool:
        if not found.entry:
            return False
        if not (found.reach.age.is_sure and self._is_committed(rule)):
            self._uncommitted[found.entry.id] = rule.source
            return False
        self._done.add(found.entry.id)
        self.unshared |= found.unshared
        return True

    def has_seen(self, entry: Entry) -> bool:
        return entry.id in self._done or entry.id in self._uncommitted

    def left_out(self, entries: Sequence[Entry]) -> Iterator[LeftOut]:
        missed = [entry for entry in entries if entry.id not in self._done]
        places = locate_in(self._files, entries) if missed else {}
        for entry in missed:
            yield LeftOut(entry.id, places[entry.id].trouble(entry.id) or self._obstacle(entry))

    @property
    def files_to_commit(self) -> tuple[str, ...]:
        """Those whose commit would free a rule that is held back."""
        names = {name for entry, name in self._uncommitted.items() if entry not in self._done}
        return tuple(sorted(name for name in names if not self._cannot_date(name)))

    def _is_committed(self, rule: Rule) -> bool:
        """Whether teammates can read these words in Git. A tracked link may lead to a file that they lack."""
        ages, tree = self._ages, self._files.tree
        name = tree.target(rule.source) or ""
        if rule.source not in self._in_git or name not in self._in_git or not ages.versions:
            return False
        if not (blob := ages.versions[-1].blobs.get(name)):
            return False
        text, now = ages.text_of(blob), tree.content(name).decode("utf-8-sig", "replace")
        if now == text or rule.wording in self._wordings_in(blob):
            return True
        committed = wording(text)
        return wording(now) == committed or wording(rule.own_words) in committed

    def _read_wordings(self, blob: str) -> set[str]:
        """A table row or a code block does not stand in its file in the words of its rule."""
        body = host_text(self._ages.text_of(blob).encode(errors="replace")).document.body
        return {rule.wording for rule in rules_in(body)}

    def _cannot_date(self, source: str) -> bool:
        return self._repo.git.is_partial_clone and source in self._in_git

    def _obstacle(self, entry: Entry) -> str:
        if source := self._uncommitted.get(entry.id):
            if self._cannot_date(source):
                return f"this partial clone cannot date its rule in {source}; share from a full clone"
            return f"its rule in {source} is not committed; commit that file, and share again"
        return f"its rule has moved; run `rematch audit --track {entry.id}`, and share again"
