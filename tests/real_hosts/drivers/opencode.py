"""OpenCode, driven through its server on loopback."""

import json
import socket
import urllib.request

from tests.real_hosts.drivers.base import PATIENCE, Host, Session, new_file_patch
from tests.real_hosts.model_server import Step


class OpenCode(Host):
    name = program = "opencode"
    model = "gpt-scripted"
    print_mode = ("run",)

    def configure(self):
        for feature in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"):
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
            "compaction": {"tail_turns": 0},
        }
        self.write(".config/opencode/opencode.json", settings)

    def start(self, cwd, resume):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        return ServerSession(self, ["serve", "--hostname", "127.0.0.1", "--port", str(port)], cwd, resume)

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


class ServerSession(Session):
    def open(self):
        self.url = self.program.until(lambda event: "listening" in event.get("line", ""))["line"].split()[-1]
        self.id = self.resume.id if self.resume else self.call("/session", {"title": "Shop"})["id"]

    def send(self, prompt):
        body = {"parts": [{"type": "text", "text": prompt}], "model": self._model()}
        self.call(f"/session/{self.id}/message", body)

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
        without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with without_proxy.open(request, timeout=PATIENCE) as response:
            return json.load(response)

    def _model(self):
        return {"providerID": "mock", "modelID": self.host.model}
