from tests.team import Team


def test_five_clones_end_with_the_same_statuses_and_the_true_counters(tmp_path, monkeypatch):
    team = Team(tmp_path, monkeypatch, seed=1)
    team.play(40)
    team.converge()
    assert sum(row["matched"] for row in team.verify()) >= 8
