import os
import subprocess
import time

import pytest

from rematch_git.hosts import setups
from rematch_git.setup.background_work import work
from rematch_git.store import clock, log, pending
from rematch_git.workflows import delivery_checks
from rematch_git.workflows.briefing import refresh_briefing
from tests.plain_git import script, write
from tests.shop import ENTRY


@pytest.fixture
def shop(plain_shop):
    plain_shop.run("init", "--host", "omp", "--no-builtins")
    plain_shop.add_lesson()
    return plain_shop


def problems(shop):
    checks = shop.json("doctor", code=1)["checks"]
    return "\n".join(check["message"] for check in checks if check["level"] == "problem")


def test_a_working_loop_is_healthy(shop):
    shop.work()

    assert shop.json("doctor")["healthy"]


def test_a_paused_clone(shop):
    shop.run("off")

    assert "rematch on" in problems(shop)


def test_no_adapter(shop):
    shop.run("uninstall", "--host", "omp")

    assert "rematch init --host" in problems(shop)


def test_an_adapter_that_starts_a_broken_installation(shop, tmp_path):
    script(tmp_path, "broken", "echo 'No module named rematch_git' >&2; exit 1")
    setups.install("omp", [str(tmp_path / "broken")])

    assert "No module named rematch_git" in problems(shop)


def test_sessions_that_get_no_entries(shop):
    shop.wait(days=1)
    shop.work(loaded=False, times=3)

    assert "The last 3 sessions of omp got no entry" in problems(shop)


def test_sessions_that_nothing_counts(shop, home, monkeypatch):
    shop.start().reply().save(home / ".omp/agent/sessions/shop/lost.jsonl")
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)

    assert "lost.jsonl" in problems(shop)


def test_sessions_that_are_kept_in_no_file(shop):
    session = {"format": 1, "host": "omp", "session": "in-redis", "transcript": None, "pid": None}
    pending.note(shop.repo.location, {**session, "top": str(shop.path), "branch": "main", "ended": True})
    shop.run("count")

    assert "Redis" in problems(shop)


def test_a_failure_in_the_background(shop):
    log.write(shop.repo.location, log.ERROR, "the worker failed: OSError: No space left on device")

    assert "No space left" in problems(shop)


def test_a_bad_file(shop):
    write(shop.path, "entries/bad.yaml", "txet: Oops.\n")

    assert "entries/bad.yaml:1" in problems(shop)


def test_a_missing_git_hook(shop):
    os.unlink(shop.path / ".git/hooks/pre-commit")

    assert "pre-commit" in problems(shop)


def test_a_decision_that_cannot_be_committed(shop):
    shop.git("switch", "--detach")
    shop.work(times=4)

    assert "detached" in problems(shop)


def stored_session(shop, home, **options):
    sample = shop.start(**options).reply()
    return sample.save(home / f".omp/agent/sessions/shop/{sample.id}.jsonl")


def agents(shop, code=0):
    checks = shop.json("doctor", code=code)["checks"]
    return [(check["level"], check["message"]) for check in checks if check["area"] == "agents"]


def test_sessions_in_the_hosts_store_are_the_evidence(shop, home):
    assert "No session here shows yet" in agents(shop)[0][1]
    shop.run("count", stored_session(shop, home))
    stored_session(shop, home)
    assert agents(shop) == [("ok", "Recent sessions of omp: 2; given entries: 2; counted: 1.")]

    stored_session(shop, home, loaded=False)
    assert [level for level, _ in agents(shop)] == ["note"]
    stored_session(shop, home, loaded=False)
    assert "The last 2 sessions of omp got no entry" in problems(shop)
    stored_session(shop, home)
    assert [level for level, _ in agents(shop)] == ["ok"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["off"], ["on"]),
        (["disable", ENTRY], ["enable", ENTRY]),
        (["retire", ENTRY], ["revive", ENTRY]),
        (["retire", ENTRY], ["add", "cents", "--text", "Keep prices in whole cents."]),
    ],
    ids=lambda command: command[0],
)
def test_a_session_that_had_nothing_due_is_no_evidence(shop, home, before, after):
    shop.work()
    shop.run(*before)
    stored_session(shop, home, loaded=False)
    shop.run(*after)

    assert [level for level, _ in agents(shop)] == ["ok"]


def test_a_session_that_began_before_the_adapter_was_written_is_no_evidence(shop, home):
    stored_session(shop, home, loaded=False)
    os.utime(setups.place_of("omp"), (clock.now().timestamp(),) * 2)

    assert shop.json("doctor")["healthy"]


def test_a_session_in_a_format_that_has_changed(shop, home):
    path = stored_session(shop, home)
    path.write_text(path.read_text().replace('"message"', '"utterance"') + '{"type": "hologram"}\n')

    assert "The last session of omp cannot be read" in problems(shop)


def test_the_user_is_told_once_at_a_commit_when_sessions_keep_passing_without_entries(shop, home):
    def commit():
        write(shop.path, "notes.txt", str(time.time()))
        shop.git("add", "notes.txt")
        return subprocess.run(
            ["git", "commit", "-m", "Note"], cwd=shop.path, capture_output=True, text=True
        ).stderr

    for _ in range(2):
        stored_session(shop, home, loaded=False)
    assert delivery_checks.warnings(shop.repo) == []
    stored_session(shop, home, loaded=False)

    looked = shop.repo.data / "looked"
    looked.unlink(missing_ok=True)
    assert commit() == ""
    deadline = time.monotonic() + 60
    while not looked.read_text() and time.monotonic() < deadline:
        time.sleep(0.05)

    assert "rematch: the last 3 sessions of omp got no entries" in commit()
    assert (commit(), delivery_checks.untold_warnings(shop.repo)) == ("", [])


def test_a_host_that_works_tells_of_one_that_does_not(shop, home):
    for _ in range(3):
        stored_session(shop, home, loaded=False)

    work(shop.repo)

    assert any(
        "sessions of omp got no entries" in line for line in refresh_briefing(shop.repo)["news"].values()
    )


@pytest.mark.parametrize(("version", "is_named"), [("18.9.0", False), ("19.0.1", True)])
def test_a_major_version_that_was_never_tested(shop, tmp_path, monkeypatch, version, is_named):
    script(tmp_path / "bin", "omp", f"echo omp/{version}")
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    assert (f"omp is version {version}" in str(agents(shop, code=is_named))) == is_named


def test_a_project_that_turns_every_hook_off(shop):
    shop.run("init", "--host", "claude-code")
    write(shop.path, ".claude/settings.json", '{"disableAllHooks": true}')
    assert ".claude/settings.json turns every hook of claude-code off" in problems(shop)

    write(shop.path, ".claude/settings.local.json", '{"disableAllHooks": false}')
    assert shop.json("doctor")["healthy"]


@pytest.mark.parametrize("host", ["claude-code", "codex", "copilot", "opencode", "pi"])
def test_an_adapter_that_was_broken_by_hand_beside_one_that_works(shop, host):
    setups.install(host, setups.command_of("omp"))
    path = setups.place_of(host)
    path.write_text("," + path.read_text())

    assert str(path) in problems(shop)


def test_broken_settings_that_never_held_an_adapter_are_only_noted(shop, home):
    write(home, ".claude/settings.json", '{"permissions": {"allow": ["Bash(rematch why)"]},}')

    assert [level for level, _ in agents(shop)] == ["ok", "note"]
