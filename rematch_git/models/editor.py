"""The editor: one call that drafts an entry from a complaint, or declines to."""

from collections.abc import Sequence
from dataclasses import dataclass

from rematch_git.core.entry import Entry, Guard, one_line
from rematch_git.core.learning.motives import Motive
from rematch_git.models.model import Model, as_sent, excerpt

SHORTEST_QUOTE = 8
_MOTIVES_SHOWN = 4
_CALLS_SHOWN = 6


@dataclass(frozen=True, slots=True)
class Draft:
    quote: str
    id: str
    text: str
    redirect_class: str
    cues: tuple[str, ...]
    replaces: str | None
    guard: Guard | None


@dataclass(frozen=True, slots=True)
class Commission:
    """What the editor is shown."""

    motives: Sequence[Motive]  # the one in hand first, then its repeats
    existing: Sequence[Entry]
    must_replace: Sequence[Entry] = ()  # the kept entries, once they are at their cap


@dataclass(frozen=True, slots=True)
class Edit:
    reason: str
    draft: Draft | None  # None when the editor declines


def edit(
    model: Model, commission: Commission, rejected: Draft | None = None, faults: Sequence[str] = ()
) -> Edit:
    data: dict[str, object] = {
        "existing_lessons": [excerpt(entry.text, 200) for entry in commission.existing[:30]],
    }
    if commission.must_replace:
        data["must_replace_one_of"] = [{"id": e.id, "text": e.text} for e in commission.must_replace]
    if faults:
        data["rejected_draft"] = {"text": rejected and rejected.text, "faults": faults}
    data["incidents"] = [_incident(motive) for motive in commission.motives[:_MOTIVES_SHOWN]]
    reply = model.ask("draft", data, commission.motives[0].digest.session)
    entry = reply["entry"]
    if entry is None:
        return Edit(one_line(reply["reason"]), None)
    parts = {name: (entry.get("guard") or {}).get(name) or None for name in ("command", "path", "text")}
    guard = Guard("warn", parts["command"], parts["path"], parts["text"]) if any(parts.values()) else None
    draft = Draft(
        quote=one_line(entry["quote"]),
        id=entry["id"],
        text=one_line(entry["text"]),
        redirect_class=entry["class"],
        cues=tuple(entry["cues"]),
        replaces=entry.get("replaces") or None,
        guard=guard,
    )
    return Edit(one_line(reply["reason"]), draft)


def is_quoted(quote: str, motives: Sequence[Motive]) -> bool:
    """Whether a person typed these very words: in a complaint or, for an error cluster, in the session."""
    texts = [
        one_line(as_sent(text))
        for motive in motives
        for text in ([motive.text] if motive.text else [said.text for said in motive.digest.inputs])
    ]
    return any(quote in text and len(quote) >= min(SHORTEST_QUOTE, len(text)) for text in texts if text)


def _incident(motive: Motive) -> dict[str, object]:
    digest = motive.digest
    incident: dict[str, object] = {
        "task": [excerpt(text, 400) for text in dict.fromkeys(motive.asked[:1] + motive.asked[-1:])],
        "agent_did": [
            excerpt(call.command or f"wrote to {', '.join(call.edited)}: {call.added}", 200)
            for call in motive.calls[-_CALLS_SHOWN:]
        ],
    }
    if motive.input is not None:
        incident["agent_said"] = as_sent(digest.inputs[motive.input].previous)[-300:]
    if motive.text:
        return incident | {"user_said": excerpt(motive.text, 1500)}
    errors = [f"{error.program or error.tool}: {error.message}" for run in digest.clusters for error in run]
    return incident | {"tool_errors": list(dict.fromkeys(errors))[:8]}
