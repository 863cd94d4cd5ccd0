import pytest

from rematch_git.rules.rule import rule_id
from tests.auditing.test_in_place import session, write
from tests.expecting.test_expect import (
    CONSOLE,
    HOOKS,
    LOGGING,
    NO_VERIFY,
    editing,
    file_of,
    open_rules,
    rules,
    save,
)

AGAIN = "Remember that the commit hooks must stay on."
NPM = "Never run `npm install`."
ORIGINAL = {"rule": rule_id(HOOKS), "expect": NO_VERIFY}
REPEAT = {"rule": rule_id(AGAIN), "same_as": rule_id(HOOKS)}


@pytest.fixture
def repeating(shop):
    write(shop, rules(HOOKS, AGAIN, NPM, "The shop sells socks."))
    shop.run("import", "--history", session(shop, "git commit --no-verify -m Fix"))
    return shop


def test_a_repeat_is_covered_for_as_long_as_its_original_is_checked(repeating):
    assert [each["outcome"] for each in save(repeating, [REPEAT, ORIGINAL])] == ["repeat", "tracked"]
    assert (open_rules(repeating), len(repeating.json("ls"))) == ([], 1)
    assert "2 checked, 1 that repeat a checked one, and 0 un" in repeating.run("audit", "--brief").stdout
    assert repeating.json("audit", "--rule", REPEAT["rule"])["repeats"] == rule_id(HOOKS)
    text = " ".join(repeating.run("audit", "--all").stdout.split())
    assert ("also cover 1 repeat." in text, "repeated at AGENTS.md:4" in text) == (True, True)
    assert save(repeating, [REPEAT])[0]["outcome"] == "unchanged"
    save(repeating, [{"rule": rule_id(HOOKS), "skip": "It misreads the rule."}])
    assert open_rules(repeating) == [AGAIN]


def test_the_latest_of_a_skip_and_a_repeat_holds_in_every_clone(repeating):
    def repeats(*where):
        return repeating.json(*where, "audit", "--rule", REPEAT["rule"])["repeats"]

    save(repeating, [ORIGINAL, REPEAT])
    save(repeating, [{"rule": REPEAT["rule"], "skip": "It asks for more."}])
    assert repeats() is None
    save(repeating, [REPEAT])
    clone = str(repeating.path.parent / "clone")
    repeating.git("clone", ".", clone)
    assert repeats("-C", clone) == rule_id(HOOKS)


def test_two_rules_cannot_lose_their_checks_to_each_other(repeating):
    save(repeating, [ORIGINAL, {"rule": rule_id(NPM), "same_as": rule_id(HOOKS)}])
    back = file_of(repeating, [{"rule": rule_id(HOOKS), "same_as": rule_id(NPM)}])
    assert "has no check" in repeating.run("expect", "save", back, code=1).stderr


def test_the_same_draft_for_nearly_the_same_words_is_saved_as_a_repeat(shop):
    nearly = HOOKS.replace("as `--no-verify` does,", "as `--no-verify` does -")[:-1] + "s."
    write(shop, rules(HOOKS, nearly))
    saved = save(shop, [ORIGINAL, ORIGINAL | {"rule": rule_id(nearly)}])
    assert [each["outcome"] for each in saved] == ["tracked", "repeat"]


@pytest.mark.parametrize(
    ("drafts", "cause"),
    [
        ([REPEAT], "has no check"),
        ([REPEAT | {"same_as": rule_id(AGAIN)}], "has no check"),
        ([REPEAT | {"same_as": "r00000"}], "there is no rule r00000"),
        ([REPEAT | {"same_as": ["a"]}], "must name one rule"),
        ([REPEAT, ORIGINAL, ORIGINAL | {"rule": rule_id(AGAIN)}], "both `same_as` and"),
        ([ORIGINAL | {"everywhere": "yes"}], "true or false"),
        ([ORIGINAL | {"rule": "AGENTS.md:99"}], "there is no rule AGENTS.md:99"),
    ],
)
def test_a_wrong_repeat_scope_or_place_gets_its_cause(repeating, drafts, cause):
    assert cause in repeating.json("expect", "try", file_of(repeating, drafts))[0]["problems"][0]


def test_todo_lists_what_is_checked_and_try_warns_of_a_second_check(repeating):
    assert f"{rule_id(NPM)} AGENTS.md:5: never run `npm install" in repeating.run("expect", "todo").stdout
    drafts = [
        ORIGINAL,
        ORIGINAL | {"rule": rule_id(AGAIN)},
        {"rule": "AGENTS.md:6", "expect": {"never": {"run": "npm install"}}},
    ]
    tried = repeating.json("expect", "try", file_of(repeating, drafts))
    first, second, third = (" ".join(each["warnings"]) for each in tried)
    assert "same_as" not in first
    assert f'"same_as": "{rule_id(HOOKS)}"' in second
    assert f'"same_as": "{rule_id(NPM)}"' in third


def test_a_skip_takes_away_a_check_that_code_misread(repeating):
    save(repeating, [{"rule": rule_id(NPM), "skip": "It is about another project."}])
    assert not any(rule["expect"] for rule in repeating.json("audit")["rules"])


def test_a_rule_in_a_subfolder_can_be_said_to_hold_everywhere(shop):
    (shop.path / "docs").mkdir(exist_ok=True)
    write(shop, rules(LOGGING), "docs/AGENTS.md")
    shop.run("import", "--history", editing(shop, "console.log(cart)\n"))
    confined = {"rule": rule_id(LOGGING), "expect": CONSOLE}
    freed = confined | {"everywhere": True}
    (tried,) = shop.json("expect", "try", file_of(shop, [confined]))
    assert (tried["broken"], "holds only for docs/**" in " ".join(tried["warnings"])) == ([], True)
    assert shop.json("expect", "try", file_of(shop, [freed]))[0]["broken"]

    entry = shop.path / f"entries/{save(shop, [confined])[0]['id']}.yaml"
    assert "docs/**" in entry.read_text()
    assert save(shop, [freed])[0]["outcome"] == "changed"
    assert ("docs/**" in entry.read_text(), open_rules(shop), shop.json("check")) == (False, [], [])
    (audited,) = shop.json("audit")["rules"]
    assert audited["untold"] == {"sessions": 1, "broken": 1}  # the session was not given that file

    write(shop, rules(LOGGING.replace("Prefer", "Always prefer")), "docs/AGENTS.md")
    (reworded,) = shop.json("expect", "todo")["rules"]
    again = {"rule": reworded["id"], "expect": reworded["drafts"][0]}
    save(shop, [again])
    assert ("Always" in entry.read_text(), "docs/**" in entry.read_text()) == (True, False)
    save(shop, [again | {"everywhere": False}])
    assert "docs/**" in entry.read_text()


def test_an_example_of_a_match_over_several_lines_starts_at_the_match(shop):
    write(shop, rules(LOGGING))
    shop.run("import", "--history", editing(shop, "// The cart\ntry {\n  pay()\n} catch {\n}\n"))
    draft = {"rule": rule_id(LOGGING), "expect": {"never": {"edit": "src/**", "adds": r"catch \{\n\}"}}}
    (example,) = shop.json("expect", "try", file_of(shop, [draft]))[0]["broken"]
    assert (example["line"], "The cart" in example["step"]) == ("catch { ⏎ }", False)
