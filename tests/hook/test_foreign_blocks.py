"""A block acts unasked only if it is on the default branch, or was written in this clone."""

import json

import pytest

from tests.plain_git import commit_file, git, write

PATH = "entries/tidy.yaml"
EVERYTHING = {"guard": {"action": "block", "command": "."}}
ONLY_NPM = {"guard": {"action": "block", "command": "npm"}}
BAN = {"expect": {"never": {"run": "ls"}, "enforce": "block"}}
AT_THE_END = {"expect": {"when": {"run": "ls"}, "must": {"run": "make lint"}, "enforce": "warn"}}


def entry(fields, text="Ask before you run things."):
    return json.dumps({"text": text, **fields})


@pytest.fixture
def theirs(shop, tmp_path):
    """Check out the work of another clone, whose user has the same name and address as ours."""

    def theirs(files, *, commands=()):
        other = shop.beside(tmp_path / "theirs")
        shop.git("clone", "-q", ".", str(other.path))
        for path, text in files.items():
            commit_file(other.path, path, text)
        for command in commands:
            other.run(*command)
        shop.git("fetch", "-q", str(other.path), "main:pr")
        shop.git("checkout", "-q", "pr")

    return theirs


@pytest.fixture
def start(ask_hook):
    return lambda: (ask_hook("SessionStart") or {}).get("systemMessage", "")


@pytest.fixture
def stopped(ask_hook):
    """Whether an agent that runs `ls` and then finishes is stopped at either point."""

    def stopped():
        call = ask_hook("PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
        end = ask_hook("Stop", stop_hook_active=False)
        return '"deny"' in json.dumps(call) or bool(end)

    return stopped


def new_blocks(shop):
    return [found["path"] for found in shop.json("check", "--base", "main") if found["kind"] == "new-block"]


@pytest.mark.parametrize("fields", [EVERYTHING, BAN, AT_THE_END])
def test_a_block_from_a_branch_waits_for_one_command(shop, theirs, start, stopped, fields):
    theirs({PATH: entry(fields)})

    assert "`rematch approve tidy`" in start()
    assert not stopped()
    assert new_blocks(shop) == [PATH]
    assert "not on the default branch" in shop.run("approve", "tidy", "--yes").stdout
    assert stopped()


def test_a_warning_from_a_branch_needs_no_approval(shop, theirs, start, ask_hook):
    theirs({PATH: entry({"guard": {"command": "."}})})

    assert start() == ""
    assert "let that call run" in str(ask_hook("PreToolUse", tool_name="Bash", tool_input={"command": "ls"}))
    assert new_blocks(shop) == []


@pytest.mark.parametrize(
    "before",
    [
        ONLY_NPM,
        {"guard": {"command": "."}},
        EVERYTHING | {"branch": "release"},
        EVERYTHING | {"families": ["gpt"]},
        EVERYTHING | {"source": "model"},
    ],
)
def test_a_block_that_a_branch_widens_waits(shop, theirs, start, stopped, before):
    commit_file(shop.path, PATH, entry(before))
    theirs({PATH: entry(EVERYTHING)})

    assert "rematch approve tidy" in start()
    assert not stopped()
    assert new_blocks(shop) == [PATH]


def test_a_block_that_a_branch_revives_waits(shop, theirs, start, stopped):
    commit_file(shop.path, PATH, entry(EVERYTHING))
    shop.run("retire", "tidy")
    shop.wait(days=2)
    theirs({}, commands=[("revive", "tidy")])

    assert "rematch approve tidy" in start()
    assert not stopped()
    assert new_blocks(shop) == [PATH]

    shop.git("checkout", "-qb", "mine", "main")
    shop.run("revive", "tidy")
    assert stopped()


def test_a_policy_that_points_at_other_entries_activates_no_block(shop, theirs, start, stopped):
    commit_file(shop.path, "examples/tidy.yaml", entry(EVERYTHING))
    theirs({".rematch/policy.yaml": "entries_dir: examples\n"})

    assert "rematch approve tidy" in start()
    assert not stopped()


def test_the_default_branchs_block_still_acts_where_a_branch_rewords_it(shop, theirs, start, stopped):
    commit_file(shop.path, PATH, entry(EVERYTHING))
    theirs({PATH: entry(EVERYTHING, "Please ask first.")})

    assert start() == ""
    assert stopped()
    assert new_blocks(shop) == []


def test_the_wait_ends_when_the_remotes_default_branch_has_the_block(shop, theirs, start, stopped):
    theirs({PATH: entry(EVERYTHING)})
    shop.git("update-ref", "refs/remotes/origin/production", "main")
    shop.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/production")
    shop.git("update-ref", "refs/remotes/fork/production", "pr")
    shop.git("update-ref", "refs/remotes/origin/main", "pr")
    start()
    assert not stopped()

    shop.git("update-ref", "refs/remotes/origin/production", "pr")
    assert stopped()


@pytest.mark.parametrize(
    "commands",
    [
        ["checkout --detach"],
        ["commit --amend -m Mine"],
        ["checkout -b mine main", "merge --squash pr", "commit -m Mine"],
        ["checkout -b mine main", "commit --allow-empty -m Mine", "cherry-pick pr"],
        ["checkout main", "checkout pr -- entries"],
        ["reset --soft main"],
    ],
)
def test_moving_their_commit_around_does_not_make_the_block_ours(shop, theirs, start, stopped, commands):
    theirs({PATH: entry(EVERYTHING)})
    for command in commands:
        shop.git(*command.split())

    assert "rematch approve tidy" in start()
    assert not stopped()


def test_rewording_their_entry_does_not_make_the_block_ours(shop, theirs, start, stopped):
    theirs({PATH: entry(EVERYTHING)})
    commit_file(shop.path, PATH, entry(EVERYTHING, "Please ask first."))
    start()

    assert not stopped()


def test_our_own_block_acts_uncommitted_committed_rebased_and_in_another_worktree(shop, start, stopped):
    shop.git("checkout", "-qb", "mine")
    write(shop.path, PATH, entry(EVERYTHING))
    assert (start(), stopped()) == ("", True)

    commit_file(shop.path, PATH, entry(EVERYTHING))
    shop.git("checkout", "-q", "main")
    commit_file(shop.path, "other.txt", "other\n")
    shop.git("rebase", "main", "mine")
    assert (start(), stopped()) == ("", True)

    second = shop.beside(shop.path.parent / "second")
    git(shop.path, "worktree", "add", "--detach", second.path)
    assert second.json("approve") == []


def test_a_block_that_we_add_with_a_command_acts_on_their_branch(shop, theirs, start, stopped):
    theirs({PATH: entry({"expect": {"never": {"run": "ls"}}})})
    shop.run("edit", "tidy", "--enforce", "block")

    assert (start(), stopped()) == ("", True)


def test_one_approval_covers_the_script_too_and_outlasts_the_merge(shop, theirs, start, stopped):
    theirs({PATH: entry(EVERYTHING | {"source": "model", "script": "git tag next"})})
    start()
    shop.run("approve", "tidy", "--yes")
    assert stopped()

    shop.git("branch", "-f", "main", "pr")
    assert shop.json("approve") == []
