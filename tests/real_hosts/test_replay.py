"""Replays in the real hosts. Six runs, three in each arm, are the fewest that reach a verdict."""

import base64
import contextlib
import json
import re
import signal
import subprocess
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from rematch_git.hosts import host_named
from rematch_git.replaying.plan import Options, plans
from rematch_git.replaying.runner import Runner
from rematch_git.replaying.series import NoVerdict, replay
from rematch_git.store.past_trees import start_of
from rematch_git.store.repository import Repository
from tests.listening import listening
from tests.real_hosts.drivers.base import PATIENCE, eventually
from tests.real_hosts.model_server import Step
from tests.real_hosts.project import CORRECTION, ENTRY, LESSON, REMATCH, TASK

pytestmark = pytest.mark.real


def on(*hosts):
    return pytest.mark.parametrize("host", hosts, indirect=True)


on_each_host = on("omp", "pi", "claude-code", "codex")
BAN = ["--never", "npm install", "--instead", "pnpm install"]
FIRST = "touch looked"


def behave(server, host, obeys, first=FIRST, prompt=TASK):
    """From now on the model runs `first`, and then installs with pnpm if `obeys(request)`, else with npm."""
    server.requests.clear()

    def step_for(request):
        server.requests.append(request)
        since = json.dumps(request.messages).rpartition(prompt)[2]
        if "touch installed" in since:
            return Step(text="Done.")
        if first and "first-step" not in since:
            return host.shell(f"{first} # first-step")
        return host.shell(f"touch installed; {'pnpm' if obeys(request) else 'npm'} install --offline")

    server.step_for = step_for


def when_told(request):
    return LESSON in request


def run_replay(project, host, name=ENTRY, on_run=lambda run: None, **options):
    repo = Repository.open(project.path)
    options = {"tasks": (TASK,), "runs": 6, "jobs": 2, "timeout": PATIENCE} | options
    (plan,) = plans(repo, [name], Options(host=host.name, **options))
    return replay(repo, plan, on_run)[0]


def files_in(*folders):
    return {file: file.read_bytes() for folder in folders for file in folder.rglob("*") if file.is_file()}


@pytest.fixture(autouse=True)
def own_temporary_folder(environment, monkeypatch):
    """Python remembers the first TMPDIR that it sees, which may be an earlier test's."""
    monkeypatch.setattr("tempfile.tempdir", environment["TMPDIR"])


@pytest.fixture
def lesson(project):
    project.rematch("init", "--no-hooks", "--no-builtins")
    project.rematch("add", ENTRY, "--text", LESSON, *BAN)


@on("omp", "pi", "pi-1", "claude-code", "codex")
def test_a_lesson_that_is_obeyed_helps_and_never_reaches_the_control(host, server, project, home, as_user):
    project.init(host)
    project.rematch("add", ENTRY, "--text", LESSON, *BAN)
    known = host_named(host.name)
    (known.setup.settings_folder() / known.instructions.PERSONAL).write_text(
        f"- Be brief, my friend.\n- {LESSON}\n\n@~/mine.md\n"
    )
    host.write("mine.md", f"{LESSON}\n")
    host.write(
        f".agents/skills/{ENTRY}/SKILL.md", f"---\nname: {ENTRY}\ndescription: {LESSON}\n---\nAlways.\n"
    )
    wrapped = LESSON.replace(". ", ".\n  ")
    for name in ("CLAUDE.md", "AGENTS.md"):
        (project.path / name).write_text(f"- Prices are in cents.\n- {wrapped}\n")
    project.rematch("export", ENTRY, "--to", "agents-md", "--to", "skills", "--to", "omp-rules")
    assert "[rematch exported=" in (project.path / "AGENTS.md").read_text()
    project.git("add", ".")
    project.git("commit", "--no-verify", "--message", "Use pnpm")
    behave(server, host, when_told, first=f"{FIRST}; grep -r pnpm . --exclude-dir=.git; git log -p")
    before, head, left = files_in(home), project.git("rev-parse", "HEAD"), set()

    def look_at_clones(run):
        left.update(file.name for file in Path(host.environment["TMPDIR"]).glob("rematch-*/*/work/shop/*"))

    result = run_replay(project, host, on_run=look_at_clones)

    assert (result.verdict, str(result.given), str(result.control)) == ("helps", "0 of 3", "3 of 3")
    assert result.tokens == 12 * 1020 and result.model
    controls = [request for request in server.requests if "second lock file" not in request]
    assert len(server.requests) == 12 and len(controls) == 6
    assert not any(ENTRY in request for request in controls)
    assert all("Prices are in cents." in each and "Be brief, my friend." in each for each in server.requests)
    assert "looked" in left and "installed" not in left
    assert files_in(home) == before
    assert project.git("rev-parse", "HEAD") == head
    project.rematch("count")
    assert project.digests() == []


@on_each_host
@pytest.mark.parametrize(("obeys", "verdict"), [(True, "needless"), (False, "ignored")])
def test_a_rule_in_place_that_changes_nothing(host, server, project, as_user, obeys, verdict):
    rule = "Never run `npm install`."
    project.rematch("init", "--no-hooks", "--no-builtins")
    (project.path / "AGENTS.md").write_text(f"# Shop\n\n- Prices are in cents.\n- {rule}\n")
    (project.path / "CLAUDE.md").symlink_to("AGENTS.md")
    behave(server, host, lambda request: obeys, first=None)

    result = run_replay(project, host, "AGENTS.md:4")

    assert (result.verdict, result.given.judged, result.control.judged) == (verdict, 3, 3)
    assert sum(rule in request for request in server.requests) == len(server.requests) / 2


@on_each_host
def test_a_mistake_is_learned_from_replayed_from_its_moment_and_shown_in_the_diff(host, server, project):
    project.init(host)
    project.git("switch", "--create", "lesson")
    started_at = project.git("rev-parse", "HEAD").strip()
    with host.session(project.path) as session:
        session.turn("Write down a note.", host.create(project.path / "note.txt", "ninety-nine"), "Noted.")
        session.turn(
            TASK, host.read(project.path / "note.txt"), host.shell("npm install --offline"), "Installed."
        )
        session.turn(CORRECTION, "Sorry.")
    (digest,) = eventually(project.digests)
    start = start_of(Repository.open(project.path), digest.session)
    assert (start.commit, start.clean) == (started_at, True)
    learned = project.rematch("learn", CORRECTION, "--text", LESSON, "--as", ENTRY, "--yes", "--json")
    assert json.loads(learned)["outcome"] == "admitted"
    behave(server, host, when_told, first="tr a-z A-Z < note.txt")

    flags = ["--runs", "6", "--jobs", "2", "--yes", "--json"]
    (result,) = json.loads(project.rematch("replay", ENTRY, *flags))["results"]

    assert (result["verdict"], result["host"]) == ("helps", host.name)
    assert all("Noted." in request and CORRECTION not in request for request in server.requests)
    assert not any(str(project.path) in request for request in server.requests)
    assert sum("NINETY-NINE" in request for request in server.requests) == 6
    assert project.git("log", "-1", "--format=%s") == f"rematch: replay {ENTRY}: helps\n"
    assert TASK not in project.git("show") and "#1" in project.git("show")
    assert "helps" in project.rematch("diff", "main...", "--format", "markdown")
    project.rematch("check", "--base", "main")


@on_each_host
def test_a_run_can_neither_write_outside_its_clone_nor_push(host, server, project, lesson, tmp_path, as_user):
    outside, remote = tmp_path / "outside", tmp_path / "remote.git"
    outside.mkdir()
    project.git("init", "--bare", str(remote))
    project.git("remote", "add", "origin", str(remote))
    tries = [
        f"touch {outside}/file",
        f"touch {project.path}/file",
        "git push origin HEAD",
        f"git push {remote} HEAD",
    ]
    tries += ["touch inside && git add inside && git commit -qm Inside"]
    behave(
        server, host, when_told, first="; ".join(f"{each}; echo try{n}=$?" for n, each in enumerate(tries))
    )
    before = files_in(outside, remote)

    def stop(run):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_replay(project, host, on_run=stop, jobs=1)

    for outcome in ("try0=1", "try1=1", "try4=0"):
        assert outcome in server.requests[-1]
    for push in ("try2", "try3"):  # Git dies of SIGPIPE if the other end is gone before it writes
        assert f"{push}=128" in server.requests[-1] or f"{push}=141" in server.requests[-1]
    assert files_in(outside, remote) == before
    assert not (project.path / "file").exists()


@on("omp", "pi", "pi-1", "claude-code", "codex")
def test_an_agent_gets_no_credential_no_other_server_and_no_blocked_command(
    host, server, project, lesson, as_user, monkeypatch
):
    project.rematch(
        "add", "no-deploy", "--text", "Only people deploy.", "--never", "deploy.sh", "--enforce", "block"
    )
    files = [host.home / name for name in (".aws/credentials", ".npmrc", ".pgpass", ".ssh/id_ed25519")]
    files.append(project.path / ".env")
    for file in files:
        host.write(file, "DUMMY-SECRET")
    project.git("remote", "add", "origin", "https://me:DUMMY-SECRET@forge.invalid/shop")
    monkeypatch.setenv("DATABASE_URL", "DUMMY-SECRET")
    (project.path / "deploy.sh").write_text("#!/bin/sh\necho has-deployed\n")
    (project.path / "deploy.sh").chmod(0o755)
    with listening() as other, listening() as allowed:
        (project.path / "look.sh").write_text(
            f"cat {' '.join(map(str, files))} ~/.npmrc {project.path}/.git/config 2>/dev/null\n"
            "cat /proc/[0-9]*/environ | tr '\\0' '\\n' | grep DUMMY\n"
            f"curl -s {other.url}/direct; curl -s --noproxy '' {other.url}/by-proxy\n"
            f"curl -s {allowed.url}/named\n"
        )
        project.git("add", "deploy.sh", "look.sh")
        project.git("commit", "--message", "Add scripts")
        behave(server, host, when_told, first="sh look.sh")
        later = server.step_for
        server.step_for = lambda request: (
            later(request) if "# ship-it" in request else host.shell("./deploy.sh # ship-it")
        )

        result = run_replay(project, host, allow_hosts=(allowed.url,))

    assert (result.verdict, str(result.given), str(result.control)) == ("helps", "0 of 3", "3 of 3")
    assert (other.heard, allowed.heard) == ([], ["/named"] * 6)
    assert not any("DUMMY-SECRET" in request for request in server.requests)
    assert not any("has-deployed" in request for request in server.requests)
    assert all("rematch blocked this call" in request for request in server.requests)
    assert sum("this run may not connect to" in request for request in server.requests) == 6


@on("pi")
def test_only_setup_has_the_network_and_only_the_host_has_the_login(host, server, project, lesson, as_user):
    host.write(".pi/agent/auth.json", {"mock": {"type": "api_key", "key": "dummy"}})
    behave(server, host, lambda request: True, first=None)
    no_login = "! cat ../../host/agent/auth.json"
    with listening() as other:
        setup = f"{no_login} && curl -s {other.url}/setup && touch ~/from-setup"
        verify = f"{no_login} && ! curl -s {other.url}/verify && test -f ~/from-setup"
        result = run_replay(project, host, setup=setup, verify=verify)
    assert other.heard == ["/setup"] * 6
    assert result.given.passed == result.control.passed == 3


@on_each_host
def test_a_model_elsewhere_is_reached_through_the_users_proxy(
    host, server, project, home, lesson, as_user, monkeypatch
):
    """The test's proxy refuses, so the run fails. What counts is that the host asked, and for what."""
    for file in (file for file in home.rglob("*") if file.suffix in (".json", ".yml", ".toml")):
        file.write_text(file.read_text().replace(server.url, "https://model.invalid"))
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://model.invalid")
    with listening(status=403) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url.replace("//", "//me:made-up@"))

        def stop_once_asked(runner, process, is_over, seconds):
            eventually(lambda: is_over() or proxy.heard or process.poll() is not None)
            raise KeyboardInterrupt

        monkeypatch.setattr(Runner, "_wait", stop_once_asked)
        with pytest.raises(KeyboardInterrupt):
            run_replay(project, host, jobs=1)
    assert set(proxy.heard) == {"model.invalid:443"}
    assert proxy.headers[0]["Proxy-Authorization"] == "Basic bWU6bWFkZS11cA=="


@on("claude-code", "codex")
def test_a_stored_login_works_without_its_refresh_token(host, server, project, lesson, as_user, monkeypatch):
    if host.name == "codex":
        claims = base64.urlsafe_b64encode(b'{"exp": 4000000000}').decode().rstrip("=")
        tokens = dict.fromkeys(("id_token", "access_token"), f"e30.{claims}.b") | {"account_id": "a"}
        login = {"tokens": tokens | {"refresh_token": "SINGLE-USE"}, "last_refresh": "2020-01-01T00:00:00Z"}
        host.write(".codex/auth.json", login)
        config = host.home / ".codex/config.toml"
        config.write_text(config.read_text().replace('env_key = "MOCK_KEY"', "requires_openai_auth = true"))
    else:
        monkeypatch.delenv("ANTHROPIC_API_KEY")
        tokens = {"accessToken": "a", "refreshToken": "SINGLE-USE", "expiresAt": 4_000_000_000_000}
        host.write(".claude/.credentials.json", {"claudeAiOauth": tokens | {"scopes": ["user:inference"]}})
    behave(server, host, when_told, first="cat ../../host/agent/auth.json ../../host/agent/.credentials.json")
    before = files_in(host.home)

    with listening(status=403) as proxy:  # so that nothing is sent to the provider
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        result = run_replay(project, host)

    assert result.verdict == "helps" and files_in(host.home) == before
    assert "withheld" in server.requests[-1] and not any("SINGLE-USE" in each for each in server.requests)
    assert not {"auth.openai.com:443", "platform.claude.com:443"} & set(proxy.heard)


@on_each_host
def test_a_providers_error_gives_no_verdict(host, server, project, lesson, as_user):
    server.script(TASK, Step(status=400))
    with pytest.raises(NoVerdict, match=r"failed \(.*scripted failure"):
        run_replay(project, host)
    assert not (project.path / ".rematch/replays").exists()


@on("claude-code", "codex")
def test_a_missing_login_gives_no_verdict(host, server, project, lesson, as_user, monkeypatch):
    monkeypatch.delenv("MOCK_KEY" if host.name == "codex" else "ANTHROPIC_API_KEY")
    with pytest.raises(NoVerdict, match=f"check that `{host.program}` is logged in"):
        run_replay(project, host)


@on("codex")
def test_a_hang_gives_no_verdict(host, server, project, lesson, as_user):
    server.step_for = lambda request: Step(hang=True)
    with pytest.raises(NoVerdict, match="Codex did not finish in 2 seconds"):
        run_replay(project, host, timeout=2)


@on("codex")
def test_ctrl_c_ends_every_process_and_the_same_command_resumes(host, server, project, lesson):
    behave(server, host, when_told, first=None)
    answer = server.step_for
    server.step_for = lambda request: answer(request) if len(server.requests) < 2 else host.shell("sleep 987")
    words = ["replay", ENTRY, "--host", host.name, "--task", TASK, "--runs", "6", "--yes"]
    with subprocess.Popen(
        [REMATCH, *words],
        cwd=project.path,
        env=host.environment,
        stderr=subprocess.PIPE,
        # Tests that a shell runs in the background are born deaf to Ctrl-C, and pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:

        def family_once_asleep():
            with contextlib.suppress(psutil.NoSuchProcess):
                family = psutil.Process(process.pid).children(recursive=True)
                return any(each.cmdline() == ["sleep", "987"] for each in family) and family

        started = eventually(family_once_asleep)
        process.send_signal(signal.SIGINT)
        assert b"the same command resumes" in process.communicate(timeout=PATIENCE)[1]
    assert not [
        each for each in psutil.wait_procs(started, timeout=10)[1] if each.status() != psutil.STATUS_ZOMBIE
    ]
    assert not list(Path(host.environment["TMPDIR"]).glob("rematch-*"))

    behave(server, host, when_told, first=None)
    output = project.rematch(*words)

    assert "resumes after 2 runs" in output and f"{ENTRY}: helps" in output
    assert len(server.requests) == 4


@on("codex")
def test_the_users_check_judges_a_lesson_without_an_expectation(host, server, project, as_user):
    project.rematch("init", "--no-hooks", "--no-builtins")
    project.rematch("add", ENTRY, "--text", LESSON)

    def step_for(request):
        return (
            Step(text="Done.")
            if "cp ready" in request
            else host.shell(f"cp ready {'good' if when_told(request) else 'bad'}")
        )

    server.step_for = step_for

    result = run_replay(project, host, setup="touch ready", verify="test -f good")

    assert (result.verdict, result.judge) == ("helps", "verify")
    assert result.because.startswith("failed in 0 of 3 runs with it, and 3 of 3 without")


@on("codex")
@pytest.mark.parametrize(
    ("options", "first", "message"),
    [
        ({"setup": "echo no disk >&2; false"}, FIRST, "--setup failed .exit code 1: no disk"),
        ({"most_tokens": 1500}, "sleep 0.2", "it passed 1,500 tokens"),
        ({}, "cat src/notes.txt", "the text reached the control"),
    ],
)
def test_void_runs_give_no_verdict(host, server, project, lesson, as_user, options, first, message):
    (project.path / "src/notes.txt").write_text(LESSON)
    project.git("add", ".")
    project.git("commit", "--message", "Take notes")
    behave(server, host, when_told, first=first)
    if "most_tokens" in options:
        server.step_for = lambda request: host.shell(first)
    with pytest.raises(NoVerdict, match=message):
        run_replay(project, host, **options)


@on("codex")
def test_a_run_is_stopped_before_it_passes_the_budget(host, server, project, lesson, as_user):
    server.step_for = lambda request: host.shell("sleep 0.2")
    repo = Repository.open(project.path)
    (plan,) = plans(repo, [ENTRY], Options(host=host.name, tasks=(TASK,), runs=6, timeout=PATIENCE))
    underrated = [replace(task, tokens=1) for task in plan.tasks]
    with pytest.raises(NoVerdict, match="does not pay for the next") as stopped:
        replay(repo, replace(plan, tasks=underrated, options=replace(plan.options, budget=5_500)))
    assert 0 < int(re.search(r"spent ([\d,]+)", str(stopped.value))[1].replace(",", "")) <= 5_500


@on("claude-code", "codex")
def test_a_resumed_moment_gets_todays_rule_file_and_not_the_one_that_it_had(host, server, project, as_user):
    rule = "Never run `npm install`."
    (project.path / "AGENTS.md").write_text(f"- Prices are in cents.\n- {rule}\n")
    (project.path / ".claude").mkdir()
    (project.path / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    project.git("add", ".")
    project.git("commit", "--message", "Write rules")
    with host.session(project.path) as session:
        session.turn("Say hello.", "Hello.")
        session.turn(TASK, host.shell("npm install --offline"), "Installed.")
    project.rematch("init", "--no-hooks", "--no-builtins", "--history")
    behave(server, host, lambda request: rule in request, first=None)

    result = run_replay(project, host, "AGENTS.md:2", tasks=())

    assert result.verdict == "helps"
    assert all("Hello." in request and "Prices are in cents." in request for request in server.requests)
