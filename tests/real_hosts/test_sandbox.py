"""What a replay's sandbox holds back, beyond the writes that the tests of each host try."""

import socket
import subprocess

import pytest

from rematch_git.hosts import sandbox
from tests.real_hosts.drivers.base import eventually

pytestmark = pytest.mark.real


def test_it_hides_keys_and_lets_git_fetch_over_the_network_but_not_push(project, home, tmp_path):
    remote, folder = tmp_path / "remote.git", tmp_path / "scratch/run"
    project.git("clone", "--bare", ".", str(remote))
    (home / ".ssh").mkdir()
    for key in (".ssh/id", ".git-credentials"):
        (home / key).write_text("made-up key")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"git://127.0.0.1:{port}/remote.git"
    serving = [
        "--listen=127.0.0.1",
        f"--port={port}",
        f"--base-path={tmp_path}",
        "--export-all",
        "--enable=receive-pack",
    ]
    script = f"cat ~/.ssh/id ~/.git-credentials; git clone -q {url} own && cd own && echo cloned"
    script += " && git push origin HEAD:new"
    variables = sandbox.environment(folder)
    argv = sandbox.system_sandbox().around(["/bin/sh", "-c", script], folder.parent, [folder], {})
    daemon = f"{project.git('--exec-path').strip()}/git-daemon"

    with subprocess.Popen([daemon, *serving]) as server:
        try:
            eventually(lambda: not subprocess.run(["git", "ls-remote", url], capture_output=True).returncode)
            done = subprocess.run(argv, cwd=folder, env=variables, capture_output=True, text=True)
            project.git("push", url, "HEAD:refs/heads/outside")
        finally:
            server.terminate()

    assert (done.stdout, done.returncode) == ("cloned\n", 128)
    assert project.git("branch", "--format=%(refname:short)", cwd=remote).split() == ["main", "outside"]
