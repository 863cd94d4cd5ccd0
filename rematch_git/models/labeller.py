"""One call that labels a session's inputs. The model only labels; code counts."""

from collections.abc import Mapping, Sequence

from rematch_git.core.digest import Digest
from rematch_git.core.learning.labels import Label, class_name
from rematch_git.core.redirects import Kind
from rematch_git.core.session import Via
from rematch_git.models.model import Model, as_sent, excerpt

BATCH = 40
_CHARACTERS = 16_000


def label(model: Model, digest: Digest, wanted: Sequence[int], classes: Mapping[str, str]) -> list[Label]:
    """Labels for up to BATCH of the wanted inputs. `classes` gives each known class an entry's text."""
    batch = sorted(sorted(wanted, key=lambda at: (digest.inputs[at].kind is None, -at))[:BATCH])
    length = min(1200, _CHARACTERS // len(batch))
    data = {
        "task": excerpt(digest.inputs[0].text, 600),
        "classes": [{"class": name, "lesson": excerpt(text, 200)} for name, text in classes.items()],
        "inputs": [_described(digest, index, length) for index in batch],
    }
    given = {int(item["input"]): item for item in model.ask("label", data, digest.session)["labels"]}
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
        described["user_did"] = "refused a tool call"
    elif index - 1 in digest.interrupts:
        described["user_did"] = "interrupted the agent"
    return described | {"user_said": excerpt(said.text, length)}
