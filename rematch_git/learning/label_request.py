"""The model call that labels which of a session's inputs are corrections.

The model only labels; code counts.
"""

import json
from collections.abc import Mapping, Sequence

from rematch_git.learning.labels import Label, class_name
from rematch_git.models.model import Model, as_sent, call_line, excerpt
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.redirects import Kind
from rematch_git.sessions.session import Ending, Via

BATCH = 40
# With the instructions and a full reply, this fits the 4,096 tokens that Ollama gives a model by default.
_BYTES = 8_000
_LENGTHS = (1200, 800, 500, 300, 200, 130, 80, 50)


def label(model: Model, digest: Digest, wanted: Sequence[int], classes: Mapping[str, str]) -> list[Label]:
    """Ask for labels for up to BATCH of the wanted inputs.

    `classes` maps each known class to an entry's text.
    """
    batch = sorted(sorted(wanted, key=lambda at: (digest.inputs[at].kind is None, -at))[:BATCH])
    for length in _LENGTHS:
        data = {
            "task": excerpt(digest.inputs[0].text, length // 2),
            "classes": [
                {"class": name, "lesson": excerpt(text, min(length // 2, 200))}
                for name, text in classes.items()
            ],
            "inputs": [_described(digest, index, length) for index in batch],
        }
        if len(json.dumps(data, ensure_ascii=False).encode()) <= _BYTES:
            break
    given = {
        int(item["input"]): item
        for item in model.ask("label", data, digest.session, package=__package__)["labels"]
    }
    return [
        Label(
            index,
            None if item["kind"] == "none" else Kind(item["kind"]),
            item["class"] if item["class"] in classes else class_name(item["class"] or ""),
            item["lasting"],
        )
        for index in batch
        if (item := given.get(index))
    ]


def _described(digest: Digest, index: int, length: int) -> dict[str, object]:
    said = digest.inputs[index]
    described: dict[str, object] = {"input": index, "agent_said": as_sent(said.previous)[-length // 3 :]}
    if said.via is Via.REFUSAL:
        refused = [c for c in digest.calls if c.input == index - 1 and c.ending is Ending.REFUSED]
        described["user_did"] = "refused a tool call"
        if refused:
            described["call"] = call_line(refused[-1], length // 3)
    elif index - 1 in digest.interrupts:
        described["user_did"] = "interrupted the agent"
    return described | {"user_said": excerpt(said.text, length)}
