"""`rematch why SESSION`: explains what a session added to each entry's counters."""

from dataclasses import dataclass, replace
from datetime import datetime

from rematch_git.base.plain import plain_line
from rematch_git.entries.counters import Flag
from rematch_git.entries.decision import Decision
from rematch_git.entries.rows import EntryResult, MarkRow, Observation, observe, standing_marks
from rematch_git.entries.signals import Reading, admissions_for, reading_of, row_of
from rematch_git.expectations.judge import Conduct
from rematch_git.expectations.wording import quotes
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import Match, match
from rematch_git.sessions.redirects import Kind
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.session_lookup import SHORTEST_NAME, NoSuchSession, look_up

_QUOTED = 80


@dataclass(frozen=True, slots=True)
class InputStory:
    number: int
    text: str
    via: str
    redirect: Kind | None
    classes: list[str]  # empty when it names no entry's class
    denied: bool  # by `rematch unmark`


@dataclass(frozen=True, slots=True)
class Effect:
    """What the session did to one entry."""

    id: str
    version: str
    round: int
    superseded: bool  # the entry has since got another version or round, with counters of its own
    loaded: bool
    withheld: bool
    exported: bool
    hit: bool
    predicate: Match | None  # None where the transcript is in another clone
    paths: tuple[str, ...]  # the predicate's globs
    matched: bool
    recurrence: list[str]  # the causes; they count only if the session matched
    harm: list[str]
    guard_hits: int
    skill_opened: bool | None  # None without a skill
    conduct: Conduct | None = None  # None without an expectation
    occasions: int = 0
    stopped: tuple[str, ...] = ()  # the steps that rematch blocked


@dataclass(frozen=True, slots=True)
class SessionStory:
    session: str
    counted: bool  # False while it is running, or for history
    at: datetime
    host: str
    branch: str
    family: str
    tokens: int
    turns: int
    labels: str
    inputs: list[InputStory]  # empty where the transcript is in another clone
    entries: list[Effect]
    skipped: tuple[str, ...] = ()  # the transcript's unreadable lines, where it was read just now
    model: str = ""


def explain_session(repo: Repository, name: str | None = None) -> SessionStory:
    """Explain a session, named by its transcript or the start of its id or hash. None means the latest."""
    view = repo.view()
    try:
        found = look_up(repo, name)
    except NoSuchSession:
        others = view.ledger.sessions_named(name) if name and len(name) >= SHORTEST_NAME else []
        if len(others) != 1 or not (observation := view.ledger.observation(others[0])):
            raise
        return _story(view, observation, None, counted=True)
    digest = found.digest
    rows = view.ledger.rows_of(digest.session)
    standing = observe(rows)
    counted = bool(standing and standing.row.events >= digest.events)
    observation = standing if counted else observe([*rows, row_of(digest, view.library, rows)])
    assert observation, "it has a session row either way"
    story = _story(view, observation, reading_of(digest, view.library, rows), counted)
    return replace(story, skipped=found.skipped)


def _story(view: View, observation: Observation, reading: Reading | None, counted: bool) -> SessionStory:
    row = observation.row
    results = {result.trial: result for result in observation.results}
    for admission in admissions_for(reading.digest, view.library) if reading else ():
        results.setdefault(admission.trial, EntryResult(admission.entry, admission.version, admission.round))
    return SessionStory(
        session=row.session,
        counted=counted,
        at=row.at,
        host=row.host,
        branch=row.branch,
        family=row.family,
        model=row.model,
        tokens=row.tokens,
        turns=row.turns,
        labels=row.labels,
        inputs=_inputs(reading) if reading else [],
        entries=[_effect(view, observation, results[trial], reading) for trial in sorted(results)],
    )


def _inputs(reading: Reading) -> list[InputStory]:
    stories = []
    for index, said in enumerate(reading.marked.inputs):
        classes = reading.classes.get(index, []) if said.kind else []
        denied = index in reading.marks and not said.kind
        stories.append(InputStory(index + 1, said.text, said.via, said.kind, classes, denied))
    return stories


def _effect(view: View, observation: Observation, result: EntryResult, reading: Reading | None) -> Effect:
    admission, trial = view.library.admission_of(result.trial), view.library.get(result.entry)
    recurrence, harm = causes_in(observation, result, reading.digest if reading else None, admission)
    return Effect(
        id=result.entry,
        version=result.version,
        round=result.round,
        superseded=bool(trial and trial.key != result.trial),
        loaded=result.loaded,
        withheld=result.withheld,
        exported=result.exported,
        hit=result.hit,
        predicate=match(admission.trigger, reading.task) if admission and reading else None,
        paths=admission.trigger.paths if admission else (),
        matched=result.loaded and result.hit,
        recurrence=recurrence,
        harm=harm,
        guard_hits=result.guarded,
        skill_opened=result.opened if trial and (trial.entry.procedure or trial.entry.script) else None,
        conduct=_conduct(result, reading) if admission and admission.expect else None,
        occasions=result.occasions,
        stopped=tuple(_quoted(Conduct.STOPPED, reading, admission)),
    )


def _conduct(result: EntryResult, reading: Reading | None) -> Conduct:
    if result.occasions:
        return Conduct.BROKEN if result.broken else Conduct.FOLLOWED
    return Conduct.UNKNOWN if reading and reading.digest.steps is None else Conduct.NO_OCCASION


def _quoted(conduct: Conduct, reading: Reading | None, admission: Decision | None) -> list[str]:
    if not (reading and admission and admission.expect):
        return []
    occasions = reading.since_loading(admission.trial).judgement(admission.expect).occasions
    return quotes(admission.expect, [occasion for occasion in occasions if occasion.conduct is conduct])


def causes_in(
    observation: Observation, result: EntryResult, digest: Digest | None, admission: Decision | None
) -> tuple[list[str], list[str]]:
    """Describe the causes of recurrence and of harm. Without the digest, only what the rows say is known."""
    marks = standing_marks(observation.amendments)
    classified = [index for index in result.recurrence if index not in marks]
    marked = [index for index, mark in marks.items() if mark.bears_on(result)]
    recurrence = [_redirect(index, marks.get(index), digest) for index in sorted([*classified, *marked])]
    reading = Reading(digest, {}, {}).since_loading(result.trial) if digest else None
    expectation = admission.expect if admission else None
    if result.broken:
        steps = _quoted(Conduct.BROKEN, reading, admission)[: result.broken]
        counted = f"the agent broke the expectation {result.broken} of {result.occasions} times"
        recurrence[:0] = [f"broken: {step}" for step in steps] or [counted]
    harm = []
    if "interrupt" in result.harm:
        stops = reading.interrupts(expectation) if reading else []
        numbers = ", ".join(dict.fromkeys(str(index + 1) for index in stops))
        harm.append(f"the user interrupted the agent after input {numbers}".removesuffix(" after input "))
    if "cluster" in result.harm:
        new = reading.new_clusters(admission.baseline, expectation) if reading and admission else []
        harm += [
            f"a new cluster of {len(errors)} tool errors, first `{errors[0].program or errors[0].tool}`: "
            + plain_line(errors[0].message, _QUOTED)
            for errors in new
        ] or ["a new cluster of tool errors"]
    if observation.flags.get(result.trial, 0) & Flag.DISABLED:
        harm.append("the user disabled the entry")
    return recurrence, harm


def _redirect(index: int, mark: MarkRow | None, digest: Digest | None) -> str:
    said = digest.inputs[index] if digest and index < len(digest.inputs) else None
    kind = Kind.MARK if mark else (said and said.kind) or "redirect"
    return f"input {index + 1} ({kind})" + (f': "{plain_line(said.text, _QUOTED)}"' if said else "")
