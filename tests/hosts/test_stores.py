"""Finding a repository's sessions in the hosts' stores, and noticing that one changed."""

import json
import os
from pathlib import Path

import pytest
import zstandard

from rematch_git.base.errors import RematchError
from rematch_git.hosts import HOSTS, transcripts
from rematch_git.sessions.session import Call
from tests.hosts.transcript_files import of_kind, read, recorded_text, records, store, write


@pytest.fixture
def shop(tmp_path):
    return tmp_path / "shop"


def sources(*tops, since=0.0):
    return {found.source for found in transcripts.discover(tops, since).found}


@pytest.mark.parametrize("host", HOSTS)
def test_sessions_in_a_worktree_or_below_are_found_and_no_others(home, shop, host):
    linked = shop.with_name("linked")
    ours = {store(home, host, "clean", shop / "src"), store(home, host, "revert", linked)}
    store(home, host, "correction", shop.with_name("shop-two"))
    (shop / "vendor" / ".git").mkdir(parents=True)
    store(home, host, "tool-errors", shop / "vendor")
    discovery = transcripts.discover([shop, linked])
    assert {(found.host, found.source) for found in discovery.found} == {(host, source) for source in ours}
    assert discovery.problems == ()


@pytest.mark.parametrize("host", ["codex", "opencode"])
def test_a_subagent_is_not_found_as_a_session(home, shop, host):
    store(home, host, "subagent.child", shop)
    parent = store(home, host, "subagent", shop)
    assert sources(shop) == {parent}


def test_a_rewound_thread_is_found_once(home, shop):
    first = store(home, "codex", "rewind-before", shop)
    store(home, "codex", "rewind", shop)
    assert sources(shop) == {first}
    assert transcripts.locate("codex", read(first).id) == first


def compress(source):
    packed = Path(f"{source}.zst")
    packed.write_bytes(zstandard.compress(Path(source).read_bytes()))
    return str(packed)


@pytest.mark.parametrize("names", [["rewind-before", "rewind"], ["subagent", "subagent.child"]])
def test_compressing_codexs_files_changes_nothing_of_a_session(home, shop, names):
    plain = [store(home, "codex", name, shop) for name in names]
    session = read(plain[0])
    packed = [compress(source) for source in plain]
    assert [read(source) for source in sources(shop)] == [session]
    for source in plain:
        os.unlink(source)
    assert sources(shop) == {packed[0]}
    assert read(packed[0]) == read(plain[0]) == session


def test_a_compressed_file_is_refused_when_it_unpacks_past_the_limit(home, shop, monkeypatch):
    packed = compress(plain := store(home, "codex", "clean", shop))
    os.unlink(plain)
    monkeypatch.setattr("rematch_git.hosts.records.MAX_FILE_BYTES", os.path.getsize(packed) + 1)
    with pytest.raises(RematchError, match="larger than the limit"):
        read(packed)


def test_a_claude_code_session_that_moved_belongs_to_both_places(home, shop):
    scratch = shop.with_name("scratch")
    source = store(home, "claude-code", "clean", scratch)
    with open(source, "a") as file:
        print(json.dumps({"type": "relocated", "relocatedCwd": str(shop), "sessionId": "S"}), file=file)
    assert sources(shop) == sources(scratch) == {source}
    assert (read(source).cwd, read(source).skipped) == (str(shop), ())


@pytest.mark.parametrize("settings", ["~/.pi/agent/settings.json", ".pi/settings.json"])
@pytest.mark.parametrize("chosen", ["~/talks", ".pi/sessions"])
def test_pis_setting_moves_its_store(home, shop, settings, chosen):
    write(shop / os.path.expanduser(settings), json.dumps({"sessionDir": chosen}))
    source = write(shop / os.path.expanduser(chosen) / "a.jsonl", recorded_text("pi", "clean", shop))
    assert sources(shop) == {str(source)}


def test_sessions_older_than_asked_for_are_left_out(home, shop):
    os.utime(store(home, "pi", "clean", shop), (100, 100))
    recent = store(home, "pi", "revert", shop)
    assert sources(shop, since=200) == {recent}


@pytest.mark.parametrize(
    ("host", "variable", "folder"),
    [
        ("omp", "PI_CODING_AGENT_DIR", ".omp/agent"),
        ("pi", "PI_CODING_AGENT_DIR", ".pi/agent"),
        ("claude-code", "CLAUDE_CONFIG_DIR", ".claude"),
        ("codex", "CODEX_HOME", ".codex"),
        ("copilot", "COPILOT_HOME", ".copilot"),
        ("opencode", "XDG_DATA_HOME", ".local/share"),
    ],
)
def test_a_moved_store_is_followed(home, shop, monkeypatch, host, variable, folder):
    store(home, host, "clean", shop)
    monkeypatch.setenv(variable, str((home / folder).rename(home / "moved")))
    assert [found.host for found in transcripts.discover([shop]).found] == [host]


def test_stores_that_cannot_be_read_are_named_and_the_rest_are_searched(home, shop):
    source = store(home, "pi", "clean", shop)
    write(home / ".local/share/opencode/opencode.db", "no database")
    write(home / ".codex/sessions/2026/12/25/rollout-1.jsonl.zst", "no frame")
    discovery = transcripts.discover([shop])
    assert [found.source for found in discovery.found] == [source]
    compressed, unfamiliar = discovery.problems
    assert "rollout-1.jsonl.zst cannot be unpacked" in compressed
    assert "opencode.db: file is not a database" in unfamiliar


@pytest.mark.parametrize(
    ("host", "child", "place"),
    [
        ("omp", "subagent/TaxFix", "TaxFix.jsonl"),
        ("claude-code", "subagent.child", "subagents/agent-1.jsonl"),
    ],
)
def test_a_subagents_file_joins_its_parent_and_changes_its_stamp(home, shop, host, child, place):
    parent = store(home, host, "subagent", shop)
    alone = transcripts.stamp(parent)
    write(Path(parent).with_suffix("") / place, recorded_text(host, child, shop))
    assert any(call.subagent for call in of_kind(read(parent), Call))
    assert transcripts.stamp(parent) != alone
    assert sources(shop) == {parent}


def test_a_line_rewritten_in_place_changes_the_stamp(tmp_path):
    path = write(tmp_path / "a.jsonl", records("omp", "clean"))
    os.utime(path, (100, 100))
    before = transcripts.stamp(str(path))
    assert transcripts.stamp(str(write(path, records("omp", "clean")))) != before
    path.unlink()
    assert transcripts.stamp(str(path)) is None
