"""`entries/<id>.yaml`: bytes to an Entry, and back."""

from dataclasses import asdict
from pathlib import PurePosixPath
from typing import Any

from rematch_git.base.problems import BadFile
from rematch_git.entries.entry import Entry, Evidence, Guard, id_fault
from rematch_git.entries.guards import guard_fault
from rematch_git.sessions.families import family_of
from rematch_git.sessions.predicate import Trigger
from rematch_git.shipped_files import ENTRIES
from rematch_git.store.formats.documents import YamlDocument, read_document
from rematch_git.store.formats.expectations import expectation_fields, expectation_in
from rematch_git.store.formats.globs import glob_fault
from rematch_git.store.formats.yaml_edits import edited
from rematch_git.store.formats.yaml_faults import bad
from rematch_git.store.formats.yaml_text import Inline, yaml_bytes


def parse_entry(data: bytes, path: str) -> Entry:
    """Read an entry's file.

    Classes, domains and ids are lower-cased, and a model's name becomes its family.
    """
    entry_id = PurePosixPath(path).stem
    if fault := id_fault(entry_id):
        raise bad(path, 1, f"the file's name is the entry's id: {fault}; rename the file")
    document = read_document(data, path, "entry")
    values = document.valid_values()
    if not values["text"].strip():
        raise BadFile(document.problem(("text",), "text is empty; write what the agent should be told"))
    return Entry(
        id=entry_id,
        text=values["text"],
        trigger=trigger_in(document),
        redirect_class=_name(values.get("class", "")) or None,
        cues=tuple(values.get("cues", ())),
        branch=_branch(document),
        domain=_name(values.get("domain", "")) or None,
        pinned=values.get("pinned", False),
        builtin=values.get("builtin", False) and (ENTRIES / f"{entry_id}.yaml").is_file(),
        families=tuple(dict.fromkeys(map(family_of, values.get("families", ())))),
        sibling_of=_name(values.get("sibling_of", "")) or None,
        replaces=_name(values.get("replaces", "")) or None,
        reason=values.get("reason") or None,
        evidence=tuple(Evidence(**item) for item in values.get("evidence", ())),
        source=values.get("source") or None,
        guard=_guard(document),
        procedure=values.get("procedure") or None,
        script=values.get("script") or None,
        expect=expectation_in(document),
        tasks=tuple(values.get("tasks", ())),
        allow=tuple(values.get("allow", ())),
        in_place=_rule_file(document),
    )


def entry_bytes(entry: Entry) -> bytes:
    return yaml_bytes(
        {
            "format": format_of(entry),
            "text": entry.text,
            "in_place": entry.in_place,
            "expect": expectation_fields(entry.expect),
            "tasks": entry.tasks,
            "trigger": trigger_fields(entry.trigger),
            "class": entry.redirect_class,
            "cues": entry.cues,
            "scope": {"branch": entry.branch} if entry.branch else None,
            "domain": entry.domain,
            "pinned": entry.pinned,
            "builtin": entry.builtin,
            "families": entry.families,
            "sibling_of": entry.sibling_of,
            "replaces": entry.replaces,
            "reason": entry.reason,
            "evidence": [Inline(_given(evidence)) for evidence in entry.evidence],
            "source": entry.source,
            "allow": entry.allow,
            "guard": entry.guard and _given(entry.guard),
            "procedure": entry.procedure,
            "script": entry.script,
        }
    )


def format_of(entry: Entry) -> int:
    """Return the oldest format that has all the entry's keys, so that older releases can read it
    if possible.
    """
    if entry.expect:
        return entry.expect.format
    return 2 if entry.allow or entry.tasks or entry.in_place else 1


def with_its_format(data: bytes, path: str, entry: Entry) -> bytes:
    """Return the entry's file with its `format` key set to the format that it needs."""
    stated = read_document(data, path, "entry").values.get("format", 1)
    return data if stated == format_of(entry) else edited(data, path, {"format": format_of(entry)})


def trigger_in(document: YamlDocument) -> Trigger:
    parts = document.values.get("trigger", {})
    trigger = Trigger(tuple(parts.get("stems", ())), tuple(parts.get("paths", ())))
    for index, pattern in enumerate(trigger.paths):
        if fault := glob_fault(pattern):
            raise BadFile(document.problem(("trigger", "paths", index), fault))
    return trigger


def trigger_fields(trigger: Trigger) -> dict[str, object]:
    return {name: part for name, part in asdict(trigger).items() if part}


def _branch(document: YamlDocument) -> str | None:
    scope, branch = document.values.get("scope"), document.values.get("branch")
    scoped = scope["branch"] if isinstance(scope, dict) else None
    if scope and branch and branch != scoped:
        raise BadFile(document.problem(("branch",), "scope and branch disagree; remove one of the two"))
    return scoped or branch or None


def _rule_file(document: YamlDocument) -> str | None:
    if not (name := document.values.get("in_place", "").strip()):
        return None
    path = PurePosixPath(name.replace("\\", "/"))
    if not path.parts or path.is_absolute() or {"..", ".git", "~"} & set(path.parts) or ":" in name:
        cause = "in_place must be a file in the repository; write it from the top, as in CLAUDE.md"
        raise BadFile(document.problem(("in_place",), cause))
    for key in ("procedure", "script", "families", "sibling_of"):
        if document.values.get(key):
            cause = (
                f"{key} does not go with in_place, since the agent reads the rule from its own file; "
                "remove one of the two"
            )
            raise BadFile(document.problem((key,), cause))
    return str(path)


def _guard(document: YamlDocument) -> Guard | None:
    if "guard" not in document.values:
        return None
    guard = Guard(**document.values["guard"])
    if fault := guard_fault(guard):
        raise BadFile(document.problem(("guard",), fault))
    return guard


def _name(text: str) -> str:
    return text.strip().lower()


def _given(record: Evidence | Guard) -> dict[str, Any]:
    return {name: part for name, part in asdict(record).items() if part is not None}
