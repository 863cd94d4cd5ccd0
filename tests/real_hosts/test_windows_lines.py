"""The hooks that are written for Windows, as far as they can be run elsewhere: PowerShell 7, but no cmd."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from rematch_git.hosts import hook_lines, setups
from rematch_git.hosts.claude_code import setup as claude_code
from tests.real_hosts.conftest import TOOLS
from tests.real_hosts.project import LESSON, REMATCH, TASK

pytestmark = pytest.mark.real

PWSH = TOOLS / "powershell/bin/pwsh"
AWKWARD = "it's Zoë’s $HOME & (x86) 100% `x`"


@pytest.fixture
def powershell(environment, tmp_path):
    if not PWSH.exists():
        pytest.skip("PowerShell is not installed: run .ci/install-tools")
    (tmp_path / "powershell").write_text(f'#!/bin/sh\nexec "{PWSH}" "$@"\n')
    (tmp_path / "powershell").chmod(0o755)
    variables = environment | {
        "PATH": f"{tmp_path}{os.pathsep}{environment['PATH']}",
        "DOTNET_ROOT": str(TOOLS / "powershell/lib/dotnet"),
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
    }

    def powershell(line, payload):
        argv = [PWSH, "-NoProfile", "-Command", line]
        return subprocess.run(argv, input=json.dumps(payload), env=variables, capture_output=True, text=True)

    return powershell


@pytest.mark.parametrize("folder", ["plain", AWKWARD])
def test_powershell_runs_codexs_line(powershell, project, home, tmp_path_factory, folder):
    project.rematch("init", "--no-hooks")
    project.add_lesson()
    program = tmp_path_factory.mktemp("programs") / folder / "rematch"
    program.parent.mkdir()
    program.symlink_to(REMATCH)
    setups.install("codex", [str(program)])
    (hook,) = json.loads((home / ".codex/hooks.json").read_text())["hooks"]["SubagentStart"][0]["hooks"]

    done = powershell(hook["commandWindows"], {"hook_event_name": "SubagentStart", "cwd": str(project.path)})

    assert LESSON in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    # cmd would take none of these as they are.
    assert not set(hook["commandWindows"]) & set("\"'&|<>^%()")


def test_powershell_runs_copilots_line(powershell, project, home):
    project.rematch("init", "--host", "copilot")
    project.add_lesson()
    (hook,) = json.loads((home / ".copilot/hooks/rematch.json").read_text())["hooks"]["SubagentStart"]

    done = powershell(hook["powershell"], {"agentName": "explore", "cwd": str(project.path)})

    assert LESSON in json.loads(done.stdout)["additionalContext"]


@pytest.mark.parametrize("command", [["/nowhere/rematch"], [sys.executable, "-c", "exit(2)"]])
def test_a_powershell_line_succeeds_in_silence_when_rematch_does_not(powershell, command):
    done = powershell(hook_lines.powershell(command), {})

    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("host", ["claude-code"], indirect=True)
def test_claude_code_runs_the_hook_without_a_shell(host, as_user, project, monkeypatch):
    project.init(host)
    project.add_lesson()
    monkeypatch.setattr(claude_code, "sys", SimpleNamespace(platform="win32"))
    setups.install(host.name, [REMATCH])

    assert "$PPID" not in (host.home / ".claude/settings.json").read_text()
    assert setups.diagnose(host.name) == []
    assert LESSON in host.converse(project.path, TASK)[0]
    assert setups.uninstall(host.name)
    assert not (host.home / ".claude/settings.json").exists()
