"""The whole loop on real hosts: after `init` and `add`, only the hooks run."""

import pytest

from rematch_git.hosts import setups
from tests.real_hosts.drivers.base import eventually
from tests.real_hosts.project import CORRECTION, ENTRY, LESSON, TASK

pytestmark = pytest.mark.real

omp_and_pi = pytest.mark.parametrize("host", ["omp", "pi", "pi-1"], indirect=True)


@pytest.fixture
def shop(project, host):
    project.init(host)
    project.add_lesson()
    return project


def counters(row):
    return row["matched"], row["recurrence"], row["harm"]


def test_a_session_in_a_linked_worktree_gets_the_entry_and_counts(host, shop, tmp_path):
    worktree = tmp_path / "linked worktree"
    shop.git("worktree", "add", "--quiet", "-b", "feature", str(worktree))

    requests = host.converse(worktree / "src", TASK, "Installed.")

    assert LESSON in requests[0]
    assert counters(shop.wait_for_matched(1, cwd=worktree)) == (1, 0, 0)


def test_the_entry_arrives_after_compaction_and_in_a_subagent_and_counts_once(host, shop, server):
    with host.session(shop.path) as session:
        session.turn(TASK, host.read(shop.path / "package.json"), "It has no dependencies yet.")
        session.turn("Which version would you take?", "The newest one, as nothing here holds it back.")
        session.compact()
        assert session.turn("Carry on.")[0].text.count(LESSON) == 1
        if host.name != "pi":
            server.script("List the files yourself.", host.report("There are two."))
            session.turn("Have someone list the files.", *host.delegate("List the files yourself."))
            assert LESSON in server.requests_for("List the files yourself.")[0]

    assert counters(shop.wait_for_matched(1)) == (1, 0, 0)


def test_a_session_whose_host_was_killed_is_counted_at_the_next_start(host, shop):
    session = host.start(shop.path, None)
    try:
        session.open()
        session.turn(TASK, "Installed.")
        # Hosts write their transcripts a little behind the conversation.
        session.turn("Thank you.")
        if session.transcript:
            eventually(lambda: "Installed." in session.transcript.read_text())
    finally:
        session.program.kill()

    with host.session(shop.path) as session:
        session.turn("Say hello.")
        assert counters(shop.wait_for_matched(1)) == (1, 0, 0)


def test_the_agent_works_when_rematchs_own_files_are_damaged(host, shop):
    (shop.path / ".rematch/policy.yaml").write_text("format: [")
    (shop.path / ".git/rematch/journal.db").write_bytes(b"no database" * 1000)

    requests = host.converse(shop.path, TASK, host.shell("touch made"), "Installed.")

    assert (shop.path / "made").exists()
    assert "Traceback" not in requests[-1]


@omp_and_pi
def test_a_new_session_in_the_same_process_counts_the_last_and_gets_the_entry(host, shop):
    with host.session(shop.path) as session:
        session.turn(TASK, "Installed.")
        session.new()
        shop.wait_for_matched(1)
        assert session.turn(TASK, "Installed.")[0].text.count(LESSON) == 1

    assert counters(shop.wait_for_matched(2)) == (2, 0, 0)


@omp_and_pi
def test_the_rematch_command_explains_marks_and_disables(host, shop, server):
    with host.session(shop.path / "src") as session:
        session.turn(TASK, "Installed.")
        session.turn("Hm, interesting choice.", "Thanks.")
        calls = len(server.requests)

        assert ENTRY in session.command("/rematch why")
        assert "Usage" in session.command("/rematch retire")
        session.command("/rematch mark")
        session.command(f"/rematch disable {ENTRY}")
        assert LESSON not in shop.rematch("load")
        session.command(f"/rematch enable {ENTRY}")
        assert LESSON in shop.rematch("load")
        assert len(server.requests) == calls

    eventually(lambda: counters(shop.entry()) == (1, 1, 1), shop.entry)


def test_a_session_in_print_mode_is_counted_as_it_exits(host, shop, server):
    host.run_once(shop.path, TASK)

    assert any(LESSON in request for request in server.requests)
    assert counters(shop.wait_for_matched(1)) == (1, 0, 0)


@omp_and_pi
def test_a_session_without_a_file_still_gets_the_entry(host, shop, server):
    host.run_once(shop.path, TASK, "--no-session")

    assert LESSON in server.requests[0]


def test_a_resumed_session_holds_the_entry_once_and_counts_once(host, shop):
    with host.session(shop.path) as earlier:
        earlier.turn(TASK, "Installed.")
    shop.wait_for_matched(1)

    with host.session(shop.path, resume=earlier) as session:
        (request,) = session.turn(CORRECTION, "Switched.")

    assert request.text.count(LESSON) == 1
    eventually(lambda: counters(shop.entry()) == (1, 1, 0), shop.entry)


def test_one_entry_collects_counters_from_three_hosts_and_two_families(make_host, project):
    hosts = [make_host(name) for name in ("claude-code", "codex", "opencode")]
    project.init(*hosts)
    project.add_lesson()

    for host in hosts:
        host.converse(project.path, TASK, "Installed.")

    row = project.wait_for_matched(3)
    assert {family: counters(counts) for family, counts in row["models"].items()} == {
        "claude": (1, 0, 0),
        "gpt": (2, 0, 0),
    }


@pytest.mark.usefixtures("as_user")
def test_a_repository_without_rematch_is_left_alone(host, shop, tmp_path):
    other = tmp_path / "other"
    shop.git("clone", "--quiet", str(shop.path), str(other))
    assert setups.diagnose(host.name) == []

    requests = host.converse(other, TASK, host.shell("true"), "Installed.")

    assert LESSON not in requests[-1]
    assert not (other / ".git/rematch").exists()
