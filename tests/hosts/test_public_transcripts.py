"""`trace` against counts that were made independently for other people's published transcripts."""

import json
import re

import pytest

from rematch_git.reporting.trace import trace
from tests.hosts.transcript_files import PUBLIC

pytestmark = pytest.mark.skipif(
    not PUBLIC.is_dir(), reason="the public transcripts are not beside the checkout"
)
EXPECTED = json.loads((PUBLIC / "expected.json").read_bytes()) if PUBLIC.is_dir() else {"absent": {}}

# Texts by which a host flags as an error a call that was stopped or never allowed to run.
NOT_ERRORS = ("Command aborted", "Sibling tool call errored", "Permission for this action was denied")


def messages(name):
    records = map(json.loads, (PUBLIC / name).read_bytes().splitlines())
    return [record["message"] for record in records if "message" in record and not record.get("isSidechain")]


def blocks(message):
    return message["content"] if isinstance(message.get("content"), list) else []


def stopped_calls(name):
    results = [message for message in messages(name) if message.get("isError")]
    results += [block for message in messages(name) for block in blocks(message) if block.get("is_error")]
    return sum(any(text in json.dumps(result["content"]) for text in NOT_ERRORS) for result in results)


def notes_typed_with_an_approval(name):
    """Claude Code stores these beside the tool's result, and the expected counts skip every such row."""
    kinds = ([block["type"] for block in blocks(message)] for message in messages(name))
    return sum(row == ["tool_result", "text"] for row in kinds)


def calls_in_progress_rows(name):
    """Claude Code 2.1 repeats its subagents' rows as progress, and the expected counts skip those."""
    records = map(json.loads, (PUBLIC / name).read_bytes().splitlines())
    rows = [record["data"].get("message") for record in records if record.get("type") == "progress"]
    inner = [block for row in rows if isinstance(row, dict) for block in blocks(row["message"])]
    return {block["id"] for block in inner if block["type"] == "tool_use"}


def commands_with_a_task(name):
    """The expected counts skip every slash command, also one whose arguments are the user's prompt."""
    texts = (str(message.get("content")) for message in messages(name) if message.get("role") == "user")
    return sum(bool(re.match(r"<command-message>.*<command-args>[^<]", text, re.DOTALL)) for text in texts)


def picks_from_a_menu(name):
    """The expected counts take this sentence of Claude Code's for a reason that the user typed."""
    return sum("The user wants to clarify these questions." in str(message) for message in messages(name))


@pytest.mark.parametrize("name", EXPECTED)
def test_trace_agrees_with_the_expected_counts(name):
    expected, traced = EXPECTED[name], trace(str(PUBLIC / name))
    detail = expected["detail"]
    reasons = detail.get("rejections_with_feedback", 0) - picks_from_a_menu(name)
    uncounted = notes_typed_with_an_approval(name) + commands_with_a_task(name)

    assert len(traced.inputs) == expected["human_inputs"] + reasons + uncounted
    assert traced.interrupts == expected["interrupts"]
    assert traced.tool_calls == expected["tool_calls"]
    assert traced.tool_errors == expected["tool_errors"] - detail.get("rejections", 0) - stopped_calls(name)
    assert list(traced.models) == expected["models"]
    assert traced.subagents.tool_calls == detail.get("sidechain_tool_calls", 0) + len(
        calls_in_progress_rows(name)
    )
    assert traced.skipped == ()
    # The file that oh-my-pi ships was written by pi.
    assert traced.host == ("pi" if "oh-my-pi" in name else name.partition("/")[0])
