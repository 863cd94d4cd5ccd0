"""What `setups` says about a host's settings, checked against the host itself."""

import json
import shutil
import sys

import pytest

from rematch_git.hosts import setups
from tests.real_hosts.drivers.base import PATIENCE

pytestmark = [pytest.mark.real, pytest.mark.usefixtures("as_user")]

codex_only = pytest.mark.parametrize("host", ["codex"], indirect=True)


@pytest.fixture
def trace(home):
    return home / "hook-ran"


@pytest.fixture
def command(trace):
    return [sys.executable, "-c", f"open({str(trace)!r}, 'w')"]


@codex_only
def test_diagnosis_follows_codexs_trust(host, project, command, trace):
    setups.install("codex", command)
    host.converse(project.path, "Say hello.")
    assert not trace.exists()
    assert "does not trust" in setups.diagnose("codex")[0]

    host.trust_hooks()
    host.converse(project.path, "Say hello.")
    assert trace.exists()
    assert setups.diagnose("codex") == []

    setups.install("codex", [*command, "moved"])
    assert "modified" in setups.diagnose("codex")[0]

    host.trust_hooks()
    with (host.home / ".codex/config.toml").open("a") as config:
        config.write("enabled = false\n")
    assert "turned off" in setups.diagnose("codex")[0]


@codex_only
def test_uninstalling_keeps_codexs_trust_in_a_later_hook_of_the_users(host, command):
    setups.install("codex", command)
    settings = json.loads((host.home / ".codex/hooks.json").read_text())
    settings["hooks"]["PreToolUse"].append({"hooks": [{"type": "command", "command": "./audit"}]})
    host.write(".codex/hooks.json", settings)
    host.trust_hooks()

    setups.uninstall("codex")

    assert [(hook["command"], hook["trustStatus"]) for hook in host.hooks()] == [("./audit", "trusted")]


@pytest.mark.parametrize(
    ("host", "file", "setting"),
    [
        ("omp", ".omp/agent/config.yml", {"disabledExtensions": ["extension-module:rematch"]}),
        ("pi", ".pi/agent/settings.json", {"extensions": ["-extensions/rematch.js"]}),
        ("claude-code", ".claude/settings.json", {"disableAllHooks": True}),
    ],
    indirect=["host"],
)
def test_a_setting_that_diagnosis_names_does_silence_the_adapter(
    host, project, command, trace, file, setting
):
    setups.install(host.name, command)
    host.write(file, json.loads((host.home / file).read_text()) | setting)

    host.converse(project.path, "Say hello.")

    assert not trace.exists()
    assert "off" in setups.diagnose(host.name)[0]


@pytest.mark.parametrize("host", ["omp"], indirect=True)
def test_omp_loads_the_adapter_in_a_home_where_git_ignores_everything(host, project, command, trace):
    project.git("init", "--quiet", cwd=host.home)
    host.write(".gitignore", "*\n")
    setups.install("omp", command)

    host.converse(project.path, "Say hello.")

    assert trace.exists()


@pytest.mark.parametrize("host", ["opencode", "opencode-2"], indirect=True)
def test_opencode_loads_the_adapter_once_with_a_second_settings_folder(host, project, monkeypatch):
    second = shutil.copytree(host.home / ".config/opencode", host.home / "second")
    host.environment["OPENCODE_CONFIG_DIR"] = str(second)
    monkeypatch.setenv("OPENCODE_CONFIG_DIR", str(second))
    reply = {"hookSpecificOutput": {"additionalContext": "Mind the cents."}}
    setups.install("opencode", [sys.executable, "-c", f"print({json.dumps(reply)!r})"])

    (request,) = host.converse(project.path, "Say hello.")

    assert request.text.count("Mind the cents.") == 1


@pytest.mark.parametrize(
    "host", ["copilot", "omp", "claude-code", "codex", "opencode", "opencode-2"], indirect=True
)
def test_a_model_call_starts_none_of_the_users_mcp_servers(host, command, trace):
    server = {"command": command[0], "args": command[1:]}
    if host.name == "codex":
        with (host.home / ".codex/config.toml").open("a") as config:
            config.write(
                f'[mcp_servers."my-notes"]\ncommand = "{command[0]}"\nargs = {json.dumps(command[1:])}\n'
            )
    elif host.name == "opencode":
        host.write(
            ".config/opencode/opencode.jsonc", {"mcp": {"notes": {"type": "local", "command": command}}}
        )
    else:
        file = {"omp": ".omp/agent/mcp.json", "copilot": ".copilot/mcp-config.json"}.get(
            host.name, ".claude.json"
        )
        host.write(file, {"mcpServers": {"notes": server}})

    answer = setups.ask(host.name, "You label.", "Label this.", model=None, timeout=PATIENCE)

    assert answer.text == "Done."
    assert not trace.exists()
