"""What is and is not the user's word, where a host stores both in the user's role."""

import json

import pytest

from rematch_git.hosts.human_words import human_words
from rematch_git.sessions.session import Call
from tests.hosts.transcript_files import RECORDED, of_kind, read, recorded_text, recording, said, write

CONDUCTOR = (
    "<system_instruction>\nYou are working inside Conductor. Never push.\n</system_instruction>\n\n\n"
    "<system-instruction>\nRename the branch. Do not check its name.\n</system-instruction>\n\n"
)
QUOTING = "Why does <system-reminder>this</system-reminder> show up?"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{CONDUCTOR}Add a footer.", "Add a footer."),
        ("Add a footer.\n<system-reminder>Be brief.</system-reminder>\n", "Add a footer."),
        ("<system-reminder>That is wrong.</system-reminder>", None),
        ("Continue with the next task.\n<!-- OMO_INTERNAL_INITIATOR -->", None),
        ("[SYSTEM DIRECTIVE: TODO CONTINUATION]\nDo not stop.", None),
        ("<system_instruction>\nThe user has attached these files.\n- plan.md\n</system_instruction>", ""),
        (QUOTING, QUOTING),
        ("<system-reminder> is a tag. Strip it.", "<system-reminder> is a tag. Strip it."),
        ("Strip </system-reminder>", "Strip </system-reminder>"),
        ("", ""),
    ],
)
def test_only_what_a_program_added_is_taken_away(text, words):
    assert human_words(text) == words


@pytest.mark.parametrize("host", sorted(path.name for path in RECORDED.iterdir() if path.is_dir()))
def test_conductors_preamble_is_no_part_of_a_prompt_on_any_host(tmp_path, host):
    inputs = said(read(recording(host, "correction")))
    text = recorded_text(host, "correction").replace(f'"{inputs[0]}"', json.dumps(CONDUCTOR + inputs[0]))
    assert "Conductor" in text
    assert said(read(write(tmp_path / recording(host, "correction").name, text))) == inputs


def claude_session(tmp_path, *messages):
    rows = [
        {"type": role, "sessionId": "S", "uuid": str(n), "message": {"role": role, "content": content}}
        for n, (role, content) in enumerate(messages)
    ]
    return read(write(tmp_path / "S.jsonl", rows))


def command(arguments):
    return f"<command-message>build</command-message>\n<command-name>/build</command-name>\n{arguments}"


def use(tool, **arguments):
    return "assistant", [{"type": "tool_use", "id": "T", "name": tool, "input": arguments}]


def result(text, **more):
    return "user", [{"type": "tool_result", "tool_use_id": "T", "content": text, **more}]


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        (command("<command-args>the <b>cart</b>\nfirst</command-args>"), ["/build the <b>cart</b>\nfirst"]),
        (command("<command-args> </command-args>"), []),
        (command(""), []),
        ("<command-name>/model</command-name>\n<command-args>sonnet</command-args>", []),
    ],
)
def test_a_slash_command_is_an_input_when_it_hands_the_agent_the_users_words(tmp_path, text, inputs):
    assert said(claude_session(tmp_path, ("user", text))) == inputs


def test_a_slash_command_that_the_model_runs_is_no_input(tmp_path):
    expanded = ("user", command("<command-args>the cart</command-args>"))
    session = claude_session(
        tmp_path, use("SlashCommand"), result("Running."), expanded, ("assistant", "Built.")
    )
    assert said(session) == []


@pytest.mark.parametrize(
    ("reason", "inputs"),
    [("The user wants to clarify these questions.\n This means", []), ("ask me later", ["ask me later"])],
)
def test_choosing_to_talk_over_questions_is_no_input(tmp_path, reason, inputs):
    refusal = f"The user doesn't want to proceed with this tool use. To proceed, the user said:\n{reason}"
    assert said(claude_session(tmp_path, use("AskUserQuestion"), result(refusal, is_error=True))) == inputs


def test_claude_codes_monitor_runs_a_command(tmp_path):
    (call,) = of_kind(claude_session(tmp_path, use("Monitor", command="npm test"), result("Started.")), Call)
    assert (call.tool, call.command) == ("monitor", "npm test")
