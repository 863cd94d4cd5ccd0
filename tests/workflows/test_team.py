import pytest

from tests.team import Team


@pytest.mark.long
def test_five_clones_end_with_the_true_counters_and_statuses_that_were_earned(tmp_path, monkeypatch):
    team = Team(tmp_path, monkeypatch, seed=1, cold_clones=2)
    team.perform("slow_request", "visit", "skewed_count", "visit", "skewed_count", "share", "share")
    team.play(35)
    team.converge()
    assert sum(row["matched"] for row, _ in team.verify()) >= 8
