"""Turns the lessons of rule files and other tools' stores into proposals. This is `rematch import`."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby
from pathlib import Path
from typing import Literal

from rematch_git.base.private_text import without_home
from rematch_git.base.secrets import redact
from rematch_git.entries.duplicates import near_duplicates, same_lesson
from rematch_git.entries.entry import Entry, id_fault
from rematch_git.entries.lint import unsafe_advice
from rematch_git.importing.lesson import Lesson, Store
from rematch_git.importing.personal_files import PersonalFiles
from rematch_git.importing.sources import harvest
from rematch_git.rules.english.cues import cues_for_text
from rematch_git.rules.english.headings import is_neutral, needs_no_heading
from rematch_git.rules.english.subjects import globs_in, subject_words
from rematch_git.rules.entry_ids import free_id, id_for
from rematch_git.rules.files.project import project_of
from rematch_git.sessions.predicate import STEMS_NEEDED, Trigger
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.admit import vet
from rematch_git.workflows.proposals import inbox

Outcome = Literal["proposed", "known", "duplicate", "refused"]
_MOST_IN_A_TRIGGER = 6  # stems or globs


@dataclass(frozen=True, slots=True)
class Imported:
    """What became of one lesson. `known` means that this clone's inbox has had it before."""

    outcome: Outcome
    id: str | None  # the proposal's; for a duplicate, that of the entry which already says it
    text: str
    source: str
    line: int | None
    twice: bool = False  # agents get it from the source as well, now or once it is accepted
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Import:
    lessons: tuple[Imported, ...]
    problems: tuple[str, ...]  # the stores that could not be read
    notes: tuple[str, ...] = ()  # of files that were left out on purpose


def import_lessons(repo: Repository, sources: Sequence[str] = (), cwd: Path | None = None) -> Import:
    """Propose the lessons in `sources`, by default in all of this repository's stores.

    Paths are relative to `cwd`.
    """
    found = harvest(project_of(repo), sources, cwd or repo.top)
    personal = PersonalFiles(repo, sources, cwd or repo.top)
    left_out = [store for store in dict.fromkeys(store for store, _ in found.lessons) if store in personal]
    notes = [
        f"Left out {store.name}, because Git does not share it and an entry would publish it. "
        "To import it anyway, give its path."
        for store in left_out
    ]
    with repo.lock():
        view = repo.view()
        # An entry's class is named after its id, so the id must be free before the inbox sees it.
        taken = {*view.entry_paths, *(proposal.id for proposal in inbox.everything(repo))}
        lessons = []
        for store, lesson in _told_apart([pair for pair in found.lessons if pair[0] not in left_out]):
            entry = entry_for(_portable(_with_heading(lesson), repo.top), store.name, taken)
            lessons.append(_import(repo, view, entry, store, lesson))
            taken.add(lessons[-1].id or "")
    return Import(tuple(lessons), tuple(found.problems), (*found.notes, *notes))


def entry_for(lesson: Lesson, source: str, taken: Container[str] = ()) -> Entry:
    name = (lesson.name or "").lower()
    entry_id = id_for(lesson.text, taken) if id_fault(name) else free_id(name, taken)
    cues = cues_for_text(lesson.text)
    return Entry(
        id=entry_id,
        text=lesson.text,
        trigger=Trigger(paths=lesson.paths) if lesson.paths else trigger_for_text(lesson.text),
        redirect_class=entry_id if cues else None,
        cues=cues,
        reason=lesson.reason and without_home(lesson.reason)[:1_000],
        source=source,
        guard=lesson.guard,
        procedure=lesson.procedure,
        script=lesson.script,
    )


def trigger_for_text(text: str) -> Trigger:
    """The trigger for a lesson that has no session: the globs that it names, or else its subjects."""
    if globs := globs_in(text):
        return Trigger(paths=globs[:_MOST_IN_A_TRIGGER])
    stems = subject_words(text)[:_MOST_IN_A_TRIGGER]
    # A task must have two of the stems, which seldom happens with so few. So a short rule applies always.
    return Trigger(tuple(stems)) if len(stems) > STEMS_NEEDED else Trigger()


def _import(repo: Repository, view: View, entry: Entry, store: Store, lesson: Lesson) -> Imported:
    """Propose one lesson.

    The caps are checked later by `accept`, as they depend on the day and on what else is accepted.
    """
    result = Imported("proposed", None, redact(entry.text), store.name, lesson.line)
    wordings = (entry, replace(entry, text=lesson.text))
    twins = (trial for trial in view.library if any(near_duplicates(one, trial.entry) for one in wordings))
    if twin := next(twins, None):
        twice = store.delivered and not (twin.status.archived or twin.entry.in_place)
        archived = (f"the entry {twin.entry.id} is {twin.status}",) if twin.status.archived else ()
        return replace(result, outcome="duplicate", id=twin.entry.id, twice=twice, notes=archived)
    entry, refusal = vet(entry, view)
    if refusal and refusal.limit in ("id", "lint"):
        return replace(result, outcome="refused", notes=(refusal.message,))
    notes = (*lesson.notes, *(fault.message for fault in unsafe_advice(entry)))
    reminder = (
        [f"{store.name} also gives this to agents; delete it there once you accept"]
        if store.delivered
        else []
    )
    proposal = inbox.propose(repo, entry, "import", note="; ".join([*notes, *reminder]))
    if not proposal:
        return replace(result, outcome="known")
    return replace(result, id=proposal.entry.id, twice=store.delivered, notes=notes)


def _told_apart(lessons: list[tuple[Store, Lesson]]) -> list[tuple[Store, Lesson]]:
    """Join the items of a list into one lesson if their long shared lead-in would make them look like
    duplicates.
    """
    result = []
    for (store, lead), group in groupby(lessons, lambda pair: (pair[0], pair[1].rule and pair[1].rule.lead)):
        items = [lesson for _, lesson in group]
        rules = [lesson.rule for lesson in items if lesson.rule]
        if lead and any(same_lesson(one.text, other.text) for one, other in combinations(items, 2)):
            gap = "\n" if any("\n" in rule.text for rule in rules) else "; "
            text = gap.join([rules[0].text, *(rule.text.removeprefix(lead).strip() for rule in rules[1:])])
            items = [Lesson.of(replace(rules[0], text=text))]
        result += [(store, lesson) for lesson in items]
    return result


def _with_heading(lesson: Lesson) -> Lesson:
    """Put the rule's headings before its text, unless they surely only name a topic.

    A heading may forbid its items, and no word list knows every way to do so in every language.
    """
    if not lesson.rule or needs_no_heading(lesson.text):
        return lesson
    doubtful = [
        heading
        for heading in lesson.rule.headings
        if heading not in lesson.text
        and not is_neutral(heading)
        # A name at the top of the file is the project's.
        and not (heading == lesson.rule.title and re.fullmatch(r"[A-Za-z][\w.-]*", heading, re.ASCII))
    ]
    if not doubtful:
        return lesson
    return Lesson.of(replace(lesson.rule, text=": ".join([*doubtful, lesson.rule.text])))


def _portable(lesson: Lesson, top: Path) -> Lesson:
    """Make absolute paths into the repository relative, so that the lesson also works in other clones."""

    def relative(text: str) -> str:
        return text.replace(f"{top}/", "")

    procedure, reason = lesson.procedure, lesson.reason
    return replace(
        lesson,
        text=relative(lesson.text),
        procedure=procedure and relative(procedure),
        reason=reason and relative(reason),
    )
