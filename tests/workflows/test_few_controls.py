"""The user is told when an entry is decided by the table, for want of past sessions."""

import pytest

from rematch_git.workflows.briefing import refresh_briefing
from tests.plain_git import write
from tests.shop import ENTRY, LESSON

WARNING = f"too few past sessions to compare {ENTRY} with, so 2 bad sessions will retire it even if it works"


def said(shop, *command):
    return " ".join(shop.run(*command).stdout.split())


def test_each_start_of_a_trial_warns_and_so_does_the_retirement(shop):
    assert WARNING in said(shop, "add", ENTRY, "--text", LESSON)
    assert WARNING in said(shop, "edit", ENTRY, "--text", "Use pnpm.")

    shop.work(interrupted=True, times=2)

    assert any("may not be its fault" in line for line in refresh_briefing(shop.repo)["news"].values())
    assert WARNING in said(shop, "revive", ENTRY)


def test_accepting_several_proposals_warns_once(shop):
    write(
        shop.path, "AGENTS.md", "- Database migrations must be reversible.\n- Photographs live in a bucket.\n"
    )
    names = [lesson["id"] for lesson in shop.json("import")["lessons"]]
    assert said(shop, "accept", *names).count("too few past sessions") == 1


@pytest.mark.parametrize(("sessions", "warns"), [(3, True), (4, False)])
def test_four_past_sessions_end_the_warning(shop, sessions, warns):
    shop.run("import", "--history", *(shop.session(loaded=False) for _ in range(sessions)))
    assert (WARNING in said(shop, "add", ENTRY, "--text", LESSON)) is warns


def test_a_block_gets_no_warning_since_only_a_person_ends_it(shop):
    assert "too few" not in said(shop, "add", ENTRY, "--text", LESSON, "--block", "npm install")
