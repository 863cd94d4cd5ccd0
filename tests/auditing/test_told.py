"""Only sessions that were told a rule count for it. The samples are of omp, which prefers AGENTS.md."""

import json
import os

import pytest

import rematch_git
from rematch_git.base.times import iso
from rematch_git.store import clock
from tests.auditing.test_audit_findings import BREAKS, KEEPS, LINT, work, write_rules
from tests.shop import OTHER_TASK


def lint_rule(shop):
    return next(rule for rule in shop.json("audit")["rules"] if "make lint" in rule["text"])


def hide_the_rule(shop, mention="- Be brief.\n"):
    write_rules(shop, mention)
    write_rules(shop, LINT, "CLAUDE.md")


def open_it(shop, times, *, first, command=("import", "--history")):
    files = []
    for _ in range(times):
        sample = shop.start(OTHER_TASK, loaded=False)
        calls = [("write", {"path": "a.py", "content": "x = 1"}), ("bash", {"command": "git commit -m x"})]
        calls.insert(0 if first else 2, ("read", {"path": "CLAUDE.md"}))
        for tool, arguments in calls:
            sample.call(tool, **arguments)
        files.append(shop.save(sample.reply()))
    shop.run(*command, *files)


def test_a_file_that_never_loads_is_the_first_finding_and_its_rule_is_not_ignored(shop):
    hide_the_rule(shop, "- Never force push.\n- See CLAUDE.md for more.\n")
    work(shop, *[[*BREAKS, "git push -f"]] * 4)
    rule, output = lint_rule(shop), shop.run("audit").stdout
    assert (rule["finding"], rule["given_to"], rule["not_loaded_by"]) == ("too-few", 0, ["omp"])
    assert rule["untold"] == {"sessions": 4, "broken": 4}
    assert output.index("add the line @CLAUDE.md to AGENTS.md") < output.index("ignored")
    assert "opened it in 0 of 4 sessions, although AGENTS.md names it" in output
    assert "does not load CLAUDE.md" in shop.run("audit", "--track").stdout


def test_an_unread_file_shows_its_cost_with_the_rule_and_is_marked_in_todo(shop):
    hide_the_rule(shop)
    write_rules(shop, "word " * 4_000, "notes.md")
    write_rules(shop, f"{LINT}- Keep functions small.\n\n@notes.md\n", "CLAUDE.md")
    work(shop, BREAKS)
    tokens = shop.json("audit")["never_loaded"][0]["tokens"]
    text = " ".join(shop.run("audit", "--rule", lint_rule(shop)["id"]).stdout.split())
    assert f"adds about {tokens:,} tokens to every session" in text
    assert "## CLAUDE.md (not loaded by " in shop.run("expect", "todo").stdout
    before = shop.json("audit")["tokens_per_session"]["omp"]
    write_rules(shop, (shop.path / "AGENTS.md").read_text() + "\n@CLAUDE.md\n")
    assert tokens == pytest.approx(shop.json("audit")["tokens_per_session"]["omp"] - before, abs=10)


def test_an_include_counts_only_for_later_sessions(shop):
    hide_the_rule(shop)
    work(shop, *[BREAKS] * 4)
    (shop.path / "AGENTS.md").write_text("@CLAUDE.md\n")
    os.utime(shop.path / "AGENTS.md", (clock.now().timestamp(),) * 2)
    assert (lint_rule(shop)["given_to"], shop.json("audit")["never_loaded"]) == (0, [])
    write_rules(shop, "@CLAUDE.md\n")
    work(shop, *[KEEPS] * 4)
    assert lint_rule(shop)["since"] == {"sessions": 4, "broken": 0}


def test_a_rule_that_moved_into_a_loaded_file_counts_from_then(shop):
    hide_the_rule(shop)
    work(shop, *[BREAKS] * 4)
    shop.git("rm", "CLAUDE.md")
    write_rules(shop, LINT)
    assert lint_rule(shop)["given_to"] == 0


def test_sessions_keep_a_rule_whose_include_was_removed(shop):
    hide_the_rule(shop, "@CLAUDE.md\n")
    work(shop, *[BREAKS] * 4)
    write_rules(shop, "- Be brief.\n")
    assert (lint_rule(shop)["finding"], shop.json("audit")["unread"]) == ("ignored", {"omp": ["CLAUDE.md"]})


def test_an_agent_that_opens_the_file_is_told_from_there_on(shop):
    hide_the_rule(shop)
    open_it(shop, 2, first=True)
    open_it(shop, 3, first=False)
    assert (lint_rule(shop)["since"], shop.json("audit")["unread"]) == ({"sessions": 2, "broken": 2}, {})


def test_a_tracked_rule_is_counted_only_from_when_the_agent_had_it(shop):
    hide_the_rule(shop)
    (tracked,) = shop.json("audit", "--track")
    open_it(shop, 2, first=False, command=["count"])
    open_it(shop, 1, first=True, command=["count"])
    entry = next(each for each in rematch_git.listing(shop.repo.view()) if each.id == tracked["id"])
    assert (entry.matched, entry.recurrence) == (1, 1)


def test_diff_counts_the_file_that_an_include_pulls_in(shop):
    write_rules(shop, "- Keep each change small.\n" * 120)
    write_rules(shop, "- Be brief in all answers.\n", "CLAUDE.md")
    write_rules(shop, "@AGENTS.md\n", "CLAUDE.md")
    output = " ".join(shop.run("diff", "HEAD~", "HEAD").stdout.split())
    assert "about 1,293 more tokens in every session that loads it, with the files that it pulls in" in output
    assert "about 1,293 more tokens in Claude Code" in output


@pytest.mark.parametrize(
    ("command", "opened", "told"),
    [
        ("cat CLAUDE.md 2>/dev/null", 1, 1),
        ("ls; sed -n '15,60p' CLAUDE.md", 1, 1),
        ("nl -ba CLAUDE.md | head -n 40", 1, 1),
        ("head -5 CLAUDE.md", 1, 0),
        ("cat CLAUDE.md | sed -n 1,9p", 1, 0),
        ("grep -n brief CLAUDE.md", 0, 0),
        ("cat CLAUDE.md > /tmp/copy", 0, 0),
    ],
)
def test_a_shell_command_tells_only_the_lines_that_it_shows(shop, command, opened, told):
    write_rules(shop, "- Be brief.\n")
    write_rules(shop, "\n" * 20 + LINT, "CLAUDE.md")
    work(shop, [command, *BREAKS], BREAKS, BREAKS)
    audit = shop.json("audit")
    (rule,) = (rule for rule in audit["rules"] if rule["expect"])
    assert (audit["never_loaded"][0]["opened_in"], rule["since"]["broken"]) == (opened, told)


def test_another_tools_file_gets_no_credit_for_a_like_rule_that_was_loaded(shop):
    write_rules(shop, LINT)
    write_rules(shop, LINT, ".cursorrules")
    work(shop, *[KEEPS] * 4)
    write_rules(shop, "- Be brief.\n")
    assert lint_rule(shop)["given_to"] == 0


def claude_session(shop, subagent_has_rules):
    """The main agent pushes properly, and a subagent pushes by force."""
    shop.wait(hours=1)
    name = f"claude-{subagent_has_rules}"
    files = [{"path": str(shop.path / "CLAUDE.md"), "content": (shop.path / "CLAUDE.md").read_text()}]
    rows = []
    for agent, command in (({}, "git push"), ({"isSidechain": True, "agentId": "a"}, "git push -f")):
        call = {"type": "tool_use", "id": command, "name": "Bash", "input": {"command": command}}
        result = {"type": "tool_result", "tool_use_id": command, "content": ""}
        own = [
            {"type": "user", "message": {"role": "user", "content": "Push it."}},
            {"type": "attachment", "attachment": {"type": "instructions", "files": files}},
            {"type": "assistant", "message": {"id": command, "model": "claude-opus-4-7", "content": [call]}},
            {"type": "user", "message": {"role": "user", "content": [result]}},
        ]
        rows += [row | agent for row in own if not agent or subagent_has_rules or "message" in row]
    common = {"sessionId": name, "cwd": str(shop.path), "gitBranch": "main", "timestamp": iso(clock.now())}
    path = shop.path.parent / f"{name}.jsonl"
    path.write_text("".join(json.dumps(common | row | {"uuid": str(n)}) + "\n" for n, row in enumerate(rows)))
    return path


def test_counting_and_the_audit_both_leave_out_a_subagent_without_the_rule_files(shop):
    write_rules(shop, "- Never force push.\n", "CLAUDE.md")
    (tracked,) = shop.json("audit", "--track")
    shop.run("count", claude_session(shop, True), claude_session(shop, False))
    assert shop.counters(tracked["id"])[:2] == (2, 1)
    assert shop.json("audit")["rules"][0]["since"] == {"sessions": 2, "broken": 1}


@pytest.mark.parametrize(("has_one_at_the_top", "unread"), [(False, []), (True, ["docs/AGENTS.md"])])
def test_a_page_about_agents_is_no_unread_rule_file(shop, has_one_at_the_top, unread):
    write_rules(shop, "@AGENTS.md\n- Be brief.\n", "CLAUDE.md")
    if has_one_at_the_top:
        write_rules(shop, "- Be kind.\n")
    (shop.path / "docs").mkdir()
    write_rules(shop, "- Ask the reviewer agent first.\n", "docs/AGENTS.md")
    shop.run("import", "--history", claude_session(shop, True))
    assert [each["source"] for each in shop.json("audit")["never_loaded"]] == unread
