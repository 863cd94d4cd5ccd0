"""The rules of a rule file as lessons."""

from pathlib import Path

from rematch_git.importing import ttsr
from rematch_git.importing.lesson import Lesson
from rematch_git.rules.files.project import Project
from rematch_git.rules.files.source import RuleSource
from rematch_git.rules.files.ttsr import is_ttsr


def lessons_in_rule_file(source: RuleSource, project: Project) -> list[Lesson]:
    rules = source.rules(project)
    if rules and is_ttsr(document := project.document(source.path)):
        return [ttsr.lesson_of(rules[0], document, source.path.stem)]
    return list(map(Lesson.of, rules))


def read_rules(path: Path) -> list[Lesson]:
    """Read a Markdown file that lies outside the repository, such as omp's memory."""
    return lessons_in_rule_file(RuleSource(path.name, path), Project(path.parent))
