"""What the audit found that whoever trims a file should know."""

from dataclasses import dataclass

from rematch_git.expectations.measurement import Breaks
from rematch_git.mistakes.mistake import Mistake
from rematch_git.rules.rule import Rule


@dataclass(frozen=True, slots=True)
class AuditNotes:
    ignored: tuple[tuple[Rule, Breaks], ...] = ()
    misleading: tuple[Mistake, ...] = ()  # each has the rule that names what fails
    can_import: bool = False  # it has no sessions, although the hosts have stored some
