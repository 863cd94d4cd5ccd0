"""How the rule files of two revisions differ, and what that costs."""

from collections import Counter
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

    @property
    def summary(self) -> str:
        counts = Counter(change.kind for change in self.rules)
        parts = [f"{n:,} {'rule' if n == 1 else 'rules'} {kind}" for kind, n in sorted(counts.items())]
        before, after = (file.tokens if file else 0 for file in (self.a, self.b))
        cost = f"{after - before:+,} tokens, from about {before:,} to {after:,}"
        file = self.b or self.a
        if file and file.hosts:
            cost += (
                f" for work on {', '.join(file.paths)}" if file.paths else " in every session that loads it"
            )
        return f"{', '.join(parts) or 'no rule changed'}: {cost}"


def file_changes(a: Rulebook, b: Rulebook) -> list[RuleFileChange]:
    """The files that changed. One that either side could not read is left out, with what it may include."""
    found = []
    for path in dict.fromkeys(file.source for file in (*b.files, *a.files)):
        old, new = a.file(path), b.file(path)
        if _is_unknown(a, path, new) or _is_unknown(b, path, old):
            continue
        rules = _rule_changes(*([rule for rule in book.rules if rule.source == path] for book in (a, b)))
        if rules or not old or not new or old.tokens != new.tokens:
            found.append(RuleFileChange(path, old, new, rules))
    return found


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
