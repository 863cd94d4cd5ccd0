"""Whether a session was told a rule, and from which of its calls on.

The transcript decides where it records what the host loaded. Otherwise the host's rules do, applied to the
files as they were then. An agent that opens the rule's file is told from there on.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from rematch_git.base.words import words
from rematch_git.rules.files.blocks import without_comments
from rematch_git.rules.files.loading import Load, Loaded
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.rule import Rule
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.given_rules import checksums
from rematch_git.sessions.predicate import matching_paths
from rematch_git.sessions.session import Ending
from rematch_git.sessions.shown_lines import lines_shown
from rematch_git.sessions.steps import ToolCall
from rematch_git.sessions.touches import How

_TELLING_WORDS = 3  # a shorter line, such as "```sh", could belong to any rule


@dataclass(frozen=True, slots=True)
class Told:
    calls: int = 0  # how many of the session's calls came before the rule
    threads: frozenset[int] | None = None  # the agents that got it; None if nothing says that any did not


class RuleSearch:
    """Looks for one rule in what sessions were given. `in_other_words` says whether a text asks the same."""

    def __init__(
        self, rule: Rule, files: RuleFiles, in_other_words: Callable[[str], bool] | None = None
    ) -> None:
        file = files.book.file(rule.source)
        self._is_everywhere = not file or file.is_named
        self._is_on_a_page = bool(file and file.is_page)
        self._source = files.tree.target(rule.source) or rule.source
        self._names = {rule.source, *files.links_to(self._source)}
        self._line_number = rule.line
        self._line = None if self._is_everywhere else _telling_line(rule, files)
        self._in_other_words = cache(in_other_words) if in_other_words else None
        self._loads: dict[int, tuple[Loaded, list[Load]]] = {}

    def told(self, digest: Digest, loaded: Loaded, *, may_be_reworded: bool = False) -> Told | None:
        """`loaded` is what the host's rules give for the session's files. None if it was not told."""
        if self._is_everywhere:
            return Told()
        found = self.recorded(digest)
        if not found and (may_be_reworded or self._line is None or not is_recorded(digest)):
            found = self._inferred(digest, loaded)
        if found and not found.calls:
            return found
        opened = self.opened(digest)
        return min(filter(None, (found, opened)), key=lambda told: told.calls, default=None)

    def recorded(self, digest: Digest) -> Told | None:
        having = [given for given in digest.rules_given if self._line in given.lines]
        if not having:
            return None
        threads = {given.thread for given in having}
        if 0 in threads:  # a subagent that gets rule files at all gets those of the main agent
            threads |= {given.thread for given in digest.rules_given if given.is_whole}
        says_who = is_recorded(digest) and digest.host == "claude-code"
        return Told(having[0].calls, frozenset(threads) if says_who else None)

    def opened(self, digest: Digest) -> Told | None:
        """From when on the agent had the rule because it opened the part of the file that holds it."""
        if self._names.isdisjoint(digest.paths):
            return None
        calls = [
            (number, call)
            for number, call in _done(digest)
            if any(lines is None or self._line_number in lines for lines in self._parts_shown(call))
        ]
        if not calls:
            return None if digest.steps else Told()
        return Told(calls[0][0] + 1, frozenset(call.thread for _, call in calls))

    def opens_any_part(self, digest: Digest) -> bool:
        """Whether the agent opened the rule's file at all. A search in it does not count."""
        if self._names.isdisjoint(digest.paths):
            return False
        return not digest.steps or any(self._parts_shown(call) for _, call in _done(digest))

    def _parts_shown(self, call: ToolCall) -> list[range | None]:
        """The lines of the rule's file that each read in the call showed. None stands for the whole file."""
        reads = [each for each in call.touches if each.how is How.READS and each.path in self._names]
        if not reads:
            return [] if self._names.isdisjoint((*call.reads, *call.edited)) else [None]
        parts = (lines_shown(call.commands or (), each.command) for each in reads)
        return [lines for lines in parts if lines is not None]

    def loads_in(self, loaded: Loaded) -> list[Load]:
        """The loaded files that hold the rule: its own, or else any."""
        if id(loaded) not in self._loads:
            self._loads[id(loaded)] = (loaded, self._search(loaded))
        return self._loads[id(loaded)][1]

    def is_in_own_file(self, loaded: Loaded) -> bool:
        """A skill or a linked page counts, although the agent has to open it."""
        return self._is_on_a_page or self._is_loaded(loaded)

    def _is_loaded(self, loaded: Loaded) -> bool:
        own = loaded.files.get(self._source)
        return self._is_everywhere or bool(own and (self._line is None or self._line in checksums(own.text)))

    def _search(self, loaded: Loaded) -> list[Load]:
        if self._line is None or self._is_loaded(loaded):
            return [loaded.files[self._source]] if self._source in loaded.files else []
        loads = [*loaded.files.values(), *loaded.outside.values()]
        if (
            copies := [load for load in loads if self._line in checksums(load.text)]
        ) or not self._in_other_words:
            return copies
        return [load for load in loaded.files.values() if self._in_other_words(load.text)]

    def _inferred(self, digest: Digest, loaded: Loaded) -> Told | None:
        loads = self.loads_in(loaded)
        if any(not load.paths for load in loads):
            return Told()
        firsts = (first_call_on(load.paths, digest) for load in loads)
        return min(
            (Told(first) for first in firsts if first is not None), key=lambda t: t.calls, default=None
        )


def is_recorded(digest: Digest) -> bool:
    """Whether the transcript lists all that the host loaded at the start."""
    return any(given.is_whole and not given.thread for given in digest.rules_given)


def first_call_on(globs: tuple[str, ...], digest: Digest) -> int | None:
    """The host does not notice the files that a shell command touches."""
    if not (paths := set(matching_paths(globs, digest.paths))):
        return None
    calls = (n for n, call in _done(digest) if not call.command and paths & {*call.reads, *call.edited})
    return next(calls, None) if digest.steps else 0


def _done(digest: Digest) -> Iterator[tuple[int, ToolCall]]:
    return ((number, call) for number, call in enumerate(digest.calls) if call.ending is Ending.OK)


def _telling_line(rule: Rule, files: RuleFiles) -> int | None:
    """The checksum of a line by which the rule can be recognised. None if it stands in front matter."""
    whole = files.project.document(files.project.top / rule.source).whole
    own = without_comments("\n".join(whole.split("\n", rule.last_line)[rule.line - 1 : rule.last_line]))
    lines = own.split("\n")
    telling = next((line for line in lines if len(words(line)) >= _TELLING_WORDS), max(lines, key=len))
    return next(iter(checksums.__wrapped__(telling)), None)
