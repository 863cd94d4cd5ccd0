"""A rule that may only have been reworded or moved is not called new."""

import pytest

from rematch_git.rules.rule import rule_id
from tests.auditing.test_audit_findings import work, write_rules
from tests.expecting.test_expect import rules, save

BAN = "Stage explicit paths only, and never push directly to `main` from a shared checkout."
NO_PUSH = {"never": {"run": "git push * main"}, "when": {"run": "git push * topic"}}
OLD_BAN = "Finish the review before you mark it ready. Never push directly to `main`; open a pull request."


def audited(shop, earlier, later, *more):
    write_rules(shop, rules("Keep functions small.", *earlier))
    work(shop, *[["git push origin main"]] * 5)
    write_rules(shop, rules(BAN, *later))
    work(shop, *[["git push origin topic"]] * 5)
    save(shop, [{"rule": rule_id(BAN), "expect": NO_PUSH}, *more])
    return shop.json("audit", "--rule", rule_id(BAN))["finding"]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ([OLD_BAN], []),
        ([OLD_BAN], [OLD_BAN]),
        (["Always stage explicit paths in a shared checkout, and leave the trunk to the merge queue."], []),
    ],
)
def test_a_rule_does_not_work_if_an_earlier_one_may_have_asked_the_same(shop, earlier, later):
    assert audited(shop, earlier, later) == "followed"
    card = " ".join(shop.run("audit", "--rule", rule_id(BAN)).stdout.split())
    assert "an earlier rule in AGENTS.md may have asked the same" in card
    assert shop.json("ls")[0]["advice"]["finding"] != "works"


@pytest.mark.parametrize("earlier", [[], ["Always watch the build after each push to `main`."]])
def test_a_rule_on_the_same_topic_leaves_a_new_rule_new(shop, earlier):
    assert audited(shop, earlier, []) == "works"
    assert "broke it: before " in shop.run("audit", "--brief").stdout


def test_a_rule_is_no_newer_than_its_repeat(shop):
    repeat = "Leave the trunk to the merge queue."
    assert audited(shop, [repeat], [repeat], {"rule": rule_id(repeat), "same_as": rule_id(BAN)}) == "followed"


def test_a_shallow_clone_knows_of_the_earlier_rule(shop):
    audited(shop, [OLD_BAN], [])
    shop.run("audit", "--share")
    clone = str(shop.path.parent / "clone")
    shop.git("clone", "--depth", "1", shop.path.as_uri(), clone)
    rule = shop.json("-C", clone, "audit", "--rule", rule_id(BAN))
    assert (rule["before"]["broken"], rule["finding"]) == (5, "followed")
