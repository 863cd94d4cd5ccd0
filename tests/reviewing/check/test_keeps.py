from dataclasses import replace

from rematch_git.entries.counters import Counters
from rematch_git.entries.decision import Status
from rematch_git.store.formats.decision_files import decision_bytes, decision_name
from tests.plain_git import write
from tests.shop import CORRECTION, ENTRY, TASK

UNSUPPORTED = ["error unsupported-keep"]


def forge_keep(pull, **changes):
    """A well-formed keep that lists every matched session."""
    pull.shop.run("sync")
    view = pull.shop.repo.view()
    trial = view.library[ENTRY]
    rows = tuple(
        ref for hit in view.ledger.hits(trial.key) for ref in view.ledger.observation(hit.session).refs
    )
    keep = replace(trial.admission, status=Status.KEPT, by="table", rows=rows, counters=Counters(4, 0, 0))
    keep = replace(keep, **changes)
    path = f"entries/{ENTRY}/{decision_name(keep)}"
    write(pull.shop.path, path, decision_bytes(keep).decode())
    pull.commit()
    return path


def test_three_clean_sessions_support_no_keep(pull):
    pull.shop.work(times=3)
    forge_keep(pull)
    finding = pull.only_finding()
    assert "give matched 3, recurrence 0, harm 0" in finding.cause
    assert "rematch pin use-pnpm" in finding.remedy
    assert (pull.shop.path / finding.path).read_text().splitlines()[finding.line - 1].startswith("rows:")


def test_a_listed_recurrence_supports_no_keep(pull):
    pull.shop.work(TASK, CORRECTION)
    pull.shop.work(times=4)
    forge_keep(pull)
    assert pull.kinds() == UNSUPPORTED


def test_one_row_listed_four_times_is_one_session(pull):
    pull.shop.work()
    ledger, trial = pull.shop.repo.view().ledger, pull.shop.repo.view().library[ENTRY]
    forge_keep(pull, rows=tuple(ledger.observation(ledger.hits(trial.key)[0].session).refs * 4))
    assert pull.kinds() == UNSUPPORTED


def test_good_rows_do_not_excuse_a_false_keep(pull):
    pull.shop.work(times=4)
    forgeries = {
        "lists no counted session": {"rows": ()},
        "1 of the 1 rows": {"rows": ("0123456789abcdef-01234567",)},
        "only `rule: table` may make it": {"by": "user"},
        "states matched 40": {"counters": Counters(40, 0, 0)},
        "give matched 0": {"version": "00000000"},
    }
    paths = {cause: forge_keep(pull, **changes) for cause, changes in forgeries.items()}
    errors = {finding.path: finding.cause for finding in pull.findings() if finding.is_error}
    assert errors.keys() == set(paths.values())
    assert [cause for cause, path in paths.items() if cause not in errors[path]] == []


def test_a_keep_stands_after_later_harm_a_pin_and_an_edit(pull):
    pull.shop.work(times=4)
    pull.shop.work(interrupted=True)
    pull.shop.run("sync")
    pull.write_entry(ENTRY, "Use pnpm.", "pinned: true\n")
    assert pull.kinds() == ["notice restarted-trial", "notice pinned"]


def test_a_keep_answers_to_the_policy_of_its_time(pull):
    pull.shop.run("policy", "set", "keep_matches", "2")
    pull.shop.work(times=2)
    pull.shop.run("policy", "set", "keep_matches", "9")
    assert pull.shop.entry()["status"] == "kept"
    assert pull.findings(None) == []
    [notice] = pull.findings()
    assert notice.cause == "thresholds.keep_matches changes from 4 to 9"


def test_rows_that_a_revert_removed_still_support_their_keep(pull):
    pull.shop.work(times=3)
    pull.shop.run("sync")
    pull.shop.work()
    pull.shop.git("revert", "HEAD~")
    assert pull.kinds() == ["notice removed-rows"]


def test_a_keep_picked_without_its_rows_says_to_sync(pull):
    pull.shop.work(times=3)
    pull.shop.run("sync")
    pull.shop.work()
    pull.shop.git("switch", "-c", "picked", "main")
    pull.shop.git("cherry-pick", "feature")
    [finding] = pull.findings()
    assert finding.is_error and "3 of the 4 rows" in finding.cause and "rematch sync" in finding.remedy


def test_a_keep_by_comparison_is_replayed_by_that_rule(shop):
    shop.run("policy", "set", "rule", "compare")
    shop.run("policy", "set", "withhold", "0")
    shop.work(TASK, CORRECTION, times=10, loaded=False)
    shop.add_lesson()
    shop.work(TASK, "Now add the time package too.", times=10)
    assert shop.entry()["status"] == "kept"
    assert shop.json("check") == []


def test_four_clean_sessions_are_not_enough_under_the_comparison(pull):
    pull.shop.run("policy", "set", "rule", "compare")
    pull.shop.run("policy", "set", "withhold", "0")
    pull.shop.git("branch", "--force", "main")
    pull.shop.work(times=4)
    forge_keep(pull, by="compare")
    assert pull.kinds() == UNSUPPORTED
