"""OpenCode's database, and tool results that the recordings lack."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rematch_git.base.errors import RematchError
from rematch_git.hosts import transcripts
from rematch_git.hosts.opencode import database
from rematch_git.sessions.session import Call, Injection, Input
from tests.hosts.transcript_files import RECORDED, of_kind, read, recorded_text, recording, store, write

GUARD = "Use pnpm, not npm. [rematch guard=use-pnpm@0123abcd]"


def change(source, sql):
    with closing(sqlite3.connect(source.rpartition("#")[0])) as db:
        db.executescript(sql)


@pytest.mark.parametrize("name", sorted(path.stem for path in (RECORDED / "opencode").iterdir()))
def test_the_database_and_the_export_give_the_same_session(home, name):
    assert read(store(home, "opencode", name)) == read(recording("opencode", name))


def test_a_subagent_joins_its_parent_and_changes_its_stamp(home):
    parent = store(home, "opencode", "subagent")
    alone = transcripts.stamp(parent)
    store(home, "opencode", "subagent.child")
    assert [(call.tool, call.subagent) for call in of_kind(read(parent), Call)] == [
        ("task", False),
        ("bash", True),
    ]
    assert transcripts.stamp(parent) != alone


def test_the_stamp_follows_only_its_own_session(home):
    source = store(home, "opencode", "clean")
    before = transcripts.stamp(source)
    store(home, "opencode", "revert")
    assert transcripts.stamp(source) == before
    change(source, "UPDATE part SET time_updated = time_updated + 1")
    assert transcripts.stamp(source) != before
    assert transcripts.stamp(f"{source}x") is None


def test_reading_leaves_the_database_as_it_was(home):
    source = store(home, "opencode", "clean")
    path = Path(source.rpartition("#")[0])
    before = path.read_bytes()
    read(source)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_no_table_but_the_sessions_can_be_read(home):
    source = store(home, "opencode", "clean")
    view = "SELECT id, id message_id, id session_id, 0 time_updated, secret data FROM credential"
    change(source, f"DROP TABLE part; CREATE VIEW part AS {view}")
    with pytest.raises(RematchError, match=r"credential\.\w+ is prohibited"):
        read(source)


def test_a_locked_database_is_named(home, monkeypatch):
    monkeypatch.setattr(database, "LOCK_SECONDS", 0)
    source = store(home, "opencode", "clean")
    with closing(sqlite3.connect(source.rpartition("#")[0])) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        with pytest.raises(RematchError, match=r"opencode\.db: database is locked; try again"):
            read(source)


def test_a_database_needs_the_id_of_one_of_its_sessions(home):
    source = store(home, "opencode", "clean")
    with pytest.raises(RematchError, match=f"such as .*{source.rpartition('#')[2]}"):
        read(source.rpartition("#")[0])
    with pytest.raises(RematchError, match="has no session"):
        read(f"{source}x")


def test_a_session_is_located_by_its_id(home, monkeypatch):
    source = store(home, "opencode", "clean")
    path, _, session_id = source.rpartition("#")
    assert transcripts.locate("opencode", session_id) == source
    assert transcripts.locate("opencode", "ses_other") is None
    moved = Path(path).rename(home / "elsewhere.db")
    monkeypatch.setenv("OPENCODE_DB", str(moved))
    assert transcripts.locate("opencode", session_id) == f"{moved}#{session_id}"


def test_sessions_of_both_versions_are_found_in_one_database(home, tmp_path):
    stored = {store(home, "opencode", name, tmp_path) for name in ("clean", "v2-fork")}
    assert {found.source for found in transcripts.discover([tmp_path]).found} == stored


@pytest.mark.parametrize("name", ["clean", "v2-stops"])
@pytest.mark.parametrize("redacted", ["REDACTED", "ses_REDACTED"])
def test_an_export_with_a_redacted_id_is_read_and_is_no_other_session(tmp_path, name, redacted):
    def published(name):
        text = re.sub(r"ses_\w+", redacted, recorded_text("opencode", name))
        return read(write(tmp_path / f"{name}.json", text))

    assert published(name).events == read(recording("opencode", name)).events
    assert published(name).id != published("revert").id


def test_other_json_that_starts_like_an_export_is_foreign(tmp_path):
    assert transcripts.is_foreign(str(write(tmp_path / "api.json", '{"info": {"title": "Shop"}}')))


def test_a_skill_that_version_2_opens_by_its_id_is_a_read_of_its_file():
    (call,) = [
        call for call in of_kind(read(recording("opencode", "v2-tools")), Call) if call.tool == "skill"
    ]
    assert call.read == ("skill://release/SKILL.md",)


@pytest.mark.parametrize(
    ("metadata", "inputs"), [({"schedule": {"id": "s", "run": 1}}, 0), ({"source": "goal"}, 0), ({}, 1)]
)
def test_a_prompt_that_version_2_sends_itself_is_no_input(tmp_path, metadata, inputs):
    export = json.loads(recorded_text("opencode", "v2-tools"))
    export["messages"] = [{"type": "user", "text": "No, try again.", "metadata": metadata}]
    assert len(of_kind(read(write(tmp_path / "export.json", json.dumps(export))), Input)) == inputs


@pytest.fixture
def with_call(tmp_path):
    def with_call(tool, **state):
        export = json.loads(recorded_text("opencode", "provider-error"))
        export["messages"][-1]["parts"].append({"type": "tool", "tool": tool, "state": state})
        return read(write(tmp_path / "export.json", json.dumps(export)))

    return with_call


@pytest.mark.parametrize(
    ("tool", "state", "ending"),
    [
        ("bash", {"status": "error", "error": GUARD}, "blocked"),
        ("edit", {"status": "error", "error": GUARD}, "blocked"),
        ("edit", {"status": "error", "error": "The user has specified a rule which prevents you"}, "blocked"),
        ("bash", {"status": "error", "error": "The bash tool was called with invalid arguments"}, "error"),
        ("edit", {"status": "error", "error": "Tool execution aborted"}, "aborted"),
        ("bash", {"status": "running"}, "aborted"),
        ("bash", {"status": "completed", "output": "(no output)", "metadata": {"exit": 1}}, "nothing-found"),
        ("bash", {"status": "completed", "output": GUARD, "metadata": {"exit": 2}}, "error"),
        (
            "bash",
            {"status": "completed", "output": "terminated command after exceeding timeout 5 ms"},
            "error",
        ),
        ("invalid", {"status": "completed", "output": "Model tried to call unavailable tool"}, "error"),
    ],
)
def test_a_tools_state_tells_how_it_ended(with_call, tool, state, ending):
    (call,) = of_kind(with_call(tool, input={"command": "grep x y"}, **state), Call)
    assert call.ending == ending


def test_a_guards_warning_is_an_injection_and_no_part_of_the_error(with_call):
    metadata = {"exit": 1, "rematch": GUARD}
    session = with_call("bash", status="completed", output=f"npm ERR!\n\n{GUARD}", metadata=metadata)
    assert [event.text for event in of_kind(session, Injection)] == [GUARD]
    assert of_kind(session, Call)[0].message == "npm ERR!"


def test_an_opened_skill_is_a_read_of_its_file(with_call):
    (call,) = of_kind(with_call("skill", status="completed", input={"name": "rematch-deploy"}), Call)
    assert call.read[0].endswith("/rematch-deploy/SKILL.md")
