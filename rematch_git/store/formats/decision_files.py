"""`entries/<id>/<date>-<status>-<hash>.yaml`: bytes to a Decision, and back."""

from dataclasses import asdict
from pathlib import PurePosixPath

from rematch_git.base.hashes import short_hash
from rematch_git.base.problems import BadFile
from rematch_git.base.times import day
from rematch_git.entries.counters import Counters
from rematch_git.entries.decision import Decision, Status, Stratum
from rematch_git.entries.entry import id_fault
from rematch_git.store.formats.documents import read_document
from rematch_git.store.formats.entry_files import trigger_fields, trigger_in
from rematch_git.store.formats.expectations import expectation_fields, expectation_in
from rematch_git.store.formats.yaml_faults import bad
from rematch_git.store.formats.yaml_text import Inline, yaml_bytes


def parse_decision(data: bytes, path: str) -> Decision:
    entry_id = PurePosixPath(path).parent.name
    if fault := id_fault(entry_id):
        raise bad(path, 1, f"the folder's name is the entry's id: {fault}; rename the folder")
    document = read_document(data, path, "decision")
    if ("text",) in document.lines and not {("status",), ("version",)} & document.lines.keys():
        raise bad(
            path, 1, "a subfolder holds an entry's decisions, not entries; move this file up one folder"
        )
    values = document.valid_values()
    at = document.time("at")
    without = tuple(Stratum(**stratum) for stratum in values.get("without", ()))
    if any(max(stratum.recurrence, stratum.harm) > stratum.sessions for stratum in without):
        raise BadFile(
            document.problem(
                ("without",), "`without` counts more bad sessions than sessions in all; restore the file"
            )
        )
    return Decision(
        entry=entry_id,
        status=Status(values["status"]),
        text=values.get("text", ""),
        because=values.get("because", ""),
        version=values["version"],
        round=values["round"],
        at=at,
        by=values.get("by", "table"),
        counters=Counters(**values.get("counters", {})),
        rows=tuple(values.get("rows", ())),
        trigger=trigger_in(document),
        redirect_class=values.get("class"),
        cues=tuple(values.get("cues", ())),
        baseline=frozenset(values.get("baseline", "").split()),
        without=without,
        expect=expectation_in(document),
    )


def decision_bytes(decision: Decision) -> bytes:
    """Write a decision as YAML, with the fields that a reviewer wants at the top."""
    counted = decision.status is not Status.PROVISIONAL or decision.counters != Counters()
    return yaml_bytes(
        {
            "status": decision.status.value,
            "text": decision.text,
            "because": decision.because,
            "counters": Inline(asdict(decision.counters)) if counted else None,
            "version": decision.version,
            "round": decision.round,
            "at": decision.at,
            "by": decision.by,
            "format": _oldest_format(decision),
            "rows": decision.rows,
            "expect": expectation_fields(decision.expect),
            "trigger": trigger_fields(decision.trigger),
            "class": decision.redirect_class,
            "cues": decision.cues,
            "without": [Inline(asdict(stratum)) for stratum in decision.without],
            "baseline": " ".join(sorted(decision.baseline)),
        },
        distinct=True,
    )


def _oldest_format(decision: Decision) -> int:
    """The oldest format that can hold the decision, so that older releases read as much as they can."""
    if decision.by == "checked":
        return 3
    return decision.expect.format if decision.expect else 1


def decision_name(decision: Decision) -> str:
    return f"{day(decision.at)}-{decision.status}-{short_hash(decision_bytes(decision), 6)}.yaml"
