import json
import os
import shutil
import stat
import subprocess
import sys

import pytest

from rematch_git.base.errors import RematchError
from rematch_git.hosts import HOSTS, setups

COMMAND = [sys.executable, "-m", "rematch_git"]
FILES = {
    "omp": ".omp/agent/extensions/rematch.js",
    "pi": ".pi/agent/extensions/rematch.js",
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "opencode": ".config/opencode/plugins/rematch.js",
    "copilot": ".copilot/hooks/rematch.json",
}
USERS_GROUP = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./audit hook codex"}]}

every_host = pytest.mark.parametrize("host", HOSTS)
json_hosts = pytest.mark.parametrize("host", ["claude-code", "codex"])
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs file modes, links or a POSIX shell")


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@every_host
def test_installing_and_uninstalling_report_changes_once_and_leave_no_file(host, home):
    before = files_in(home)

    (line,) = setups.install(host, COMMAND)
    assert str(home / FILES[host]) in line
    assert setups.installed(host)
    assert setups.install(host, COMMAND) == []

    (line,) = setups.uninstall(host)
    assert str(home / FILES[host]) in line
    assert not setups.installed(host)
    assert setups.uninstall(host) == []
    assert files_in(home) == before


@every_host
def test_installing_again_replaces_the_older_command(host, home):
    setups.install(host, COMMAND)
    fresh = files_in(home)
    setups.install(host, ["/old/rematch"])

    (line,) = setups.install(host, COMMAND)

    assert line.startswith("Updated")
    assert files_in(home) == fresh


@pytest.mark.parametrize(
    ("host", "variable", "value", "expected"),
    [
        ("omp", "PI_CODING_AGENT_DIR", "~/moved", "moved/extensions/rematch.js"),
        ("omp", "PI_CONFIG_DIR", ".moved", ".moved/agent/extensions/rematch.js"),
        ("omp", "OMP_PROFILE", "work", ".omp/profiles/work/agent/extensions/rematch.js"),
        ("omp", "OMP_PROFILE", "default", FILES["omp"]),
        ("pi", "PI_CODING_AGENT_DIR", "~/moved", "moved/extensions/rematch.js"),
        ("claude-code", "CLAUDE_CONFIG_DIR", "~/moved", "moved/settings.json"),
        ("claude-code", "CLAUDE_CONFIG_DIR", "", FILES["claude-code"]),
        ("codex", "CODEX_HOME", "~/moved", "moved/hooks.json"),
        ("opencode", "XDG_CONFIG_HOME", "~/moved", "moved/opencode/plugins/rematch.js"),
    ],
)
def test_the_hosts_variables_move_the_adapter(host, variable, value, expected, home, monkeypatch):
    monkeypatch.setenv(variable, value)
    setups.install(host, COMMAND)
    assert (home / expected).is_file()


def test_omp_and_pi_can_share_one_folder(monkeypatch):
    monkeypatch.setenv("PI_CODING_AGENT_DIR", "~/shared")
    setups.install("omp", COMMAND)
    assert setups.install("pi", COMMAND) == []
    assert setups.diagnose("omp") == setups.diagnose("pi") == []


@json_hosts
@pytest.mark.parametrize(("indent", "newline"), [(2, "\n"), (4, "\r\n"), ("\t", "\n")])
def test_the_users_settings_come_back_byte_for_byte(host, home, indent, newline):
    settings = {
        "name": "Zoë",
        "hooks": {"PreToolUse": [USERS_GROUP], "PreCompact": []},
        "env": {"B": "1", "A": "2"},
    }
    original = (json.dumps(settings, indent=indent, ensure_ascii=False) + "\n").replace("\n", newline)
    path = put(home / FILES[host], original)

    setups.install(host, COMMAND)
    groups = json.loads(path.read_bytes())["hooks"]["PreToolUse"]
    assert len(groups) == 2
    assert groups[0] == USERS_GROUP

    setups.uninstall(host)
    assert path.read_bytes() == original.encode()


@json_hosts
@pytest.mark.parametrize("content", [b"", b" \n", b"\xef\xbb\xbf{}", b'{"half": "\\ud83d"}'])
def test_settings_as_editors_save_them_are_accepted(host, home, content):
    put(home / FILES[host], content)
    setups.install(host, COMMAND)
    assert setups.installed(host)


@json_hosts
def test_a_hook_that_the_user_added_to_our_group_stays(host, home):
    setups.install(host, COMMAND)
    path = home / FILES[host]
    settings = json.loads(path.read_text())
    settings["hooks"]["SessionEnd"][0]["hooks"] += USERS_GROUP["hooks"]
    put(path, json.dumps(settings))

    assert setups.install(host, COMMAND) == []
    setups.uninstall(host)

    assert json.loads(path.read_text()) == {"hooks": {"SessionEnd": [{"hooks": USERS_GROUP["hooks"]}]}}


@json_hosts
def test_hooks_that_lack_the_end_of_a_run_are_outdated_and_renewed(host, home):
    setups.install(host, COMMAND)
    current = (home / FILES[host]).read_text()
    settings = json.loads(current)
    del settings["hooks"]["Stop"]
    path = put(home / FILES[host], json.dumps(settings))

    assert "outdated" in setups.diagnose(host)[0]
    setups.install(host, COMMAND)
    assert json.loads(path.read_text()) == json.loads(current)


@json_hosts
def test_an_older_releases_hook_on_another_event_is_dropped(host, home):
    older = {"type": "command", "command": f"REMATCH_HOST_PID=$PPID /old/rematch hook {host} || true"}
    path = put(home / FILES[host], json.dumps({"hooks": {"PreCompact": [{"hooks": [older]}]}}))

    setups.install(host, COMMAND)

    events = list(json.loads(path.read_text())["hooks"])
    assert events == ["SessionStart", "SubagentStart", "PreToolUse", "Stop", "SessionEnd"]


@posix_only
@json_hosts
def test_a_linked_private_file_stays_linked_and_private(host, home):
    real = put(home / "dotfiles/settings.json", "{}\n")
    real.chmod(0o600)
    link = home / FILES[host]
    link.parent.mkdir()
    link.symlink_to(real)

    setups.install(host, COMMAND)
    assert "SessionStart" in real.read_text()
    setups.uninstall(host)

    assert link.is_symlink()
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
    assert files_in(real.parent) == {real: b"{}\n"}


@json_hosts
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"a": 1,\n// note\n}', ":3 is not valid JSON"),
        (b"[]", "JSON object"),
        (b'{"hooks": []}', "lists of groups"),
        (b'{"hooks": {"Stop": [{"hooks": "x"}]}}', "lists of groups"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_unreadable_settings_are_refused_and_left_alone(host, home, content, cause):
    path = put(home / FILES[host], content)

    with pytest.raises(RematchError, match=cause):
        setups.install(host, COMMAND)
    with pytest.raises(RematchError, match=cause):
        setups.uninstall(host)

    assert path.read_bytes() == content
    assert not setups.installed(host)
    assert cause in setups.diagnose(host)[0]


@pytest.mark.parametrize("host", ["omp", "pi", "opencode"])
def test_a_script_of_the_users_with_our_name_is_left_alone(host, home):
    path = put(home / FILES[host], "export default () => {};\n")

    with pytest.raises(RematchError, match="not written by rematch"):
        setups.install(host, COMMAND)

    assert setups.uninstall(host) == []
    assert path.read_text() == "export default () => {};\n"


@posix_only
@json_hosts
def test_the_shell_line_passes_an_awkward_path_whole(host, home):
    program = put(home / 'it\'s a "$HOME" hook `x`/rematch', '#!/bin/sh\necho "$REMATCH_HOST_PID $*"\n')
    program.chmod(0o755)
    setups.install(host, [str(program)])
    line = json.loads((home / FILES[host]).read_text())["hooks"]["SessionStart"][0]["hooks"][0]["command"]

    assert subprocess.check_output(["sh", "-c", line], text=True) == f"{os.getpid()} hook {host}\n"
    assert not any("rematch init" in problem for problem in setups.diagnose(host))


@every_host
def test_diagnosis_names_a_missing_adapter_a_missing_command_and_an_old_adapter(host, home):
    remedy = f"run `rematch init --host {host}`."
    (absent,) = setups.diagnose(host)
    setups.install(host, [str(home / "gone")])
    (gone,) = setups.diagnose(host)
    setups.install(host, COMMAND)
    path = home / FILES[host]
    path.write_text(path.read_text().replace("10", "11"))
    (outdated,) = setups.diagnose(host)

    assert "not installed" in absent
    assert f"{home / 'gone'}, which is gone" in gone
    assert "outdated" in outdated
    assert all(problem.endswith(remedy) for problem in (absent, gone, outdated))


@pytest.mark.parametrize(
    ("host", "file", "content", "cause"),
    [
        ("claude-code", ".claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false", "hooks = false"),
        ("codex", ".codex/config.toml", "", "does not trust"),
        ("codex", ".codex/config.toml", "[features", "not valid TOML"),
        ("omp", ".omp/agent/config.yml", "disabledExtensions: ['extension-module:rematch']", "off"),
        ("omp", ".omp/agent/config.yml", "a: [", "not valid YAML"),
        ("pi", ".pi/agent/settings.json", '{"extensions": ["-extensions/rematch.js"]}', "off"),
    ],
)
def test_diagnosis_names_a_setting_that_silences_the_adapter(host, home, file, content, cause):
    put(home / file, content)
    setups.install(host, COMMAND)

    (problem,) = setups.diagnose(host)

    assert cause in problem


def test_a_hook_that_was_put_under_a_matcher_is_named_and_moved_out(home):
    setups.install("claude-code", COMMAND)
    path = setups.place_of("claude-code")
    settings = json.loads(path.read_text())
    (ours,) = settings["hooks"]["PreToolUse"]
    settings["hooks"]["PreToolUse"] = [{**USERS_GROUP, "hooks": [*USERS_GROUP["hooks"], *ours["hooks"]]}]
    path.write_text(json.dumps(settings))

    assert "was edited" in setups.diagnose("claude-code")[0]
    setups.install("claude-code", COMMAND)
    assert json.loads(path.read_text())["hooks"]["PreToolUse"] == [USERS_GROUP, ours]


def test_installing_for_codex_leaves_trust_to_the_user(home):
    (line,) = setups.install("codex", COMMAND)
    assert "trust" in line
    assert list(files_in(home / ".codex")) == [home / FILES["codex"]]


@posix_only
def test_a_host_is_detected_by_its_program_or_its_folder(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home / "bin"))
    assert setups.detected() == []

    put(home / "bin/claude", "").chmod(0o755)
    (home / ".codex").mkdir()

    assert setups.detected() == ["claude-code", "codex"]


@every_host
def test_asking_a_host_that_is_absent_says_so(host, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(RematchError, match="is not on PATH"):
        setups.ask(host, "System.", "Prompt.", model=None, timeout=5)


@posix_only
def test_a_host_is_asked_in_an_empty_folder_with_rematch_disabled(home, monkeypatch):
    script = f'#!/bin/sh\necho "[$REMATCH_DISABLE][$GIT_DIR][$({shutil.which("ls")} -A)]" >&2\nexit 1\n'
    put(home / "bin/pi", script).chmod(0o755)
    monkeypatch.setenv("PATH", str(home / "bin"))
    monkeypatch.setenv("GIT_DIR", str(home))

    with pytest.raises(RematchError, match=r"\(\[1\]\[\]\[\]\)"):
        setups.ask("pi", "System.", "Prompt.", model=None, timeout=60)


def test_the_installed_command_can_be_read_back(home):
    assert setups.command_of("codex") == []
    setups.install("codex", ["/my tools/rematch"])
    assert setups.command_of("codex") == ["/my tools/rematch"]


def test_an_unknown_host_is_refused():
    with pytest.raises(RematchError, match="choose from omp, pi"):
        setups.install("vim", COMMAND)
