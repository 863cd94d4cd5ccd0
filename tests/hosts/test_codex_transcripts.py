"""Codex's threads that span several files, its older formats, and its ways of running tools."""

import json

import pytest

from rematch_git.hosts import transcripts
from rematch_git.hosts.codex.commands import files_shown
from rematch_git.sessions.session import Call, Injection, Input, Reply
from tests.hosts.transcript_files import endings, of_kind, read, records, said, store, write

THREAD = "01a2ae13-5000-7000-8000-000000000000"
GUARD = "Use pnpm. [rematch guard=use-pnpm@0123abcd]"


def line(kind, second=0, **payload):
    return {"timestamp": f"2026-12-25T10:00:{second:02}Z", "type": kind, "payload": payload}


def message(role, text, **more):
    return line("response_item", type="message", role=role, content=[{"text": text}], **more)


def prompt(text, second=0):
    return line("event_msg", second, type="user_message", message=text)


def call(key, name, **arguments):
    return line(
        "response_item", type="function_call", name=name, call_id=key, arguments=json.dumps(arguments)
    )


def script(key, source):
    return line("response_item", type="custom_tool_call", name="exec", call_id=key, input=source)


def output(key, text):
    return line("response_item", type="function_call_output", call_id=key, output=text)


def ran(command, exit_code, key="exec-1", process="7"):
    status = "failed" if exit_code else "completed"
    item = {"type": "CommandExecution", "id": key, "command": ["bash", "-lc", command], "status": status}
    return line(
        "event_msg", type="item_completed", item=item | {"exit_code": exit_code, "process_id": process}
    )


@pytest.fixture
def rollout(tmp_path):
    def rollout(*lines, **meta):
        return read(
            write(tmp_path / "a.jsonl", [line("session_meta", id=THREAD, cwd="/shop", **meta), *lines])
        )

    return rollout


def test_either_file_of_a_rewound_thread_gives_all_of_it(home):
    first, second = store(home, "codex", "rewind-before"), store(home, "codex", "rewind")
    assert said(read(first)) == ["Say hello.", "Add a discount.", "Add a coupon instead."]
    assert read(second) == read(first)
    assert not any(event.inherited for event in read(second).events)


def test_a_rewind_changes_the_stamp_of_the_first_file(home):
    first = store(home, "codex", "rewind-before")
    before = transcripts.stamp(first)
    store(home, "codex", "rewind")
    assert transcripts.stamp(first) != before


def test_a_fork_inherits_its_origin_up_to_the_fork(home):
    origin = store(home, "codex", "resume-after")
    with open(origin, "a") as file:
        print(json.dumps(prompt("Said after the fork.") | {"ordinal": 32}), file=file)
    fork = read(store(home, "codex", "fork"))
    assert [(event.text, event.inherited) for event in of_kind(fork, Input)] == [
        ("What does cart.py do?", True),
        ("And tax.py?", True),
        ("Try another way.", False),
    ]
    assert [reply.tokens for reply in of_kind(fork, Reply) if not reply.inherited] == [1120]


def test_a_fork_whose_origin_is_gone_says_so(home):
    (note,) = read(store(home, "codex", "fork")).skipped
    assert note.startswith("earlier history left out")


@pytest.mark.parametrize(
    ("old_turn", "new_turn", "second"),
    [(THREAD.replace("5000", "4000"), THREAD.replace("5000", "6000"), 0), ("0", "1", 9)],
    ids=["by turn id", "by pause"],
)
def test_an_older_fork_inherits_the_lines_that_it_copied(rollout, old_turn, new_turn, second):
    fork = rollout(
        line("event_msg", type="task_started", turn_id=old_turn),
        prompt("Copied."),
        line("event_msg", second, type="task_started", turn_id=new_turn),
        prompt("Own.", second),
        forked_from_id="origin",
    )
    assert [(event.text, event.inherited) for event in fork.events] == [("Copied.", True), ("Own.", False)]


def test_a_subagent_joins_its_parent_without_the_history_that_it_copied(home):
    store(home, "codex", "subagent.child")
    session = read(store(home, "codex", "subagent"))
    assert said(session) == ["Have a subagent list the cart files."]
    assert [(call.tool, call.subagent) for call in of_kind(session, Call)] == [
        ("spawn_agent", False),
        ("wait_agent", False),
        ("bash", True),
    ]


def test_the_first_format_has_bare_lines(tmp_path):
    result = json.dumps({"output": "no such target", "metadata": {"exit_code": 2}})
    items = [
        message("user", "<environment_context>\n  <cwd>/shop</cwd>\n</environment_context>"),
        message("user", "Build it."),
        call("a", "shell", command=["bash", "-lc", "make all"]),
        output("a", result),
    ]
    header = {"id": THREAD, "timestamp": "2025-08-01T10:00:00Z", "instructions": None, "git": {"branch": "b"}}
    lines = [header, {"record_type": "state"}, *(item["payload"] for item in items)]
    session = read(write(tmp_path / "a.jsonl", lines))
    assert (session.id, session.cwd, session.branch, session.skipped) == (THREAD, "/shop", "b", ())
    assert said(session) == ["Build it."]
    (failed,) = of_kind(session, Call)
    assert (failed.command, failed.ending, failed.message) == ("make all", "error", "no such target")


def test_an_input_that_both_views_mark_counts_once(rollout):
    labels = {"internal_chat_message_metadata_passthrough": {"content_item_kinds": ["user.text"]}}
    twins = [message("user", "Again.", **labels), prompt("Again.")]
    assert said(rollout(*twins, *twins)) == ["Again.", "Again."]


def test_what_the_ide_adds_is_no_part_of_the_input(rollout):
    wrapped = "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nFix it.\n"
    assert said(rollout(prompt(wrapped))) == ["Fix it."]


def test_of_agents_md_only_exported_entries_count_as_injected(rollout):
    rules = "# AGENTS.md instructions for /shop\n[rematch entry=a@0123abcd] [rematch exported=b@0123abcd]"
    assert [event.text for event in of_kind(rollout(message("user", rules)), Injection)] == [
        "[rematch exported=b@0123abcd]"
    ]


def test_a_marker_that_the_user_pastes_is_no_injection(rollout):
    assert of_kind(rollout(message("user", "Why [rematch entry=a@0123abcd]?")), Injection) == []


def test_each_command_of_a_script_is_a_call(rollout):
    session = rollout(
        script("s", "for (const cmd of ['make', 'ls']) await tools.exec_command({cmd})"),
        ran("make", 2),
        ran("ls", 0, key="exec-2"),
        output("s", f"Script failed\nOutput:\nScript error:\nCommand blocked by PreToolUse hook: {GUARD}"),
    )
    calls = of_kind(session, Call)
    assert [(c.command, c.ending) for c in calls] == [("make", "error"), ("ls", "ok"), ("", "blocked")]
    assert GUARD in calls[-1].message


@pytest.mark.parametrize("place", [None, 3, 4], ids=["no item", "item first", "output first"])
def test_a_slow_command_fails_once_however_often_it_is_polled(rollout, place):
    lines = [
        call("a", "exec_command", cmd="make test"),
        output("a", "Chunk ID: 1\nWall time: 10 seconds\nProcess running with session ID 7\nOutput:\n"),
        call("b", "write_stdin", session_id=7),
        output("b", "Chunk ID: 2\nWall time: 1 seconds\nProcess exited with code 2\nOutput:\n1 failed"),
    ]
    if place:
        lines.insert(place, ran("make test", 2, key="a"))
    assert endings(rollout(*lines)) == ["error", "ok"]


def test_a_command_run_again_after_an_interrupt_is_a_new_call(rollout):
    source = 'await tools.exec_command({cmd: "make"})'
    stopped = [script("a", source), output("a", "aborted by user after 2s")]
    again = [script("b", source), ran("make", 2), output("b", "Script completed\n")]
    assert endings(rollout(*stopped, *again, ran("make", -1, key="exec-0"))) == ["aborted", "error"]


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("exec command rejected by user", "refused"),
        ("patch rejected: writing outside of the project; rejected by user approval settings", "blocked"),
        (f"Command blocked by PreToolUse hook: {GUARD}", "blocked"),
        ("Wall time: 3.1 seconds\naborted by user", "aborted"),
        ("failed in sandbox MacosSeatbelt with execution error: denied", "error"),
        ("Exit code: 127\nWall time: 0 seconds\nOutput:\nnot found", "error"),
        (f"Exit code: 0\nWall time: 0 seconds\nOutput:\nExit code: 1 {GUARD} rejected by user", "ok"),
    ],
)
def test_an_outputs_words_tell_how_the_call_ended(rollout, text, ending):
    assert endings(rollout(call("a", "shell_command", command="make"), output("a", text))) == [ending]


def test_repeated_token_counts_count_once(tmp_path):
    lines = [
        record for record in records("codex", "interrupt-tool") if record["type"] != "token_usage_record"
    ]
    assert sum(reply.tokens for reply in of_kind(read(write(tmp_path / "a.jsonl", lines)), Reply)) == 2240


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("sed -n '1,240p' /skills/deploy/SKILL.md", ["/skills/deploy/SKILL.md"]),
        ("cat a.py 'b c.py' && head -n 20 d.py", ["/shop/a.py", "/shop/b c.py", "/shop/d.py"]),
        ("cd src && nl -ba a.py | sed -n 1,9p", ["/shop/src/a.py"]),
        ("cat > new.py <<EOF\ncat x\nEOF", []),
        ("cat *.py $FILE; git log | head -5; concat a.py", []),
    ],
)
def test_files_that_a_command_prints_are_read(command, files):
    assert list(files_shown(command, "/shop")) == files
