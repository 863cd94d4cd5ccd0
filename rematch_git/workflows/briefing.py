"""Builds the briefing: what agents are given and users are told, prepared so that a hook only has to
read it.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import rematch_git
from rematch_git.base.errors import RematchError
from rematch_git.base.hashes import short_hash
from rematch_git.base.plain import plain_line
from rematch_git.base.problems import BadFile
from rematch_git.enforcing.blocks import foreign_hash, without_block
from rematch_git.enforcing.card_making import expect_card, guard_card
from rematch_git.entries.approval import approval_hash, awaits_approval, in_effect
from rematch_git.entries.deciding.decision_rules import withheld_share
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.decision_messages import news_line
from rematch_git.entries.entry import Entry, one_line
from rematch_git.entries.library import Trial
from rematch_git.entries.skill import has_skill
from rematch_git.hosts import host_named
from rematch_git.hosts.exports import exported_trials
from rematch_git.sessions import delivery
from rematch_git.store import approvals, clock, journal_faults, log, provenance
from rematch_git.store.briefing import (
    URGENT,
    last_briefing,
    mark_told,
    read_briefing,
    save_briefing,
    stamps_of,
    told,
)
from rematch_git.store.journal import EMPTIED, NewerJournalError, NoJournal
from rematch_git.store.location import POLICY
from rematch_git.store.repository import Repository
from rematch_git.store.skill_folders import skill_path, write_skills
from rematch_git.store.sparse import may_be_sparse
from rematch_git.store.view import View
from rematch_git.workflows.foreign_blocks import foreign_blocks
from rematch_git.workflows.tracked_rules import tracked_rules, unenforced
from rematch_git.workflows.trusted import all_approved, delivered_view

if TYPE_CHECKING:
    from rematch_git.sessions.delivery import Card
    from rematch_git.store.briefing import Briefing

_NOTICE = "notice"
_QUESTION = "question"
_LOCK_SECONDS = 5  # hosts give the hook 10 at a session's start


def load(
    repo: Repository, session_id: str | None = None, host: str = "omp", family: str | None = None
) -> str:
    """Return the text that an agent is given at the start of a session."""
    cards = refresh_briefing(repo)["cards"]
    exported = exported_trials(host, str(repo.top), str(repo.top))
    return delivery.render(cards, repo.branch(), family, session_id, host_named(host).cap, exported)


def refresh_briefing(repo: Repository, *, admit: bool = True) -> "Briefing":
    """The saved briefing if it is up to date, or else a new one."""
    current = read_briefing(repo.location)
    if current and (current["complete"] or not admit):
        return current
    return make_briefing(repo, admit=admit)


def make_briefing(repo: Repository, *, admit: bool, fault: str | None = None) -> "Briefing":
    """Build a new briefing. Without `admit`, new versions are left out, as their files may be half edited.

    If the journal cannot be used, the briefing is made from the working tree alone, and says so.
    """
    try:
        return _briefing(repo, admit, fault)
    except journal_faults.FAULTS as error:
        if not (fault := journal_faults.diagnose(repo.location, error)):
            return _briefing(repo, admit, None)
        log.write(repo.location, log.ERROR, fault)
        return _briefing(Repository(repo.location, NoJournal(repo.journal.path)), False, fault)


@contextmanager
def telling_of_journal_faults(repo: Repository) -> Iterator[None]:
    """Catch journal errors in background work, so that the user is told of them at the next session start."""
    try:
        yield
    except Exception as error:
        if journal_faults.is_fault(error) and (fault := journal_faults.diagnose(repo.location, error)):
            make_briefing(repo, admit=False, fault=fault)
        raise


def _briefing(repo: Repository, admit: bool, fault: str | None) -> "Briefing":
    has_journal = not isinstance(repo.journal, NoJournal)
    if admit and any(not trial.admission for trial in repo.view().library):
        _admit_what_can_be(repo)
    watched = _watched(repo, repo.view())
    stamps = stamps_of(watched)  # taken before the files are read, so that a change meanwhile is noticed
    view, already, trusted = delivered_view(repo), told(repo.location), repo.settings.trusted
    muted, approved = repo.settings.muted, all_approved(view) if trusted else approvals.approved(repo)
    if not has_journal and (last := last_briefing(repo.location)):
        approved = frozenset(last["approved"])
    trials = in_use(view, muted, unadmitted=not has_journal or bool(trusted))
    foreign = frozenset() if trusted else foreign_blocks(repo, view, approved)
    waiting = {name for name in foreign if foreign_hash(view.library[name].entry) not in approved}
    entries = [in_effect(trial.entry, approved) for trial in trials]
    entries = [without_block(entry) if entry.id in waiting else entry for entry in entries]
    rules = tracked_rules(repo, view, trusted)
    entries = [unenforced(entry) if entry.id in rules.lost else entry for entry in entries]
    skill_files = _write_skills(repo, entries)
    cards = [_card(view, trial, trials) for trial in trials]
    for card, entry in zip(cards, entries, strict=True):
        if skill_files and has_skill(entry):
            card["text"] += f" When this applies, first read the skill `{skill_path(repo, entry)}`."
    news = _news(repo, view) | rules.news | _approval_news(trials, approved, waiting)
    also = [*skill_files, *(file for file in rules.files if file not in watched)]
    news |= _journal_news(repo, fault)
    if fault:
        also.append(repo.location.journal)
    if waiting:  # a merge into the default branch ends the wait, even if no file here changes
        also += provenance.ref_files(repo.location, provenance.default_heads(repo.git))
    briefing: Briefing = {
        "watched": [*watched, *also],
        "stamps": [*stamps, *stamps_of(also)],
        "enabled": repo.settings.enabled,
        "journal": repo.journal.stored_format(),
        "approved": sorted(approved),
        "complete": has_journal and all(trial.admission for trial in view.library) and not rules.may_return,
        "lacked": sorted(rules.lacked),
        "cards": [card for card, entry in zip(cards, entries, strict=True) if not entry.in_place],
        "guards": [guard_card(card, e.guard) for card, e in zip(cards, entries, strict=True) if e.guard],
        "expected": [
            expect_card(card, e.expect)
            for card, e in zip(cards, entries, strict=True)
            if e.expect and e.expect.enforce
        ],
        "news": {name: line for name, line in news.items() if name not in already},
    }
    if (trusted or watched == _watched(repo, view)) and not rules.changed_meanwhile():
        with suppress(OSError):
            save_briefing(repo.location, briefing)
    return briefing


def _write_skills(repo: Repository, entries: list[Entry]) -> list[str]:
    """Write the entries' skills and return their paths.

    A failure is only logged, so the entries are still delivered.
    """
    try:
        return [str(path) for path in write_skills(repo, filter(has_skill, entries))]
    except (OSError, BadFile) as error:
        log.write(repo.location, log.ERROR, f"cannot write the entries' skills: {error}")
        return []


def _admit_what_can_be(repo: Repository) -> None:
    from rematch_git.workflows.admit import admit_unseen

    try:
        with repo.lock(_LOCK_SECONDS):
            admit_unseen(repo)
    except NewerJournalError:
        raise
    except (OSError, RematchError) as error:
        log.write(repo.location, log.ERROR, f"cannot admit a new entry: {error}")


def deliverable(view: View, muted: Iterable[str] = ()) -> list[Trial]:
    """Return the entries that the hook gives to agents.

    Tracked rules are left out, as their files deliver them.
    """
    return [trial for trial in in_use(view, muted) if not trial.entry.in_place]


def in_use(view: View, muted: Iterable[str] = (), *, unadmitted: bool = False) -> list[Trial]:
    """Return the entries in use by priority: pinned, then kept, then on trial, and the oldest first within
    each.
    """
    trials = [t for t in view.library if not t.status.archived and t.entry.id not in muted]
    new = [trial for trial in trials if unadmitted and not trial.admission]
    admitted = sorted(
        (trial for trial in trials if trial.admission),
        key=lambda t: (not t.entry.pinned, t.status is not Status.KEPT, t.entry.builtin, t.decisions[0].at),
    )
    return [*admitted, *new]


def cards_of(view: View, muted: Iterable[str] = ()) -> "list[Card]":
    """The entries that may be delivered, before any is given the path of its skill. This writes nothing."""
    trials = deliverable(view, muted)
    return [_card(view, trial, trials) for trial in trials]


def _card(view: View, trial: Trial, trials: list[Trial]) -> "Card":
    entry = trial.entry
    displaced: dict[str, list[str]] = {}  # by branch; under "" for all
    for sibling in (other.entry for other in trials if other.entry.sibling_of == entry.id):
        displaced.setdefault(sibling.branch or "", []).extend(sibling.families)
    on_trial = trial.status is Status.PROVISIONAL and not (
        entry.pinned or entry.enforcement or entry.in_place
    )
    return {
        "trial": trial.key,
        "text": one_line(entry.text),
        "branch": entry.branch,
        "families": list(entry.families),
        "not_families": displaced.pop("", []),
        "not_families_on": displaced,
        "withhold": withheld_share(view.policy) if on_trial else 0,
    }


def _watched(repo: Repository, view: View) -> list[str]:
    folder = view.policy.entries_dir
    files = [
        *view.entry_paths.values(),
        *view.decisions_by_path,
        *(problem.path for problem in view.problems),
    ]
    paths = dict.fromkeys([POLICY, folder, *files, *(path.rpartition("/")[0] for path in files)])
    others = [repo.data / "changed", repo.data.parent / "config", rematch_git.__file__]
    checkout = repo.checkout_files() if view.rests_on_rows or may_be_sparse(repo.location) else []
    paths |= dict.fromkeys(entry.in_place for entry in view.library.entries if entry.in_place)
    return [*(str(repo.top / path) for path in paths), *map(str, others), *checkout]


def notify(repo: Repository, line: str) -> None:
    """Tell the user a line, once, at the next session start."""
    repo.journal.put(_NOTICE, short_hash(line, 12), plain_line(line))
    repo.changed()


def ask(repo: Repository, trial: Trial, line: str) -> None:
    """Like `notify`, but the line is dropped once the entry is pinned or edited, or its status changes."""
    if repo.journal.get(_QUESTION, _state_of(trial), str) != line:
        repo.journal.put(_QUESTION, _state_of(trial), line)
        repo.changed()


def already_told(repo: Repository, decisions: Iterable[Decision], questions: Iterable[str] = ()) -> None:
    """Record that a command has just printed these, so that the next session start does not repeat them."""
    mark_told(repo.location, [*map(_name_of, decisions), *(short_hash(line, 12) for line in questions)])


def _news(repo: Repository, view: View) -> dict[str, str]:
    news = {_name_of(d): news_line(d) for d in view.library.decisions if d.by != "user"}
    for problem in view.problems:
        news[short_hash(str(problem), 12)] = plain_line(f"skipped {problem}")
    unanswered = {_state_of(trial) for trial in view.library if not trial.entry.pinned}
    for state, line in repo.journal.all(_QUESTION, str).items():
        if state in unanswered:
            news[short_hash(line, 12)] = plain_line(line)
    return news | repo.journal.all(_NOTICE, str)


def _journal_news(repo: Repository, fault: str | None) -> dict[str, str]:
    """Return news about a damaged journal.

    A fault is told once a day, and again whenever the file changes.
    """
    if fault:
        name = short_hash(f"{fault} {clock.now().date()} {stamps_of([repo.location.journal])}", 12)
        return {
            URGENT + name: plain_line(
                f"agents still get their entries, but sessions cannot be counted: {fault}"
            )
        }
    if emptied := repo.journal.get(*EMPTIED, float):
        return {
            f"emptied:{emptied}": "this clone's journal was found empty and has been started anew, "
            "so approvals and proposals are gone; `rematch import --history` reads past sessions again"
        }
    return {}


def _state_of(trial: Trial) -> str:
    return f"{trial.key}:{trial.status}"


def _approval_news(trials: list[Trial], approved: frozenset[str], waiting: set[str]) -> dict[str, str]:
    news = {}
    for entry in (trial.entry for trial in trials):
        command = f"`rematch approve {entry.id}`"
        if entry.id in waiting:
            news[f"approve:{foreign_hash(entry)}"] = (
                f"{entry.id} has a block that is not on the default branch, so it is off until {command}"
            )
        elif awaits_approval(entry, approved):
            news[f"approve:{approval_hash(entry)}"] = f"part of {entry.id} waits for {command}"
    return news


def _name_of(decision: Decision) -> str:
    return f"{decision.trial}:{decision.status}"
