"""Running an audit, or taking the last one from the cache."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from rematch_git.auditing.cache import AuditCache
from rematch_git.auditing.last_audit import remember
from rematch_git.auditing.published import PublishedAudit, published
from rematch_git.auditing.results import Audit
from rematch_git.replaying.shown_result import Shown
from rematch_git.rules.team_record import TeamRecord
from rematch_git.store.location import REPLAYS
from rematch_git.store.repository import Repository


def audit(
    repo: Repository,
    sources: Sequence[str] = (),
    cwd: Path | None = None,
    *,
    ask_model: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> PublishedAudit:
    """Check rule files against past sessions. The result has the fields of `rematch audit --json`.

    `sources` name the files, as for `rematch import`. Without any, it reads the repository's rule files.
    Expectations that a model wrote earlier are always used. With `ask_model`, it is asked about new rules.
    """
    return published(run_audit(repo, sources, cwd, ask_model=ask_model, progress=progress))


def run_audit(
    repo: Repository,
    sources: Sequence[str] = (),
    cwd: Path | None = None,
    *,
    ask_model: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Audit:
    found = (None if sources else AuditCache(repo).read()) or _audit_afresh(repo, sources, cwd, progress)
    if ask_model and found.uncompiled and repo.settings.get("model.backend"):
        why_stopped = _ask_model(repo, found, progress)
        found = _audit_afresh(repo, sources, cwd, progress)
        found = replace(found, notes=(why_stopped, *found.notes)) if why_stopped else found
    if not sources:
        remember(repo, found)
    if not found.sessions:
        from rematch_git.workflows.history_import import has_unread_history

        found = replace(found, can_import=has_unread_history(repo))
    # Entries and replays are added afterwards, because the cache does not watch their files.
    return _with_replays(repo, _with_entries(repo, _with_answers(repo, found)))


def tracked_records(repo: Repository, revision: str | None = None) -> list[TeamRecord]:
    """The audit's figures and finding for each tracked rule of the working tree, or of a revision."""
    if revision:
        from rematch_git.workflows.team_records import records_at

        return records_at(repo, repo.at(revision), revision)
    return _with_entries(repo, AuditCache(repo).read() or _audit_afresh(repo, (), None, None)).team_records


def _with_answers(repo: Repository, found: Audit) -> Audit:
    if not found.mistakes:
        return found
    from rematch_git.workflows.proposals import inbox
    from rematch_git.workflows.proposals.mistakes import with_answers

    mistakes = with_answers(found.mistakes, repo.view().library, inbox.everything(repo))
    return replace(found, mistakes=tuple(mistakes))


def _ask_model(repo: Repository, found: Audit, progress: Callable[[int, int], None] | None) -> str | None:
    """Nobody has agreed to more, so this sends no text from sessions, and writes nothing into Git."""
    from rematch_git.expecting.model_loop import ModelLoop
    from rematch_git.expecting.project import Project
    from rematch_git.models.model_settings import chosen

    new = {rule.id for rule in Project(repo).expectations.uncompiled()}
    if not (choice := chosen(repo)):
        return None
    loop = ModelLoop(repo, choice, new & {result.rule.id for result in found.results}, examples=False)
    why_stopped = loop.run(progress)
    loop.keep_in_clone()
    return why_stopped


def _audit_afresh(
    repo: Repository,
    sources: Sequence[str],
    cwd: Path | None,
    progress: Callable[[int, int], None] | None,
) -> Audit:
    # Importing these takes longer than reading the cache.
    from rematch_git.auditing.examining import Examination
    from rematch_git.auditing.extension_files import extension_places
    from rematch_git.hosts.transcripts import no_garbage_collection
    from rematch_git.importing.sources import ALL_SOURCES
    from rematch_git.rules.files.finding import RULE_FILES
    from rematch_git.rules.files.rulebook import RuleFiles
    from rematch_git.rules.files.sizes import places_read
    from rematch_git.workflows.moved_rules import with_moved_rules
    from rematch_git.workflows.past_rule_files import places_loaded
    from rematch_git.workflows.rule_expectations import RuleExpectations

    cache = AuditCache(repo)
    with no_garbage_collection():
        files = RuleFiles(repo, None, sources, cwd, ALL_SOURCES if sources else RULE_FILES)
        files = files if sources else with_moved_rules(repo, files)
        expectations = RuleExpectations(repo, files)
        places = [*places_read(files.project, files.book), *places_loaded(files), *extension_places(repo.top)]
        stamps = cache.stamps(places)
        found = Examination(repo, files, expectations).audit(progress)
    if any(files.project.relative((cwd or repo.top) / Path(name).expanduser()) is None for name in sources):
        # A file outside the repository is known by its name alone, which a tracked file may have too.
        found = replace(found, private_files=frozenset(file.source for file in found.files))
    if sources:  # a file that was not read may be about the other mistakes
        found = replace(found, mistakes=tuple(mistake for mistake in found.mistakes if mistake.rule))
    if not sources and not found.problems:
        cache.write(found, stamps)
    return found


def _with_entries(repo: Repository, found: Audit) -> Audit:
    trials = [trial for trial in repo.view().library if trial.entry.in_place and not trial.status.archived]
    if not trials:
        return found
    from rematch_git.auditing.entries import with_entries

    return with_entries(found, [trial.entry for trial in trials])


def _with_replays(repo: Repository, found: Audit) -> Audit:
    """A replay of an earlier wording is shown too, as outdated."""
    if not (repo.top / REPLAYS).exists():
        return found
    from rematch_git.replaying.latest_results import standing
    from rematch_git.rules.in_place import reworded_as

    rules = {result.rule.id: result.rule for result in found.results}
    by_rule: dict[str, list[Shown]] = defaultdict(list)
    for each in standing(repo.view()):
        rule = each.rule and (rules.get(each.rule) or reworded_as(each.text, rules.values()))
        if rule and (each.outdated or rule.id == each.rule):
            by_rule[rule.id].append(each)
    return replace(
        found, results=tuple(replace(one, replays=tuple(by_rule[one.id])) for one in found.results)
    )
