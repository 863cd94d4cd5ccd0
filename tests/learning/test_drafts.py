"""Where a drafted lesson applies, and when the user is asked about it."""

import json

import pytest

from tests.learning.endpoint import proposal
from tests.shop import CORRECTION, TASK

OBJECTION = "No, prices are whole cents here."
FLOATS = {"never": {"edit": "**/*.py", "adds": r"float\("}, "when": {"edit": "**/*.py", "adds": "price"}}


def corrected(shop, *complaints, command="ls"):
    sample = shop.start().call("bash", command=command).call("write", path="cart.py", content="float(price)")
    for complaint in complaints:
        sample.reply().say(complaint).call("bash", command="git diff")
    shop.run("count", shop.save(sample.reply()))


def reflected(shop):
    return [(each["outcome"], each["message"]) for each in shop.json("reflect")["reflections"]]


def test_the_editor_sees_the_sequel_and_the_rules_and_its_expectation_is_the_predicate(shop, endpoint):
    (shop.path / "CLAUDE.md").write_text("- Never round prices.\n")
    endpoint.draft = lambda data: proposal(
        data, expect=FLOATS | {"enforce": "block"}, cues=["commit", "cents"]
    )
    corrected(shop, OBJECTION)
    assert reflected(shop)[0][0] == "admitted"
    entry = shop.repo.view().library["use-pnpm"].entry
    assert (entry.expect.fields(), str(entry.trigger)) == (FLOATS | {"enforce": "warn"}, "always")
    assert entry.cues == ("cents",)
    sent = json.loads(endpoint.requests[1]["messages"][1]["content"])
    assert sent["loaded_rules"] == {"CLAUDE.md:1": "Never round prices."}
    assert (sent["incidents"][0]["branch"], sent["incidents"][0]["agent_did_next"]) == ("main", ["git diff"])


@pytest.mark.parametrize("expect", [{"never": {"run": "git diff"}}, {"never": "floats"}])
def test_an_expectation_that_was_not_broken_goes_back_once_and_is_then_dropped_aloud(shop, endpoint, expect):
    endpoint.draft = lambda data: proposal(data, expect=expect, paths=["**/*.py"], guard={"command": "yarn"})
    corrected(shop, OBJECTION)
    [(outcome, message)] = reflected(shop)
    entry = shop.repo.view().library["use-pnpm"].entry
    assert (outcome, entry.expect, entry.guard, entry.trigger.paths) == ("admitted", None, None, ("**/*.py",))
    assert ("expectation was dropped" in message, "guard was dropped" in message) == (True, True)
    assert endpoint.purposes == ["label", "draft", "draft"]


@pytest.mark.parametrize(
    ("rule", "said", "told"),
    [
        ("Use npm, not pnpm.", {}, 'contradicts CLAUDE.md:1 ("Use npm, not pnpm.")'),
        ("Keep the lock file as it is.", {"contradicts": "CLAUDE.md:1"}, "contradicts CLAUDE.md:1"),
        ("Mind the lock file.", {"repeats": "CLAUDE.md:1"}, "says this already; `rematch audit` shows"),
        ("Mind the lock file.", {"personal": True}, "your own preference"),
    ],
)
def test_the_user_is_asked_about_a_draft_in_doubt(shop, endpoint, rule, said, told):
    (shop.path / "CLAUDE.md").write_text(f"- {rule}\n")
    endpoint.draft = lambda data: proposal(data, **said)
    corrected(shop, CORRECTION, command="npm install")
    assert (reflected(shop)[0][0], shop.json("ls")) == ("proposed", [])
    assert told in shop.run("proposals").stdout


@pytest.mark.parametrize("what", ["npm run lint", "make lint", "the tests"])
def test_learn_does_not_list_every_spelling_of_a_command(shop, what):
    session = shop.start().call("write", path="a.ts", content="x").call("bash", command="git push")
    shop.run("count", shop.save(session.reply()))
    lines = shop.run("learn", f"You pushed without running {what}").stdout.splitlines()
    assert any("broken: `git push`" in line for line in lines)
    assert not any("` or `" in line or len(line) > 160 for line in lines)


def test_learn_says_that_only_one_of_two_demands_is_checked(shop):
    said = shop.run("learn", "Run `make lint` and `make test` before you commit.").stderr
    assert "asks for 2 things, and rematch checks only one" in said


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ("Use npm, not pnpm.", CORRECTION),
        ("Run `mise run lint` before you commit.", "Never run `mise run lint`."),
        ("Use tabs, not spaces.", "Use spaces instead of tabs."),
    ],
)
def test_learn_with_yes_does_not_admit_what_contradicts_a_rule(shop, rule, complaint):
    (shop.path / "AGENTS.md").write_text(f"- {rule}\n")
    result = shop.json("learn", complaint, "--yes")
    assert (result["outcome"], "contradicts AGENTS.md:1" in result["draft"]["note"]) == ("proposed", True)


def test_each_lasting_lesson_of_a_session_gets_its_turn_and_a_one_off_none(shop, endpoint):
    def label(data):
        each = ({"input": i["input"], "lasting": i["input"] != 2} for i in data["inputs"])
        return {"labels": [one | {"kind": "correction", "class": f"slip-{one['input']}"} for one in each]}

    drafted = []
    endpoint.label = label
    endpoint.draft = lambda data: (
        drafted.append(data["incidents"][0]["user_said"]) or {"reason": "", "entry": None}
    )
    corrected(shop, OBJECTION, "No, make the banner blue.", CORRECTION)
    assert [len(reflected(shop)) for _ in range(3)] == [1, 1, 0]
    assert (drafted, endpoint.purposes.count("label")) == ([CORRECTION, OBJECTION], 1)


def report_failing_lint(shop, times):
    for _ in range(times):
        sample = shop.start(TASK).call("write", path="cart.py", content="x").reply().say("lint fails")
        shop.run("count", shop.save(sample.call("bash", command="make lint").reply()))


def test_a_failure_that_a_rule_covers_is_left_to_the_audit(shop):
    (shop.path / "AGENTS.md").write_text("- Run `make lint` before you commit.\n")
    report_failing_lint(shop, 3)
    assert shop.json("proposals") == []


def test_a_failure_that_repeats_is_proposed_once_and_its_count_stays_true(shop):
    for times in (3, 1):
        report_failing_lint(shop, times)
        [found] = shop.json("proposals")
    assert found["note"].startswith("you reported failing lint in 4 sessions, where `make lint` came up")
    assert found["quotes"][0].endswith('input 2: "lint fails"')
    shop.run("accept", found["id"])
    assert shop.json("proposals") == []
