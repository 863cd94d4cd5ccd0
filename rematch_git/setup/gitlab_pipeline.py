"""What a GitLab project's own pipeline looks like, as far as its local files say."""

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


class Pipeline:
    def __init__(self, top: Path, text_of: Callable[[str], str]) -> None:
        self._settings: dict[str, Any] = {}
        self._includes_others = False  # templates and other projects' files, whose jobs cannot be seen
        files = [MAIN]
        for path in files:  # grows by what it includes, which yields to the file that includes it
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
        """A stage that the pipeline has, since a job in any other voids it."""
        own = [str(stage) for stage in _flat(self._settings.get("stages")) if stage not in (".pre", ".post")]
        return own[0] if own and "test" not in own else "test"

    @property
    def has_workflow_rules(self) -> bool:
        """Then they choose the pipelines, and a job without rules runs in all of those."""
        workflow = self._settings.get("workflow")
        return isinstance(workflow, dict) and "rules" in workflow

    @property
    def runs_in_merge_requests(self) -> bool:
        """Whether the jobs' own rules surely make merge request pipelines, and keep no test out of them.

        One job has to run for every merge request, and no job may be left to the default, which is branches.
        """
        jobs = [job for name, job in self._settings.items() if name not in _NOT_JOBS and str(name)[:1] != "."]
        conditions = [self._conditions(job) for job in jobs]
        is_unconditional = ("merge_request" in text and "changes" not in text for text in conditions)
        return not self._includes_others and all(conditions) and any(is_unconditional)

    def _conditions(self, job: object, depth: int = 0) -> str:
        """The job's `rules` or `only` as text, without the rules that say `when: never`."""
        if not isinstance(job, dict) or depth > 10:  # GitLab's own limit on `extends`
            return ""
        if given := job.get("rules") or job.get("only"):
            rules = (
                rule for rule in _flat(given) if not isinstance(rule, dict) or rule.get("when") != "never"
            )
            return str(list(rules))
        parents = (self._settings.get(str(name)) for name in reversed(_flat(job.get("extends"))))
        return next(filter(None, (self._conditions(parent, depth + 1) for parent in parents)), "")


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
