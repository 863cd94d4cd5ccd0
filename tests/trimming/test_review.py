"""`diff` and `check` report the moves and losses that `trim --check` does."""

import re

import pytest

from rematch_git.rules.rule import rule_id
from tests.trimming.project import GATE, HOOKS, MOCKS, RULES, WEB, scoped, without

EDIT = {
    "CLAUDE.md": without(GATE, without(MOCKS, without(WEB))),
    "web/CLAUDE.md": WEB,
    ".claude/rules/api.md": scoped("api/**", GATE),
}


def test_check_gives_a_notice_for_each_move_and_loss(project):
    project.commit(EDIT)
    found = {(each["kind"], each["path"]) for each in project.shop.json("check", "--base", "HEAD~")}
    assert {each for each in found if each[0] != "rules-changed"} == {
        ("lost-instruction", "CLAUDE.md"),
        ("buried-instruction", ".claude/rules/api.md"),
        ("rules-moved", ".claude/rules/api.md"),
        ("rules-moved", "web/CLAUDE.md"),
    }


def test_diff_does_not_call_a_moved_rule_removed(project):
    project.commit(EDIT)
    text = project.shop.run("diff", "HEAD~", "--format", "markdown").stdout
    assert "1 rule removed, 3 rules moved to other files" in text
    assert HOOKS not in text
    own = project.shop.run("trim", "--check", "--base", "HEAD~", "--format", "markdown", code=1).stdout
    assert own[own.index("## Lost") : own.index("*A passage")] in text + "\n"


def test_ci_sees_that_a_loss_was_accepted_but_not_in_a_later_change(project):
    shop = project.shop
    project.check({"CLAUDE.md": without(MOCKS)}, "--accept", f"{rule_id(MOCKS)}=A first reason")
    project.check({}, "--accept", f"{rule_id(MOCKS)}=We have: no database.")
    project.commit({})
    assert len([*project.path.glob(".rematch/accepted/*")]) == 1
    assert project.check({}, "--base", "HEAD~")["accepted"][0]["why"] == "We have: no database."
    assert {each["kind"] for each in shop.json("check", "--base", "HEAD~")} == {
        "rules-changed",
        "dropped-instruction",
    }
    text = shop.run("diff", "HEAD~", "HEAD", "--format", "markdown").stdout
    assert "Reason: We have: no database." in text and "## Lost" not in text
    project.commit({"CLAUDE.md": RULES})
    assert project.check({"CLAUDE.md": without(MOCKS)}, code=1)["lost"]


def test_a_damaged_reason_is_named(project):
    project.edit({".rematch/accepted/a.yaml": "why: no id\n"})
    assert "accepted/a.yaml" in project.shop.run("trim", "--check", code=1).stderr
    assert "bad-file" in {each["kind"] for each in project.shop.json("check", code=1)}


def test_the_hook_check_and_diff_give_the_saving_that_trim_does_and_call_no_move_a_removal(project):
    shop = project.shop
    tokens = project.check({"CLAUDE.md": without(WEB), "web/CLAUDE.md": WEB})["tokens"]
    shop.git("add", "--all")
    hook = shop.run("check", "--staged").stdout
    assert "2 rules no longer in this file" in hook
    project.commit({})
    for text in (hook, shop.run("check", "--base", "HEAD~").stdout, shop.run("diff", "HEAD~").stdout):
        assert "removed" not in text and not re.search(r"from (about )?\d", text.partition("\n")[2])
        saved = int(re.search(r"(\d+)% fewer tokens", text)[1])
        assert saved == pytest.approx(100 * (1 - tokens["after"] / tokens["before"]), abs=2)
