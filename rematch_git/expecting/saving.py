"""Saving drafts: each expectation becomes a tracked rule, and each skip a line in a file that Git shares."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from rematch_git.base.errors import RematchError
from rematch_git.base.plain import plain_line
from rematch_git.base.private_text import private
from rematch_git.entries.entry import Entry
from rematch_git.expectations.wording import in_words
from rematch_git.expecting.changes import Change, changes_for
from rematch_git.expecting.drafts import Draft, Skips
from rematch_git.expecting.memory import Memory, key_of
from rematch_git.expecting.project import Project
from rematch_git.output.numbers import counted
from rematch_git.rules.coverage import Coverage
from rematch_git.rules.rule import rule_id
from rematch_git.store.committing import waiting
from rematch_git.store.formats.expectations import expectation_fields
from rematch_git.store.journal import FileKind
from rematch_git.store.repository import Repository
from rematch_git.store.skipped_rules import Skip, skips_file
from rematch_git.workflows import lifecycle
from rematch_git.workflows.admit import Admitter, admit_unseen
from rematch_git.workflows.committing import Committed, commit_entries
from rematch_git.workflows.listing import QUIET_SHOWN

_QUOTED = 160  # characters of a rule, in the commit's message and the file of skips


class Refused(RematchError):
    """Some drafts cannot be saved, so none was."""

    def __init__(self, problems: Sequence[tuple[str, str]]) -> None:
        super().__init__("nothing was saved; mend or remove those drafts, and run `rematch expect try` again")
        self.problems = problems  # each a rule's id and a cause


@dataclass(frozen=True, slots=True)
class SavedRule:
    """`rematch expect save --json` prints these."""

    rule: str
    outcome: Literal["tracked", "changed", "unchanged", "skipped", "repeat", "retired"]
    id: str | None  # the entry's
    place: str
    text: str  # the start of the rule
    words: str  # what it expects, or why it was skipped


@dataclass(frozen=True, slots=True)
class Saved:
    rules: list[SavedRule]
    committed: Committed | None  # None if there was nothing to commit, or no commit was wanted


def save_drafts(repo: Repository, drafts: Sequence[Draft], *, commit: bool = True) -> Saved:
    """Save all the drafts, or raise Refused and save none. A skip need not have been tried."""
    with repo.lock():
        project = Project(repo)
        changes = changes_for(project, drafts)
        memory = Memory(repo)
        if problems := [(each.draft.rule, cause) for each in changes for cause in _problems(each, memory)]:
            raise Refused(problems)
        admit_unseen(repo)
        with _all_or_nothing(repo):
            rules = list(dict.fromkeys(_write_entries(project, changes)))  # a file may say a thing twice
            paths = [*_write_skips(project, rules, changes), *_fold_admissions(project, rules)]
        written = {each.id for each in rules if each.id and each.outcome != "unchanged"}
        if not commit or not (written or paths):
            return Saved(rules, None)
        return Saved(rules, commit_entries(repo, written, _message(rules), paths))


def coverage_now(repo: Repository) -> Coverage:
    return Project(repo).expectations.coverage()


def _problems(change: Change, memory: Memory) -> Sequence[str]:
    if change.problems or not (change.rule and change.entry and change.entry.expect):
        return change.problems
    if known := memory.drafts.get(key_of(change.rule, change.entry.expect)):
        return known.evidence.problems
    return ["this draft was never tried in this form"]


def _write_entries(project: Project, changes: Sequence[Change]) -> Iterator[SavedRule]:
    repo, admitter = project.repo, Admitter(project.repo)
    is_saved = {each.rule for each in changes if each.entry and not each.same_as}
    for change in changes:
        rule, entry, old = change.rule, change.entry, change.replaces
        assert rule
        outcome: Literal["tracked", "changed", "unchanged", "skipped"]
        about = rule.place, plain_line(private(rule.text), _QUOTED)
        for ended in change.retires:
            lifecycle.retire(repo, ended.id, "its rule has another expectation now, or none")
            yield SavedRule(rule.id, "retired", ended.id, *about, "")
        if original := change.original:
            skip = project.saved.skip_of(rule)
            is_known = skip and skip.same_as == rule_id(original.text)
            why = f"It repeats {original.place}."
            yield SavedRule(rule.id, "unchanged" if is_known else "repeat", None, *about, why)
            continue
        if not entry or change.same_as:
            why = (
                change.draft.reason if isinstance(change.draft, Skips) else f"{change.same_as} asks the same"
            )
            is_known = rule in is_saved or project.saved.skip_reason(rule) is not None
            yield SavedRule(rule.id, "unchanged" if is_known else "skipped", None, *about, why)
            continue
        if old:
            outcome = _update(repo, old, entry, was_retired=project.view.library[old.id].status.archived)
        elif refusal := admitter.admit(entry).refusal:
            raise Refused([(rule.id, refusal.message)])
        else:
            outcome = "tracked"
        yield SavedRule(rule.id, outcome, entry.id, *about, in_words(entry.expect) if entry.expect else "")


def _update(
    repo: Repository, old: Entry, new: Entry, *, was_retired: bool
) -> Literal["tracked", "changed", "unchanged"]:
    changed: dict[str, object] = {
        key: expectation_fields(new.expect) if key == "expect" else getattr(new, key)
        for key in ("text", "in_place", "expect", "source")
        if getattr(new, key) != getattr(old, key)
    }
    if new.trigger.paths != old.trigger.paths:
        changed["trigger.paths"] = list(new.trigger.paths) or None
    if changed:
        lifecycle.change_entry(repo, old.id, changed, f"rematch: edit {old.id}")
    if (changed or was_retired) and repo.view().library[old.id].status.archived:
        lifecycle.revive(repo, old.id)
    return "tracked" if was_retired else "changed" if changed else "unchanged"


def _write_skips(project: Project, rules: Sequence[SavedRule], changes: Sequence[Change]) -> list[str]:
    # Without the ids that are taken, a rule and its copies in other files get the same id.
    names = {each.rule.id: rule_id(each.rule.text) for each in changes if each.rule}
    originals = {each.rule.id: rule_id(each.original.text) for each in changes if each.rule and each.original}
    earlier = {each.rule.id: project.saved.skip_of(each.rule) for each in changes if each.rule}
    revisions = {name: skip.revision + 1 for name, skip in earlier.items() if skip}
    skips = {
        names[each.rule]: Skip(
            each.text, each.words, originals.get(each.rule, ""), revisions.get(each.rule, 0)
        )
        for each in rules
        if each.outcome in ("skipped", "repeat")
    }
    if not skips:
        return []
    path, body = skips_file(skips)
    waiting.write_file(
        project.repo, path, FileKind.CHANGE, body, f"rematch: skip {counted(len(skips), 'rule')}\n"
    )
    return [path]


def _fold_admissions(project: Project, rules: Sequence[SavedRule]) -> list[str]:
    """Each new entry comes with a decision that repeats it. In a review, many would bury the entries."""
    path = f"{project.view.policy.entries_dir}/.gitattributes"
    if sum(each.outcome == "tracked" for each in rules) <= QUIET_SHOWN or project.repo.read(path) is not None:
        return []
    body = files(__package__).joinpath("gitattributes.txt").read_bytes()
    waiting.write_file(project.repo, path, FileKind.CHANGE, body, "rematch: fold admissions in reviews\n")
    return [path]


@contextmanager
def _all_or_nothing(repo: Repository) -> Iterator[None]:
    """If writing fails half-way or is interrupted, put back the files as they were."""
    earlier = {file.path: file for file in waiting.waiting_files(repo)}
    contents = {path: repo.read(path) for path in repo.view().entry_paths.values()}
    try:
        yield
    except BaseException:
        for file in waiting.waiting_files(repo):
            if file.path in earlier:
                repo.journal.add_file(earlier[file.path])
            else:
                repo.journal.forget_file(file.path)
                if file.path not in contents and (repo.top / file.path).is_file():
                    (repo.top / file.path).unlink()
        for path, content in contents.items():
            if content is not None and repo.read(path) != content:
                repo.write(path, content)
        waiting.reconcile(repo)
        repo.changed()
        raise


def _message(rules: Sequence[SavedRule]) -> str:
    """The message has every rule with its expectation in words, so a reviewer need not open the files."""
    tracked = [each for each in rules if each.outcome in ("tracked", "changed")]
    skipped = sum(each.outcome == "skipped" for each in rules)
    retired = [each.id or "" for each in rules if each.outcome == "retired"]
    done = [f"track {counted(len({each.rule for each in tracked}), 'rule')}"] if tracked else []
    done += [f"skip {counted(skipped, 'rule')}"] if skipped else []
    if repeats := sum(each.outcome == "repeat" for each in rules):
        done.append(f"note {counted(repeats, 'repeat')}")
    parts = [f"rematch: {' and '.join(done) or 'stop tracking ' + counted(len(retired), 'rule')}"]
    parts += [f"{each.id} ({each.place})\n  Rule: {each.text}\n  Expects: {each.words}" for each in tracked]
    parts += [f"Retired: {', '.join(retired)}"] if retired else []
    return "\n\n".join(parts) + "\n"
