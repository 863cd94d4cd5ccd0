"""OpenCode 1 and 2, driven through their servers on loopback."""

import base64
import json
import socket
import subprocess
import urllib.error
import urllib.request

from tests.real_hosts.drivers.base import PATIENCE, Host, Session, eventually, new_file_patch
from tests.real_hosts.model_server import Step

WITHOUT_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class OpenCode(Host):
    name = program = "opencode"
    model = "gpt-scripted"
    print_mode = ("run",)

    def compaction(self):
        return {"tail_turns": 0}

    def configure(self):
        for feature in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "FREE_MODELS"):
            self.environment[f"OPENCODE_DISABLE_{feature}"] = "1"
        # At start OpenCode tries to install a package for plugins.
        self.environment |= {"npm_config_offline": "true", "npm_config_registry": self.server.url}
        limits = {"limit": {"context": 200_000, "output": 8_000}}
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.server.url}/v1", "apiKey": "dummy"},
            "models": {"gpt-scripted": limits, "claude-scripted": limits},
        }
        settings = {
            "model": f"mock/{self.model}",
            "provider": {"mock": provider},
            "enabled_providers": ["mock"],
            "share": "disabled",
            "permission": "allow",
            "compaction": self.compaction(),
        }
        self.write(".config/opencode/opencode.json", settings)

    def start(self, cwd, resume):
        argv = ["serve", "--hostname", "127.0.0.1", "--port", str(free_port())]
        return ServerSession(self, argv, cwd, resume)

    def shell(self, command):
        return Step(tool="bash", input={"command": command, "description": "Run it"})

    def read(self, path):
        return Step(tool="read", input={"filePath": str(path)})

    def create(self, path, line):
        # GPT models are offered the patch tool in place of the others.
        if self.model.startswith("gpt"):
            return Step(tool="apply_patch", input={"patchText": new_file_patch(path, line)})
        return Step(tool="write", input={"filePath": str(path), "content": line})

    def delegate(self, task):
        return [
            Step(tool="task", input={"description": "Errand", "prompt": task, "subagent_type": "general"})
        ]

    def report(self, text):
        return Step(text=text)


class OpenCode2(OpenCode):
    """It reads the settings of version 1. Its commands start a background server, which outlives them."""

    variant = "opencode-2"
    folders = ("opencode2/node_modules/.bin",)
    password = "dummy"

    def compaction(self):
        return {"keep": {"tokens": 0}}

    def configure(self):
        super().configure()
        # On the usual port, a test would meet the user's own server.
        self.write(".config/opencode/service.json", {"port": free_port(), "password": self.password})

    def start(self, cwd, resume):
        self.close()
        return ServiceSession(self, ["serve", "--service"], cwd, resume)

    def service(self):
        """What the running server says of itself: its `url` and `pid`."""
        path = self.home / ".local/state/opencode/service.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def close(self):
        if self.service():
            stop = [self.program, "service", "stop"]
            subprocess.run(stop, cwd=self.home, env=self.environment, timeout=PATIENCE, check=True)

    def shell(self, command):
        return Step(tool="shell", input={"command": command})

    def read(self, path):
        return Step(tool="read", input={"path": str(path)})

    def create(self, path, line):
        if self.model.startswith("gpt"):
            return Step(tool="patch", input={"patchText": new_file_patch(path, line)})
        return Step(tool="write", input={"path": str(path), "content": line})

    def delegate(self, task):
        return [Step(tool="subagent", input={"description": "Errand", "prompt": task, "agent": "general"})]


class ServerSession(Session):
    def open(self):
        self.url = self.program.until(lambda event: "listening" in event.get("line", ""))["line"].split()[-1]
        self.id = self.resume.id if self.resume else self.call("/session", {"title": "Shop"})["id"]

    def send(self, prompt):
        body = {"parts": [{"type": "text", "text": prompt}], "model": self._model()}
        self.call(f"/session/{self.id}/message", body)

    def call_skill(self, name):
        self.call(f"/session/{self.id}/command", {"command": name, "arguments": ""})

    def interrupt(self):
        self.call(f"/session/{self.id}/abort", {})

    def compact(self):
        self.call(f"/session/{self.id}/summarize", self._model())

    def quit(self):
        # What the terminal interface and `opencode run` do as they exit.
        self.call("/global/dispose", {})
        self.program.process.terminate()
        self.program.process.wait(PATIENCE)

    def call(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, {"content-type": "application/json"})
        with WITHOUT_PROXY.open(request, timeout=PATIENCE) as response:
            return json.load(response)

    def _model(self):
        return {"providerID": "mock", "modelID": self.host.model}


class ServiceSession(ServerSession):
    """The background server, run in the foreground, and a client that stays connected as a terminal does."""

    def open(self):
        eventually(lambda: self.host.service().get("pid") == self.program.process.pid, self.program.describe)
        self.url = self.host.service()["url"]
        self.events = eventually(self._connect)
        model = {"providerID": "mock", "id": self.host.model}
        new = {"title": "Shop", "model": model, "location": {"directory": str(self.cwd)}}
        self.id = self.resume.id if self.resume else self.call("/api/session", new)["id"]

    def send(self, prompt):
        self.run("prompt", {"text": prompt})

    def call_skill(self, name):
        self.run("prompt", {"text": f"@{name}", "skills": [{"id": name}]})

    def interrupt(self):
        self.call(f"/api/session/{self.id}/interrupt", {})

    def compact(self):
        self.run("compact", {})

    def run(self, action, body):
        self.call(f"/api/session/{self.id}/{action}", body)
        self.call(f"/api/experimental/session/{self.id}/wait", {})

    def quit(self):
        self.events.close()
        self.program.process.terminate()
        self.program.process.wait(PATIENCE)

    def call(self, path, body=None):
        with self._open(path, None if body is None else json.dumps(body).encode()) as response:
            return json.loads(response.read() or "{}").get("data")

    def _connect(self):
        try:
            return self._open("/api/event?types=session.deleted")
        except urllib.error.HTTPError as error:
            assert error.code == 503, error  # still starting
            return None

    def _open(self, path, data=None):
        login = base64.b64encode(f"opencode:{self.host.password}".encode()).decode()
        headers = {"content-type": "application/json", "authorization": f"Basic {login}"}
        return WITHOUT_PROXY.open(urllib.request.Request(self.url + path, data, headers), timeout=PATIENCE)
