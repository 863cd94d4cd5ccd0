"""`todo`, `save` and the audit give the same totals."""

from rematch_git.rules.rule import rule_id
from tests.auditing.test_in_place import session, write
from tests.expecting.test_expect import HOOKS, NO_VERIFY, TASTE, file_of, rules

COPILOT = ".github/copilot-instructions.md"


def test_a_copy_is_a_repeat_and_a_skipped_description_is_counted(shop):
    (shop.path / ".github").mkdir(exist_ok=True)
    write(shop, rules(HOOKS, TASTE, "The shop sells socks."))
    write(shop, rules(HOOKS), COPILOT)
    shop.run("import", "--history", session(shop, "git commit -m Fix"))
    assert "3 unchecked (0 skipped), 3 in all. The list leaves out" in shop.run("expect", "todo").stdout
    drafts = [
        {"rule": rule_id(HOOKS), "expect": NO_VERIFY},
        {"rule": f"{COPILOT}:3", "same_as": rule_id(HOOKS)},
        {"rule": "AGENTS.md:5", "skip": "It takes judgement."},
    ]
    shop.run("expect", "try", file_of(shop, drafts))
    commands = [("expect", "save", file_of(shop, drafts)), ("expect", "todo"), ("audit", "--brief")]
    saved, todo, brief = (shop.run(*command).stdout for command in commands)
    totals = (
        "Instructions: 1 checked, 1 that repeat a checked one, and 2 unchecked (1 skipped), 4 in all. "
        "Drafts and skips added 1 line to the list."
    )
    assert [totals in each for each in (saved, todo, brief)] == [True] * 3
    assert "too-few, 1 check: " in brief
    assert "Found 4 instructions and 0 descriptions" in shop.run("audit").stdout


def test_todo_shows_the_words_of_a_rule_that_code_may_have_read_in_part(shop):
    write(shop, rules("Never run `npm install`. Stage explicit paths only.", TASTE))
    text = shop.run("expect", "todo").stdout
    assert ("Its words: Never run `npm install`. Stage" in text, "only a part" in text) == (True, True)


def test_tracking_a_rule_that_moved_to_a_page_does_not_list_the_rest_of_that_page(shop):
    write(shop, rules(HOOKS))
    write(shop, rules(HOOKS, "Never deploy on a Friday."), "git.md")
    write(shop, "See git.md.\n")
    shop.run("import", "--history", session(shop, "git commit -m Fix"))
    drafts = file_of(shop, [{"rule": "git.md:3", "expect": NO_VERIFY}])
    shop.run("expect", "try", drafts)
    saved = shop.run("expect", "save", drafts).stdout
    assert shop.run("audit", "--brief").stdout.splitlines()[0] in saved
    assert [rule for rule in shop.json("expect", "todo")["rules"] if rule["source"] == "git.md"] == []
    (tried,) = shop.json("expect", "try", file_of(shop, [{"rule": "git.md:4", "expect": NO_VERIFY}]))
    assert tried["problems"] == [
        "there is no rule git.md:4; only the rules that moved to that page from a rule file can be checked, "
        "and the nearest is git.md:3"
    ]
