"""`.rematch/replays/<id>/<date>-<verdict>-<hash>.yaml`: bytes to a ReplayResult, and back."""

from dataclasses import asdict
from pathlib import PurePosixPath

from rematch_git.base.hashes import short_hash
from rematch_git.base.times import day
from rematch_git.entries.entry import id_fault
from rematch_git.entries.replay_results.result import ReplayResult, TaskResult
from rematch_git.entries.replay_results.runs import RunCounts
from rematch_git.entries.replay_results.verdicts import ReplayVerdict
from rematch_git.store.formats.documents import read_document
from rematch_git.store.formats.yaml_faults import bad
from rematch_git.store.formats.yaml_text import Inline, yaml_bytes


def parse_result(data: bytes, path: str) -> ReplayResult:
    lesson = PurePosixPath(path).parent.name
    if fault := id_fault(lesson):
        raise bad(path, 1, f"the folder's name is the lesson's id: {fault}; rename the folder")
    document = read_document(data, path, "replay")
    values = document.valid_values()
    at = document.time("at")
    return ReplayResult(
        lesson=lesson,
        verdict=ReplayVerdict(values["verdict"]),
        text=values.get("text", ""),
        because=values.get("because", ""),
        version=values["version"],
        at=at,
        host=values["host"],
        model=values.get("model", ""),
        judge=values["judge"],
        p=values["p"],
        given=RunCounts(**values["with"]),
        control=RunCounts(**values["without"]),
        tasks=tuple(
            TaskResult(task["task"], RunCounts(**task["with"]), RunCounts(**task["without"]))
            for task in values.get("tasks", ())
        ),
        source=values.get("source", ""),
        rule=values.get("rule", ""),
        runs_to_settle=values.get("runs_to_settle", 0),
    )


def result_bytes(result: ReplayResult) -> bytes:
    """Write a replay's result as YAML, with the fields that a reviewer wants at the top."""
    return yaml_bytes(
        {
            "verdict": result.verdict.value,
            "text": result.text,
            "source": result.source,
            "rule": result.rule,
            "because": result.because,
            "host": result.host,
            "model": result.model,
            "judge": result.judge,
            **_arms(result),
            "p": float(f"{result.p:.3g}"),
            "runs_to_settle": result.runs_to_settle or None,
            "version": result.version,
            "at": result.at,
            "format": 2,
            "tasks": [{"task": task.task, **_arms(task)} for task in result.tasks],
        }
    )


def result_name(result: ReplayResult) -> str:
    return f"{day(result.at)}-{result.verdict}-{short_hash(result_bytes(result), 6)}.yaml"


def _arms(result: ReplayResult | TaskResult) -> dict[str, Inline]:
    return {
        arm: Inline({key: n for key, n in asdict(tally).items() if n or key in ("broken", "followed")})
        for arm, tally in (("with", result.given), ("without", result.control))
    }
