"""The CI jobs that run `check` and `diff` on each pull request."""

import json
import os
import re
from importlib import metadata

from rematch_git import __version__
from rematch_git.core.errors import RematchError
from rematch_git.shipped_files import HOOKS
from rematch_git.store.repository import Repository

DISTRIBUTION = "rematch-git"
GITLAB_MAIN = ".gitlab-ci.yml"
GITLAB_JOB = ".gitlab/rematch.yml"
# By forge: where each file goes, and its name in hooks/forges/.
FORGES = {
    "github": {".github/workflows/rematch.yml": "github.yml"},
    "gitlab": {GITLAB_JOB: "gitlab.yml", GITLAB_MAIN: "gitlab-include.yml"},
}


def install(repo: Repository, forge: str) -> dict[str, bytes]:
    """The files to write, by path. One that exists is the user's, and is left out."""
    if forge not in FORGES:
        raise RematchError(f"rematch has no CI job for {forge}; choose {' or '.join(FORGES)}")
    return {
        path: (HOOKS / "forges" / name)
        .read_text(encoding="utf-8")
        .replace("@PACKAGE@", requirement())
        .encode()
        for path, name in FORGES[forge].items()
        if not os.path.lexists(repo.top / path)
    }


def left_to_do(repo: Repository, forge: str) -> str | None:
    """What the user must add by hand for the job to run, if anything."""
    if forge == "gitlab":
        theirs = repo.read(GITLAB_MAIN)
        if theirs is not None and GITLAB_JOB.encode() not in theirs:
            return f"{GITLAB_MAIN} was left as it is; add `- local: {GITLAB_JOB}` to its `include:` list"
    for path in FORGES[forge].keys() - {GITLAB_MAIN}:
        if (theirs := repo.read(path)) is not None and b"rematch check" not in theirs:
            return f"{path} is yours and was left alone; add a step that runs `rematch check --base BRANCH`"
    return None


def requirement() -> str:
    """CI installs the rematch that wrote the job: the same commit of a Git URL, or the same release."""
    try:
        origin = json.loads(metadata.distribution(DISTRIBUTION).read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        origin = {}
    url, commit = origin.get("url", ""), origin.get("vcs_info", {}).get("commit_id")
    # No `@` in the URL, so that no user name or token is committed.
    if commit and re.fullmatch(r"https://[\w.:/~-]+", url):
        return f"git+{url}@{commit}"
    return f"{DISTRIBUTION}=={__version__}"
