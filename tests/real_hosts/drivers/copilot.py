"""GitHub Copilot CLI, driven through the Agent Client Protocol."""

import shlex
import shutil
from pathlib import Path

from tests.real_hosts.drivers.base import Host, Session
from tests.real_hosts.model_server import Step


class Copilot(Host):
    name = program = "copilot"
    folders = ("copilot/node_modules/.bin",)
    model = "claude-sonnet-4.5"
    print_mode = ("--allow-all",)

    def configure(self):
        variables = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{self.server.url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": self.model,
            # With a new HOME for each test, Copilot would unpack 200 MB afresh each time.
            "COPILOT_PKG_CACHE_HOME": str(Path(__file__).parents[3] / ".tools/copilot/cache"),
        }
        # Copilot keeps its provider's variables from hooks, so rematch's own call would lack them.
        words = [
            "env",
            *map("=".join, variables.items()),
            shutil.which("copilot", path=self.environment["PATH"]),
        ]
        self.write("bin/copilot", f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        (self.home / "bin/copilot").chmod(0o755)
        self.environment["PATH"] = f"{self.home}/bin:{self.environment['PATH']}"

    def start(self, cwd, resume):
        return AcpSession(self, ["--acp", "--allow-all"], cwd, resume)

    def shell(self, command):
        return Step(tool="bash", input={"command": command, "description": "Run it"})

    def read(self, path):
        return Step(tool="view", input={"path": str(path)})

    def create(self, path, line):
        Path(path).parent.mkdir(exist_ok=True)  # the tool makes no folders
        return Step(tool="create", input={"path": str(path), "file_text": line})

    def delegate(self, task, kind="general-purpose"):
        errand = {"name": "errand", "description": "Errand", "prompt": task, "agent_type": kind}
        return [Step(tool="task", input=errand | {"mode": "sync"})]

    def report(self, text):
        return Step(text=text)


class AcpSession(Session):
    @property
    def transcript(self):
        return self.host.home / ".copilot/session-state" / self.id / "events.jsonl"

    def open(self):
        self.call("initialize", protocolVersion=1, clientCapabilities={})
        if self.resume:
            self.id = self.resume.id
            self.call("session/load", sessionId=self.id, cwd=str(self.cwd), mcpServers=[])
        else:
            self.id = self.call("session/new", cwd=str(self.cwd), mcpServers=[])["sessionId"]

    def send(self, prompt):
        self.call("session/prompt", sessionId=self.id, prompt=[{"type": "text", "text": prompt}])

    def interrupt(self):
        self.program.send({"jsonrpc": "2.0", "method": "session/cancel", "params": {"sessionId": self.id}})

    def compact(self):
        self.send("/compact")

    def call(self, method, **params):
        self.program.send({"jsonrpc": "2.0", "id": method, "method": method, "params": params})
        response = self.program.until(lambda message: message.get("id") == method)
        assert "result" in response, response
        return response["result"]
