"""What `try` and `todo` tell the agent beside the examples."""

import pytest

from rematch_git.expecting.changes import MOST_PER_RULE
from rematch_git.rules.rule import rule_id
from tests.auditing.test_in_place import session, write
from tests.expecting.test_expect import HOOKS, NO_VERIFY, TASTE, file_of, rules, save

SIGNED, UNHOOKED = "Our commits should carry a signature.", "Our commits should go past the hooks."
NPM = "Never run `npm install`."


def only_with(text, flag):
    return {"rule": rule_id(text), "expect": {"never": {"run": "git commit", "unless": flag}}}


def tried(shop, drafts):
    return shop.json("expect", "try", file_of(shop, drafts))


def test_bans_with_different_exceptions_are_no_twins_and_are_named_after_their_rules(shop):
    write(shop, rules(SIGNED, UNHOOKED))
    drafts = [only_with(SIGNED, " -s"), only_with(UNHOOKED, "--no-verify")]
    assert [each["warnings"] for each in tried(shop, drafts)] == [[], []]
    assert not any(each["id"].startswith("no-") for each in save(shop, drafts))


def test_only_commands_that_may_do_the_job_are_offered_as_other_spellings(shop):
    write(shop, rules(TASTE))
    steps = "gh run list; find test -name x; wc -l test; go run .; npm run test:unit; git commit -m x"
    shop.run("import", "--history", session(shop, steps))
    order = {"must": {"run": ["vitest run", "make test"]}, "before": {"run": "git commit"}}
    (result,) = tried(shop, [{"rule": rule_id(TASTE), "expect": order}])
    assert "the agent ran `npm run test:unit`; add" in result["warnings"][0]


@pytest.mark.parametrize("item", [{"same_as": rule_id(HOOKS)}, {"skip": "It only explains."}])
def test_a_line_inside_a_checked_rule_does_not_take_its_check_away(shop, item):
    write(shop, rules(NPM, HOOKS, TASTE))
    others = [
        {"rule": rule_id(HOOKS), "expect": NO_VERIFY},
        {"rule": rule_id(TASTE), "same_as": rule_id(NPM)},
    ]
    by_line, *rest = tried(shop, [{"rule": "AGENTS.md:3"} | item, *others])
    assert f"part of {rule_id(NPM)}" in by_line["problems"][0]
    assert [each["problems"] for each in rest] == [[], []]
    by_id, _, repeat = tried(shop, [{"rule": rule_id(NPM)} | item, *others])
    assert "removes the check" in by_id["warnings"][0]
    assert "once its item" in repeat["problems"][0]


def test_todo_and_try_state_their_limits(shop):
    write(shop, rules(TASTE))
    assert f"up to {MOST_PER_RULE} items" in shop.run("expect", "todo").stdout
    bans = [{"never": {"run": f"tool{number}"}} for number in range(MOST_PER_RULE + 1)]
    drafts = [{"rule": rule_id(TASTE), "expect": bans}]
    assert [bool(each["problems"]) for each in tried(shop, drafts)] == [False] * MOST_PER_RULE + [True]
    assert "never had the rule" in shop.run("expect", "try", file_of(shop, drafts)).stdout


def test_long_rules_are_cut_shorter_where_that_saves_a_page(shop):
    write(shop, rules(*(f"Keep part {number} {'very ' * 135}small." for number in range(24))))
    assert "Page 1 of 1" in shop.run("expect", "todo").stdout


def test_other_steps_and_new_files_are_saved_and_put_into_words(shop):
    write(shop, rules(TASTE))
    must = {"read": "*.md", "or": [{"tool": "grep"}]}
    expect = {"when": {"edit": "*.md", "new": False}, "must": must}
    (saved,) = save(shop, [{"rule": rule_id(TASTE), "expect": expect}])
    assert saved["words"] == "when editing an existing `*.md`, also read `*.md`, or use `grep`"
    assert (shop.json("audit")["rules"][0]["expect"], shop.json("check")) == (expect, [])
    assert "format: 3" in (shop.path / f"entries/{saved['id']}.yaml").read_text()
    assert "`new`" in shop.run("edit", saved["id"], "--enforce", "warn", code=1).stderr
    (wrong,) = tried(shop, [{"rule": rule_id(TASTE), "expect": {"never": must}}])
    assert "works only in `must`" in wrong["problems"][0]


def test_a_short_wording_shows_that_it_has_an_exception_or_more_commands(shop):
    write(shop, rules(SIGNED, TASTE))
    order = {"must": {"run": ["make lint", "ruff check", "flake8"]}, "before": "end"}
    save(
        shop,
        [
            only_with(SIGNED, "--gpg-sign|" * 6 + "-S"),
            {"rule": rule_id(TASTE), "expect": order},
        ],
    )
    assert [each["expect_words"] for each in shop.json("audit")["rules"]] == [
        "never run `git commit` (with exceptions)",
        "run `make lint` or the like before finishing",
    ]
