"""What only OpenCode 2 and pi 1 do."""

import json
import time

import psutil
import pytest

from rematch_git.hosts import transcripts
from tests.hosts.transcript_files import said
from tests.real_hosts.drivers.base import eventually
from tests.real_hosts.model_server import Step
from tests.real_hosts.project import CORRECTION, ENTRY, LESSON, TASK

pytestmark = pytest.mark.real

opencode_2 = pytest.mark.parametrize("host", ["opencode-2"], indirect=True)


@opencode_2
def test_a_session_is_counted_once_the_last_client_has_left_the_server(host, project):
    project.init(host)
    project.add_lesson()
    with host.session(project.path) as session:
        session.turn(TASK, "Installed.")
        time.sleep(5)  # the plugin asks after one second, and again after three
        assert project.entry()["matched"] == 0
        session.turn(CORRECTION, "Switched.")
        session.events.close()
        assert project.wait_for_matched(1)["recurrence"] == 1


@opencode_2
def test_a_run_through_the_background_server_is_held_to_its_end_and_counted(host, project, server):
    project.init(host)
    lint = {"must": {"run": "wc -l"}, "before": "end", "enforce": "warn"}
    project.write_entry("lint", text="Count the lines.", expect=lint, format=2)
    server.script(TASK, host.shell("true"), "Installed.", host.shell("wc -l package.json > lines"))

    host.run_once(project.path, TASK)

    assert (project.path / "lines").exists()
    assert project.wait_for_matched(1, "lint")["recurrence"] == 0
    background = psutil.Process(host.service()["pid"])
    host.close()
    eventually(lambda: not background.is_running() or background.status() == psutil.STATUS_ZOMBIE)


def test_a_session_of_opencode_1_goes_on_in_2_and_stays_one_session(make_host, project):
    old = make_host("opencode")
    project.init(old)
    project.add_lesson()
    with old.session(project.path) as earlier:
        earlier.turn(TASK, old.shell("exit 3"), "Installed.")
    project.wait_for_matched(1)

    with make_host("opencode-2").session(project.path, resume=earlier) as session:
        eventually(lambda: any(each["id"] == earlier.id for each in session.call("/api/session")))
        (request,) = session.turn(CORRECTION, "Switched.")

    assert request.text.count(LESSON) == 1
    eventually(lambda: project.entry()["recurrence"] == 1, project.entry)
    (digest,) = project.digests()
    assert (project.entry()["matched"], len(digest.errors)) == (1, 1)
    assert said(transcripts.read(digest.source)) == [TASK, CORRECTION]


@pytest.mark.parametrize("host", ["pi-1"], indirect=True)
def test_calls_in_a_script_are_guarded_and_judged(host, project):
    settings = ".pi/agent/settings.json"
    host.write(settings, json.loads((host.home / settings).read_text()) | {"defaultTools": ["+codemode"]})
    project.init(host)
    project.write_entry(ENTRY, text=LESSON, expect={"never": {"run": "touch npm.lock"}}, format=2)
    frozen = {"never": {"edit": "dist/**"}, "enforce": "block"}
    project.write_entry("dist", text="Leave dist alone.", expect=frozen, format=2)
    code = """await tools.bash({command: "touch npm.lock"});
        await tools.write({path: "dist/cart.js", content: "TAX = 1"});"""
    fails = Step(tool="codemode", input={"code": 'await tools.bash({command: "echo >> runs; exit 1"})'})

    requests = host.converse(project.path, TASK, Step(tool="codemode", input={"code": code}), *[fails] * 4)

    assert "Leave dist alone. [rematch guard=" in requests[1]
    assert not (project.path / "dist").exists()
    assert (project.path / "runs").read_text() == "\n" * 3
    assert project.wait_for_matched(1)["recurrence"] == 1
    assert project.entry("dist")["recurrence"] == 0
