"""What Claude Code 2.1.358 printed in one headless run against a scripted model, with `init` cut down."""

import json
from pathlib import Path

import pytest

from rematch_git.base.errors import RematchError
from rematch_git.hosts import transcripts
from rematch_git.sessions.session import Call, Ending, Input

LINES = (Path(__file__).parent / "streams/claude-code.jsonl").read_text().splitlines()
MESSAGES = list(map(json.loads, LINES))
SAVED = {
    "stream": "\n".join(LINES),
    "with standard error, BOM and CRLF": "\ufeffWarning: no stdin\r\n" + "\r\n".join(LINES),
    "execution file": json.dumps(MESSAGES, indent=2),
    "--output-format json": json.dumps(MESSAGES, separators=(",", ":")),
    "that with standard error": f"[warn] no stdin\n{json.dumps(MESSAGES)}\n[warn] done\n",
    "execution file with BOM and CRLF": "\ufeff" + json.dumps(MESSAGES, indent=2).replace("\n", "\r\n"),
    "through jq": "".join(json.dumps(message, indent=2) + "\n" for message in MESSAGES),
    "with sorted keys": json.dumps(MESSAGES, indent=4, sort_keys=True),
}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "run").write_bytes(text.encode())
        return transcripts.read(str(tmp_path / "run"))

    return read


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_every_form_gives_the_calls_of_the_agent_and_its_subagent(read, text):
    session = read(text)

    shell = [e for e in session.events if type(e) is Call and e.command]
    assert [(call.command, call.ending, call.folder, call.subagent) for call in shell] == [
        ("yarn add date", Ending.BLOCKED, "", False),
        ("ls nope", Ending.ERROR, "", False),
        ("cd src", Ending.OK, "", False),
        ("cat cart.js", Ending.OK, "src", False),
        ("yarn add x", Ending.BLOCKED, "", True),
        ("echo sub", Ending.OK, "", True),
    ]
    assert (session.host, session.id, session.cwd) == (
        "claude-code",
        MESSAGES[0]["session_id"],
        "/srv/code/shop",
    )
    assert session.lacks_prompt and "[rematch entry=no-yarn@" in session.events[0].text


@pytest.mark.parametrize("replayed", [True, False])
def test_only_a_replayed_message_is_a_persons_prompt(read, replayed):
    said = {"type": "user", "message": {"content": "No, stop."}, "isReplay": replayed}
    session = read(json.dumps([*MESSAGES[:3], said, *MESSAGES[3:]]))
    assert [e.text for e in session.events if type(e) is Input] == (["No, stop."] if replayed else [])
    assert session.lacks_prompt is not replayed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SAVED["stream"][:-3000], "stops before the end"),
        (json.dumps(MESSAGES[:-1]), "stops before the end"),
        ("\n".join([*LINES, *LINES[3:5]]), "stops before the end"),
        (SAVED["execution file"][:-3000], "cut off"),
        ("\n".join(LINES[:2]), "lacks the message"),
        (LINES[-1], "--verbose"),
        (SAVED["through jq"][:-3000], "stops before the end"),
    ],
    ids=["stream", "list", "second turn", "file", "no start", "result only", "through jq"],
)
def test_part_of_a_run_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(RematchError, match=cause):
        read(text)
