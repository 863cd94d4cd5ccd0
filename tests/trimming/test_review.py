"""`diff` and `check` report the moves and losses that `trim --check` does."""

from tests.trimming.project import GATE, HOOKS, MOCKS, WEB, scoped, without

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
    assert own[own.index("## Lost") : own.index("*`rematch trim")] in text + "\n"
