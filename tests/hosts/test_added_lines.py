import json

import pytest

from rematch_git.hosts import transcripts
from rematch_git.hosts.added_lines import changes_by, creations_by
from rematch_git.hosts.thread import Thread
from rematch_git.sessions.session import Call, Ending
from tests.hosts.transcript_files import of_kind, read, recording

OLD = "func TestA() {\n\tt.Parallel()\n}"
NEW = "func TestB() {\n\tt.Parallel()\n}"
PATCH = (
    "*** Begin Patch\n*** Update File: a\n@@\n same\n-moved\n+one\n+moved\n"
    "*** Add File: b\n+two\n*** End Patch"
)


@pytest.mark.parametrize(
    ("arguments", "added"),
    [
        ({"file_path": "a", "old_string": OLD, "new_string": f"{OLD}\n{NEW}"}, {"a": NEW}),
        ({"filePath": "a", "oldString": "x\r\ny", "newString": "y\r\nx\r\nz"}, {"a": "z"}),
        ({"path": "a", "edits": [{"oldText": "x", "newText": "x\ny"}, {"newText": "z"}]}, {"a": "y\nz"}),
        ({"path": "a", "content": "x\ny\n"}, {"a": "x\ny"}),
        ({"input": "[a#12AB]\nreplace 1..1:\n+x\n[b#12AB]\ninsert head:\n+y"}, {"a": "x", "b": "y"}),
        ({"input": PATCH}, {"a": "one", "b": "two"}),
        (PATCH, {"a": "one", "b": "two"}),
    ],
)
def test_each_file_gets_the_lines_that_were_not_there(arguments, added):
    assert changes_by(arguments)[0] == added


@pytest.mark.parametrize(
    ("arguments", "creates"),
    [
        ({"file_path": "a", "old_string": OLD, "new_string": NEW}, {"": False}),
        ({"file_path": "a", "old_string": "", "new_string": NEW}, {}),
        ({"path": "a", "content": NEW}, {}),
        (PATCH, {"a": False, "b": True}),
    ],
)
def test_a_call_shows_a_new_file_only_if_its_arguments_are_certain(arguments, creates):
    assert creations_by(arguments) == creates


def test_writing_a_file_again_adds_only_what_is_new():
    thread = Thread()
    for content, ending in (("a", Ending.OK), ("a\nb", Ending.REFUSED), ("a\nb\nc", Ending.OK)):
        thread.call("", "write", {"path": "f", "content": content})
        thread.end(thread.take(""), ending)
    assert [call.added for call in thread.events()] == [("a",), ("b",), ("b\nc",)]


@pytest.mark.parametrize(
    ("host", "line"),
    [
        ("pi", "export const TAX = 0.2;"),
        ("omp", "export const TAX = 0.2;"),
        ("opencode", "    return round(sum(prices), 2)"),
        ("copilot", "    return round(sum(prices), 2)"),
    ],
)
def test_an_edit_of_part_of_a_line_adds_the_whole_line(host, line):
    assert next(call.added for call in of_kind(read(recording(host, "clean")), Call) if call.changed) == (
        line,
    )


def test_the_hosts_diff_tells_which_lines_an_edit_only_repeated():
    call = Thread().call("", "edit", {"input": "[a#12AB]\nPUT 1.=1:\n+\told\n+\tnew"})
    call.take_diff("--- a\n+++ a.go\n old\n+new")
    assert call.added == {"a": "\tnew"}


def claude_rows(name, arguments, result=None, key="c"):
    use = {"type": "tool_use", "id": key, "name": name, "input": arguments}
    answer = {"type": "tool_result", "tool_use_id": key, "content": "ok"}
    return [
        {"type": "assistant", "uuid": f"{key}1", "message": {"model": "m", "content": [use]}},
        {"type": "user", "uuid": f"{key}2", "message": {"content": [answer]}, "toolUseResult": result},
    ]


def calls_in(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"sessionId": "s", **row}) + "\n" for row in rows))
    return [event for event in transcripts.read(str(path)).events if isinstance(event, Call)]


def test_claude_codes_patch_says_what_an_overwritten_file_held(tmp_path):
    result = {"structuredPatch": [{"lines": [" func TestA() {", "+  t.Parallel()", " }"]}]}
    [call] = calls_in(tmp_path / "s.jsonl", claude_rows("Write", {"file_path": "/a", "content": OLD}, result))
    assert call.added == ("\tt.Parallel()",)


@pytest.mark.parametrize(
    ("said", "creates"),
    [("File created successfully at: /a", True), ("The file /a has been updated.", False), ("ok", None)],
)
def test_claude_code_says_whether_a_written_file_was_new(tmp_path, said, creates):
    rows = claude_rows("Write", {"file_path": "/a", "content": OLD})
    rows[1]["message"]["content"][0]["content"] = said
    assert calls_in(tmp_path / "s.jsonl", rows)[0].creates == (creates,)


def test_a_subagent_in_progress_rows_has_its_own_thread_and_is_not_read_twice(tmp_path):
    own = {agent: claude_rows("Bash", {"command": agent}, key=agent) for agent in ("a", "b")}
    rows = claude_rows("Task", {}) + [
        {"type": "progress", "data": {"type": "agent_progress", "agentId": agent, "message": row}}
        for agent in own
        for row in own[agent]
    ]
    expected = [("", 0), ("a", 1), ("b", 2)]
    assert [(call.command, call.thread) for call in calls_in(tmp_path / "s.jsonl", rows)] == expected
    calls_in(tmp_path / "s/subagents/agent-b.jsonl", [{**row, "isSidechain": True} for row in own["b"]])
    assert [(call.command, call.thread) for call in calls_in(tmp_path / "s.jsonl", rows)] == expected
