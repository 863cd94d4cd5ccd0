import pytest

from rematch_git.entries.entry import Guard
from rematch_git.entries.library import Library
from rematch_git.expectations.judge import judge
from rematch_git.learning.candidates import plain_candidate
from rematch_git.learning.guard_proposals import guard_passes
from rematch_git.learning.motives import Motive
from rematch_git.learning.triggers_and_cues import cues_for
from rematch_git.rules.english.scope import Scope
from rematch_git.sessions.predicate import Trigger
from tests.learning.digests import CORRECTION, TASK, digest, edited, ran

EDIT = edited("src/cart.py")


def drafted(complaint, *steps, history=()):
    session = digest(1, TASK, *steps, complaint)
    return plain_candidate([Motive.at(session, 1)], complaint, [*history, session], Library([], []), Scope())


@pytest.mark.parametrize(
    ("command", "complaint", "also_banned", "allowed"),
    [
        ("npm install x", "Don't use npm install here. Use pnpm.", "npm install", "pnpm add x"),
        ("cd web\nCI=1 npm test", "No, pnpm, not npm.", "npm install", "pnpm test"),
        ("pip install x", "No, use `uv add` instead of pip.", "pip install y", "uv add x"),
        ("npm install x", "No, don't use npm or yarn. Use the script.", "npm i", "./install.sh"),
        ("git push && git log", "No, don't git push.", "git push origin", "git log"),
        ("mise run fmt; mise run lint", "Never run mise run lint here", "mise run lint", "mise run fmt"),
        ("gh pr merge 7; gh pr view", "Don't run `gh pr merge`.", "gh pr merge", "gh pr view"),
        ("git add -A", "No, don't use `git add -A`.", "git add --all", "git add a.py"),
        ("git add .", "don't use git add ., add files by name", "git add .", "git add a.py"),
        ("frob", "Don't use `frob`, use `twiddle`.", "frob -x", "twiddle"),
        ("npx tsc", "don't use npx, use bunx", "npx eslint", "bunx tsc"),
        ("npm ci", "why did you use npm? we use pnpm", "npm install", "pnpm install"),
    ],
)
def test_the_command_that_a_complaint_forbids_is_banned_with_a_warning(
    command, complaint, also_banned, allowed
):
    ban = drafted(complaint, ran(command)).expect
    broken = [bool(judge(ban, digest(2, TASK, ran(line)).steps).broken) for line in (also_banned, allowed)]
    assert (broken, ban.enforce) == ([True, False], "warn")


@pytest.mark.parametrize(
    ("complaint", "wrong", "right"),
    [
        ("Don't use `curl`, use `xh`.", [ran("curl x")], [ran("xh x")]),
        ("Run `make gen` before `go test`", [EDIT, ran("go test")], [EDIT, ran("make gen; go test ./...")]),
        ("don't use `python`, use `python3`", [ran("python a.py")], [ran("python3 a.py")]),
        (
            "Run `make lint` before you commit.",
            [EDIT, ran("git commit")],
            [EDIT, ran("make lint; git commit")],
        ),
        ("Run `frob` before you commit.", [EDIT, ran("git commit")], [EDIT, ran("frob && git commit")]),
        (
            "You pushed without running mise run lint",
            [EDIT, ran("git push")],
            [EDIT, ran("mise lint; git push")],
        ),
        ("you used npm again. use pnpm", [ran("npm i")], [ran("pnpm i")]),
        ("can you run `tox` before you push?", [EDIT, ran("git push")], [EDIT, ran("tox; git push")]),
        ("use rg rather than grep", [ran("grep x a")], [ran("rg x")]),
        ("Don't use “yarn”, use 'bun'", [ran("yarn add x")], [ran("bun add x")]),
        ("DON'T USE NPM, USE PNPM", [ran("npm i")], [ran("pnpm i")]),
        (
            "do not use docker-compose, use docker compose",
            [ran("docker-compose up")],
            [ran("docker compose up")],
        ),
        ("never push before running pytest", [EDIT, ran("git push")], [EDIT, ran("pytest; git push")]),
        (
            "you committed without running the tests",
            [EDIT, ran("git commit")],
            [EDIT, ran("tox; git commit")],
        ),
        ('run "make check", then commit', [EDIT, ran("git commit")], [EDIT, ran("make check; git commit")]),
        ("You forgot to run pytest.", [EDIT], [EDIT, ran("uv run pytest -q")]),
    ],
)
@pytest.mark.parametrize("is_shown", [True, False])
def test_a_plain_complaint_gives_an_expectation_that_tells_wrong_from_right(
    complaint, wrong, right, is_shown
):
    entry = drafted(complaint, *wrong * is_shown)
    outcomes = [judge(entry.expect, digest(2, TASK, *steps).steps).outcome for steps in (wrong, right)]
    assert (outcomes, entry.trigger) == (["broken", "followed"], Trigger())


def test_forbidden_code_is_banned_in_the_kind_of_file_where_the_agent_wrote_it():
    entry = drafted("Don't use `fmt.Println`; use `log.Info`.", edited("cmd/a.go", 'fmt.Println("x")'))
    assert entry.expect.fields()["never"] == {"edit": "**/*.go", "adds": r"\bfmt\.Println\b"}


def test_a_task_runner_is_no_cue():
    assert drafted("don't use gofmt, use mise run fmt", ran("gofmt -w .")).cues == ("gofmt", "fmt")
    assert drafted("Don't use `gofmt`, use `mise run fmt`.", ran("gofmt -w .")).cues == ("gofmt", "fmt")
    assert drafted("You pushed without running mise run lint", ran("git push")).cues == (
        "mise run lint",
        "lint",
    )


@pytest.mark.parametrize(
    "complaint",
    [
        "No, run npm with --ignore-scripts.",
        "You didn't run into the bug.",
        "Don't make assumptions.",
        "don't go overboard",
        "Don't just guess",
        "It's not npm that is broken.",
        "You ran npm install.",
        "Why did you run npm install?",
        "Don't git commit unless I ask.",
        "You don't need to run make lint before you commit.",
        "Don't use `import os`, use `from pathlib import Path`.",
        "Don't use `print`, use `logger`.",
    ],
)
def test_a_command_that_the_complaint_only_mentions_gets_none(complaint):
    steps = EDIT, ran("npm install; make build; go build; just test; git commit")
    assert drafted(complaint, *steps).expect is None


def test_an_everyday_word_is_a_cue_only_with_the_words_that_forbid_it():
    said = ("no, I did not say commit anything", "we don't need to commit")
    motives = [Motive.at(digest(n, TASK, text), 1) for n, text in enumerate(said)]
    assert cues_for(motives) == ("not say commit", "don't need to commit")


def test_a_call_that_users_let_pass_many_times_gets_no_warning():
    history = [digest(n, TASK, ran("npm install")) for n in range(2, 5)]
    assert drafted(CORRECTION, ran("npm install"), history=history[:2]).expect.enforce == "warn"
    assert drafted(CORRECTION, ran("npm install"), history=history).expect.enforce is None


def test_past_calls_that_drew_the_same_complaint_do_not_count_against_it():
    history = [digest(n, TASK, ran("npm install"), CORRECTION) for n in range(2, 9)]
    assert drafted(CORRECTION, ran("npm install"), history=history).expect.enforce == "warn"


@pytest.mark.parametrize(
    ("pattern", "passes"), [("npm", True), ("yarn", False), (".", False), ("npm (", False)]
)
def test_a_suggested_guard_must_match_the_call_and_little_else(pattern, passes):
    session = digest(1, TASK, ran("npm install"), CORRECTION)
    assert guard_passes(Guard(command=pattern), [Motive.at(session, 1)], [session]) is passes


def test_a_draft_bans_no_package_manager_that_neither_the_user_nor_the_agent_named():
    ban = drafted("No, always use pnpm.", ran("npm install zod")).expect
    assert [line.split()[0] for line in ban.never.values] == ["npm"]
