"""What a replay's sandbox holds back and lets through, beyond what the tests of each host try."""

import os
import shutil
import socket
import sys
from dataclasses import replace

import pytest

from rematch_git.hosts import host_named
from rematch_git.hosts.replaying import Launch, Stage
from rematch_git.hosts.sandbox.bubblewrap import Bubblewrap
from rematch_git.hosts.sandbox.system import NoSandbox, tried
from rematch_git.replaying.processes import Confined, RunPart
from rematch_git.replaying.reach import Allowed, RunReach
from rematch_git.replaying.surroundings import Surroundings
from rematch_git.replaying.treatment import Treatment
from rematch_git.store.repository import Repository
from tests.listening import listening

pytestmark = pytest.mark.real


@pytest.fixture
def run(project, tmp_path):
    """Runs a shell script where an agent would, and returns what it printed."""

    def run(script, part=RunPart.HOST, hosts=(), paths=(), variables=()):
        top = tmp_path / "scratch"
        shutil.rmtree(top, ignore_errors=True)
        stage = Stage(top, top / "work", top / "work", None, [], str, True, top / "work")
        for folder in (stage.clone, stage.folder, stage.host_folder, stage.asks, stage.replies):
            folder.mkdir(parents=True)
        reach = RunReach.of(host_named("pi"), None, Allowed.of(hosts, paths, variables))
        assert reach.box, reach.sandbox
        lesson = Treatment("lesson", "1", "Install packages with pnpm.", ())
        around = Surroundings(Repository.open(project.path), lesson, reach, top)
        around.furnish(stage.home)
        place = Confined(stage, reach, around)
        with place.running(Launch(["sh", "-c", script]), part) as process:
            process.wait()
        return place.output(process).stdout

    return run


def write(path, text, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)
    return path


def test_programs_in_the_home_work_and_the_secrets_beside_them_are_out_of_reach(
    run, home, project, monkeypatch
):
    tool = home / ".local/share/tools/greet"
    write(tool / "lib/words", "hello\n")
    program = write(tool / "bin/greet", f"#!/bin/sh\ncat {tool}/lib/words\n", 0o755)
    names = [".local/share/keyrings/login", ".cargo/credentials.toml", ".local/bin/.env", "notes.txt"]
    secrets = [write(home / name, "secret\n") for name in names]
    secrets += [write(project.path / name, "secret\n") for name in (".env", "lib/local_settings.py")]
    folders = [home / ".local/bin", home / ".cargo/bin", project.path / "bin", home, project.path]
    for folder in folders:
        folder.mkdir(exist_ok=True)
    (home / ".local/bin/greet").symlink_to(program)
    (home / ".local/bin/notes").symlink_to(home / "notes.txt")
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)), prepend=os.pathsep)

    assert run(f"greet; ~/.local/bin/greet; cat {' '.join(map(str, secrets))}") == "hello\nhello\n"


def test_a_folder_of_scripts_on_path_gives_its_programs_and_none_of_its_credentials(run, home, monkeypatch):
    folder = home / "scripts"
    write(folder / "greet", f"#!/bin/sh\ncat {folder}/words.txt\n", 0o755)
    write(folder / "words.txt", "hello\n")
    write(folder / "deploy", "#!/bin/sh\nDB_PASSWORD=SwordfishTango ./push\n", 0o755)
    for name in ("prod.env", "client_secret.json", "id_ed25519", ".git/config", "keys/deploy"):
        write(folder / name, "secret\n")
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)

    assert run(f"greet; find {folder} -type f -exec cat {{}} + | grep -e secret -e Swordfish") == "hello\n"


def test_a_file_or_variable_is_there_only_if_the_user_names_it(run, home, monkeypatch):
    write(home / ".npmrc", "file\n")
    monkeypatch.setenv("NPM_TOKEN", "variable")
    script = f'cat ~/.npmrc {home}/.npmrc; echo "[$NPM_TOKEN]"; echo changed > ~/.npmrc'

    assert run(script) == "[]\n"
    assert run(script, paths=["~/.npmrc"], variables=["NPM_TOKEN"]) == "file\nfile\n[variable]\n"
    assert (home / ".npmrc").read_text() == "file\n"


def test_allowing_the_folder_above_the_checkout_does_not_go_unheeded(run, project):
    write(project.path / ".env", "asked for\n")
    assert run(f"cat {project.path}/.env", paths=[str(project.path.parent)]) == "asked for\n"


def test_no_unix_socket_and_no_process_outside_is_in_reach(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    abstract = f"rematch-test-{os.getpid()}"
    connect = "import socket, sys; socket.socket(socket.AF_UNIX).connect(sys.argv[1].replace('@', chr(0)))"
    with socket.socket(socket.AF_UNIX) as by_path, socket.socket(socket.AF_UNIX) as by_name:
        for server, place in ((by_path, "s"), (by_name, f"\0{abstract}")):
            server.bind(place)
            server.listen()
        script = f"""python='{sys.executable} -S -c'; $python 'print("ran")'
            (cd {tmp_path} && $python "{connect}" s) && echo by-path
            $python "{connect}" @{abstract} && echo by-name
            test -e /proc/{os.getpid()} && echo process"""
        assert run(script) == "ran\n"


def test_an_allowed_host_can_be_fetched_from_but_not_pushed_to(run):
    with listening() as remote:
        script = "git init -q . && git commit -q --allow-empty -m One && echo committed"
        script += f"; git push {remote.url}/pushed HEAD; git ls-remote {remote.url}/fetched"
        assert run(script, hosts=[remote.url]).startswith("committed\n")
    assert {path.split("/")[1] for path in remote.heard} == {"fetched"}


@pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
def test_zsh_keeps_its_temporary_files_in_the_run(run, tmp_path):
    assert run("zsh -fc 'echo =(true); echo $CLAUDE_CODE_TMPDIR'").count(f"{tmp_path}/scratch/run/tmp") == 2


def test_a_sandbox_that_does_not_hold_is_refused():
    class Leaky(Bubblewrap):
        def around(self, argv, walls):
            return super().around(argv, replace(walls, proxy=None))

    assert tried(Leaky(shutil.which("bwrap"))) == NoSandbox(
        "bubblewrap started, but a program in it could still reach a port that was not allowed"
    )
