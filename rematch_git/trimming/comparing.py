"""What became of each rule between two versions of the rule files. It needs only what Git holds."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from copy import copy as shallow_copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal

from rematch_git.rules.code_blocks import CODE_SPAN
from rematch_git.rules.files.layout import Layout, Way, is_skill
from rematch_git.rules.rule import Rule
from rematch_git.rules.stale.name import StaleName
from rematch_git.trimming.burial import why_buried
from rematch_git.trimming.code_splits import parts_of
from rematch_git.trimming.matching import (
    NewWordings,
    Words,
    differ_only_in_includes,
    differ_only_in_lead,
    exact_words,
    words_from_anywhere,
)
from rematch_git.trimming.staying import is_instruction, is_only_a_label, managed_lines, outlives
from rematch_git.trimming.topics import Names

# A rule is "removed" if it only describes something, and "lost" if it is an instruction.
Outcome = Literal["kept", "moved", "repeat", "reworded", "stale", "removed", "lost"]


@dataclass(frozen=True, slots=True)
class Fate:
    rule: Rule  # as it was
    outcome: Outcome
    now: tuple[Rule, ...] = ()  # where its words are now; several if it was split
    ways: tuple[tuple[str, Way], ...] = ()  # how each host that had it gets it now
    is_elsewhere: bool = False  # it is in another file, or its file arrives by another way
    buried: str = ""  # why it would not arrive in time
    gone: tuple[StaleName, ...] = ()  # the stale names that went with its removal or rewording
    is_split: bool = False  # it is a code block that was cut into parts, with no line changed

    @property
    def fails(self) -> bool:
        return self.outcome == "lost" or bool(self.buried)


class Comparison:
    """`changed` are the files that differ. Without `hosts` in use, those that the files are for count.

    `on_pages` are the rules that an earlier change moved to a page or a skill. They are followed too.
    `ignored` lists pages that Git ignores. They are searched only for a rule that is nowhere else.
    """

    def __init__(
        self,
        old: Layout,
        new: Layout,
        changed: Iterable[str],
        hosts: Sequence[str] = (),
        on_pages: Sequence[Rule] = (),
        ignored: Callable[[], Iterable[str]] = tuple,
    ) -> None:
        self._ignored = ignored
        self.old, self.new, self._on_pages = old, new, on_pages
        self._changed = sorted(changed)
        self.hosts = [*hosts] or old.hosts or new.hosts or ["claude-code"]
        self.other_hosts = [host for host in old.hosts if host not in self.hosts]
        self.newly_loaded = cache(self._newly_loaded)
        self._managed = cache(lambda name: managed_lines(old.document(name).whole))
        self._words_before = cache(lambda name: set(map(exact_words, old.rules_of(name))))

    @cached_property
    def names(self) -> Names:
        return Names(self.new.shared)

    @property
    def has_edited_rules(self) -> bool:
        """Whether a rule file of the old version differs, or a page that rules were moved to earlier."""
        files = self.old.rule_files
        names = {*files, *map(self.old.tree.target, files), *(rule.source for rule in self._on_pages)}
        return not names.isdisjoint(self._changed)

    @cached_property
    def fates(self) -> list[Fate]:
        """One for each rule of the old version, in the order of its files."""
        seen: dict[tuple[object, ...], int] = defaultdict(int)
        fates = []
        for rule in self._rules_before:
            said = exact_words(rule)
            seen[rule.source, said] += 1
            fates.append(self._fate(rule, self.copies_of(rule), seen[rule.source, said]))
        return fates

    def giving_up(self, ids: Container[str]) -> "Comparison":
        """Such a rule is lost to the team if only a file that Git does not share has it, so none is named."""

        def is_private(fate: Fate) -> bool:
            return bool(fate.buried) and all(part.source not in self.new.shared for part in fate.now)

        given_up = shallow_copy(self)
        given_up.fates = [
            Fate(f.rule, "lost") if f.rule.id in ids and is_private(f) else f for f in self.fates
        ]
        vars(given_up).pop("added", None)
        return given_up

    @cached_property
    def added(self) -> list[Rule]:
        """The new rules in rule files, and in the files that text was moved to."""
        used = {rule for fate in self.fates for rule in fate.now}
        files = {*self.new.rule_files, *(rule.source for rule in used)}
        return [rule for rule in self._fresh if rule.source in files and rule not in used]

    @cached_property
    def _rules_before(self) -> list[Rule]:
        names = (name for name in self.old.rule_files if not self.new.files.book.is_unread(name))
        return [*(rule for name in names for rule in self.old.rules_of(name)), *self._on_pages]

    @cached_property
    def _places(self) -> list[str]:
        """The files in which a rule is looked for. Other pages are read only if some rule left its file."""
        new = self.new
        names = dict.fromkeys([*new.rule_files, *self.old.rule_files, *(r.source for r in self._on_pages)])
        held = {(name, exact_words(rule)) for name in names for rule in new.rules_of(name)}
        if any((rule.source, exact_words(rule)) not in held for rule in self._rules_before):
            names |= dict.fromkeys([*self._changed, *self._pages, *new.unshared])
        # A link to another file is not a second place.
        return [name for name in names if name in new.rule_files or new.files.tree.target(name) == name]

    @cached_property
    def _pages(self) -> list[str]:
        return [page for host in (*self.hosts, *self.other_hosts) for page in self.new.pages(host)]

    @cached_property
    def _copies(self) -> dict[Words, list[Rule]]:
        copies = defaultdict(list)
        for name in self._places:
            for rule in self.new.rules_of(name):
                copies[exact_words(rule)].append(rule)
        for rule, old in self._relinked.items():
            copies[exact_words(old)].append(rule)
        return copies

    @cached_property
    def _relinked(self) -> dict[Rule, Rule]:
        """The new rules that differ from an old one only in how a link reaches the same file."""
        linking = {words_from_anywhere(rule): rule for rule in self._rules_before if "](" in rule.text}
        unknown = (rule for rule in self._in_new_words if "](" in rule.text)
        return {rule: old for rule in unknown if (old := linking.get(words_from_anywhere(rule)))}

    @cached_property
    def _fresh(self) -> list[Rule]:
        return [rule for rule in self._in_new_words if rule not in self._relinked]

    @cached_property
    def _in_new_words(self) -> list[Rule]:
        """A personal file's are left out, since they must not be quoted."""
        known = set(map(exact_words, self._rules_before))
        return [
            rule
            for name in self._places
            if name in self.new.shared and name in self._changed
            for rule in self.new.rules_of(name)
            if exact_words(rule) not in known and exact_words(rule) not in self._words_before(name)
        ]

    @cached_property
    def _new_wordings(self) -> NewWordings:
        return NewWordings(self._fresh)

    @cached_property
    def stale(self) -> dict[str, tuple[StaleName, ...]]:
        return self.old.files.stale(also=self._on_pages).names

    def _fate(self, rule: Rule, copies: Sequence[Rule], occurrence: int) -> Fate:
        own = [copy for copy in copies if copy.source == rule.source]
        if own[occurrence - 1 :]:
            return self._placed(rule, "kept", [own[occurrence - 1], *copies])
        said = exact_words(rule)
        if arrived := [copy for copy in copies if said not in self._words_before(copy.source)]:
            arrived.sort(key=lambda copy: copy.headings[-1:] != rule.headings[-1:])
            return self._placed(rule, "moved", [*arrived, *copies])
        if pieces := parts_of(rule, self._fresh):
            return replace(self._in_parts(rule, "kept", pieces), is_split=True)
        # If one of two copies was edited, that is a rewording, although the other still has the old words.
        parts = self._new_wordings.of(rule)
        other = self._left_to(rule, copies) if copies else None
        is_covered = other and not other.buried
        if parts and (not is_covered or parts[0].source == rule.source):
            return self._reworded(rule, parts)
        if other and other.outcome == "repeat" and is_covered:
            return other
        if (gone := self._removed_with(rule) or self.stale.get(rule.id)) and not outlives(rule, gone):
            return Fate(rule, "stale", gone=gone)
        if other:
            return other
        if ignored := self._ignored_copies_of(rule):
            return self._placed(rule, "moved", ignored)
        return Fate(rule, "lost" if is_instruction(rule) else "removed")

    def _ignored_copies_of(self, rule: Rule) -> list[Rule]:
        """A page that no rule file names may be a backup or a private note, whose name must not be shown."""
        copies = self._in_ignored_pages.get(words_from_anywhere(rule), [])
        copies = copies or self._in_ignored_pages.get(exact_words(rule), [])
        return [
            copy
            for copy in copies
            if self._is_named(copy.source) or (is_instruction(rule) and is_skill(copy.source))
        ]

    def _is_named(self, page: str) -> bool:
        return any(
            path in self.new.document(name).whole
            for name in self.new.rule_files
            for path in (page, posixpath.relpath(page, posixpath.dirname(name) or "."))
        )

    @cached_property
    def _in_ignored_pages(self) -> dict[Words, list[Rule]]:
        copies = defaultdict(list)
        for name in self._ignored():
            for rule in self.new.rules_of(name):
                for said in {exact_words(rule), words_from_anywhere(rule)}:
                    copies[said].append(rule)
        return copies

    def _reworded(self, rule: Rule, parts: Sequence[Rule]) -> Fate:
        are_labels = is_only_a_label(rule.lead) and is_only_a_label(parts[0].lead)
        if are_labels and rule.lead != parts[0].lead and differ_only_in_lead(rule, parts[0]):
            return self._placed(rule, "kept", parts[:1])
        if parts[0].source == rule.source and differ_only_in_includes(rule, parts[0]):
            return self._placed(rule, "kept", parts[:1])
        fate = self._in_parts(rule, "reworded", parts)
        said_now = " ".join(part.text for part in fate.now)
        mended = tuple(each for each in self.stale.get(rule.id, ()) if each.name not in said_now)
        return replace(fate, gone=mended)

    def _in_parts(self, rule: Rule, outcome: Outcome, parts: Sequence[Rule]) -> Fate:
        """It fares as its worst placed part does, which comes first."""
        placed = [self._placed(rule, outcome, [part]) for part in parts]
        worst = max(placed, key=lambda fate: (bool(fate.buried), fate.is_elsewhere))
        return replace(worst, now=tuple(dict.fromkeys([*worst.now, *parts])))

    def _left_to(self, rule: Rule, copies: Sequence[Rule]) -> Fate | None:
        """The fate of a deleted rule whose words stood in another place already.

        It is a repeat only if each host that had it gets them as surely as before. If they come later, it
        was in effect moved. None if it is a description, and some host no longer gets it.
        """
        fate = self._placed(rule, "repeat", copies)
        pairs = zip(self._had(rule), fate.ways, strict=True)
        later = [(host, now) for (host, was), (_, now) in pairs if not self._is_as_sure(was, now)]
        if not later or fate.buried:
            return fate
        for host, now in later:
            is_unannounced = now.kind == "link" and not self.new_pointers(host, fate.now[0].source)
            if now.kind == "never" or is_unannounced:
                why = "it stood there before, and no new line says when to read that file"
                return replace(fate, buried=why) if is_instruction(rule) else None
        return replace(fate, outcome="moved")

    def _is_as_sure(self, was: Way, now: Way) -> bool:
        if was.kind == now.kind == "paths":
            return {*self.new.matches(was.paths)} <= {*self.new.matches(now.paths)}
        return now.rank <= was.rank

    def copies_of(self, rule: Rule) -> list[Rule]:
        """All the places that have an old rule's words now."""
        return self._copies.get(exact_words(rule), [])

    def new_pointers(self, host: str, page: str) -> list[str]:
        """The lines that lead the host to the page, and that this change wrote."""
        known = self.old.pointers(host).get(page, ())
        return [line for line in self.new.pointers(host).get(page, ()) if line not in known]

    def _removed_with(self, rule: Rule) -> tuple[StaleName, ...]:
        """The paths that the rule names, if this same change removes them all."""
        before, after = self.old.files.contents.paths, self.new.files.contents.paths
        named = [code for code in CODE_SPAN.findall(rule.text) if code.rstrip("/") in before]
        is_left = any(code.rstrip("/") in after for code in named)
        return () if is_left else tuple(StaleName(code, "path") for code in named)

    def _placed(self, rule: Rule, outcome: Outcome, copies: Sequence[Rule]) -> Fate:
        """Each host gets the rule from whichever copy serves it best."""
        ways, places, reasons = [], [], []
        for host, was in self._had(rule):
            options = []
            for copy in copies:
                now = self.new.way(host, copy.source, copy.line)
                options.append((self._why_buried(rule, was, now, copy), now, copy))
                if copy.source == rule.source and (now.kind, now.paths) == (was.kind, was.paths):
                    options = options[-1:]
                    break
            why, now, copy = min(options, key=lambda option: (bool(option[0]), option[1].rank))
            is_same = copy.source == rule.source and (
                (now.kind, now.paths) == (was.kind, was.paths) or not was.is_automatic
            )
            ways.append((host, now))
            places.append((is_same, copy))
            reasons.append(why)
        is_same, copy = min(zip(reasons, places, strict=True), key=lambda pair: (not pair[0], pair[1][0]))[1]
        why = next(filter(None, reasons), "")
        if copy.source != rule.source and outcome != "repeat" and rule.line in self._managed(rule.source):
            is_marked = copy.line in managed_lines(self.new.document(copy.source).whole)
            if self.new.tree.target(rule.source) and not (is_marked and ways[0][1].kind == "start"):
                why = why or "another tool manages that block, and will write it back"
        outcome = "moved" if outcome == "kept" and not is_same else outcome
        return Fate(rule, outcome, (copy,), tuple(ways), not is_same, why)

    def _why_buried(self, rule: Rule, was: Way, now: Way, copy: Rule) -> str:
        if (was.kind, was.paths) == (now.kind, now.paths) or not is_instruction(rule):
            return ""
        return why_buried(rule, was, now, self.new.rules_of(copy.source), self.names)

    def _had(self, rule: Rule) -> list[tuple[str, Way]]:
        """The hosts in use that got the rule. If none did, the other hosts that the files are for."""
        for hosts in (self.hosts, self.other_hosts):
            had = [host for host in hosts if self._got_before(host, rule)]
            if had:
                return [(host, self.way_before(host, rule)) for host in had]
        return [(self.hosts[0], self.old.way(self.hosts[0], rule.source, rule.line))]

    def _got_before(self, host: str, rule: Rule) -> bool:
        if rule.source not in self.old.rule_files:
            return rule.source in self.old.pages(host)
        real = self.old.tree.target(rule.source)
        return real in self.old.loaded(host).files or real in self.newly_loaded(host)

    def way_before(self, host: str, rule: Rule) -> Way:
        """If the host only now loads the rule's file, an edit of that file is judged as if it always had."""
        if self.old.tree.target(rule.source) in self.newly_loaded(host):
            return Way("start")
        return self.old.way(host, rule.source, rule.line)

    def _newly_loaded(self, host: str) -> list[str]:
        """The files of the old version that the host did not load, and that its sessions now start with."""
        before, now = self.old.loaded(host).files, self.new.loaded(host).files
        fresh = (name for name, load in now.items() if not load.paths and name not in before)
        return [name for name in fresh if name in self.old.shared]
