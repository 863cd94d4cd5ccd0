"""Holding a team's existing rule files against its past sessions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from rematch_git.core.errors import RematchError
from rematch_git.core.replay.shown import Shown
from rematch_git.core.rulebook.audited import Audit, AuditedRule
from rematch_git.rules.rule import Rule
from rematch_git.store.audit_cache import AuditCache
from rematch_git.store.replays import REPLAYS
from rematch_git.store.repository import Repository

__all__ = ["Audit", "AuditedRule", "audit", "rule_named"]


def audit(
    repo: Repository,
    sources: Sequence[str] = (),
    cwd: Path | None = None,
    *,
    ask_model: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Audit:
    """`sources` are as for an import. Without any, the repository's rule files.

    What a model has compiled is always used. With `ask_model`, this clone's model is asked about the rest.
    """
    cache = AuditCache(repo.location, repo.git)
    known = None if sources else cache.read()
    if known and not (ask_model and known.uncompiled and repo.settings.get("model.backend")):
        return _with_replays(repo, _with_entries(repo, known))
    # Importing these takes longer than reading the cache.
    from rematch_git.hosts.transcripts import no_garbage_collection
    from rematch_git.importing.sources import ALL_SOURCES
    from rematch_git.rules.files.finding import RULE_FILES
    from rematch_git.rules.files.loading import places_read
    from rematch_git.rules.files.rulebook import RuleFiles
    from rematch_git.workflows.auditing.demands import Demands
    from rematch_git.workflows.auditing.examining import Examination

    with no_garbage_collection():
        files = RuleFiles(repo, None, sources, cwd, ALL_SOURCES if sources else RULE_FILES)
        demands = Demands(repo, files)
        stopped = demands.ask_model(progress) if ask_model else None
        stamps = cache.stamps(places_read(files.project, files.book))
        result = Examination(repo, files, demands).audit(progress)
    if not sources and not result.problems:
        cache.write(result, stamps)
    result = _with_entries(repo, result)
    return _with_replays(repo, replace(result, notes=(stopped, *result.notes)) if stopped else result)


def _with_entries(repo: Repository, result: Audit) -> Audit:
    """They stay out of the cache, which does not watch their files."""
    trials = [trial for trial in repo.view().library if trial.entry.in_place and not trial.status.archived]
    if not trials:
        return result
    from rematch_git.core.rulebook.adopted import with_entries

    return with_entries(result, [trial.entry for trial in trials])


def _with_replays(repo: Repository, result: Audit) -> Audit:
    """So do these."""
    if not (repo.top / REPLAYS).exists():
        return result
    from rematch_git.rules.in_place import reworded_as
    from rematch_git.workflows.replay.results import standing

    present = {rule.id: Rule(rule.text, lead=rule.lead, id=rule.id) for rule in result.rules}
    by_rule: dict[str, tuple[Shown, ...]] = defaultdict(tuple)
    for each in standing(repo.view()):
        if each.rule and (rule := present.get(each.rule) or reworded_as(each.text, present.values())):
            by_rule[rule.id] += (each,) if each.outdated or rule.id == each.rule else ()
    return replace(result, rules=tuple(replace(rule, replays=by_rule[rule.id]) for rule in result.rules))


def rule_named(result: Audit, rule_id: str) -> AuditedRule:
    rules = {rule.id: rule for rule in result.rules}
    if rule_id not in rules:
        close = get_close_matches(rule_id, rules, 1, 0.8)
        remedy = f"did you mean {close[0]}?" if close else "`rematch audit --all` lists their ids"
        raise RematchError(f"there is no rule {rule_id}; {remedy}")
    return rules[rule_id]
