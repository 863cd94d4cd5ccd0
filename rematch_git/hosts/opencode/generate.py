"""A model call through OpenCode 2.

Its logins are in the database of its sessions, so `opencode run` cannot be kept from storing one, which the
background server might later resume. A private server is asked for plain text instead.
"""

import base64
import json
import secrets
import subprocess
import threading
import time
import urllib.error
import urllib.request
from typing import Any

from rematch_git.hosts import one_shot
from rematch_git.hosts.one_shot import Answer, Output, Question

_STILL_STARTING = "Location plugins did not finish activating"


def ask(program: str, question: Question, settings: dict[str, Any]) -> Answer:
    password = secrets.token_urlsafe()
    plugins = [*settings.get("plugins", []), "-rematch", "-opencode.config.mcp"]
    variables = {
        "OPENCODE_PASSWORD": password,
        "OPENCODE_CONFIG_CONTENT": json.dumps(settings | {"plugins": plugins}),
    }
    # With `--stdio` it prints its address, and exits when its input closes.
    argv = [program, "serve", "--stdio", "--hostname", "127.0.0.1", "--port", "0"]
    with one_shot.start(argv, question, variables, stderr=subprocess.DEVNULL) as server:
        due = time.monotonic() + question.timeout
        deadline = threading.Timer(question.timeout, one_shot.kill_tree, [server])
        deadline.start()
        try:
            assert server.stdout
            url = json.loads(server.stdout.readline())["url"]
            # The deadline ends this loop, by ending the server.
            while (reply := _generate(url, password, question)).get("message") == _STILL_STARTING:
                time.sleep(0.5)
        except (OSError, ValueError, KeyError) as error:
            if time.monotonic() >= due:
                raise one_shot.too_slow(program, question) from None
            reply = {"message": f"its server did not answer: {error}"}
        finally:
            deadline.cancel()
            one_shot.kill_tree(server)
    return Output(program, "", "", 0).answer(reply.get("data", {}).get("text", ""), 0, reply.get("message"))


def _generate(url: str, password: str, question: Question) -> dict[str, Any]:
    body: dict[str, Any] = {"prompt": f"{question.system}\n\n{question.prompt}"}
    if question.model:
        provider, _, name = question.model.partition("/")
        name, _, variant = name.partition("#")
        body["model"] = {"providerID": provider, "id": name} | ({"variant": variant} if variant else {})
    login = base64.b64encode(f"opencode:{password}".encode()).decode()
    headers = {"content-type": "application/json", "authorization": f"Basic {login}"}
    request = urllib.request.Request(
        f"{url}/api/experimental/generate/text", json.dumps(body).encode(), headers
    )
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError as refusal:
        response = refusal
    with response:
        reply: dict[str, Any] = json.load(response)
    return reply
