"""Holding a team's existing rule files against its past sessions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from rematch_git.core.evidence.audit import Correction, Past, Signs, record_of
from rematch_git.core.times import from_epoch
from rematch_git.hosts.lessons.sources import RULE_KINDS, harvest
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import past_sessions, readings
from rematch_git.workflows.importing import entry_for, project_of

_BLAMED_LINE = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+).*\n.*\n.*\nauthor-time (\d+)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class AuditedRule:
    """Each count is of sessions."""

    source: str
    line: int | None
    text: str
    applies_when: str
    applied: int
    corrected: int
    written: datetime | None  # when a commit last changed its line; None if none has
    applied_since: int | None
    corrected_since: int | None
    corrections: tuple[Correction, ...]


@dataclass(frozen=True, slots=True)
class Audit:
    sessions: int
    rules: tuple[AuditedRule, ...]
    problems: tuple[str, ...]


def audit(repo: Repository, sources: Sequence[str] = (), cwd: Path | None = None) -> Audit:
    """`sources` are as for an import. Without any, the repository's rule files."""
    project = project_of(repo)
    found = harvest(project, sources, cwd or repo.top, RULE_KINDS)
    sessions = [Past(reading) for reading in readings(repo.view(), past_sessions(repo))]
    line_times = cache(partial(_line_times, repo))
    rules = []
    for store, lesson in found.lessons:
        rule = entry_for(lesson, store.name)
        record = record_of(rule, sessions)
        written = line_times(project.relative(store.path.resolve())).get(lesson.line or 1)
        rules.append(
            AuditedRule(
                source=store.name,
                line=lesson.line,
                text=lesson.text,
                applies_when=str(Signs.of(rule)),
                applied=len(record.applied),
                corrected=len(record.corrections),
                written=written,
                applied_since=sum(at >= written for at in record.applied) if written else None,
                corrected_since=sum(said.at >= written for said in record.corrections) if written else None,
                corrections=record.corrections,
            )
        )
    return Audit(len(sessions), tuple(rules), tuple(found.problems))


def _line_times(repo: Repository, path: str | None) -> dict[int, datetime]:
    blame = path and repo.git.ask("blame", "-w", "-M", "--line-porcelain", "--", path)
    return {
        int(line): from_epoch(int(seconds))
        for commit, line, seconds in _BLAMED_LINE.findall(blame or "")
        if commit.strip("0")
    }
