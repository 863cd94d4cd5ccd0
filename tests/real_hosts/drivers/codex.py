"""Codex, driven through its app server."""

import json
from pathlib import Path

from tests.real_hosts.drivers.base import Host, Session, new_file_patch
from tests.real_hosts.model_server import Step

CONFIG = """\
model_provider = "mock"
check_for_update_on_startup = false
sandbox_mode = "danger-full-access"
analytics = {{enabled = false}}
feedback = {{enabled = false}}
features = {{plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false}}

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""


class Codex(Host):
    name = program = "codex"
    model = "gpt-6.3-astra"
    print_mode = ("exec", "-")

    def configure(self):
        self.environment["MOCK_KEY"] = "dummy"
        self.write(".codex/config.toml", CONFIG.format(url=self.server.url))

    def hooks(self):
        """The hooks as Codex lists them."""
        session = self.start(self.home, None)
        try:
            session.initialize()
            return session.call("hooks/list", cwds=[str(self.home)])["data"][0]["hooks"]
        finally:
            session.program.kill()

    def trust_hooks(self):
        """Store what the review screen stores when the user trusts every hook."""
        trust = "".join(
            f'\n[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{hook["currentHash"]}"\n'
            for hook in self.hooks()
        )
        config = (self.home / ".codex/config.toml").read_text()
        self.write(".codex/config.toml", config.partition("\n[hooks.state.")[0] + trust)

    def start(self, cwd, resume):
        return ThreadSession(self, ["app-server"], cwd, resume)

    def shell(self, command):
        # Codex's current models have one tool, which runs JavaScript that calls the others.
        return Step(tool="exec", input=f"text(await tools.exec_command({json.dumps({'cmd': command})}));")

    def read(self, path):
        return self.shell(f"cat '{path}'")

    def create(self, path, line):
        patch = new_file_patch(path, line)
        return Step(tool="exec", input=f"text(await tools.apply_patch({json.dumps(patch)}));")

    def delegate(self, task):
        errand = {"task_name": "errand", "message": task, "fork_turns": "none"}
        return [
            Step(tool="spawn_agent", namespace="collaboration", input=errand),
            Step(tool="wait_agent", namespace="collaboration", input={"timeout_ms": 60_000}),
        ]

    def report(self, text):
        return Step(text=text)


class ThreadSession(Session):
    def initialize(self):
        self.call("initialize", clientInfo={"name": "tests", "version": "0"})
        self.program.send({"method": "initialized"})

    def open(self):
        self.initialize()
        settings = {"cwd": str(self.cwd), "approvalPolicy": "never", "model": self.host.model}
        if self.resume:
            thread = self.call("thread/resume", threadId=self.resume.id, **settings)["thread"]
        else:
            thread = self.call("thread/start", **settings)["thread"]
        self.id, self.transcript = thread["id"], Path(thread["path"])

    def send(self, prompt):
        started = self.call("turn/start", threadId=self.id, input=[{"type": "text", "text": prompt}])
        self.turn_id = started["turn"]["id"]
        self.program.until(self._ends_turn)

    def call_skill(self, name):
        self.send(f"${name}")

    def interrupt(self):
        turn = {"threadId": self.id, "turnId": self.turn_id}
        self.program.send({"id": "interrupt", "method": "turn/interrupt", "params": turn})

    def compact(self):
        self.call("thread/compact/start", threadId=self.id)
        self.program.until(self._ends_turn)

    def call(self, method, **params):
        self.program.send({"id": method, "method": method, "params": params})
        response = self.program.until(lambda message: message.get("id") == method)
        assert "result" in response, response
        return response["result"]

    def _ends_turn(self, message):
        return message.get("method") == "turn/completed" and message["params"]["threadId"] == self.id
