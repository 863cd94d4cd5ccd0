"""The instructions that still need an expectation, and the facts about the project that help to write one."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rematch_git.base.private_text import private
from rematch_git.expectations.wording import in_words
from rematch_git.expecting.project import Project
from rematch_git.rules.coverage import Coverage
from rematch_git.rules.files.finding import ONLY_COUNTED
from rematch_git.rules.rule import Rule
from rematch_git.rules.shortening import shortened, with_few_globs
from rematch_git.rules.told import RuleSearch
from rematch_git.sessions.results import is_side_program
from rematch_git.sessions.shell import Command
from rematch_git.sessions.steps import Action, Step
from rematch_git.store.repository import Repository
from rematch_git.workflows.history_import import has_unread_history
from rematch_git.workflows.past_rule_files import PastRuleFiles

_FOLDERS, _ENDINGS, _TASKS, _COMMANDS, _TOOLS, _HOOKS = 50, 8, 30, 70, 25, 10
_PLAIN_WORD = re.compile(r"[A-Za-z][\w:-]{0,24}")
_PROGRAM = re.compile(r"[\w./+-]{1,40}")


@dataclass(frozen=True, slots=True)
class OpenRule:
    id: str
    source: str
    line: int
    text: str
    headings: tuple[str, ...]
    only_for: tuple[str, ...]  # globs, if the rule holds only for work on some files
    drafts: tuple[dict[str, Any], ...]  # the expectations that it had before it was reworded, or has now
    reworded: bool
    skipped: str | None  # the reason
    not_loaded_by: tuple[str, ...]  # the hosts of past sessions that get it from no file


@dataclass(frozen=True, slots=True)
class CheckedRule:
    """A rule that has checks. Another rule may only repeat it."""

    id: str
    place: str
    expects: list[str]  # in words
    text: str | None  # given if no one has tracked the rule, so that code may have read only a part of it


@dataclass(frozen=True, slots=True)
class Layout:
    """What the repository holds. None of it comes from a transcript."""

    folders: list[str]
    file_endings: list[str]
    tasks: dict[str, list[str]]  # by runner


@dataclass(frozen=True, slots=True)
class Habits:
    """What agents did in past sessions, masked. Each number counts sessions."""

    sessions: int
    commands: dict[str, int]
    tools: dict[str, int]
    hooks: dict[str, int]  # commands that a Git hook ran


@dataclass(frozen=True, slots=True)
class Todo:
    """`rematch expect todo --json` prints this."""

    rules: list[OpenRule]
    project: Layout
    history: Habits
    problems: list[str]  # files that could not be read
    checked: list[CheckedRule]
    coverage: Coverage
    notes: list[str]  # on files and sessions that were left out


def todo(repo: Repository, *, everything: bool = False) -> Todo:
    """With `everything`, it also lists descriptions, and the rules that are skipped or checked."""
    project = Project(repo)
    firsts: dict[object, Rule] = {}  # a rule that was copied to another file is asked about once
    for rule in project.rules:
        if everything or _is_open(project, rule):
            firsts.setdefault((rule.wording, rule.paths), rule)
    past = PastRuleFiles(repo, project.files, project.all_sessions)
    rules = [_described(project, rule, past) for rule in firsts.values()]
    problems = [*project.files.book.problems, *map(str, project.saved.problems)]
    checks, book = project.expectations.checks, project.files.book
    checked = [
        CheckedRule(
            rule.id,
            rule.place,
            [private(in_words(with_few_globs(shortened(each)))) for each in checks(rule)],
            None if project.saved.tracking(rule) else private(rule.text),
        )
        for rule in project.rules
        if checks(rule)
    ]
    notes = [*book.notes]
    if has_unread_history(repo):
        notes.insert(0, "`rematch import --history` reads the past sessions that your agents have stored.")
    for name in ONLY_COUNTED:
        if name in project.files.tree.names and not book.file(project.files.tree.target(name) or name):
            notes.append(
                f"{name} is left out, because it is for an agent whose sessions rematch cannot read."
            )
    return Todo(
        rules, _layout(project), _habits(project), problems, checked, project.expectations.coverage(), notes
    )


def _is_open(project: Project, rule: Rule) -> bool:
    if project.saved.reworded(rule):
        return True
    return project.expectations.is_open(rule)


def _described(project: Project, rule: Rule, past: PastRuleFiles) -> OpenRule:
    search = RuleSearch(rule, project.files)
    loaded = past.today if project.all_sessions else {}
    earlier = project.saved.reworded(rule)
    known = [entry.expect for entry in earlier or project.saved.tracking(rule)]
    known = known or [each.expectation for each in project.expectations.of(rule, ())]
    return OpenRule(
        id=rule.id,
        source=rule.source,
        line=rule.line,
        text=private(rule.text),
        headings=tuple(map(private, rule.headings)),
        only_for=rule.paths,
        drafts=tuple(each.replacing(enforce=None).fields() for each in known if each),
        reworded=bool(earlier),
        skipped=None if any(known) else project.saved.skip_reason(rule),
        not_loaded_by=tuple(
            host
            for host, each in loaded.items()
            if not (search.is_in_own_file(each) or search.loads_in(each))
        ),
    )


def _layout(project: Project) -> Layout:
    contents, own = project.files.contents, project.view.policy.entries_dir
    sizes, endings = Counter[str](), Counter[str]()
    for path in project.files.project.files:
        if not path.startswith((".rematch/", f"{own}/")):
            sizes.update(path[: slash.start()] for slash in re.finditer("/", path))
            endings.update(filter(None, [posixpath.splitext(path)[1][1:]]))
    # All folders at the top, and then the fullest.
    folders = sorted(sizes, key=lambda name: ("/" in name, -sizes[name], name))[:_FOLDERS]
    return Layout(
        folders=sorted(folders),
        file_endings=[ending for ending, _ in endings.most_common(_ENDINGS)],
        tasks={
            runner: [name for name in tasks if name != "*"][:_TASKS]
            for runner, tasks in contents.tasks.by_runner.items()
        },
    )


def _habits(project: Project) -> Habits:
    def commonest(
        most: int, action: Action, names: Callable[[Sequence[Step]], Iterable[str]]
    ) -> dict[str, int]:
        sessions = (digest.steps.by_action[action] for digest in project.sessions if digest.steps)
        counts = Counter(name for steps in sessions for name in sorted(set(names(steps))) if name)
        return {private(name): count for name, count in counts.most_common(most)}

    return Habits(
        sessions=len(project.all_sessions),
        commands=commonest(_COMMANDS, Action.RUN, lambda steps: (_start_of(s.command) for s in steps)),
        tools=commonest(_TOOLS, Action.TOOL, lambda steps: (str(step)[:60] for step in steps)),
        hooks=commonest(_HOOKS, Action.RUN, _run_by_hooks),
    )


def _run_by_hooks(steps: Sequence[Step]) -> Iterator[str]:
    runs = (run for step in steps for run in step.call.hooks if run.certain)
    return (_start_of(command) for run in runs for command in run.commands)


def _start_of(command: Command | None) -> str:
    """The program and its subcommands, such as `npm run lint`. Empty for `cd`, `head` and their like."""
    if (
        not command
        or not command.words
        or is_side_program(command)
        or not _PROGRAM.fullmatch(command.words[0])
    ):
        return ""
    program, *rest = command.words
    named = [program]
    for word in rest[: 1 if program == "git" else 2]:
        if not _PLAIN_WORD.fullmatch(word):
            break
        named.append(word)
    return " ".join(named)
