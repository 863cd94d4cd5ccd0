import json
import os
import subprocess
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from rematch_git.setup import ci_jobs
from tests.plain_git import commit_file, write

GITHUB = ".github/workflows/rematch.yml"
WEEKLY = ".github/workflows/rematch-weekly.yml"
ACTIONLINT = Path(__file__).parents[2] / ".tools/bin/actionlint"


def job_of(shop, forge, path, *more):
    shop.run("init", "--no-hooks", "--ci", forge, *more)
    return YAML().load(shop.git("show", f"HEAD:{path}"))


@pytest.fixture
def run_in_ci(shop, tmp_path):
    """Runs a job's commands in a fresh clone of a pull request that keeps one entry and breaks another."""

    def run(commands, start="feature", **variables):
        shop.git("switch", "-c", "feature")
        shop.add_lesson()
        shop.work(times=4)
        commit_file(shop.path, "entries/bad.yaml", "txt: x\n")
        shop.git("switch", "main")
        commit_file(shop.path, "entries/mains-own.yaml", "text: Keep prices in cents.\n")
        shop.git("switch", "--create", "merged")
        shop.git("merge", "--no-edit", "feature")
        shop.git("clone", "--branch", start, ".", tmp_path / "ci")
        path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
        settings = {"cwd": tmp_path / "ci", "env": os.environ | variables | {"PATH": path}, "text": True}
        return [subprocess.run(["sh", "-ec", line], capture_output=True, **settings) for line in commands]

    return run


@pytest.mark.parametrize("event", [{"GITHUB_BASE_REF": "main"}, {"QUEUE_BASE": "origin/main"}])
def test_the_github_job_annotates_and_writes_a_summary(shop, run_in_ci, tmp_path, event):
    steps = job_of(shop, "github", GITHUB)["jobs"]["check"]["steps"]
    commands = [step["run"] for step in steps if step.get("run", "").startswith("rematch")]
    check, diff = run_in_ci(commands, "merged", GITHUB_STEP_SUMMARY=str(tmp_path / "summary"), **event)
    assert (check.returncode, diff.returncode) == (1, 0)
    assert check.stdout.startswith("::error file=entries/bad.yaml,line=1")
    assert check.stdout.splitlines()[0].endswith("(entries/bad.yaml:1)")
    assert "| use-pnpm | added | kept | 4 | 0 | 0 |" in (tmp_path / "summary").read_text()


def test_the_github_job_is_safe_on_forks(shop):
    workflow = job_of(shop, "github", GITHUB)
    steps = workflow["jobs"]["check"]["steps"]
    assert (workflow["on"], workflow["permissions"]) == (
        ["pull_request", "merge_group"],
        {"contents": "read"},
    )
    assert not [step for step in steps if "${{" in step.get("run", "")]
    assert [step["with"]["persist-credentials"] for step in steps if "uses" in step] == [False]


@pytest.mark.real
def test_the_github_jobs_are_clean_under_actionlint(shop):
    job_of(shop, "github", GITHUB, "--weekly")
    done = subprocess.run([ACTIONLINT, GITHUB, WEEKLY], cwd=shop.path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("forge", ["github", "gitlab"])
def test_the_weekly_job_shows_the_audit_and_nothing_private(shop, run_in_ci, tmp_path, home, forge):
    commit_file(shop.path, "CLAUDE.md", "- Never run `npm install`.\n")
    past = shop.start("Fix the hush page.", loaded=False).call("bash", command="npm install hush").reply()
    shop.run("import", "--history", shop.save(past))
    shop.run("audit", "--track")
    shop.run("audit", "--share")
    write(home, ".claude/CLAUDE.md", "- Never run `hush`.\n")
    if forge == "github":
        steps = job_of(shop, forge, WEEKLY, "--weekly")["jobs"]["audit"]["steps"]
        commands = [step["run"] for step in steps if step.get("run", "").startswith("rematch")]
    else:
        _, included = job_of(shop, forge, ".gitlab-ci.yml", "--weekly")["include"]
        commands = job_of(shop, forge, included["local"])["rematch-weekly"]["script"]
    summary = tmp_path / "ci/rematch-audit.md"

    done = run_in_ci(commands, "main", GITHUB_STEP_SUMMARY=str(summary))

    assert not any(step.returncode for step in done)
    assert "1 session of your team" in summary.read_text()
    assert "hush" not in summary.read_text() and str(tmp_path) not in summary.read_text()


def test_a_weekly_job_that_is_added_later_installs_the_same_release(shop):
    source = "git+https://example.com/rematch.git@v1"
    shop.run("init", "--no-hooks", "--ci", "gitlab", "--ci-source", source)
    said = shop.run("init", "--no-hooks", "--ci", "gitlab", "--weekly").stdout
    assert f"- local: {ci_jobs.GITLAB_WEEKLY}" in said and "REMATCH_AUDIT=1" in said
    job = job_of(shop, "gitlab", ci_jobs.GITLAB_WEEKLY)["rematch-weekly"]
    assert job["variables"]["REMATCH_PACKAGE"] == source
    assert "needs --ci" in shop.run("init", "--weekly", code=2).stderr


@pytest.mark.parametrize("pipeline", ["branch", "merge request", "merged results"])
def test_the_gitlab_job_checks_and_leaves_the_requests_own_diff(shop, run_in_ci, tmp_path, pipeline):
    start = "merged" if pipeline == "merged results" else "feature"
    [included] = job_of(shop, "gitlab", ".gitlab-ci.yml")["include"]
    job = job_of(shop, "gitlab", included["local"])["rematch"]
    commits = {} if pipeline == "branch" else {"DIFF_BASE": shop.git("rev-parse", "main")}
    if start == "merged":
        commits |= {"SOURCE_BRANCH": "origin/feature", "TARGET_BRANCH": "origin/main"}
    variables = {f"CI_MERGE_REQUEST_{name}_SHA": commit for name, commit in commits.items()}
    done = run_in_ci(job["script"], start, CI_DEFAULT_BRANCH="main", **variables)
    assert [step.returncode for step in done] == [0, 0, 0, 1]
    diff = (tmp_path / "ci" / job["artifacts"]["paths"][0]).read_text()
    assert "| use-pnpm | added |" in diff
    assert "mains-own" not in diff


@pytest.mark.parametrize(
    ("settings", "stage"),
    [
        ("job: {script: !reference [.a, script]}", "test"),
        ("stages: [build, test]", "test"),
        ("spec: {}\n---\nstages: [.pre, 'lint: all', deploy]", "lint: all"),
        ("include: [{local: /ci/*.yml}, {template: x.yml}]", "verify"),
        ("include: ci/stages.yml\nstages: [build]", "build"),
    ],
)
def test_the_gitlab_job_takes_a_stage_that_the_pipeline_has(shop, settings, stage):
    write(shop.path, ".gitlab-ci.yml", settings)
    write(shop.path, "ci/stages.yml", "stages: [verify, ship]\ninclude: .gitlab-ci.yml")
    assert job_of(shop, "gitlab", ci_jobs.GITLAB_JOB)["rematch"]["stage"] == stage


def test_without_a_source_init_and_the_job_name_the_line_to_set(shop):
    assert "set `REMATCH_PACKAGE" in shop.run("init", "--no-hooks", "--ci", "github").stdout
    workflow = job_of(shop, "github", GITHUB)
    install = ["sh", "-c", workflow["jobs"]["check"]["steps"][0]["run"]]
    done = subprocess.run(install, env=dict(workflow["env"]), capture_output=True, text=True)
    assert done.returncode
    assert f"REMATCH_PACKAGE: set it in {GITHUB}" in done.stderr


def test_the_job_installs_from_a_given_source_that_is_no_bare_name_and_holds_no_password(shop):
    init = ("init", "--no-hooks", "--ci", "github", "--ci-source")
    assert "does not own" in shop.run(*init, "rematch_git==0.1.0", code=1).stderr
    assert "password" in shop.run(*init, "git+https://me:Xk39vmQ2@example.com/r.git", code=1).stderr
    assert "REMATCH_PACKAGE" not in shop.run(*init, "git+ssh://git@example.com/r.git@v1").stdout
    assert job_of(shop, "github", GITHUB)["env"]["REMATCH_PACKAGE"] == "git+ssh://git@example.com/r.git@v1"


@pytest.mark.parametrize("command", ["init --no-hooks --ci github", "doctor"])
def test_a_job_that_installs_by_name_is_reported(shop, command):
    write(shop.path, GITHUB, 'env:\n  REMATCH_PACKAGE: "rematch-git==0.1.0"\n')
    shop.run("init", "--no-hooks", "--host", "pi")
    assert "does not own: on line 2" in " ".join(shop.run(*command.split()).stdout.split())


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
        ("https://user:token@example.com/rematch.git", ""),
        ("file:///srv/rematch", ""),
    ],
)
def test_ci_installs_from_where_this_rematch_came_unless_that_is_private(
    tmp_path, monkeypatch, url, expected
):
    write(tmp_path, "direct_url.json", json.dumps({"url": url, "vcs_info": {"commit_id": "abc123"}}))
    monkeypatch.setattr(metadata, "distribution", lambda _: metadata.PathDistribution(tmp_path))
    assert ci_jobs.requirement() == expected


FOR_REQUESTS = """rules: [{if: '$CI_PIPELINE_SOURCE == "merge_request_event"'}]"""


@pytest.mark.parametrize(
    ("settings", "has_rule"),
    [
        ("", False),
        ("test: {script: make}", False),
        (f"test: {{script: make}}\nlint: {{{FOR_REQUESTS}}}", False),
        ("test: {only: [branches]}", False),
        (
            "test: {rules: [{if: $CI_PIPELINE_SOURCE == 'merge_request_event', when: never}, when: always]}",
            False,
        ),
        ("test: {only: {refs: [merge_requests], changes: [src/*]}}", False),
        (f"include: {{project: ci/all, file: test.yml}}\nlint: {{{FOR_REQUESTS}}}", False),
        (f"workflow: {{{FOR_REQUESTS}}}\ntest: {{{FOR_REQUESTS}}}", False),
        ("test: {rules: [if: $CI_PIPELINE_SOURCE != 'merge_request_event']}", False),
        ("test: {rules: [if: $CI_PIPELINE_SOURCE == 'merge_request_event' && $FULL == '1']}", False),
        ("test: {rules: [{if: $CI_PIPELINE_SOURCE == 'merge_request_event', exists: [Makefile]}]}", False),
        ("test: {rules: [{if: $DRAFT, when: never}, if: $CI_MERGE_REQUEST_IID]}", False),
        ("test: {only: {refs: [merge_requests], variables: [$FULL]}}", False),
        ("test: {only: [merge_requests], except: [/^docs-/]}", False),
        ("test: {only: [merge_requests, main]}", True),
        ("test: {rules: [{if: $CI_COMMIT_TAG, when: never}, if: $NIGHTLY || $CI_MERGE_REQUEST_IID]}", True),
        (f"test: {{{FOR_REQUESTS}}}\nship: {{only: [main]}}", True),
        (f"stages: [test]\n.base: {{{FOR_REQUESTS}}}\ntest: {{extends: .base}}", True),
    ],
)
def test_the_gitlab_job_asks_for_merge_request_pipelines_only_where_the_tests_do(shop, settings, has_rule):
    write(shop.path, ".gitlab-ci.yml", settings)
    assert ("rules" in job_of(shop, "gitlab", ci_jobs.GITLAB_JOB)["rematch"]) is has_rule


def test_an_older_gitlab_job_that_hides_failed_tests_is_reported_until_it_is_written_again(shop):
    write(shop.path, ".gitlab-ci.yml", f"include: {ci_jobs.GITLAB_JOB}\ntest: {{script: make}}\n")
    job = 'rematch:\n  rules:\n    - if: $CI_PIPELINE_SOURCE == "merge_request_event"\n'
    file = write(shop.path, ci_jobs.GITLAB_JOB, job)
    assert "Delete that file" in shop.run("init", "--no-hooks", "--ci", "gitlab").stdout
    file.unlink()
    assert "Delete that file" not in shop.run("init", "--no-hooks", "--ci", "gitlab").stdout
