from rematch_git.entries.counters import Counters
from rematch_git.reviewing.branch_counters import on_branches

YEAR = {f"task-{number}": Counters(number, 1) for number in range(1, 1001)}


def test_of_two_sides_only_the_branches_that_differ_are_given():
    assert on_branches(YEAR, YEAR | {"new": Counters(2), "task-7": Counters(7)}) == {
        "on new": [Counters(), Counters(2)],
        "on task-7": [Counters(7, 1), Counters(7)],
    }


def test_the_busiest_branches_are_named_and_the_rest_summed():
    found = on_branches(YEAR)
    assert found.pop("on 991 other branches") == [Counters(sum(range(992)), 991)]
    assert found.keys() == {f"on task-{number}" for number in range(992, 1001)}


def test_a_restarted_trial_takes_few_lines_and_loses_no_session():
    found = on_branches(YEAR, {"new": Counters(1)})
    assert (len(found), found["on new"]) == (10, [Counters(), Counters(1)])
    assert sum(was.matched for was, _ in found.values()) == sum(range(1001))
