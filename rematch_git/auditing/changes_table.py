"""Says whether each moved, reworded or enforced rule has held."""

from collections.abc import Iterator

from rematch_git.auditing.cards import text_of
from rematch_git.auditing.results import Audit
from rematch_git.base.times import day
from rematch_git.output.blocks import Block, Cell, Prose, Table, Tone

_TONES: dict[str, Tone] = {"worse": "bad", "held": "good", "unclear": "quiet"}
_METHOD = (
    '"Before" and "Since" give the sessions that broke the rule, of those in which it applied. "Worse" is a '
    'rise that chance would hardly explain, and "held" is no rise in four or more sessions.'
)


def changes_table(audit: Audit) -> Iterator[Block]:
    changed = [(result, result.change) for result in audit.results if result.change and not result.repeats]
    rows = [
        [
            Cell(result.rule.place, text_of(result.rule), private=result.rule.source in audit.private_files),
            Cell(f"{change.kind} in {change.commit[:8]}", day(change.at)),
            Cell(str(change.before)),
            Cell(str(change.since)),
            Cell(change.outcome, change.revert or "", _TONES[change.outcome]),
        ]
        for result, change in sorted(changed, key=lambda each: list(_TONES).index(each[1].outcome))
    ]
    if rows:
        yield Table(("Rule", "Change", "Before", "Since", "Outcome"), rows, "<<>><", cut=["Rule"])
        yield Prose(_METHOD, method=True)
