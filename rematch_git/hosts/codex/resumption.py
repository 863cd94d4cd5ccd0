"""Codex, unlike the other hosts, would add the entries again each time that a session is resumed.

Every hook imports this module, so it looks at the rollout's bytes and parses nothing.
"""

import json

_TAIL_BYTES = 4_000_000
# After these, earlier injections are gone from what the model sees.
_CUTS = (b'"type":"compacted"', b'"type":"thread_rolled_back"')


def is_in_context(text: str, request: dict[str, object]) -> bool:
    """Whether a resumed session still has this text.

    If unsure, say no: a repeated lesson is better than a missing one.
    """
    rollout = request.get("transcript_path")
    if request.get("source") != "resume" or not isinstance(rollout, str):
        return False
    try:
        with open(rollout, "rb") as file:
            file.seek(max(0, file.seek(0, 2) - _TAIL_BYTES))
            tail = file.read()
    except OSError:
        return False
    injected = tail.rfind(b'"text":' + json.dumps(text, ensure_ascii=False).encode(errors="replace"))
    return injected > max(map(tail.rfind, _CUTS))
