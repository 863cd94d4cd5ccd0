"""A lesson on its way to becoming an entry, and another tool's store of lessons."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rematch_git.entries.entry import Guard, one_line
from rematch_git.rules.code_blocks import FENCE, on_one_line
from rematch_git.rules.files.project import Project
from rematch_git.rules.files.source import RuleSource
from rematch_git.rules.files.ttsr import shortened
from rematch_git.rules.rule import Rule, tokens_in


@dataclass(frozen=True, slots=True)
class Lesson:
    """The fields of an entry that an import can fill in."""

    text: str
    line: int | None = None
    name: str | None = None  # if the store names its lessons
    paths: tuple[str, ...] = ()  # globs; with any, it applies only to work on those files
    reason: str | None = None
    guard: Guard | None = None
    procedure: str | None = None
    script: str | None = None
    notes: tuple[str, ...] = ()  # tell the user what an entry cannot carry over
    rule: Rule | None = None  # the passage of Markdown that it was made from

    @classmethod
    def of(cls, rule: Rule) -> "Lesson":
        """An entry's text is one line, so a rule with a longer code block also becomes the procedure."""
        has_block = any(block["code"].count("\n") > 1 for block in FENCE.finditer(rule.text))
        text = on_one_line(rule.text) or rule.text
        procedure = rule.text if has_block else None
        return cls(text, rule.line, paths=rule.paths, procedure=procedure, rule=rule).fitted(rule.text)

    def fitted(self, whole: str | None = None) -> "Lesson":
        """If the text is too long for an entry, keep its first words and make `whole` the procedure."""
        line = one_line(self.text)
        if (text := shortened(line)) == line:
            return replace(self, text=text)
        return replace(self, text=text, procedure=self.procedure or whole or line)


@dataclass(frozen=True, slots=True, kw_only=True)
class Store(RuleSource):
    """A file, database or server in which another tool keeps lessons."""

    read: Callable[[], list[Lesson]]  # raises RematchError
    delivered: bool = True  # whether agents get these lessons without rematch

    def rules(self, project: Project) -> list[Rule]:
        """The lessons as rules, so that the user can audit a store before importing it."""
        return [
            lesson.rule or Rule(lesson.text, tokens=tokens_in(lesson.text), paths=lesson.paths)
            for lesson in self.read()
        ]
