import pytest

from rematch_git.core.entry import Entry, Guard
from rematch_git.core.learning.guard_proposals import with_warning
from rematch_git.core.learning.motives import Motive
from tests.learning.digests import CORRECTION, TASK, digest, edited, ran

ENTRY = Entry("lesson", "Mind it.")
OFFENCE = digest(1, TASK, ran("cd web && npm install date-fns"), edited("dist/app.js"), CORRECTION)
MOTIVES = [Motive.at(OFFENCE, 1)]


def proposed(command, complaint, suggestion=None):
    session = digest(1, TASK, ran(command), edited("dist/app.js"), complaint)
    return with_warning(ENTRY, [Motive.at(session, 1)], [session], suggestion)


@pytest.mark.parametrize(
    ("command", "complaint", "never", "when"),
    [
        ("npm install x", "Don't use npm install here. Use pnpm.", "npm install", "pnpm"),
        ("cd web\nCI=1 npm install", "No, pnpm, not npm.", "npm install", "pnpm"),
        ("pip install x", "No, use `uv add` instead of pip.", "pip install", "uv add"),
        ("npm install x", "No, don't use npm or yarn. Use the script.", "npm install", None),
        ("git push && git log", "No, don't git push.", "git push", None),
    ],
)
def test_the_command_that_a_complaint_forbids_is_banned_with_a_warning(command, complaint, never, when):
    entry = proposed(command, complaint)

    instead = {"when": {"run": when}} if when else {}
    assert (entry.guard, entry.expect.fields()) == (
        None,
        {"never": {"run": never}, **instead, "enforce": "warn"},
    )


def test_a_command_that_the_complaint_only_mentions_gets_none():
    assert proposed("npm install", "No, run npm with --ignore-scripts.") == ENTRY


def test_a_call_that_users_let_pass_many_times_gets_none():
    history = [digest(n, TASK, ran("npm install")) for n in range(2, 5)]
    assert with_warning(ENTRY, MOTIVES, history[:2]).expect
    assert with_warning(ENTRY, MOTIVES, history) == ENTRY


def test_past_calls_that_drew_the_same_complaint_do_not_count_against_it():
    history = [digest(n, TASK, ran("npm install"), CORRECTION) for n in range(2, 9)]
    assert with_warning(ENTRY, MOTIVES, history).expect


def test_a_models_guard_is_taken_only_where_no_ban_is_found():
    assert proposed("ls", "No, leave dist alone.", Guard(path="^dist/")).guard == Guard(path="^dist/")
    assert proposed("npm install", CORRECTION, Guard(command="npm")).guard is None


@pytest.mark.parametrize("pattern", ["yarn", ".", "npm (", ""])
def test_a_suggestion_that_misses_or_matches_everything_is_dropped(pattern):
    assert proposed("npm install", "No, that was wrong.", Guard(command=pattern)) == ENTRY
