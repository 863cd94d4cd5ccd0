"""What only Copilot CLI needs of its adapter. The other files here run for it too."""

import dataclasses

import pytest

from rematch_git.hosts import setups
from tests.real_hosts.project import LESSON, TASK

pytestmark = [pytest.mark.real, pytest.mark.parametrize("host", ["copilot"], indirect=True)]


def test_after_a_compaction_in_mid_run_the_next_call_brings_the_entries(host, project, server):
    project.init(host)
    project.add_lesson()
    overflow = dataclasses.replace(host.shell("echo one"), input_tokens=990_000)

    with host.session(project.path) as session:
        session.turn(TASK, host.read(project.path / "package.json"), "It has no dependencies.")
        session.turn("Count to three.", overflow, host.shell("sleep 2"), host.shell("echo three"))

    assert "It has no dependencies." not in server.requests[-1]
    assert server.requests[-1].text.count(LESSON) == 1


def test_a_projects_setting_that_diagnosis_names_does_silence_the_hooks(host, as_user, project):
    project.init(host)
    project.add_lesson()
    host.write(".copilot/config.json", {"trustedFolders": [str(project.path)]})
    (project.path / ".github/copilot").mkdir(parents=True)
    (project.path / ".github/copilot/settings.json").write_text('{"disableAllHooks": true}')

    host.run_once(project.path, TASK)

    assert [LESSON in request for request in host.server.requests] == [False]
    assert "disableAllHooks" in setups.diagnose("copilot", project.path)[0]
