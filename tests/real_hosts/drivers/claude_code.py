"""Claude Code, driven in print mode with streamed JSON."""

from tests.real_hosts.drivers.base import Host, Session
from tests.real_hosts.model_server import Step


class ClaudeCode(Host):
    name = "claude-code"
    program = "claude"
    model = "claude-sonnet-4-5"

    def configure(self):
        self.environment |= {
            "ANTHROPIC_BASE_URL": self.server.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_AUTO_COMPACT_WINDOW": "200000",
            "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def start(self, cwd, resume):
        argv = ["--print", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        argv += ["--permission-mode", "manual", "--allowedTools", "Read,Edit,Write,Bash,Agent,Skill"]
        argv += ["--model", self.model, *(["--resume", resume.id] if resume else [])]
        return StreamSession(self, argv, cwd, resume)

    def shell(self, command):
        return Step(tool="Bash", input={"command": command})

    def read(self, path):
        return Step(tool="Read", input={"file_path": str(path)})

    def create(self, path, line):
        return Step(tool="Write", input={"file_path": str(path), "content": line})

    def delegate(self, task, kind="general-purpose"):
        errand = {"description": "Errand", "prompt": task, "subagent_type": kind}
        return [Step(tool="Agent", input=errand)]

    def report(self, text):
        return Step(text=text)


class StreamSession(Session):
    @property
    def transcript(self):
        return next(self.host.home.glob(f".claude/projects/*/{self.id}.jsonl"))

    def send(self, prompt):
        self.program.send({"type": "user", "message": {"role": "user", "content": prompt}})
        self.id = self.program.until(lambda event: event.get("type") == "result")["session_id"]

    def interrupt(self):
        self.program.send({"type": "control_request", "request_id": "1", "request": {"subtype": "interrupt"}})

    def compact(self):
        self.send("/compact")
