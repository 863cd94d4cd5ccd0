"""No rule ends an entry that blocks, and one that was ignored leaves a proposal to enforce it."""

from dataclasses import replace

import pytest

from rematch_git.entries.counters import Flag, Tally
from rematch_git.entries.decision import Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Trial
from rematch_git.expectations.forms import Expectation
from rematch_git.workflows.admit import admit
from rematch_git.workflows.briefing import refresh_briefing
from rematch_git.workflows.count import count
from rematch_git.workflows.decide import decide
from rematch_git.workflows.proposals.ignored import times_ignored
from tests.entries.builders import decision, outcomes
from tests.shop import CORRECTION, ENTRY, LESSON, OTHER_TASK, TASK

QUESTION = f"{ENTRY} stays in use because it blocks tool calls. Otherwise it would be"


def news(shop):
    return list(refresh_briefing(shop.repo)["news"].values())


def test_harm_leaves_a_block_in_force_and_the_user_is_asked_everywhere(shop):
    shop.add_lesson("--block", "npm install")
    count(shop.repo, [str(shop.session(interrupted=True)) for _ in range(2)])

    assert decide(shop.repo) == []

    assert len(refresh_briefing(shop.repo)["guards"]) == 1
    question = f"{QUESTION} retired: harm in 2 of 2 matched sessions. `rematch retire {ENTRY}` ends it"
    assert [line for line in news(shop) if question in line]
    for command in (["count"], ["decide"], ["why", ENTRY], ["proposals"]):
        assert question in shop.run(*command).stdout
    assert [(asked["id"], asked["status"]) for asked in shop.json("decide")["spared"]] == [(ENTRY, "retired")]


@pytest.mark.parametrize(("answer", "status"), [("retire", "retired"), ("pin", "provisional")])
def test_a_person_answers_the_question(shop, answer, status):
    shop.add_lesson("--block", "npm install")
    shop.work(interrupted=True, times=2)

    shop.run(answer, ENTRY)

    assert (shop.entry()["status"], shop.json("decide")["spared"]) == (status, [])
    assert not [line for line in news(shop) if QUESTION in line]


@pytest.mark.parametrize("rule", ["table", "compare"])
def test_a_block_that_seldom_matches_is_not_shelved(shop, rule):
    shop.run("policy", "set", "rule", rule)
    shop.add_lesson("--block", "npm install")
    shop.work()
    shop.wait(days=31)
    shop.work(OTHER_TASK)
    assert shop.entry()["status"] == "provisional"
    assert f"{QUESTION} dormant: matched only 1" in shop.run("decide").stdout


def test_a_block_can_be_kept_and_outlives_what_replaces_it(shop):
    shop.add_lesson("--block", "npm install")
    shop.work(times=4)
    shop.run("add", "bun", "--text", "Bun is our only tool.", "--stems", "install", "--replaces", ENTRY)
    shop.work(times=4)
    assert [row["status"] for row in shop.json("ls")] == ["kept", "kept"]
    assert f"{QUESTION} dormant: bun is kept, and replaces it" in shop.run("decide").stdout


def test_a_warning_is_retired_like_any_entry(shop):
    shop.add_lesson("--warn", "npm install")
    shop.work(TASK, CORRECTION, times=2)
    assert shop.entry()["status"] == "retired"


def ban_npm(shop, enforce=None):
    expect = {"never": {"run": "npm install"}, "when": {"run": "pnpm add"}}
    expectation = Expectation.of(expect | ({"enforce": enforce} if enforce else {}))
    admit(shop.repo, Entry(ENTRY, LESSON, expect=expectation))
    shop.run("sync")


def run_in_sessions(shop, command, times, **options):
    samples = (shop.start(**options).call("bash", command=command).reply() for _ in range(times))
    return shop.run("count", *map(shop.save, samples)).stdout


def enforcement(shop):
    return shop.repo.at("HEAD").library[ENTRY].entry.enforcement


def test_an_ignored_entry_goes_from_advice_to_warn_to_block_and_then_stays(shop):
    ban_npm(shop)
    for action in ("warn", "block"):
        offer = (
            f"{ENTRY} was ignored in 2 of 2 matched sessions, so rematch proposes to enforce it with "
            f"`{action}`. To agree, run `rematch accept {ENTRY}`."
        )
        assert offer in run_in_sessions(shop, "npm install zod", 2)
        assert shop.entry()["status"] == "retired"
        why = shop.run("why", ENTRY).stdout
        assert offer in why
        assert "retired: the agent broke its expectation in 2 of 2 matched sessions" in why
        assert [proposal["origin"] for proposal in shop.json("proposals")] == ["enforce"]

        shop.run("accept", ENTRY)

        assert (enforcement(shop), shop.entry()["status"], shop.json("proposals")) == (
            action,
            "provisional",
            [],
        )
    assert f"{QUESTION} retired" in run_in_sessions(shop, "npm install zod", 2)
    assert (shop.entry()["status"], shop.json("check")) == ("provisional", [])


def test_the_offer_is_news_and_reaches_a_teammate_until_it_is_answered(shop, tmp_path):
    ban_npm(shop)
    files = [shop.save(shop.start().call("bash", command="npm install").reply()) for _ in range(2)]
    count(shop.repo, list(map(str, files)))
    decide(shop.repo)
    assert [line for line in news(shop) if f"`rematch accept {ENTRY}`" in line]
    shop.run("sync")
    shop.git("clone", ".", str(tmp_path / "other"))
    other = shop.beside(tmp_path / "other")
    assert [proposal["id"] for proposal in other.json("proposals")] == [ENTRY]

    other.run("decline", ENTRY)
    shop.run("revive", ENTRY)

    assert other.json("proposals") == shop.json("proposals") == []
    assert not [line for line in news(shop) if "accept" in line]


def test_an_entry_that_a_person_retired_leaves_no_proposal(shop):
    ban_npm(shop)
    run_in_sessions(shop, "npm install", 1)
    shop.run("retire", ENTRY)
    assert shop.json("proposals") == []


@pytest.mark.parametrize(
    ("status", "letters", "times"),
    [("dormant", "rrrc", 3), ("dormant", "rr" + "c" * 10, 0), ("retired", "rhh", 0), ("retired", "rrdd", 0)],
)
def test_only_an_ending_for_being_broken_counts_as_ignored(status, letters, times):
    entry = Entry(ENTRY, LESSON, expect=Expectation.of({"never": {"run": "npm"}}))
    flags = [seen.flags | Flag.BROKEN * (Flag.RECURRENCE in seen.flags) for seen in outcomes(letters)]
    tally = Tally(map(int, flags))
    ending = replace(decision(entry, Status(status), counters=tally.counters), by="compare")
    assert times_ignored(Trial(entry, 1, (ending,)), tally) == times


def test_backtest_and_report_go_by_the_expectation(shop):
    run_in_sessions(shop, "npm install", 7, loaded=False)
    run_in_sessions(shop, "ls", 2, loaded=False)
    stopped = (shop.start(loaded=False).call("bash", command="pnpm add zod") for _ in range(4))
    shop.run("count", *(shop.save(sample.reply().say("Tidy up.").interrupt()) for sample in stopped))
    ban_npm(shop)
    run_in_sessions(shop, "pnpm add zod", 3)
    run_in_sessions(shop, "npm install", 1)

    result = shop.json("backtest", ENTRY, "--trials", "20")
    [trial] = shop.json("report")["triggers"]

    assert [result[name] for name in ("sessions", "recurrence", "harm", "warning")] == [11, 7, 0, None]
    assert (trial["broken"], trial["with"]) == (1, {"sessions": 4, "recurrence": 1})
    assert trial["without"]["history"] == {"sessions": 11, "recurrence": 7}
    assert trial["expect"]["never"] == {"run": "npm install"}
    assert "npm install" in shop.run("report", "--format", "markdown", "--no-local").stdout
