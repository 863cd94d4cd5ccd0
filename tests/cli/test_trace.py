import json

import pytest
from click.testing import CliRunner

from rematch_git.cli.main import rematch
from tests.hosts.transcript_files import recorded_text, recording, store, write


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Outside any repository."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(rematch, ["trace", *map(str, words)], catch_exceptions=False)


def test_the_json_has_the_stable_fields(run):
    traced = json.loads(run(recording("pi", "correction"), "--json").stdout)
    stable = {
        "host": "pi",
        "interrupts": 0,
        "tool_calls": 2,
        "tool_errors": 0,
        "models": ["alpha"],
        "paths": [],
    }
    assert {key: traced[key] for key in stable} == stable
    assert traced["session"] in recorded_text("pi", "correction").partition("\n")[0]
    assert [(said["text"], said["redirect"]) for said in traced["inputs"]] == [
        ("add a lint script", None),
        ("no, use pnpm not npm", "negation"),
    ]


def test_the_text_shows_the_facts_and_numbers_the_inputs(run):
    assert run(recording("opencode", "revert")).stdout.splitlines()[1:] == [
        "Folder      /srv/code/shop",
        "Models      m1",
        "Turns       5, with 5,600 tokens",
        "Interrupts  0",
        "Tool calls  3, of which 0 failed",
        "Changed     cart.py",
        "",
        "2 human inputs, 1 redirect",
        "   1              Round the cart total.",
        "   2  revert      Undo that.",
    ]


def test_it_names_the_entries_that_were_loaded(run, tmp_path):
    text = recorded_text("codex", "tui-interrupt").replace(
        "LESSON-START", "[rematch entry=use-pnpm@0123abcd]"
    )
    assert "Loaded      use-pnpm@0123abcd" in run(write(tmp_path / "a.jsonl", text)).stdout


def test_a_session_in_opencodes_database_is_named_by_its_id(run, home):
    assert json.loads(run(store(home, "opencode", "tool-errors"), "--json").stdout)["tool_errors"] == 4


def test_a_skipped_line_is_reported_beside_the_json(run, tmp_path):
    result = run(write(tmp_path / "a.jsonl", recorded_text("pi", "clean") + '{"type":"mess'), "--json")
    (note,) = json.loads(result.stdout)["skipped"]
    assert (result.exit_code, note.endswith("cut off"), note in result.stderr) == (0, True, True)


def test_a_transcript_cannot_steer_the_terminal(run, tmp_path):
    text = recorded_text("pi", "correction").replace("lint script", r"\u009b2J").replace("alpha", r"\u0007")
    shown = run(write(tmp_path / "a.jsonl", text)).stdout
    assert r"\x9b2J" in shown
    assert shown.replace("\n", "").isprintable()


def test_a_file_that_is_no_transcript_is_refused_in_one_line(run, tmp_path):
    result = run(write(tmp_path / "notes.md", "# Notes\n"))
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "notes.md is not a transcript" in result.stderr
