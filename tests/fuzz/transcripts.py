"""Fuzz the transcript readers: `python -m tests.fuzz.transcripts -max_total_time=180` (needs atheris).

Any file is either refused with a RematchError, or gives a session that can be traced, digested and stored.
Random bytes are seldom JSON, so the fuzzer's bytes choose edits to the values and lines of a recording.
"""

import json
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import atheris
import msgspec

with atheris.instrument_imports(include=["rematch_git.hosts"]):
    from rematch_git.base.errors import RematchError
    from rematch_git.hosts import transcripts
    from rematch_git.reporting.trace import trace
    from rematch_git.sessions.recording import digest_of

RECORDINGS = sorted((Path(__file__).parents[1] / "hosts/recorded").rglob("*.json*"))
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    10**30,
    1e308,
    -1e308,
    "",
    "\0",
    "\ud83d",
    [],
    [None],
    [[]],
    {},
    {"a": {}},
]
UNREAD = ("api-request", "world_state", "prompt_snapshot", "additional_tools")


def documents_in(path):
    lines = [path.read_bytes()] if path.suffix == ".json" else path.read_bytes().splitlines()
    return [line for line in lines if not any(kind.encode() in line[:400] for kind in UNREAD)]


def slots(value):
    """Every container in a JSON value, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from slots(value[key])


def edit_value(document, choices):
    root = json.loads(document)
    places = list(slots(root))
    if not places:
        return document
    container, key = choices.PickValueInList(places)
    match choices.ConsumeIntInRange(0, 4):
        case 0:
            del container[key]
        case 1:
            container[key] = choices.PickValueInList(ODD_VALUES)
        case 2:
            other, other_key = choices.PickValueInList(places)
            container[key] = json.loads(json.dumps(other[other_key]))
        case 3:
            container[key] = choices.ConsumeUnicode(24)
        case 4:
            container[key] = str(container[key])[: choices.ConsumeIntInRange(0, 80)] + choices.ConsumeUnicode(
                12
            )
    return json.dumps(root).encode()


def damaged(choices):
    lines = list(choices.PickValueInList(SEEDS))
    for _ in range(choices.ConsumeIntInRange(1, 8)):
        place, other = (choices.ConsumeIntInRange(0, len(lines) - 1) for _ in range(2))
        if choices.ConsumeIntInRange(0, 4):
            lines[place] = edit_value(lines[place], choices)
        else:
            lines[place] = lines[other]
    data = b"\n".join(lines)
    cut = choices.ConsumeIntInRange(0, len(data))
    return data[:cut] + choices.ConsumeBytes(20) + data[cut:] if choices.ConsumeBool() else data


def try_one(data):
    FILE.write_bytes(damaged(atheris.FuzzedDataProvider(data)))
    try:
        session = transcripts.read(str(FILE))
    except RematchError:
        return
    msgspec.json.encode(trace(str(FILE)))
    digest = digest_of(session, str(FILE), ["/srv/code/shop"], "main", datetime.now(UTC))
    assert digest is None or msgspec.json.decode(msgspec.json.encode(digest), type=type(digest)) == digest


if __name__ == "__main__":
    SEEDS = [documents_in(path) for path in RECORDINGS]
    with tempfile.TemporaryDirectory() as folder:
        FILE = Path(folder, "session.jsonl")
        atheris.Setup([sys.argv[0], "-len_control=0", "-max_len=256", *sys.argv[1:]], try_one)
        atheris.Fuzz()
