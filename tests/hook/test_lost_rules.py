"""A tracked rule is enforced only while the rule files say it."""

import json

import pytest

from tests.plain_git import commit_file, write

RULE = "- Use pnpm, not npm.\n"
REVERSED = "- Use npm, not pnpm.\n"
OTHER = "- Keep changes small.\n"


@pytest.fixture
def enforced(ask_hook):
    def enforced():
        reply = ask_hook("PreToolUse", tool_name="Bash", tool_input={"command": "npm install"})
        return "Use pnpm" in json.dumps(reply)

    return enforced


@pytest.fixture
def track(shop, enforced):
    def track(files, *sources, action="block"):
        for name, text in files.items():
            commit_file(shop.path, name, text)
        shop.run("audit", *sources, "--track", "--enforce", action)
        assert enforced()

    return track


@pytest.mark.parametrize("action", ["block", "warn"])
@pytest.mark.parametrize(
    "text",
    [REVERSED, OTHER, "- Use pnpm, not npm, except in legacy/.\n", f"<!--\n{RULE}-->\n", RULE + "\0"],
    ids=["reversed", "removed", "reworded", "commented out", "unreadable"],
)
def test_an_uncommitted_edit_pauses_enforcement_at_once(shop, track, enforced, ask_hook, text, action):
    track({"CLAUDE.md": RULE}, action=action)

    write(shop.path, "CLAUDE.md", text)
    assert not enforced()
    assert "neither counted nor enforced" in ask_hook("SessionStart")["systemMessage"]

    write(shop.path, "CLAUDE.md", RULE)
    assert enforced()


def test_a_rule_is_followed_into_a_new_file_and_paused_when_it_is_reversed_there(
    shop, track, enforced, ask_hook
):
    track({"CLAUDE.md": RULE})
    (shop.path / "CLAUDE.md").unlink()
    assert not enforced()

    write(shop.path, ".claude/rules/packages.md", RULE)
    ask_hook("SessionStart")
    assert enforced()

    write(shop.path, ".claude/rules/packages.md", REVERSED)
    assert not enforced()


@pytest.mark.parametrize(
    ("name", "text"), [("docs/packages.md", REVERSED), ("docs/all.md", OTHER), ("CLAUDE.md", OTHER)]
)
def test_an_included_rule_depends_on_every_file_that_leads_to_it(shop, track, enforced, name, text):
    track({"docs/packages.md": RULE, "docs/all.md": "@packages.md\n", "CLAUDE.md": "@docs/all.md\n"})

    write(shop.path, name, text)
    assert not enforced()

    commit_file(shop.path, name, text)
    assert "lost-rule" in [found["kind"] for found in shop.json("check", "--base", "HEAD~")]


def test_a_copy_in_another_file_does_not_keep_a_reversed_rule_enforced(shop, track, enforced, ask_hook):
    track({"CLAUDE.md": RULE})
    write(shop.path, "AGENTS.md", RULE)
    write(shop.path, "CLAUDE.md", OTHER)
    assert enforced()

    write(shop.path, "CLAUDE.md", REVERSED)
    assert not enforced()
    assert "was reversed at CLAUDE.md:1" in ask_hook("SessionStart")["systemMessage"]


def test_a_branch_that_brings_a_deleted_rule_back_does_not_block_unasked(shop, track, enforced):
    track({"CLAUDE.md": RULE})
    commit_file(shop.path, "CLAUDE.md", OTHER)
    shop.git("checkout", "-qb", "old", "HEAD~")

    assert not enforced()
    assert len(shop.json("approve")) == 1
