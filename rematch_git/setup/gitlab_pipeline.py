"""What a GitLab project's own pipeline looks like, as far as its local files say."""

import re
from collections.abc import Callable
from glob import glob
from pathlib import Path
from typing import Any

MAIN = ".gitlab-ci.yml"
JOB = ".gitlab/rematch.yml"
_NOT_JOBS = {
    *("after_script", "before_script", "cache", "default", "image"),
    *("include", "services", "stages", "variables", "workflow"),
}
_IN_EVERY_REQUEST = r"""\$CI_PIPELINE_SOURCE *== *["']merge_request_event["']|\$CI_MERGE_REQUEST_I?ID"""
_IN_NO_REQUEST = r"""\$CI_PIPELINE_SOURCE *== *["'](?!merge_request)\w+["']|\$CI_COMMIT_TAG"""


class Pipeline:
    def __init__(self, top: Path, text_of: Callable[[str], str]) -> None:
        self._settings: dict[str, Any] = {}
        self._includes_others = False  # templates and other projects' files, whose jobs cannot be seen
        files = [MAIN]
        for path in files:  # included files are appended; the including file's settings win
            settings = _parsed(text_of(path)) if path != JOB else {}
            self._settings = settings | self._settings
            for part in _flat(settings.get("include")):
                local = part.get("local") if isinstance(part, dict) else part
                if not isinstance(local, str) or "://" in local or ".." in local:
                    self._includes_others = True
                    continue
                found = glob(local.lstrip("/").replace("**.", "**/*."), root_dir=top, recursive=True)
                files += sorted(set(found) - set(files), reverse=True)

    @property
    def stage(self) -> str:
        """Choose a stage that the pipeline has, since a job in an unknown stage makes the whole pipeline
        invalid.
        """
        own = [str(stage) for stage in _flat(self._settings.get("stages")) if stage not in (".pre", ".post")]
        return own[0] if own and "test" not in own else "test"

    @property
    def has_workflow_rules(self) -> bool:
        """Whether `workflow: rules` chooses the pipelines. If so, a job without rules runs in all of them."""
        workflow = self._settings.get("workflow")
        return isinstance(workflow, dict) and "rules" in workflow

    @property
    def runs_in_merge_requests(self) -> bool:
        """Whether the jobs' own rules surely make merge request pipelines, and keep no test out of them.

        One job has to run for every merge request, and no job may be left to the default, which is branches.
        """
        jobs = [job for name, job in self._settings.items() if name not in _NOT_JOBS and str(name)[:1] != "."]
        settled = [self._extended(job) for job in jobs]
        has_conditions = all(job.get("rules") or job.get("only") for job in settled)
        return not self._includes_others and has_conditions and any(map(_runs_in_every_request, settled))

    def _extended(self, job: object, depth: int = 0) -> dict[str, Any]:
        """The job's keys, with those that it inherits."""
        if not isinstance(job, dict) or depth > 10:  # GitLab's own limit on `extends`
            return {}
        keys: dict[str, Any] = {}
        for name in _flat(job.get("extends")):
            keys |= self._extended(self._settings.get(str(name)), depth + 1)
        return keys | dict(job.items())


def _runs_in_every_request(job: dict[str, Any]) -> bool:
    """In doubt it says no, since a job in branch pipelines hides no failed test."""
    if only := job.get("only"):
        refs = only.get("refs") if isinstance(only, dict) and set(only) == {"refs"} else only
        return "merge_requests" in _flat(refs) and not job.get("except")
    for rule in _flat(job.get("rules")):  # the first rule that holds decides
        if not isinstance(rule, dict):
            return False
        cases = [case.strip() for case in str(rule.get("if")).split("||")]
        if rule.get("when") == "never":
            if not all(re.fullmatch(_IN_NO_REQUEST, case) for case in cases):
                return False
        elif any(re.fullmatch(_IN_EVERY_REQUEST, case) for case in cases):
            return not (rule.get("changes") or rule.get("exists") or "(" in rule["if"])
    return False


def _parsed(text: str) -> dict[str, Any]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    yaml = YAML()
    yaml.allow_duplicate_keys = True
    try:
        settings = [None, *yaml.load_all(text)][-1]  # a header may come first
    except YAMLError:
        return {}
    return dict(settings) if isinstance(settings, dict) else {}


def _flat(value: object) -> list[Any]:
    if isinstance(value, list):
        return [leaf for item in value for leaf in _flat(item)]
    return [value] if value else []
