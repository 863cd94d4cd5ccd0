"""omp and pi, driven in RPC mode."""

from pathlib import Path

from tests.real_hosts.drivers.base import Host, Session
from tests.real_hosts.model_server import Step


class Pi(Host):
    name = program = "pi"
    model = "gpt-scripted"
    models_file = ".pi/agent/models.json"
    resume_flag = "--session"
    last_event = "agent_end"  # of a run

    def configure(self):
        models = [{"id": name, "contextWindow": 200_000} for name in ("gpt-scripted", "claude-scripted")]
        provider = {"baseUrl": f"{self.server.url}/v1", "apiKey": "dummy", "api": "openai-completions"}
        self.write(self.models_file, {"providers": {"mock": {**provider, "models": models}}})
        self.write_settings()

    def write_settings(self):
        self.environment["PI_OFFLINE"] = "1"
        default = {"defaultProvider": "mock", "defaultModel": self.model}
        self.write(".pi/agent/settings.json", {**default, "compaction": {"keepRecentTokens": 1}})

    def start(self, cwd, resume):
        resuming = [self.resume_flag, str(resume.transcript)] if resume else []
        return RpcSession(self, ["--mode", "rpc", "--model", f"mock/{self.model}", *resuming], cwd, resume)

    def shell(self, command):
        return Step(tool="bash", input={"command": command})

    def read(self, path):
        return Step(tool="read", input={"path": str(path)})

    def create(self, path, line):
        return Step(tool="write", input={"path": str(path), "content": line})


class Pi1(Pi):
    """pi under its present package name, which needs a newer Node."""

    variant = "pi-1"
    last_event = "agent_settled"  # until then it refuses a prompt
    folders = ("pi1/node_modules/.bin", "node22/bin")


class Omp(Pi):
    name = program = "omp"
    models_file = ".omp/agent/models.yml"
    resume_flag = "--resume"

    def write_settings(self):
        settings = {
            "modelRoles": {"default": f"mock/{self.model}"},
            "compaction": {"keepRecentTokens": 1},
            "async": {"enabled": False},
            "startup": {"checkUpdate": False},
            # omp would look for these model servers on their usual ports.
            "disabledProviders": ["ollama", "llama.cpp", "lm-studio"],
        }
        self.write(".omp/agent/config.yml", settings)

    def delegate(self, task):
        return [Step(tool="task", input={"context": "A shop.", "tasks": [{"name": "Errand", "task": task}]})]

    def report(self, text):
        return Step(tool="yield", input={"data": {"summary": text}})


class RpcSession(Session):
    def open(self):
        state = self.call("get_state")
        self.id, self.transcript = state["sessionId"], Path(state["sessionFile"])

    def send(self, prompt):
        self.program.send({"type": "prompt", "message": prompt})
        self.program.until(
            lambda event: event.get("type") == self.host.last_event and event.get("isTerminal", True)
        )

    def interrupt(self):
        self.program.send({"type": "abort"})

    def compact(self):
        self.call("compact")

    def new(self):
        """Switch to a new session in the same process, as /new does."""
        self.call("new_session")
        self.open()

    def command(self, line):
        """Type a slash command, and return what it shows."""
        self.program.send({"type": "prompt", "message": line})
        return self.program.until(lambda event: event.get("method") == "notify")["message"]

    def call(self, command, **arguments):
        self.program.send({"type": command, **arguments})
        response = self.program.until(lambda event: event.get("command") == command)
        assert response["success"], response
        return response.get("data")
