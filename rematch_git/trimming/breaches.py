"""How often past sessions broke a rule that is being reworded or given up."""

from collections.abc import Sequence

from rematch_git.expectations.measurement import Breaks, measure
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.rule import Rule
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import matching_paths
from rematch_git.store.repository import Repository
from rematch_git.workflows.rule_ages import Ages
from rematch_git.workflows.rule_expectations import RuleExpectations


def breaches_of(
    repo: Repository, base: RuleFiles, rules: Sequence[Rule], digests: Sequence[Digest]
) -> dict[str, Breaks]:
    """By id, for those of the base's rules that have an expectation. Sessions count from when it was written.

    A session broke a rule if it broke any of its expectations.
    """
    if not (rules and digests):
        return {}
    expectations, ages, found = RuleExpectations(repo, base), Ages(repo, base), {}
    for rule in set(base.book.rules).intersection(rules):
        paths = expectations.as_meant(rule).paths
        covered = [digest for digest in digests if not paths or matching_paths(paths, digest.paths)]
        applied, broken = set[str](), set[str]()
        for expects in expectations.of(rule, digests):
            if expectation := expects.expectation:
                asked = ages.of(rule, expectation, is_plain=expects.author == "code").asked
                sessions = measure(expectation, (d for d in covered if d.start >= asked)).known()
                applied |= {each.digest.session for each in sessions.with_occasion()}
                broken |= {each.digest.session for each in sessions if each.judgement.broken}
                found[rule.id] = Breaks(len(applied), len(broken))
    return found
