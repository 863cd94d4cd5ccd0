"""A name that a rule uses and the repository does not have."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

NameKind = Literal["path", "script", "identifier"]


@dataclass(frozen=True, slots=True)
class StaleName:
    name: str  # exactly as it stands in the rule
    kind: NameKind
    commit: str | None = None  # the one that removed it; "" if that is not committed, None if Git knows none
    new_name: str | None = (
        None  # what can replace `name` in the rule's text, after a rename or in the right case
    )
    line: int | None = None  # of the rule's file, on which the name stands

    @property
    def fate(self) -> str:
        """What became of it, such as "renamed to `b.py` in 3fa9c1e2". Empty if Git does not know."""
        if self.commit is None:
            return f"written in the wrong case; Git has `{self.new_name}`" if self.new_name else ""
        what = f"renamed to `{self.new_name}`" if self.new_name else "removed"
        return f"{what} in {self.commit[:8] or 'an uncommitted change'}"


def first_line(stale: Sequence[StaleName], rule_line: int) -> int:
    """The line of a rule to look at: the first with a name that is gone, or else the rule's own."""
    return min((each.line for each in stale if each.line), default=rule_line)


def share_of(stale: Sequence[StaleName], expect_words: str, *, is_first: bool) -> tuple[StaleName, ...]:
    """The names that one of a rule's several expectations uses. Failing that, the first takes the rest."""
    used = expect_words.replace("`", " ").split()
    own = tuple(each for each in stale if each.name.split()[-1] in used)
    return own if own or not is_first else tuple(each for each in stale if each.kind != "script")
