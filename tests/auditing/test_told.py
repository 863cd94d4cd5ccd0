"""Only sessions that were told a rule count for it. The samples are of omp, which prefers AGENTS.md."""

import os

import rematch_git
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
    assert "+1,293 tokens, from about 12 to 1,305" in output
    assert "from 12 to 1,305 in Claude Code" in output
