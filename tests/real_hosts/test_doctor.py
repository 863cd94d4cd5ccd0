"""An adapter that is installed, current and answering, but that its host no longer runs."""

import json
import shutil

import pytest
from click.testing import CliRunner

from rematch_git.cli.main import rematch
from rematch_git.hosts import hooks_adapter, host_named, script_adapter, setups
from rematch_git.shipped_files import HOOKS
from tests.real_hosts.project import LESSON, TASK

pytestmark = [pytest.mark.real, pytest.mark.usefixtures("as_user")]


def break_adapter(name, folder, monkeypatch):
    command = setups.command_of(name)
    has_hooks = name in ("claude-code", "codex")
    setups.uninstall(name)
    # The release itself ships what the host has stopped taking, as when a host changes its interface.
    for template in shutil.copytree(HOOKS / "hosts", folder / "hosts").iterdir():
        old, new = (
            ('"SessionStart"', '"PreCompact"') if has_hooks else ('"type": "command"', '"type": "script"')
        )
        text = template.read_text().replace(old, new)
        text = text.replace("before_agent_start", "before_run").replace("export default {", "const old = {")
        template.write_text(text)
    adapter = hooks_adapter if has_hooks else script_adapter
    monkeypatch.setattr(host_named(name).setup if name == "copilot" else adapter, "HOOKS", folder)
    assert setups.install(name, command)


def test_doctor_names_the_host_whose_session_got_no_entries(host, project, tmp_path, monkeypatch):
    project.init(host)
    project.add_lesson()
    break_adapter(host.name, tmp_path, monkeypatch)
    host.trust_hooks()
    monkeypatch.chdir(project.path)
    assert setups.diagnose(host.name, project.path) == []

    assert LESSON not in host.converse(project.path, TASK, "Installed.")[0]
    result = CliRunner().invoke(rematch, ["doctor", "--json"])

    (problem,) = [check for check in json.loads(result.stdout)["checks"] if check["level"] == "problem"]
    assert result.exit_code == 1
    assert problem["message"].startswith(f"The last session of {host.name} got no entry")
