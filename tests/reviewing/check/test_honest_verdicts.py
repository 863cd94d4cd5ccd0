"""Whatever a rule decides passes the test that `check` puts it to."""

from random import Random

import pytest

from rematch_git.entries.decision import Status
from rematch_git.entries.rows import FORMAT, EntryResult, SessionRow
from rematch_git.reviewing.check import check
from rematch_git.store import clock
from rematch_git.store.committing.waiting import write_rows
from rematch_git.workflows.decide import decide
from tests.plain_git import write


@pytest.mark.parametrize("rule", ["table", "compare", "checked"])
@pytest.mark.long
def test_every_decision_of_a_rule_follows_from_the_rows_that_it_lists(shop, rule):
    shop.run("policy", "set", "rule", rule)
    shop.run("policy", "caps", "set", "kept_per_domain", "3")
    for number in range(24):
        write(shop.path, f"entries/lesson{number}.yaml", f"text: Lesson {number}.\n")
    decide(shop.repo)
    random, entries = Random(1), shop.repo.view().library.entries
    chances = {
        entry: [random.choice(c) for c in ([0, 0.03, 0.9, 0.9], [0, 0, 0.5], [0, 0.05, 0.7])]
        for entry in entries
    }
    rows = []
    for number in range(90):
        shop.wait(hours=14)
        results = []
        for entry, (hit, recurrence, harm) in chances.items():
            had = rule == "table" or random.random() < 0.7
            results.append(
                EntryResult(
                    entry.id,
                    entry.version,
                    loaded=had,
                    withheld=not had,
                    hit=random.random() < hit,
                    recurrence=(1,) * (random.random() < (recurrence if had else 0.8)),
                    harm=("interrupt",) * (had and random.random() < harm),
                )
            )
        facts = ("omp", "claude", 4, 2, 2, 10, "embedded")
        rows.append(SessionRow(FORMAT, f"{number:016}", clock.now(), "main", *facts, results=tuple(results)))
    write_rows(shop.repo, rows)

    decisions = decide(shop.repo)

    assert {decision.status for decision in decisions} == set(Status) - {Status.PROVISIONAL}
    assert set(decisions) <= set(shop.repo.view().library.decisions)
    shop.git("add", "--all", "--force")
    assert [found for found in check(shop.repo) if "unsupported" in found.kind] == []
