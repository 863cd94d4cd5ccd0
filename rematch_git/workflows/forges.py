"""The CI jobs that run `check` and `diff` on each pull request."""

import json
import os
import re
from collections.abc import Iterator
from glob import glob
from typing import Any

from rematch_git.core.errors import RematchError
from rematch_git.core.problems import BadFile
from rematch_git.core.secrets import secret_in
from rematch_git.shipped_files import HOOKS
from rematch_git.store import installation
from rematch_git.store.repository import Repository

GITLAB_MAIN = ".gitlab-ci.yml"
GITLAB_JOB = ".gitlab/rematch.yml"
# By forge: where each file goes, and its name in hooks/forges/.
FORGES = {
    "github": {".github/workflows/rematch.yml": "github.yml"},
    "gitlab": {GITLAB_JOB: "gitlab.yml", GITLAB_MAIN: "gitlab-include.yml"},
}
_JOBS = [next(iter(files)) for files in FORGES.values()]
# Anyone could publish a package under this name.
_BY_NAME = r"(?i:rematch([-_.]git)?) *([\[=<>~!][^\"'\n]*)?"
_NO_SOURCE = re.compile(rf"^ *REMATCH_PACKAGE: *([\"']?)(?P<name>{_BY_NAME})?\1\s*(#.*)?$", re.MULTILINE)
_EXAMPLE = "git+https://HOST/OWNER/rematch.git@COMMIT"


def install(repo: Repository, forge: str, source: str | None = None) -> dict[str, bytes]:
    """The files to write, by path. One that exists is the user's, and is left out."""
    if forge not in FORGES:
        raise RematchError(f"rematch has no CI job for {forge}; choose {' or '.join(FORGES)}")
    values = {
        "PACKAGE": checked_source(source) if source else requirement(),
        "STAGE": _stage(repo) if forge == "gitlab" else "",
    }
    return {
        path: re.sub(
            r"@(PACKAGE|STAGE)@",
            lambda found: json.dumps(values[found[1]], ensure_ascii=False),
            (HOOKS / "forges" / name).read_text(encoding="utf-8"),
        ).encode()
        for path, name in FORGES[forge].items()
        if not os.path.lexists(repo.top / path) and repo.read(path) is None
    }


def checked_source(source: str) -> str:
    if re.fullmatch(_BY_NAME, source.strip()):
        raise RematchError(
            f"rematch does not own that name on PyPI; give a path or a URL, such as {_EXAMPLE}"
        )
    if secret_in(source):
        raise RematchError("the source holds a password or token; name a variable of the forge in its place")
    return source.strip()


def requirement() -> str:
    """CI installs the commit that wrote the job. Where that is unknown, the job fails until it is told."""
    return installation.public_source() or ""


def left_to_do(repo: Repository, forge: str) -> str | None:
    """What the user must add by hand for the job to run, if anything."""
    lines = list(source_problems(repo))
    theirs = repo.read(GITLAB_MAIN) if forge == "gitlab" else None
    if theirs is not None and GITLAB_JOB.encode() not in theirs:
        lines.append(
            f"{GITLAB_MAIN} was left as it is; add `- local: {GITLAB_JOB}` to its `include:` list, "
            "and see that the job's `stage` is one of yours"
        )
    for path in FORGES[forge].keys() - {GITLAB_MAIN}:
        if (theirs := repo.read(path)) is not None and b"rematch check" not in theirs:
            lines.append(
                f"{path} is yours and was left alone; add a step that runs `rematch check --base BRANCH`"
            )
    return "\n".join(lines) or None


def source_problems(repo: Repository) -> Iterator[str]:
    """A line for each job that does not say where rematch comes from."""
    for path in _JOBS:
        text = _text(repo, path)
        if found := _NO_SOURCE.search(text):
            line = text.count("\n", 0, found.start()) + 1
            cause = "installs a name on PyPI that rematch does not own" if found["name"] else "will fail"
            yield f'The job in {path} {cause}: on line {line}, set `REMATCH_PACKAGE: "{_EXAMPLE}"`.'


def _stage(repo: Repository) -> str:
    """A stage that the pipeline has, since a job in any other voids it."""
    files = [GITLAB_MAIN]
    stages: list[str] = []
    for path in files:  # grows by what it includes, which yields to the file that includes it
        settings = _settings(repo, path)
        stages = stages or [str(stage) for stage in _flat(settings.get("stages"))]
        local = (
            part.get("local") if isinstance(part, dict) else part for part in _flat(settings.get("include"))
        )
        globs = [part.lstrip("/").replace("**.", "**/*.") for part in local if isinstance(part, str)]
        found = (
            name
            for part in globs
            if ".." not in part
            for name in glob(part, root_dir=repo.top, recursive=True)
        )
        files += sorted(set(found) - set(files), reverse=True)
    own = [stage for stage in stages if stage not in (".pre", ".post")]
    return own[0] if own and "test" not in own else "test"


def _settings(repo: Repository, path: str) -> dict[str, Any]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    yaml = YAML()
    yaml.allow_duplicate_keys = True
    try:
        settings = [None, *yaml.load_all(_text(repo, path))][-1]  # a header may come first
    except YAMLError:
        return {}
    return settings if isinstance(settings, dict) else {}


def _flat(value: object) -> list[Any]:
    return (
        [leaf for item in value for leaf in _flat(item)] if isinstance(value, list) else [value] * bool(value)
    )


def _text(repo: Repository, path: str) -> str:
    try:
        return (repo.read(path) or b"").decode(errors="replace")
    except BadFile:  # behind a link
        return ""
