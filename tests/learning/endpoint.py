"""A scripted OpenAI-compatible endpoint on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LESSON = "Add and install packages with pnpm. npm writes a second lock file."
DOWN = 503, "overloaded", {"retry-after": "3600"}


def agreeing_labels(data):
    """Every input that begins with "No" is a correction."""
    labels = []
    for item in data["inputs"]:
        objects = item["user_said"].startswith("No")
        name = "-".join(item["user_said"].lower().strip(".").split()[-2:])[:40] if objects else None
        kind = "correction" if objects else "none"
        labels.append({"input": item["input"], "kind": kind, "class": name, "lasting": objects})
    return {"labels": labels}


def proposal(data, **changes):
    incident = data["incidents"][0]
    quote = incident.get("user_said") or incident["task"][0]
    entry = {"quote": quote, "text": LESSON, "id": "use-pnpm", "class": "package-manager", "cues": ["npm"]}
    return {"reason": "It holds for every install.", "entry": entry | changes}


class Endpoint(ThreadingHTTPServer):
    """`label` and `draft` give the reply to a call: an object, its text, or (status, body, headers)."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.label, self.draft, self.check = agreeing_labels, proposal, lambda _: {"ok": True}
        self.path = "/v1/chat/completions"
        self.requests, self.headers, self.purposes = [], [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that timed out has hung up."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        data = json.loads(request["messages"][-1]["content"])
        purpose = "label" if "inputs" in data else "draft" if "incidents" in data else "check"
        purpose = "compile" if "rules" in data else "reword" if "worked_next" in data else purpose
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        self.server.purposes.append(purpose)
        reply = getattr(self.server, purpose)(data)
        if not isinstance(reply, tuple):
            message = {"content": reply if isinstance(reply, str) else json.dumps(reply)}
            usage = {"prompt_tokens": 100, "completion_tokens": 20}
            reply = 200, json.dumps({"choices": [{"message": message}], "usage": usage}), {}
        status, body, headers = reply
        self.send_response(status if self.path == self.server.path else 404)
        for name, value in {"content-length": len(body.encode()), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())
