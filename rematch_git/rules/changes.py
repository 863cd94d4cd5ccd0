"""How the rule files of two revisions differ, and what that costs.

No sessions are read, so the model that counts the tokens is a guess. `trim --check` knows it. So that the two
do not disagree, there are no totals here, and a saving is a share, which is the same in every model.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from rematch_git.rules.in_place import reworded_as
from rematch_git.rules.rule import Rule, Rulebook, RuleFile

_MOST_PAIRS = 10_000  # of old and new rules that are compared for a rewording


@dataclass(frozen=True, slots=True)
class RuleChange:
    """A rule before (`a`) and after (`b`) the change."""

    a: Rule | None  # None for one that was added
    b: Rule | None

    @property
    def kind(self) -> str:
        return "reworded" if self.a and self.b else "added" if self.b else "removed"

    @property
    def line(self) -> int:
        rule = self.b or self.a
        return rule.line if rule else 1

    @property
    def tokens(self) -> int:
        return (self.b.tokens if self.b else 0) - (self.a.tokens if self.a else 0)


@dataclass(frozen=True, slots=True)
class RuleFileChange:
    """A rule file before (`a`) and after (`b`) the change, and its rules that changed."""

    path: str
    a: RuleFile | None
    b: RuleFile | None
    rules: tuple[RuleChange, ...]
    pulled_in: tuple[int, int] = (0, 0)  # the tokens of the files that it includes, before and after
    hosts_gained: tuple[str, ...] = ()  # by their titles
    hosts_lost: tuple[str, ...] = ()
    # How many rules went to other files, and how many came from them. None if nobody looked.
    moved: tuple[int, int] | None = None

    @property
    def summary(self) -> str:
        counts = Counter(change.kind for change in self.rules)
        if self.moved is None:
            counts["no longer in this file"] = counts.pop("removed", 0)
        moved = zip(("moved to other files", "moved here"), self.moved or (0, 0), strict=True)
        kinds = (*sorted(counts.items()), *moved)
        parts = [f"{n:,} {'rule' if n == 1 else 'rules'} {kind}" for kind, n in kinds if n]
        before, after = (
            (file.tokens if file else 0) + more
            for file, more in zip((self.a, self.b), self.pulled_in, strict=True)
        )
        cost = _difference(before, after)
        file = self.b or self.a
        if file and file.hosts:
            cost += (
                f" for work on {', '.join(file.paths)}" if file.paths else " in every session that loads it"
            )
        if any(self.pulled_in):
            cost += ", with the files that it pulls in"
        for when, hosts in (("now", self.hosts_gained), ("no longer", self.hosts_lost)):
            cost += f"; it is {when} loaded by {', '.join(hosts)}" if hosts else ""
        return f"{', '.join(parts) or 'no rule changed'}: {cost}"


def file_changes(a: Rulebook, b: Rulebook, titles: Mapping[str, str]) -> list[RuleFileChange]:
    """The files that changed. One that either side could not read is left out, with what it may include."""
    model = b.usual_model or a.usual_model
    a, b = a.in_tokens_of(model), b.in_tokens_of(model)
    found, olds, news = [], _by_file(a), _by_file(b)
    for path in dict.fromkeys(file.source for file in (*b.files, *a.files)):
        old, new = a.file(path), b.file(path)
        if _is_unknown(a, path, new) or _is_unknown(b, path, old):
            continue
        rules = _rule_changes(olds.get(path, []), news.get(path, []))
        is_comparable = not (a.unread or b.unread)
        if (
            rules
            or not old
            or not new
            or old.tokens != new.tokens
            or (is_comparable and _arrives_otherwise(old, new))
        ):
            sizes = (_pulled_in(a, old), _pulled_in(b, new))
            hosts = (_hosts_only_in(new, old, titles), _hosts_only_in(old, new, titles))
            found.append(RuleFileChange(path, old, new, rules, sizes, *hosts))
    return found


def session_costs(a: Rulebook, b: Rulebook, titles: Mapping[str, str]) -> str:
    """A sentence on what every session loads, before and after. Empty if that is the same, or not known."""
    hosts: dict[str, list[str]] = {}
    for host in () if a.unread or b.unread else titles:
        before, after = a.tokens_per_session(host), b.tokens_per_session(host)
        if before != after:
            hosts.setdefault(_difference(before, after), []).append(titles[host])
    parts = [f"{difference} in {', '.join(names)}" for difference, names in hosts.items()]
    return f"At the start of a session, rule files now cost {'; '.join(parts)}." if parts else ""


def _difference(before: int, after: int) -> str:
    if after > before:
        return f"about {after - before:,} more {'token' if after - before == 1 else 'tokens'}"
    if after == before:
        return "as many tokens as before"
    percent = round(100 * (1 - after / before))
    return f"about {percent}% fewer tokens" if percent else "slightly fewer tokens"


def _arrives_otherwise(old: RuleFile, new: RuleFile) -> bool:
    return (old.hosts, old.paths, old.includes) != (new.hosts, new.paths, new.includes)


def _hosts_only_in(
    file: RuleFile | None, other: RuleFile | None, titles: Mapping[str, str]
) -> tuple[str, ...]:
    return tuple(titles[host] for host in file.hosts if host not in other.hosts) if file and other else ()


def _pulled_in(book: Rulebook, file: RuleFile | None) -> int:
    return sum(other.tokens for name in (file.includes if file else ()) if (other := book.file(name)))


def _by_file(book: Rulebook) -> dict[str, list[Rule]]:
    rules: dict[str, list[Rule]] = {}
    for rule in book.rules:
        rules.setdefault(rule.source, []).append(rule)
    return rules


def _is_unknown(book: Rulebook, path: str, elsewhere: RuleFile | None) -> bool:
    may_be_hidden = book.unread and not book.file(path) and elsewhere and elsewhere.included
    return book.is_unread(path) or bool(may_be_hidden)


def _rule_changes(a: list[Rule], b: list[Rule]) -> tuple[RuleChange, ...]:
    """A rule that only moved, or was wrapped anew, has not changed."""
    removed, added = _lacking(a, b), _lacking(b, a)
    changes = []
    is_small = len(removed) * len(added) <= _MOST_PAIRS
    for old in removed:
        new = reworded_as(old.text, added) if is_small else None
        added = [rule for rule in added if rule is not new]
        changes.append(RuleChange(old, new))
    return tuple(sorted([*changes, *(RuleChange(None, new) for new in added)], key=lambda each: each.line))


def _lacking(rules: list[Rule], others: list[Rule]) -> list[Rule]:
    known = {rule.wording for rule in others}
    return [rule for rule in rules if rule.wording not in known]
