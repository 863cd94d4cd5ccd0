"""How two wordings of an entry, or two policies, differ."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass

from rematch_git.entries.entry import Entry, one_line
from rematch_git.entries.policy import Policy

LONG_FIELDS = ("procedure", "script", "tasks")


@dataclass(frozen=True, slots=True)
class FieldChange:
    field: str  # as the file spells it
    a: str  # empty when it is not set
    b: str


def entry_changes(a: Entry | None, b: Entry | None) -> list[FieldChange]:
    return _changes(_entry_fields(a) if a else {}, _entry_fields(b) if b else {})


def policy_changes(a: Policy, b: Policy) -> list[FieldChange]:
    return _changes(dict(_policy_fields(a)), dict(_policy_fields(b)))


def _changes(a: Mapping[str, str], b: Mapping[str, str]) -> list[FieldChange]:
    pairs = [FieldChange(name, a.get(name, ""), b.get(name, "")) for name in {**a, **b}]
    return [pair for pair in pairs if pair.a != pair.b]


def _entry_fields(entry: Entry) -> dict[str, str]:
    guard = asdict(entry.guard) if entry.guard else {}
    expected = entry.expect.fields() if entry.expect else {}
    return {
        "text": one_line(entry.text),
        "in_place": entry.in_place or "",
        **{f"expect.{key}": _expected(part) for key, part in expected.items()},
        "tasks": "\n".join(entry.tasks),
        "trigger.stems": _listed(entry.trigger.stems),
        "trigger.paths": _listed(entry.trigger.paths),
        "class": entry.redirect_class or "",
        "cues": _listed(entry.cues),
        "scope": f"branch {entry.branch}" if entry.branch else "",
        "domain": entry.domain or "",
        "pinned": "true" if entry.pinned else "",
        "builtin": "true" if entry.builtin else "",
        "families": _listed(entry.families),
        "sibling_of": entry.sibling_of or "",
        "replaces": entry.replaces or "",
        "reason": one_line(entry.reason or ""),
        "evidence": _listed(item.session for item in entry.evidence),
        "source": entry.source or "",
        "allow": _listed(entry.allow),
        **{f"guard.{name}": str(part or "") for name, part in guard.items()},
        "procedure": (entry.procedure or "").strip(),
        "script": (entry.script or "").strip(),
    }


def _expected(part: object) -> str:
    if isinstance(part, dict):
        return "; ".join(f"{key} {_expected(value)}" for key, value in part.items())
    return " or ".join(part) if isinstance(part, list) else str(part)


def _policy_fields(policy: Policy) -> Iterator[tuple[str, str]]:
    for key, value in asdict(policy).items():
        if not isinstance(value, dict):
            yield key, str(value)
            continue
        for name, part in value.items():
            yield f"{key}.{name}", _listed(part) if isinstance(part, tuple) else str(part)


def _listed(items: Iterable[str]) -> str:
    return ", ".join(sorted(set(items)))
