"""A clone that checks out one folder, and so neither the policy nor the entries."""

import pytest

from tests import hooked
from tests.plain_git import changed_by, commit_file, git
from tests.shop import ENTRY, LESSON


@pytest.fixture
def team(shop):
    commit_file(shop.path, "web/app.js", "1\n")
    shop.run("policy", "set", "keep_matches", "3")
    shop.add_lesson()
    shop.work()
    shop.run("sync")
    shop.git("config", "uploadpack.allowFilter", "true")
    return shop


def sparse_clone(team, *options, cone="--cone"):
    git(team.path.parent, "clone", "-q", "--sparse", *options, team.path.as_uri(), "sparse")
    clone = team.beside(team.path.parent / "sparse")
    clone.git("sparse-checkout", "set", cone, "web")
    assert not (clone.path / ".rematch").exists()
    return clone


@pytest.mark.parametrize(
    ("options", "cone"), [([], "--no-cone"), ([], "--sparse-index"), (["--filter=blob:none"], "--cone")]
)
def test_the_whole_loop_runs_on_what_head_holds(team, options, cone):
    clone = sparse_clone(team, *options, cone=cone)
    assert clone.json("ls") == team.json("ls")
    clone.run("init", "--no-hooks")
    assert clone.subjects() == team.subjects()
    assert LESSON in clone.run("load").stdout

    clone.work(times=2)

    assert (clone.subjects()[0], clone.counters(ENTRY, "--rev", "HEAD")) == (
        f"rematch: keep {ENTRY}",
        (3, 0, 0),
    )
    assert (clone.json("check"), clone.git("status", "--porcelain")) == ([], "")
    clone.git("sparse-checkout", "reapply")
    assert (clone.entry()["status"], clone.json("sync")["commits"]) == ("kept", [])
    assert "All files can be read. Entries: 1." in clone.run("doctor", code=1).stdout


def test_rows_ride_and_an_aborted_commit_leaves_nothing(team):
    clone = sparse_clone(team)
    clone.run("init")
    clone.work(times=2, commit=False)
    assert hooked.try_commit(clone, "--edit", GIT_EDITOR="false").returncode == 1
    assert len(clone.git("status", "--porcelain").splitlines()) == 1
    assert len(hooked.commit(clone)) == 2
    assert (clone.entry(ENTRY, "--rev", "HEAD")["status"], clone.git("status", "--porcelain")) == ("kept", "")


def test_a_pull_changes_what_agents_get(team):
    clone = sparse_clone(team)
    clone.run("init", "--no-hooks")
    assert LESSON in clone.run("load").stdout
    team.run("retire", ENTRY)
    clone.git("pull", "-q")
    assert clone.run("load").stdout.strip() == ""


def test_commands_edit_the_teams_files_and_not_fresh_ones(team):
    clone = sparse_clone(team)
    clone.run("policy", "set", "retire_harms", "5")
    clone.run("pin", ENTRY)
    assert changed_by(clone.path) == [f"entries/{ENTRY}.yaml"]
    head = clone.repo.at("HEAD")
    assert (head.policy.thresholds.keep_matches, head.policy.thresholds.retire_harms) == (3, 5)
    assert (head.library[ENTRY].entry.pinned, head.library[ENTRY].entry.text) == (True, LESSON)
    assert clone.git("status", "--porcelain") == ""


def test_init_writes_no_policy_over_one_that_is_only_missing_from_the_working_tree(team):
    (team.path / ".rematch/policy.yaml").unlink()
    assert "git checkout HEAD" in team.run("init", "--no-hooks", code=1).stderr
    assert team.repo.at("HEAD").policy.thresholds.keep_matches == 3


def test_an_entry_that_the_user_deletes_inside_the_cone_is_gone(team):
    clone = sparse_clone(team)
    clone.git("sparse-checkout", "add", "entries")
    (clone.path / f"entries/{ENTRY}.yaml").unlink()
    assert clone.json("ls") == []
