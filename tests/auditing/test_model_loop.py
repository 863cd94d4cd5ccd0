"""The chosen model drafts expectations, sees real examples, and mends them."""

import json

import pytest

from tests.auditing.test_audit_findings import CLOCK, NO_NOW, work, write_rules
from tests.learning.endpoint import DOWN, Endpoint

TOO_WIDE = {"never": {"edit": "*.py", "adds": "now"}}
FROM_A_SESSION = "t = now()"


@pytest.fixture
def endpoint(shop):
    write_rules(shop, f"{CLOCK}- Keep it short.\n")
    work(shop, ["@a.py"])
    with Endpoint() as server:
        shop.run("model", "openai", "small", "--url", server.url)
        answer_with(server, NO_NOW, NO_NOW)
        yield server


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)


def answer_with(endpoint, *drafts):
    """Each call gets the next draft for the first rule, and a skip for the second."""
    replies = (
        {"rules": [{"rule": 0, "expect": [each]}, {"rule": 1, "skip": "It takes judgement."}]}
        if isinstance(each, dict)
        else each
        for each in drafts
    )
    endpoint.compile = lambda _: next(replies)


def sent(endpoint):
    return [request["messages"][-1]["content"] for request in endpoint.requests]


def still_open(shop):
    return [rule["text"][:4] for rule in shop.json("expect", "todo")["rules"]]


def test_the_model_mends_its_draft_after_seeing_examples_and_one_commit_saves_it(shop, endpoint):
    answer_with(endpoint, TOO_WIDE, NO_NOW, NO_NOW)
    before = shop.subjects()

    rule = shop.json("audit", "--ask-model")["rules"][0]

    assert (rule["expect"], rule["expect_by"]) == (NO_NOW, "model")
    assert shop.subjects() == ["rematch: track 1 rule and skip 1 rule", *before]
    (tried,) = json.loads(sent(endpoint)[1])["rules"][0]["tried"]
    assert (tried["expect"], tried["broken"][0]["line"]) == (TOO_WIDE, FROM_A_SESSION)
    assert "Keep to the rule's scope" in endpoint.requests[0]["messages"][0]["content"]
    shop.run("audit", "--ask-model")
    assert len(endpoint.requests) == 3


@pytest.mark.parametrize(
    "drafts",
    [
        (TOO_WIDE, NO_NOW, TOO_WIDE),
        ({"never": {"edit": "*.py", "adds": "("}},) * 2,
        ({"never": {"run": "frobnicate"}},) * 2,
        (NO_NOW, DOWN),
    ],
    ids=["still changing", "malformed", "made up", "no second answer"],
)
def test_a_draft_that_is_not_sound_leaves_its_rule_open(shop, endpoint, drafts):
    answer_with(endpoint, *drafts)

    assert "Skipped: 1. Still open: 1." in shop.run("audit", "--ask-model").stdout

    assert still_open(shop) == ["Take"]
    assert len(endpoint.requests) == len(drafts)


def test_the_loop_stops_at_the_daily_cap_and_goes_on_the_next_day(shop, endpoint):
    shop.run("model", "--daily-calls", "1")
    assert "calls of this UTC day are used" in shop.run("audit", "--ask-model").stderr
    assert (len(endpoint.requests), still_open(shop)) == (1, ["Take"])

    shop.run("model", "--daily-calls", "2")
    shop.wait(days=1)
    answer_with(endpoint, NO_NOW, NO_NOW)
    shop.run("audit", "--ask-model")
    assert still_open(shop) == []


@pytest.mark.parametrize(("typed", "calls"), [("y\n", 2), ("n\n", 0), ("\n", 0)])
def test_a_terminal_gets_one_offer_and_nothing_is_sent_before_a_yes(shop, endpoint, terminal, typed, calls):
    shop.run("audit", "--json")
    assert "Send that now?" not in shop.run("audit", "--no-model").stdout
    assert not endpoint.requests

    assert "added lines from past sessions" in shop.run("audit", stdin=typed).stdout
    write_rules(shop, "- Keep it simple.\n")
    assert "Send that now?" not in shop.run("audit").stdout

    assert len(endpoint.requests) == calls


def test_a_no_holds_for_scripts_too(shop, endpoint):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)
        shop.run("audit", stdin="n\n")

    shop.run("audit", "--json")

    assert not endpoint.requests


def test_a_script_sends_no_text_from_sessions_and_commits_nothing(shop, endpoint):
    work(shop, ["@a.py", "deploy-to-acme now"])
    answer_with(endpoint, {"never": {"edit": "*.py", "adds": "("}}, NO_NOW)
    before = shop.subjects()

    assert shop.json("audit")["rules"][0]["expect"] == NO_NOW

    assert "regular expression" in sent(endpoint)[1]
    assert not any(FROM_A_SESSION in each or "acme" in each for each in sent(endpoint))
    assert (shop.subjects(), still_open(shop)) == (before, ["Take", "Keep"])


def test_the_model_cannot_retire_the_entry_of_a_reworded_rule(shop, endpoint):
    shop.run("audit", "--ask-model")
    write_rules(shop, CLOCK.replace("the time", "the present time"))
    endpoint.compile = lambda _: {"rules": [{"rule": 0, "skip": "I am not sure."}]}
    before = shop.subjects()

    shop.run("audit", "--ask-model")

    assert json.loads(sent(endpoint)[-1])["rules"][0]["earlier"] == [NO_NOW]
    assert (shop.subjects(), still_open(shop)) == (before, ["Take"])


def test_asking_needs_a_chosen_model(shop):
    assert "`rematch model`" in shop.run("audit", "--ask-model", code=1).stderr
