import json
import os
import subprocess
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from rematch_git import __version__
from rematch_git.workflows import forges
from tests.plain_git import commit_file, write

GITHUB = ".github/workflows/rematch.yml"
ACTIONLINT = Path(__file__).parents[2] / ".tools/bin/actionlint"


def job_of(shop, forge, path):
    shop.run("init", "--no-hooks", "--ci", forge)
    return YAML().load(shop.git("show", f"HEAD:{path}"))


@pytest.fixture
def run_in_ci(shop, tmp_path):
    """Runs a job's commands in a fresh clone of a pull request that keeps one entry and breaks another."""

    def run(commands, **variables):
        shop.git("switch", "-c", "feature")
        shop.add_lesson()
        shop.work(times=4)
        commit_file(shop.path, "entries/bad.yaml", "txt: x\n")
        shop.git("clone", ".", tmp_path / "ci")
        path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
        settings = {"cwd": tmp_path / "ci", "env": os.environ | variables | {"PATH": path}, "text": True}
        return [subprocess.run(["sh", "-ec", line], capture_output=True, **settings) for line in commands]

    return run


def test_the_github_job_annotates_and_writes_a_summary(shop, run_in_ci, tmp_path):
    steps = job_of(shop, "github", GITHUB)["jobs"]["check"]["steps"]
    commands = [step["run"] for step in steps if step.get("run", "").startswith("rematch")]
    check, diff = run_in_ci(commands, GITHUB_BASE_REF="main", GITHUB_STEP_SUMMARY=str(tmp_path / "summary"))
    assert (check.returncode, diff.returncode) == (1, 0)
    assert check.stdout.startswith("::error file=entries/bad.yaml,line=1")
    assert "| use-pnpm | added | kept | 4 | 0 | 0 |" in (tmp_path / "summary").read_text()


def test_the_github_job_is_safe_on_forks(shop):
    workflow = job_of(shop, "github", GITHUB)
    steps = workflow["jobs"]["check"]["steps"]
    assert (workflow["on"], workflow["permissions"]) == ("pull_request", {"contents": "read"})
    assert not [step for step in steps if "${{" in step.get("run", "")]
    assert [step["with"]["persist-credentials"] for step in steps if "uses" in step] == [False]


@pytest.mark.real
def test_the_github_job_is_clean_under_actionlint(shop):
    job_of(shop, "github", GITHUB)
    done = subprocess.run([ACTIONLINT, GITHUB], cwd=shop.path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_gitlab_job_checks_and_leaves_the_diff_as_an_artifact(shop, run_in_ci, tmp_path):
    [included] = job_of(shop, "gitlab", ".gitlab-ci.yml")["include"]
    job = job_of(shop, "gitlab", included["local"])["rematch"]
    diff, check = run_in_ci(job["script"], CI_MERGE_REQUEST_DIFF_BASE_SHA=shop.git("rev-parse", "main"))
    assert (diff.returncode, check.returncode) == (0, 1)
    assert "| use-pnpm | added |" in (tmp_path / "ci" / job["artifacts"]["paths"][0]).read_text()


@pytest.mark.parametrize(
    ("forge", "path", "advice"),
    [("github", GITHUB, "add a step"), ("gitlab", ".gitlab-ci.yml", "- local: .gitlab/rematch.yml")],
)
def test_a_users_own_file_is_left_alone_with_advice(shop, forge, path, advice):
    file = write(shop.path, path, "mine: true\n")
    assert advice in shop.run("init", "--no-hooks", "--ci", forge).stdout
    assert file.read_text() == "mine: true\n"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://example.com/team/rematch.git", "git+https://example.com/team/rematch.git@abc123"),
        ("https://user:token@example.com/rematch.git", f"rematch-git=={__version__}"),
        ("file:///srv/rematch", f"rematch-git=={__version__}"),
    ],
)
def test_ci_installs_from_where_this_rematch_came_unless_that_is_private(
    tmp_path, monkeypatch, url, expected
):
    write(tmp_path, "direct_url.json", json.dumps({"url": url, "vcs_info": {"commit_id": "abc123"}}))
    monkeypatch.setattr(metadata, "distribution", lambda _: metadata.PathDistribution(tmp_path))
    assert forges.requirement() == expected
