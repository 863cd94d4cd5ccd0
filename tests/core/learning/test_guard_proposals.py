import pytest

from rematch_git.core.entry import Guard
from rematch_git.core.guards import matches
from rematch_git.core.learning.guard_proposals import proposed_guard
from rematch_git.core.learning.motives import Motive
from tests.learning.digests import CORRECTION, TASK, digest, edited, ran

OFFENCE = digest(1, TASK, ran("cd web && npm install date-fns"), edited("dist/app.js"), CORRECTION)
MOTIVES = [Motive.at(OFFENCE, 1)]


def test_the_command_that_a_complaint_forbids_gets_a_warning():
    guard = proposed_guard(MOTIVES, [OFFENCE])
    commands = ["npm install x", "pnpm install x", "npm test", "grep 'npm install' README.md"]
    assert guard.action == "warn"
    assert [command for command in commands if matches(guard, command, (), "")] == ["npm install x"]


def test_a_command_that_the_complaint_only_mentions_gets_none():
    session = digest(1, TASK, ran("npm install"), "No, run npm with --ignore-scripts.")
    assert proposed_guard([Motive.at(session, 1)], [session]) is None


def test_the_forbidden_verb_is_told_from_others_of_its_program():
    session = digest(1, "Commit it", ran("git push && git log"), "No, don't git push.")
    guard = proposed_guard([Motive.at(session, 1)], [session])
    assert (matches(guard, "git push", (), ""), matches(guard, "git log", (), "")) == (True, False)


def test_a_call_that_users_let_pass_many_times_gets_none():
    history = [digest(n, TASK, ran("npm install")) for n in range(2, 5)]
    assert proposed_guard(MOTIVES, history[:2]) is not None
    assert proposed_guard(MOTIVES, history) is None


def test_past_calls_that_drew_the_same_complaint_do_not_count_against_it():
    assert proposed_guard(MOTIVES, [digest(n, TASK, ran("npm install"), CORRECTION) for n in range(2, 9)])


def test_a_suggestion_that_matches_the_offence_is_taken():
    assert proposed_guard(MOTIVES, [OFFENCE], Guard(path="^dist/")) == Guard(path="^dist/")


@pytest.mark.parametrize("pattern", ["yarn", ".", "npm (", ""])
def test_a_suggestion_that_misses_or_matches_everything_is_dropped(pattern):
    assert proposed_guard(MOTIVES, [OFFENCE], Guard(command=pattern)) == proposed_guard(MOTIVES, [OFFENCE])


def test_a_forbidden_command_is_found_on_any_line():
    session = digest(1, TASK, ran("cd web\nnpm install"), CORRECTION)
    assert matches(proposed_guard([Motive.at(session, 1)], [session]), "cd api\n  npm install", (), "")
