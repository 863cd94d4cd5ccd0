"""Ask Codex which hooks it has, and whether it trusts them."""

import contextlib
import json
import subprocess
import threading
from typing import Any

from rematch_git import __version__
from rematch_git.base.errors import RematchError
from rematch_git.hosts.one_shot import empty_folder, kill_tree

_TIMEOUT_SECONDS = 30


def list_hooks(executable: str) -> list[dict[str, Any]]:
    """The user-level hooks, each with its `command`, `enabled` and `trustStatus`."""
    # Plugins and apps would be fetched from the network at start.
    argv = [executable, "app-server", "--config", "features.plugins=false", "--config", "features.apps=false"]
    pipe, discard = subprocess.PIPE, subprocess.DEVNULL
    with (
        contextlib.suppress(OSError, ValueError, LookupError),
        empty_folder() as folder,
        subprocess.Popen(
            argv, cwd=folder, stdin=pipe, stdout=pipe, stderr=discard, encoding="utf-8"
        ) as server,
    ):
        watchdog = threading.Timer(_TIMEOUT_SECONDS, kill_tree, [server])
        watchdog.start()
        try:
            _call(server, "initialize", {"clientInfo": {"name": "rematch", "version": __version__}})
            return list(_call(server, "hooks/list", {"cwds": [str(folder)]})["data"][0]["hooks"])
        finally:
            watchdog.cancel()
            kill_tree(server)
    raise RematchError("Codex did not say whether it trusts rematch's hooks: start `codex` and see /hooks.")


def _call(server: subprocess.Popen[str], method: str, params: dict[str, Any]) -> Any:
    assert server.stdin and server.stdout
    print(json.dumps({"id": method, "method": method, "params": params}), file=server.stdin, flush=True)
    while True:
        # At the end of the output this raises ValueError.
        message = json.loads(server.stdout.readline())
        if message.get("id") == method:
            return message["result"]
