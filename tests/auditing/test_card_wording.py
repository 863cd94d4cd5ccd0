"""A card's advice, counts and places agree with each other, and with what the audit shows elsewhere."""

import json
import re

from rematch_git.rules.rule import rule_id
from tests.auditing.test_audit_findings import BREAKS, KEEPS, LINT, first, work, write_rules
from tests.auditing.test_brief import bans
from tests.expecting.test_expect import TASTE, rules, save


def said(shop, *arguments):
    return " ".join(shop.run("audit", *arguments).stdout.split())


def test_a_reworded_rule_that_is_still_mostly_broken_has_one_count_and_is_not_just_kept(shop):
    work(shop, BREAKS, BREAKS)
    write_rules(shop, LINT)
    work(shop, *[BREAKS] * 10)
    write_rules(shop, "- Always run `make lint` before you commit.\n")
    work(shop, *[BREAKS] * 6, *[KEEPS] * 5)
    text = said(shop, "--brief")
    assert first(shop)["finding"] == "works"
    assert re.findall(r"\d+ of \d+", text) == ["6 of 11", "12 of 12"]
    assert ("keep it" in text, "still broken often" in text, "--enforce warn" in text) == (False, True, True)
    assert "since it was reworded" in text


def test_a_skill_that_no_session_used_is_not_to_be_enforced(shop):
    write_rules(shop, rules(TASTE))
    work(shop, *[["@a.py"]] * 4)
    save(shop, [{"rule": rule_id(TASTE), "expect": {"must": {"tool": "tidy"}, "before": {"edit": "*.py"}}}])
    text = said(shop, "--brief")
    assert ("check that every agent has that skill" in text, "--enforce" in text) == (True, False)


def test_a_rules_own_id_shows_all_its_checks(shop):
    write_rules(shop, rules(TASTE))
    save(shop, bans("one", "two"))
    whole, second = (said(shop, "--rule", rule_id(TASTE) + ending) for ending in ("", "-2"))
    assert ("`one old`" in whole, "`two old`" in whole) == (True, True)
    assert (second.count("The whole expectation"), "all 2 checks" in second) == (1, True)


def test_a_stale_card_gives_the_line_of_the_name(shop):
    write_rules(shop, json.dumps({"scripts": {"lint:all": "eslint"}}), "package.json")
    block = "Check the code:\n```sh\nnpm run lint:all\nnpm run lint\n```\n"
    write_rules(shop, f"{block}\nRun `npm run lint` to check all code (not just new issues).\n")
    assert re.findall(r"stale (\S+)", said(shop, "--brief")) == ["AGENTS.md:4", "AGENTS.md:7"]


def test_a_check_that_no_hook_can_enforce_is_not_offered_for_that(shop):
    write_rules(shop, rules(TASTE))
    work(shop, *[["@a.py"]] * 4)
    save(shop, [{"rule": rule_id(TASTE), "expect": {"never": {"edit": "*.py", "by": "main"}}}])
    assert (first(shop)["finding"], "--enforce" in said(shop, "--brief")) == ("ignored", False)
    refusal = shop.run("audit", "--track", rule_id(TASTE), "--enforce", "warn", code=1).stderr
    assert "cannot enforce" in refusal
