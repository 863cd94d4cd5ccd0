"""The check of the working tree, with what the user has given up on purpose."""

from collections.abc import Mapping
from dataclasses import replace

from rematch_git.base.errors import RematchError
from rematch_git.base.plain import plain_line
from rematch_git.base.secrets import redact
from rematch_git.store.accepted_changes import Accepted, accepted_file, accepted_problems, newly_accepted
from rematch_git.store.repository import Repository
from rematch_git.trimming.breaches import breaches_of
from rematch_git.trimming.checking import Check, check
from rematch_git.trimming.comparing import Comparison
from rematch_git.trimming.ignored_places import ignoring_lines
from rematch_git.trimming.usage import Usage
from rematch_git.workflows.team_records import records_before

_STORED = 200  # characters of a rule


def check_and_accept(
    repo: Repository, compared: Comparison, usage: Usage, reasons: Mapping[str, str]
) -> Check:
    """Each of the `reasons` is saved in the working tree, so that later checks and CI know it."""
    base = compared.old.files
    assert base.revision
    for problem in accepted_problems(repo.tree()):
        raise RematchError(str(problem))
    found = check(compared, usage)
    failing = {fate.rule.id: fate.rule.text for fate in found.fates if fate.fails}
    failing |= {move.to: move.hides_cost for move in found.hidden}
    known = {*(fate.rule.id for fate in found.fates), *(move.to for move in found.moves)}
    if unknown := [name for name in reasons if name not in known]:
        raise RematchError(f"the base has no rule {unknown[0]}; `rematch trim --check` shows the ids")
    accepted = newly_accepted(repo.at(base.revision).tree, repo.tree())
    for name in reasons.keys() & failing.keys():
        accepted[name] = redact(reasons[name]) or accepted.get(name, "")
        text = plain_line(redact(failing[name]), _STORED)
        repo.write(*accepted_file(Accepted(name, text, accepted[name]), base.revision))
    found = check(compared, usage, accepted) if accepted else found
    # A personal CLAUDE.local.md is meant to be ignored.
    unshared = {move.to for move in found.moves if not move.to.endswith("CLAUDE.local.md")}
    found = replace(found, ignored=ignoring_lines(repo, sorted(unshared - compared.new.shared)))
    rules = [fate.rule for fate in (*found.having("reworded"), *found.given_up)]
    records = records_before(repo, base.revision, found.ended, repo.view(personal=False))
    # Of a tracked rule with several expectations, the one that is broken most stands for it.
    of_team = {each.rule: each.since for each in sorted(records, key=lambda each: each.since.broken)}
    own = breaches_of(repo, base, [rule for rule in rules if rule.id not in of_team], usage.history.digests)
    return replace(found, breaches=own | of_team, records=tuple(records))
