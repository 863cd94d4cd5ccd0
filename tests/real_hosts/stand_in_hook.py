"""Stands in for `rematch hook`, to show what an adapter sends and what it does with a reply.

Run as `stand_in_hook.py FOLDER hook HOST`. It answers from FOLDER/replies.json, by event, and appends each
request to FOLDER/requests.jsonl.
"""

import json
import os
import sys
from pathlib import Path

from rematch_git.hosts import host_named

folder = Path(sys.argv[1])
request = host_named(sys.argv[3]).request_of(json.load(sys.stdin))
request = {"host": sys.argv[3], "pid": int(os.environ.get("REMATCH_HOST_PID", 0)), **request}
with (folder / "requests.jsonl").open("a") as log:
    log.write(json.dumps(request) + "\n")

for words, reply in (
    json.loads((folder / "replies.json").read_text()).get(request["hook_event_name"], {}).items()
):
    if words in json.dumps(request.get("tool_input")):
        # Copilot takes at the top what the others take nested.
        print(json.dumps(reply["hookSpecificOutput"] if request["host"] == "copilot" else reply))
        break
