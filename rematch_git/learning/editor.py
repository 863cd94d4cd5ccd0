"""The editor is the model call that drafts an entry from a complaint, or declines to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rematch_git.entries.entry import Entry, Guard, one_line
from rematch_git.learning.existing_rules import nearest
from rematch_git.learning.labels import class_name
from rematch_git.learning.motives import Motive
from rematch_git.models.model import Model, as_sent, call_line, excerpt
from rematch_git.rules.meaning import Meaning
from rematch_git.rules.rule import Rule
from rematch_git.sessions.session import Ending
from rematch_git.sessions.steps import ToolCall

SHORTEST_QUOTE = 8
_MOTIVES_SHOWN = 3
_CALLS_SHOWN = 6
_RULE_CHARACTERS = 300
_ENDINGS = {Ending.ERROR: "(failed) ", Ending.REFUSED: "(refused) ", Ending.ABORTED: "(cut off) "}


@dataclass(frozen=True, slots=True)
class Draft:
    quote: str
    id: str
    text: str
    redirect_class: str
    cues: tuple[str, ...]
    replaces: str | None
    guard: Guard | None
    expect: Mapping[str, Any] | None = None  # unchecked
    paths: tuple[str, ...] | None = None  # empty when the lesson can matter in any task
    personal: bool = False
    repeats: Meaning | None = None
    contradicts: Meaning | None = None


@dataclass(frozen=True, slots=True)
class DraftRequest:
    """What the model is shown when it is asked to draft an entry."""

    motives: Sequence[Motive]  # the current complaint first, then its repeats
    rules: Sequence[Meaning]
    must_replace: Sequence[Entry] = ()  # the kept entries, once they are at their cap


@dataclass(frozen=True, slots=True)
class EditorAnswer:
    reason: str
    draft: Draft | None  # None when the editor declines


def edit(
    model: Model, request: DraftRequest, rejected: Draft | None = None, faults: Sequence[str] = ()
) -> EditorAnswer:
    rules = {rule.name: rule for rule in nearest(request.rules, request.motives)}
    data: dict[str, object] = {
        "loaded_rules": {name: excerpt(rule.text, _RULE_CHARACTERS) for name, rule in rules.items()}
    }
    if request.must_replace:
        data["must_replace_one_of"] = [{"id": e.id, "text": e.text} for e in request.must_replace]
    if faults:
        data["rejected_draft"] = {
            "text": rejected and rejected.text,
            "expect": rejected and rejected.expect,
            "faults": faults,
        }
    data["incidents"] = [
        _incident(motive, _CALLS_SHOWN // (2 if number else 1))
        for number, motive in enumerate(request.motives[:_MOTIVES_SHOWN])
    ]
    reply = model.ask("draft", data, request.motives[0].digest.session, package=__package__)
    entry = reply["entry"]
    if entry is None:
        return EditorAnswer(one_line(reply["reason"]), None)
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
        expect=entry.get("expect") or None,
        paths=None if entry.get("paths") is None else tuple(entry["paths"]),
        personal=bool(entry.get("personal")),
        repeats=_named(entry.get("repeats"), rules),
        contradicts=_named(entry.get("contradicts"), rules),
    )
    return EditorAnswer(one_line(reply["reason"]), draft)


def is_quoted(quote: str, motives: Sequence[Motive]) -> bool:
    """Whether a person typed these very words: in a complaint or, for an error cluster, in the session."""
    texts = [
        one_line(as_sent(text))
        for motive in motives
        for text in ([motive.text] if motive.text else [said.text for said in motive.digest.inputs])
    ]
    return any(quote in text and len(quote) >= min(SHORTEST_QUOTE, len(text)) for text in texts if text)


def _named(name: str | None, rules: Mapping[str, Meaning]) -> Meaning | None:
    """Look up the rule that the model named.

    An unknown name gives a stand-in, so that the user is still asked.
    """
    if not name or not class_name(name):
        return None
    return rules.get(name.strip()) or Meaning(Rule(one_line(name)))


def _incident(motive: Motive, calls: int) -> dict[str, object]:
    digest = motive.digest
    # Words typed in the middle of a run may answer calls from before the last input.
    done = [c for c in motive.calls_before if c.command or c.edits or c.ending is Ending.REFUSED]
    refused = [c for c in done if c.ending is Ending.REFUSED and c.input + 1 == motive.input]
    incident: dict[str, object] = {
        "task": [excerpt(text, 300) for text in dict.fromkeys(motive.asked[:1] + motive.asked[-1:])],
        "branch": digest.branch,
        "agent_did": _lines(done[-calls:]),
    }
    if refused:
        incident["user_refused"] = call_line(refused[-1], 800)
    if motive.input is not None:
        incident["agent_said"] = as_sent(digest.inputs[motive.input].previous)[-300:]
    if motive.text:
        next_calls = _lines(motive.calls_after[: calls - 1])
        incident["user_said"] = excerpt(motive.text, 1200)
        return incident | ({"agent_did_next": next_calls} if next_calls else {})
    errors = [f"{error.program or error.tool}: {error.message}" for run in digest.clusters for error in run]
    return incident | {"tool_errors": list(dict.fromkeys(errors))[:8]}


def _lines(calls: Sequence[ToolCall]) -> list[str]:
    return [_ENDINGS.get(call.ending, "") + call_line(call, 200) for call in calls]
