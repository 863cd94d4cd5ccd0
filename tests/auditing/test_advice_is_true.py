"""The audit's advice, for someone who has just followed it or has just begun."""

import json
import re

import pytest

from rematch_git.rules.pointers import is_pointer
from rematch_git.rules.rule import Rule
from tests.auditing.test_audit_findings import BREAKS, KEEPS, LINT, work, write_rules
from tests.shop import OTHER_TASK

WARNING = "- Use `python3`, not `python`.\n"


def said(shop, *command):
    return " ".join(shop.run(*command).stdout.split())


def stumble(shop, times, *, then_open=None):
    for _ in range(times):
        sample = shop.start(OTHER_TASK, loaded=False)
        sample.call("bash", "bash: python: command not found", command="python a.py")
        sample.call("bash", command="python3 a.py")
        if then_open:
            sample.call("read", path=then_open)
        shop.run("import", "--history", shop.save(sample.reply()))


def test_a_rule_warns_in_vain_only_in_sessions_that_had_it(shop):
    write_rules(shop, "- Be brief.\n")
    stumble(shop, 3)
    write_rules(shop, f"- Be brief.\n{WARNING}")
    screen = said(shop, "audit")
    assert "warns of it, but no session had that warning when it failed" in screen
    assert "new sessions get the warning" in screen and "reword the rule" not in screen

    stumble(shop, 1)
    screen = said(shop, "audit")
    assert "1 of the 4 sessions had that warning" in screen and "reword the rule" in screen


def test_a_warning_that_every_session_had_was_in_vain(shop):
    write_rules(shop, WARNING)
    stumble(shop, 3)
    assert "AGENTS.md:1 warns of it, but in vain" in said(shop, "audit")


def test_a_warning_that_was_opened_after_the_mistake_was_not_in_vain(shop):
    (shop.path / "api").mkdir()
    write_rules(shop, WARNING, ".cursorrules")
    stumble(shop, 3, then_open=".cursorrules")
    screen = said(shop, "audit")
    assert "no session had that warning" in screen and "move the warning" in screen


def test_a_rule_that_came_after_the_mistakes_is_not_blamed_for_them(shop):
    write_rules(shop, "- Be brief.\n")
    stumble(shop, 3)
    write_rules(shop, "- Start it with `python a.py`.\n")
    assert "None of the sessions that failed had the rule" in said(shop, "audit")


def test_a_card_has_one_pair_of_counts_and_says_in_words_that_a_change_held(shop):
    write_rules(shop, "- Be brief.\n")
    work(shop, BREAKS)
    write_rules(shop, LINT)
    work(shop, KEEPS, BREAKS)
    shop.wait(days=2)
    write_rules(shop, "- Always run `make lint` before you commit.\n")
    work(shop, *[KEEPS] * 4)
    screen = said(shop, "audit")
    assert "it is broken no more often since" in screen and "(held)" not in screen
    assert len(re.findall(r"\d+ of \d+ sessions", screen)) == 1


def test_a_change_for_the_worse_gives_only_its_own_counts(shop):
    write_rules(shop, f"- Be brief.\n{LINT}")
    work(shop, *[KEEPS] * 4)
    (shop.path / "AGENTS.md").write_text("- Be brief.\n")
    shop.git("add", "AGENTS.md")
    write_rules(shop, LINT, ".cursorrules")
    work(shop, *[BREAKS] * 4)
    assert re.findall(r"\d+ of \d+", said(shop, "audit")) == ["4 of 4", "0 of 4"]


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("Before you change the API (`internal/api/nats.go`), read `docs/agents/nats-api.md`.", True),
        ("Always see [the schema](docs/schema.md#tables) when you add a table.", True),
        ("When you release, consult docs/release.md.", True),
        ("Never edit generated files; see `docs/build.md`.", False),
        ("Read `docs/schema.md`. Keep every table small.", False),
        ("Update `CHANGELOG.md` before you commit.", False),
    ],
)
def test_a_pointer_only_says_when_to_read_a_page(text, points):
    assert is_pointer(Rule(text)) is points


def test_a_pointer_does_not_send_the_user_back_to_the_skill(shop):
    write_rules(shop, "Before you change the schema, read `schema.md`.\n")
    write_rules(shop, "Tables are plural.\n", "schema.md")
    screen = said(shop, "audit")
    assert "Found 1 instruction" in screen and "/rematch" not in screen + said(shop)


def test_the_import_is_advised_only_if_there_is_something_to_import(shop, monkeypatch, tmp_path):
    write_rules(shop, LINT)
    assert "import --history" not in said(shop, "audit")
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(tmp_path / "agent"))
    shop.start().reply().save(tmp_path / "agent/sessions/shop/one.jsonl")
    assert "`rematch import --history` reads your past ones" in said(shop, "audit")


def test_a_new_block_is_not_blamed_for_the_breaches_before_it(shop):
    write_rules(shop, LINT)
    work(shop, *[BREAKS] * 4)
    shop.run("audit", "--track", "--enforce", "block")
    assert "it is blocked already, so reword it if new sessions still break it" in said(shop, "audit")


def test_enforcing_is_not_advised_for_a_tracked_check_that_cannot_be_enforced(shop, tmp_path):
    write_rules(shop, "- Leave commits to a subagent.\n")
    work(shop, *[BREAKS] * 4)
    drafts = tmp_path / "drafts.yaml"
    drafts.write_text("- {rule: 'AGENTS.md:1', expect: {never: {run: git commit, by: main}}}\n")
    shop.run("expect", "try", str(drafts))
    (saved,) = json.loads(shop.run("expect", "save", str(drafts), "--json").stdout)
    shown = said(shop, "show", saved["id"])
    assert "this check cannot be enforced" in shown and "--enforce" not in shown


def test_no_import_is_advised_after_init_has_looked_and_found_no_session(shop, monkeypatch, tmp_path):
    write_rules(shop, LINT + "- Always write a clear summary.\n")
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(tmp_path / "agent"))
    shop.start(loaded=False).save(tmp_path / "agent/sessions/shop/unanswered.jsonl")
    commands = (["audit"], [], ["trim"], ["report"], ["expect", "todo"])
    assert all("import --history" in said(shop, *command) for command in commands)
    shop.run("init", "--no-hooks", "--history")
    assert [command for command in commands if "import --history" in said(shop, *command)] == []


def test_nobody_is_told_to_enforce_a_check_that_cannot_be_enforced(shop):
    write_rules(shop, WARNING)
    draft = "- {rule: 'AGENTS.md:1', expect: {when: {run: python}, without_error: command not found}}"
    for step in ("try", "save"):
        shop.run("expect", step, "-", stdin=draft)
    for _ in range(4):
        sample = shop.start(OTHER_TASK).call("bash", error="python: command not found", command="python a.py")
        shop.run("count", shop.save(sample.reply()))
    [row] = (row for row in shop.json("ls") if row["advice"])
    assert row["advice"]["finding"] == "ignored" and "cannot be enforced" in row["advice"]["words"]
    assert "--enforce" not in row["advice"]["words"] + said(shop, "why", row["id"])
