"""Reflection after an entry on the same topic has ended, or the model has failed."""

import pytest

from tests.learning.endpoint import DOWN, LESSON, proposal
from tests.shop import CORRECTION, TASK


def retired_by_hand(shop):
    shop.run("retire", "use-pnpm")


def retired_for_harm(shop):
    shop.work(times=2, interrupted=True)


def retired_for_recurrence(shop):
    shop.work(TASK, CORRECTION, times=2)


@pytest.mark.parametrize(
    ("end", "outcome"),
    [(retired_by_hand, "proposed"), (retired_for_harm, "proposed"), (retired_for_recurrence, "admitted")],
)
def test_only_a_lesson_that_failed_to_help_returns_unasked_in_other_words(shop, endpoint, end, outcome):
    endpoint.draft = lambda data: proposal(data, id="pnpm-only", text="This repository is managed by pnpm.")
    shop.add_lesson()
    end(shop)
    assert shop.entry()["status"] == "retired"
    shop.wait(days=1)
    shop.work(TASK, CORRECTION)
    assert [r["outcome"] for r in shop.json("reflect")["reflections"] if r["id"]] == [outcome]


def test_a_declined_lesson_is_not_admitted_for_another_complaint(shop, endpoint):
    shop.run("learn", LESSON)
    shop.run("decline", shop.json("proposals")[0]["id"])
    shop.work(TASK, "No, now the yarn workspace is broken.")
    assert [r["outcome"] for r in shop.json("reflect")["reflections"]] == ["duplicate"]
    assert shop.json("ls") == []


def test_reflect_names_the_sessions_that_it_has_given_up_on(shop, endpoint):
    endpoint.label = lambda _: DOWN
    shop.work(TASK, CORRECTION)
    for _ in range(3):
        shop.run("reflect", code=1)
    assert "failed 3 times on 1 session; `--retry`" in shop.run("reflect").stdout
