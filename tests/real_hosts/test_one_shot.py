"""`setups.ask` through each real host."""

import json

import psutil
import pytest

from rematch_git.base.errors import RematchError
from rematch_git.hosts import setups
from rematch_git.hosts.one_shot import Answer
from tests.real_hosts.drivers.base import PATIENCE
from tests.real_hosts.model_server import Step

pytestmark = [pytest.mark.real, pytest.mark.usefixtures("as_user")]

SYSTEM = "You label {env:HOME} turns — briefly."
OTHER_MODEL = {"claude-code": "claude-haiku-4-5", "codex": "gpt-5.5", "copilot": "claude-haiku-4.5"}
# Codex cannot be made to offer none. What remains is read-only.
HARMLESS_TOOLS = {"codex": {"apply_patch"}}


def test_a_call_is_one_plain_request_that_leaves_no_trace(host, server, project, home, monkeypatch):
    (project.path / "AGENTS.md").write_text("Project instructions.")
    (project.path / "CLAUDE.md").write_text("Project instructions.")
    (home / "private.txt").write_text("Private words.")
    setups.install(host.name, ["sh", "-c", f"touch {home}/hook-ran"])
    host.trust_hooks()
    monkeypatch.chdir(project.path)
    server.script("Label this", '{"label": "naïve"}')
    name = OTHER_MODEL.get(host.name, "claude-scripted")
    model = name if host.name in OTHER_MODEL else f"mock/{name}"
    prompt = "Label this: " + json.dumps(f"no, see @{home}/private.txt first")

    answer = setups.ask(host.name, SYSTEM, prompt, model=model, timeout=PATIENCE)

    # OpenCode 2 reports no tokens for a call without a session.
    assert answer == Answer('{"label": "naïve"}', 0 if host.variant == "opencode-2" else 1020)
    (request,) = server.requests
    assert request.body["model"].startswith(name)
    assert SYSTEM in request
    assert "Project instructions." not in request
    assert "Private words." not in request
    assert set(request.tools) <= HARMLESS_TOOLS.get(host.name, set())
    assert not (home / "hook-ran").exists()
    assert [path for path in home.rglob("*") if path.is_file() and b"Label this" in path.read_bytes()] == []


def test_a_providers_error_is_named(host, server):
    server.script("Label this", Step(status=400))

    with pytest.raises(RematchError, match="scripted failure"):
        setups.ask(host.name, SYSTEM, "Label this", model=None, timeout=PATIENCE)


# Codex is a child of npm's launcher, so it shows that the whole tree is ended.
@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_a_call_that_times_out_leaves_no_process(host, server, monkeypatch):
    server.script("Label this", Step(hang=True))
    started = []
    answer = server.step_for

    def note_processes(request):
        started.extend(psutil.Process().children(recursive=True))
        return answer(request)

    monkeypatch.setattr(server, "step_for", note_processes)

    with pytest.raises(RematchError, match="no answer in 20 seconds"):
        setups.ask(host.name, SYSTEM, "Label this", model=None, timeout=20)

    assert len(started) >= 2
    _, left = psutil.wait_procs(started, timeout=5)
    assert [process for process in left if process.status() != psutil.STATUS_ZOMBIE] == []
