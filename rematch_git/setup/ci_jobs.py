"""The CI jobs that run `check` and `diff` on each pull request, and `audit` every week."""

import json
import os
import re
from collections.abc import Iterator
from functools import partial

from rematch_git.base.errors import RematchError
from rematch_git.base.problems import BadFile
from rematch_git.base.secrets import secret_in
from rematch_git.setup.gitlab_pipeline import JOB as GITLAB_JOB
from rematch_git.setup.gitlab_pipeline import MAIN as GITLAB_MAIN
from rematch_git.setup.gitlab_pipeline import Pipeline
from rematch_git.shipped_files import HOOKS
from rematch_git.store import installation
from rematch_git.store.formats.formatter_header import with_header
from rematch_git.store.repository import Repository

# By forge: where each file goes, and its name in hooks/forges/.
FORGES = {
    "github": {".github/workflows/rematch.yml": "github.yml"},
    "gitlab": {GITLAB_JOB: "gitlab.yml", GITLAB_MAIN: "gitlab-include.yml"},
}
GITLAB_WEEKLY = ".gitlab/rematch-weekly.yml"
WEEKLY = {
    "github": {".github/workflows/rematch-weekly.yml": "github-weekly.yml"},
    "gitlab": {GITLAB_WEEKLY: "gitlab-weekly.yml"},
}
GITLAB_SCHEDULE = (
    "For the weekly audit, add a schedule with the variable REMATCH_AUDIT=1 under Build > Pipeline "
    "schedules. Your jobs that have no `rules` will run in its pipelines too."
)
_JOBS = [next(iter(files)) for files in (*FORGES.values(), *WEEKLY.values())]
# Matches a requirement that gives only rematch's name. That is unsafe: anyone could publish a package under
# it.
_BY_NAME = r"(?i:rematch([-_.]git)?) *([\[=<>~!][^\"'\n]*)?"
_NO_SOURCE = re.compile(rf"^ *REMATCH_PACKAGE: *([\"']?)(?P<name>{_BY_NAME})?\1\s*(#.*)?$", re.MULTILINE)
_SOURCE = re.compile(r'^ *REMATCH_PACKAGE: *"([^"\\\n]+)"', re.MULTILINE)
_EXAMPLE = "git+https://HOST/OWNER/rematch.git@COMMIT"
_FOR_REQUESTS = '- if: $CI_PIPELINE_SOURCE == "merge_request_event"'
_RULE = f"rules: # your other jobs run in merge request pipelines too\n    {_FOR_REQUESTS}"
_NO_RULE = "# It has no `rules`, so it runs in the same pipelines as your other jobs that have none."


def install(
    repo: Repository, forge: str, source: str | None = None, *, weekly: bool = False
) -> dict[str, bytes]:
    """Return the CI files to write, by path. Files that exist already are the user's, and are left out."""
    if forge not in FORGES:
        raise RematchError(f"rematch has no CI job for {forge}; choose {' or '.join(FORGES)}")
    package = checked_source(source) if source else _source_in_use(repo, forge) or requirement()
    values = {"PACKAGE": json.dumps(package, ensure_ascii=False)}
    values |= _gitlab_job(repo) if forge == "gitlab" else {}
    values["MORE"] = f"\n  - local: {GITLAB_WEEKLY}" if weekly else ""
    bodies = {
        path: re.sub(
            r"@(PACKAGE|STAGE|RULES|MORE)@",
            lambda found: values[found[1]],
            (HOOKS / "forges" / name).read_text(encoding="utf-8"),
        ).encode()
        for path, name in (FORGES[forge] | (WEEKLY[forge] if weekly else {})).items()
        if not os.path.lexists(repo.top / path) and repo.read(path) is None
    }
    # The main file is for the project's own jobs too, so its formatter must go on seeing it.
    return {path: body if path == GITLAB_MAIN else with_header(body) for path, body in bodies.items()}


def _source_in_use(repo: Repository, forge: str) -> str:
    """Where the existing job gets rematch. A job that is added later should run the same release."""
    found = _SOURCE.search(_text(repo, next(iter(FORGES[forge]))))
    return found[1] if found else ""


def checked_source(source: str) -> str:
    if re.fullmatch(_BY_NAME, source.strip()):
        raise RematchError(
            f"rematch does not own that name on PyPI; give a path or a URL, such as {_EXAMPLE}"
        )
    if secret_in(source):
        raise RematchError("the source holds a password or token; name a variable of the forge in its place")
    return source.strip()


def requirement() -> str:
    """Return the pip requirement for this very commit.

    If it is unknown, the job fails until the user fills it in.
    """
    return installation.public_source() or ""


def left_to_do(repo: Repository, forge: str) -> str | None:
    """What the user must add by hand for the job to run, if anything."""
    lines = list(job_problems(repo))
    theirs = repo.read(GITLAB_MAIN) if forge == "gitlab" else None
    for path in (GITLAB_JOB, GITLAB_WEEKLY):
        if theirs is not None and path.encode() not in theirs and _text(repo, path):
            lines.append(
                f"{GITLAB_MAIN} was left as it is; add `- local: {path}` to its `include:` list, "
                "and see that the job's `stage` is one of yours"
            )
    for path in FORGES[forge].keys() - {GITLAB_MAIN}:
        if (theirs := repo.read(path)) is not None and b"rematch check" not in theirs:
            lines.append(
                f"{path} is yours and was left alone; add a step that runs `rematch check --base BRANCH`"
            )
    return "\n".join(lines) or None


def job_problems(repo: Repository) -> Iterator[str]:
    """A line for each job that does not say where rematch comes from, or that lets failed tests through."""
    if _FOR_REQUESTS in _text(repo, GITLAB_JOB) and GITLAB_JOB in _text(repo, GITLAB_MAIN):
        pipeline = _pipeline(repo)
        if not (pipeline.has_workflow_rules or pipeline.runs_in_merge_requests):
            yield (
                f"The job in {GITLAB_JOB} starts a merge request pipeline that may lack your tests, so "
                "GitLab could merge although they fail. Delete that file, and run `rematch init --ci gitlab`."
            )
    for path in _JOBS:
        text = _text(repo, path)
        if found := _NO_SOURCE.search(text):
            line = text.count("\n", 0, found.start()) + 1
            cause = "installs a name on PyPI that rematch does not own" if found["name"] else "will fail"
            yield f'The job in {path} {cause}: on line {line}, set `REMATCH_PACKAGE: "{_EXAMPLE}"`.'


def _pipeline(repo: Repository) -> Pipeline:
    return Pipeline(repo.top, partial(_text, repo))


def _gitlab_job(repo: Repository) -> dict[str, str]:
    """Choose the job's stage and rules, so that it joins the project's pipelines and never starts a new kind.

    GitLab judges a merge request by its merge request pipeline if there is one. If that held only rematch,
    failed tests in the branch pipeline would not stop the merge.
    """
    pipeline = _pipeline(repo)
    own_rule = pipeline.runs_in_merge_requests and not pipeline.has_workflow_rules
    return {"STAGE": json.dumps(pipeline.stage, ensure_ascii=False), "RULES": _RULE if own_rule else _NO_RULE}


def _text(repo: Repository, path: str) -> str:
    try:
        return (repo.read(path) or b"").decode(errors="replace")
    except BadFile:  # behind a link
        return ""
