import json

import pytest

from rematch_git.entries.entry import Entry
from rematch_git.sessions.predicate import Trigger
from rematch_git.workflows.admit import admit
from rematch_git.workflows.briefing import load
from tests.learning.endpoint import LESSON, proposal
from tests.shop import CORRECTION, ENTRY, TASK

MERGED = "Add packages with pnpm, and pin exact versions of them."
BUMP, OBJECTION = "Bump the react package.", "No, don't use a caret. Pin exact versions."


@pytest.fixture
def full(shop, endpoint):
    """use-pnpm is kept and fills the cap, and a correction waits."""
    shop.run("policy", "caps", "set", "kept_general", "1")
    shop.add_lesson()
    shop.work(times=4)
    shop.work(BUMP, OBJECTION)
    return shop


def test_at_the_cap_a_draft_that_names_no_kept_entry_is_dropped(full, endpoint):
    endpoint.draft = lambda data: proposal(data, id="pin", text=MERGED, replaces="nothing")
    full.run("reflect")
    shown = json.loads(endpoint.requests[1]["messages"][1]["content"])["must_replace_one_of"]
    assert shown == [{"id": "use-pnpm", "text": LESSON}]
    assert (len(full.json("ls")), len(endpoint.requests)) == (1, 3)


def test_a_merged_entry_takes_over_once_kept_and_rollback_brings_the_predecessor_back(full, endpoint):
    endpoint.draft = lambda data: proposal(data, id="pin", text=MERGED, replaces="use-pnpm")
    full.run("reflect")
    full.work(TASK, times=2)
    full.work(BUMP, times=2)
    assert [(row["id"], row["status"]) for row in full.json("ls")].count(("pin", "kept")) == 1
    assert LESSON not in full.run("load").stdout
    assert full.json("rollback", "use-pnpm") == {"retired": "pin", "restored": "use-pnpm", "status": "kept"}
    assert (LESSON in full.run("load").stdout, MERGED in full.run("load").stdout) == (True, False)
    assert full.subjects()[0] == "rematch: retire pin"
    assert "retired already" in full.run("rollback", "pin", code=1).stderr


def test_a_kept_entry_has_one_successor_at_a_time(full, endpoint):
    full.run("add", "pin", "--text", "Mind the ranges.", "--replaces", "use-pnpm")
    assert "held" in [result["outcome"] for result in full.json("reflect")["reflections"]]
    assert "draft" not in endpoint.purposes


def test_rollback_of_an_entry_without_a_predecessor_changes_nothing(shop):
    shop.add_lesson()
    assert "replaces no entry" in shop.run("rollback", "use-pnpm", code=1).stderr
    assert shop.entry()["status"] == "provisional"


def test_a_harmed_family_is_offered_a_sibling_once_and_then_gets_it_in_place_of_the_parent(shop):
    shop.add_lesson()
    shop.work(times=2)
    shop.work(model="gpt-5", interrupted=True)
    assert [(p["id"], p["families"]) for p in shop.json("proposals")] == [("use-pnpm-gpt", ["gpt"])]
    shop.run("accept", "use-pnpm-gpt", "--text", "Run pnpm add.")
    for family, given, spared in (("gpt", "Run pnpm add.", LESSON), ("claude", LESSON, "Run pnpm add.")):
        assert given in load(shop.repo, family=family)
        assert spared not in load(shop.repo, family=family)
    assert shop.json("proposals") == []
    shop.run("rollback", "use-pnpm-gpt")
    assert LESSON in load(shop.repo, family="gpt")
    assert shop.json("proposals") == []


def test_tune_proposes_a_version_that_hits_the_missed_sessions(shop):
    shop.add_lesson()
    assert shop.json("tune") == []
    shop.work("Upgrade lodash in the storefront.", CORRECTION)
    shop.work(TASK)
    before = shop.repo.view().library["use-pnpm"].entry.version
    [tuning] = shop.json("tune", "use-pnpm")
    assert (tuning["before"]["relevant"], tuning["after"]["relevant"]) == (0, 1)
    assert shop.repo.view().library["use-pnpm"].entry.version == before
    shop.run("accept", "use-pnpm")
    assert shop.counters() == (0, 0, 0)
    shop.work("Upgrade lodash again.")
    shop.work(TASK)
    assert shop.counters() == (2, 0, 0)
    assert shop.git("status", "--porcelain") == ""
    assert shop.json("tune") == []


def test_rollback_takes_a_parent_for_its_only_sibling(shop):
    shop.add_lesson()
    for family in ("gpt", "gemini"):
        admit(
            shop.repo, Entry(family, f"{family}!", Trigger((family,)), families=(family,), sibling_of=ENTRY)
        )
    assert "gemini and gpt each follow" in shop.run("rollback", ENTRY, code=1).stderr
    shop.run("rollback", "gemini")
    assert shop.json("rollback", ENTRY)["retired"] == "gpt"
