"""No `ignored` or `works` may hide behind another check, in the brief audit or on the first screen."""

import re

from rematch_git.rules.rule import rule_id
from tests.auditing.test_audit_findings import work, write_rules
from tests.expecting.test_expect import TASTE, rules, save
from tests.expecting.test_hints import SIGNED, UNHOOKED, only_with


def verdicts(shop):
    return re.findall(r"(?m)^(ignored|works) \S+ (\S+)", shop.run("audit", "--brief").stdout)


def bans(*programs):
    expects = [{"never": {"run": f"{each} old"}, "when": {"run": f"{each} new"}} for each in programs]
    return [{"rule": rule_id(TASTE), "expect": expects}]


def test_bans_that_differ_only_in_their_exceptions_each_show_their_finding(shop):
    work(shop, *[["git commit -m x"]] * 5)
    write_rules(shop, rules(SIGNED, UNHOOKED))
    work(shop, *[["git commit -s -m x"]] * 5)
    drafts = [only_with(SIGNED, " -s"), only_with(UNHOOKED, "--no-verify")]
    save(shop, [each | {"expect": each["expect"] | {"when": {"run": "git commit"}}} for each in drafts])
    assert verdicts(shop) == [("ignored", rule_id(UNHOOKED)), ("works", rule_id(SIGNED))]


def test_each_verdict_of_one_rule_is_named_and_the_quiet_checks_are_summed_up(shop):
    broken = [f"tool{number}" for number in range(12)]
    write_rules(shop, rules(TASTE))
    work(shop, *[[f"{each} old" for each in broken]] * 4, ["rare new"])
    save(shop, bans(*broken, "rare", "unused"))
    ids = [each["id"] for each in shop.json("audit")["rules"] if each["finding"] == "ignored"]
    assert (len(ids), sorted(verdicts(shop))) == (12, sorted(("ignored", each) for each in ids))
    assert set(ids) <= set(re.findall(r"[\w-]+", shop.run("audit").stdout))
    brief = shop.run("audit", "--brief").stdout
    assert ("The rule has 14: 12 ignored, 2 too-few." in brief, "\ntoo-few, 2 checks: " in brief) == (
        True,
        True,
    )


def test_a_rules_card_shows_the_check_that_sessions_tested(shop):
    write_rules(shop, rules(TASTE))
    work(shop, *[["ls"]] * 20, ["rare old"])
    save(shop, bans("unused", "rare"))
    assert "expects never run `rare old`" in " ".join(shop.run("audit", "--all").stdout.split())


def test_a_ban_that_shows_no_obeying_gives_no_share_of_sessions(shop):
    write_rules(shop, rules(TASTE))
    work(shop, ["tool old"], *[["ls"]] * 5)
    save(shop, [{"rule": rule_id(TASTE), "expect": {"never": {"run": "tool old"}}}])
    assert "broken in 1, and no step could show it obeyed" in shop.run("audit", "--brief").stdout
