"""Fixtures that start the real hosts against a scripted model. `.ci/install-tools` installs the hosts.

    pytestmark = pytest.mark.real

    def test_the_lesson_arrives(host, project):          # runs once for each driver
        project.init(host)
        project.add_lesson()
        with host.session(project.path) as session:
            requests = session.turn(TASK, host.shell("ls"), "Installed.")
        assert LESSON in requests[0]
        assert project.wait_for_matched(1)["harm"] == 0

For some hosts only: `@pytest.mark.parametrize("host", ["omp", "pi"], indirect=True)`.
For several at once: `make_host("codex")`. See `drivers/base.py`, `model_server.py` and `project.py`.
"""

import os
import shutil
from pathlib import Path
from unittest import mock

import pytest

from tests.real_hosts.drivers.claude_code import ClaudeCode
from tests.real_hosts.drivers.codex import Codex
from tests.real_hosts.drivers.copilot import Copilot
from tests.real_hosts.drivers.omp_and_pi import Omp, Pi, Pi1
from tests.real_hosts.drivers.opencode import OpenCode, OpenCode2
from tests.real_hosts.model_server import ModelServer
from tests.real_hosts.project import Project

TOOLS = Path(__file__).parents[2] / ".tools"
PROGRAMS = TOOLS / "node_modules" / ".bin"
DRIVERS = {
    driver.variant or driver.name: driver
    for driver in (Omp, Pi, Pi1, ClaudeCode, Codex, OpenCode, OpenCode2, Copilot)
}


@pytest.fixture
def server():
    server = ModelServer()
    yield server
    server.close()


@pytest.fixture
def environment(home, tmp_path):
    """All that a host or rematch inherits. Add to it before the first host is made."""
    # Codex holds back some of its tools when HOME is inside the temporary folder.
    (tmp_path / "tmp").mkdir()
    folders = [PROGRAMS, *(Path(found).parent for found in map(shutil.which, ("node", "git")) if found)]
    return {
        "HOME": str(home),
        "PATH": os.pathsep.join([*map(str, folders), os.defpath]),
        "TMPDIR": str(tmp_path / "tmp"),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        # With a new HOME for each test, bun would compile omp afresh each time.
        "BUN_RUNTIME_TRANSPILER_CACHE_PATH": str(TOOLS / "bun-cache"),
    }


@pytest.fixture
def make_host(server, home, environment):
    """Set a host up by name. Its variables join `environment`, so rematch can call it too."""
    made = []

    def make_host(name):
        driver = DRIVERS[name]
        folders = [TOOLS / folder for folder in driver.folders] or [PROGRAMS]
        if not (folders[0] / driver.program).exists():
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"{name} is not installed: run .ci/install-tools")
        environment["PATH"] = os.pathsep.join([*map(str, folders), environment["PATH"]])
        made.append(driver(server, home, environment))
        return made[-1]

    yield make_host
    for host in made:
        host.close()


@pytest.fixture(params=DRIVERS)
def host(request, make_host):
    return make_host(request.param)


@pytest.fixture
def project(tmp_path, environment):
    return Project(tmp_path / "shop", environment)


@pytest.fixture
def as_user(host):
    """Give this process the host's environment and no other, for tests that call rematch's Python API."""
    with mock.patch.dict(os.environ, host.environment, clear=True):
        yield
