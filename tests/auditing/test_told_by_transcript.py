"""Where a transcript lists the rule files, it outranks what Git suggests."""

import json

import pytest

from rematch_git.store import clock
from tests.auditing.test_audit_findings import write_rules

RULE = "- Never run `git stash`.\n"
LOADED = "Be brief.\n\n* Never run `git stash`.\r\n"


def session(shop, *happenings):
    """Each is a command, or an attachment."""
    shop.wait(hours=1)
    name, rows = f"s{clock.now():%H}", [{"type": "user", "message": {"content": "Tidy up."}}]
    for n, each in enumerate(happenings):
        call = {"type": "tool_use", "id": f"t{n}", "name": "Bash", "input": {"command": each}}
        result = {"type": "tool_result", "tool_use_id": f"t{n}", "content": ""}
        if isinstance(each, dict):
            rows.append({"type": "attachment", "attachment": each})
        else:
            rows.append({"type": "assistant", "message": {"model": "claude-opus-4-7", "content": [call]}})
            rows.append({"type": "user", "message": {"content": [result]}})
    common = {"sessionId": name, "cwd": str(shop.path), "timestamp": clock.now().isoformat()}
    path = shop.path.parent / f"{name}.jsonl"
    path.write_text(
        "".join(json.dumps(row | common | {"uuid": f"u{n}"}) + "\n" for n, row in enumerate(rows))
    )
    shop.run("import", "--history", path)


def at_start(text):
    return {"type": "instructions", "files": [{"path": "/elsewhere/CLAUDE.md", "content": text}]}


LATE = {"type": "nested_memory", "content": {"content": LOADED}}


@pytest.mark.parametrize(
    ("file", "happenings", "broken"),
    [
        ("CLAUDE.md", [at_start("Be brief."), "git stash"], 0),
        ("AGENTS.md", [at_start(LOADED), "git stash"], 1),
        ("AGENTS.md", [at_start("Be brief."), "git stash", LATE, "ls"], 0),
        ("AGENTS.md", [at_start("Be brief."), "ls", LATE, "git stash"], 1),
    ],
)
def test_the_transcript_decides(shop, file, happenings, broken):
    write_rules(shop, "- Be brief.\n", "CLAUDE.md")
    write_rules(shop, RULE, file)
    session(shop, *happenings)
    rule = next(rule for rule in shop.json("audit")["rules"] if "stash" in rule["text"])
    assert rule["since"]["broken"] == broken
