"""Each host's own transcript of a failed command gives the same mistake."""

import json
from dataclasses import replace

import pytest

from rematch_git.sessions.recording import digest_of
from tests.hosts.transcript_files import SHOP, read, recorded_text, recording, write
from tests.learning.digests import START
from tests.mistakes.test_finding import found

# In each recording, `cat` fails on this file.
RECORDINGS = [
    ("claude-code", "tool-errors", "missing.txt"),
    ("codex", "tool-errors", "missing.txt"),
    ("codex", "tool-errors-direct-tools", "missing.txt"),
    ("copilot", "tool-errors", "gone"),
    ("omp", "tool-errors", "build.cfg"),
    ("opencode", "tool-errors", "missing.txt"),
    ("pi", "tool-errors", "build.cfg"),
]


def changed(value, old, new):
    if isinstance(value, dict):
        return {key: changed(part, old, new) for key, part in value.items()}
    if isinstance(value, list):
        return [changed(part, old, new) for part in value]
    if not isinstance(value, str):
        return value
    return value.replace(old, json.dumps(new)[1:-1] if "{" in value else new)  # Codex nests JSON in text


def mistakes_in(folder, host, name, file, command, output, *, items=True):
    text = recorded_text(host, name)
    records = map(json.loads, [text] if host == "opencode" else text.splitlines())
    records = [each for each in records if items or "CommandExecution" not in str(each)]
    records = changed(records, f"cat: {file}: No such file or directory", output)
    session = read(write(folder / recording(host, name).name, changed(records, f"cat {file}", command)))
    past = [digest_of(replace(session, id=f"s{n}"), "gone", [SHOP], "main", START) for n in range(3)]
    return [each.id for each in found(past)]


@pytest.mark.parametrize(("host", "name", "file"), RECORDINGS)
def test_a_missing_task_is_found_in_every_hosts_transcript(tmp_path, host, name, file):
    output = "\nFAILURE: Build failed.\n\n* What went wrong:\nTask 'lint' not found in root project 'shop'."
    assert "no-gradlew-lint" in mistakes_in(tmp_path, host, name, file, "./gradlew lint", output)


def test_a_missing_grep_is_not_taken_for_a_search_that_found_nothing(tmp_path):
    failure = "grep -r x .", "grep : The term 'grep' is not recognized as the name of a cmdlet."
    assert "no-grep" in mistakes_in(tmp_path, *RECORDINGS[1], *failure)


def test_it_is_found_where_codex_shows_a_result_only_as_its_script_printed_it(tmp_path):
    failure = "bun run lint", 'error: Script not found "lint"'
    assert "no-bun-lint" in mistakes_in(tmp_path, *RECORDINGS[1], *failure, items=False)
