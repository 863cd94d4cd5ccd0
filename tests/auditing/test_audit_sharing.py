"""The audit's Markdown and web page hold only what the team can read in Git, unless the user asks."""

import pytest

from tests.auditing.test_audit_findings import BREAKS, LINT, work, write_rules

PERSONAL = "# Zanzibar\n- Never run `ssh bastion`.\n- My login is walrus.\n- Read @~/narwhal.md\n"
PRIVATE_WORDS = ("Zanzibar", "bastion", "walrus", "narwhal", "okapi")
MARKDOWN = ("--format", "markdown")


def found_in(text):
    return [word for word in PRIVATE_WORDS if word in text]


def test_shared_output_quotes_no_transcript_and_no_ignored_file(shop):
    (shop.path / ".gitignore").write_text("CLAUDE.local.md\n")
    write_rules(shop, LINT)
    (shop.path / "CLAUDE.local.md").write_text(PERSONAL)
    work(shop, *[["@okapi.py", "ssh bastion", "git commit -m okapi"]] * 4)
    team, personal = (rule["id"] for rule in shop.json("audit")["rules"][:2])
    for command in (
        ("audit", *MARKDOWN),
        ("audit", "--explain", *MARKDOWN),
        ("audit", "--rule", team, *MARKDOWN),
        ("report", "--html", "-"),
    ):
        text = shop.run(*command).stdout
        assert found_in(text) == []
        assert "make lint" in text and "in 4 of 4 sessions" in text and "--include-private" in text
    assert found_in(shop.run("audit", "--rule", personal, *MARKDOWN).stdout) == []
    assert found_in(shop.run("report", *MARKDOWN).stdout) == []
    for flags in ((), (*MARKDOWN, "--include-private")):
        assert found_in(shop.run("audit", "--all", *flags).stdout) == [*PRIVATE_WORDS]


def test_a_file_is_shared_as_soon_as_git_tracks_it(shop):
    (shop.path / "AGENTS.md").write_text("- My login is walrus.\n")
    assert found_in(shop.run("audit", "--all", *MARKDOWN).stdout) == []
    shop.git("add", "AGENTS.md")
    assert found_in(shop.run("audit", "--all", *MARKDOWN).stdout) == ["walrus"]


def test_a_tracked_link_does_not_share_an_ignored_file(shop):
    (shop.path / ".gitignore").write_text("mine.md\n")
    (shop.path / "mine.md").write_text("- My login is walrus.\n")
    (shop.path / "AGENTS.md").symlink_to("mine.md")
    shop.git("add", "AGENTS.md")
    assert found_in(shop.run("audit", "--all").stdout) == ["walrus"]
    assert found_in(shop.run("audit", "--all", *MARKDOWN).stdout) == []


@pytest.fixture
def namesake(shop, tmp_path):
    """A file outside the repository that has the name of a tracked one."""
    write_rules(shop, LINT)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/AGENTS.md").write_text("- Never run `ssh bastion`.\n")
    return str(tmp_path / "mine/AGENTS.md")


def test_a_file_from_elsewhere_is_private_whatever_its_name(shop, namesake):
    assert found_in(shop.run("audit", namesake, "--all").stdout) == ["bastion"]
    assert found_in(shop.run("audit", namesake, "--all", *MARKDOWN).stdout) == []


def test_a_file_from_elsewhere_cannot_be_tracked_whatever_its_name(shop, namesake):
    rule = shop.json("audit", namesake)["rules"][0]["id"]
    assert "an entry would publish it" in shop.run("audit", namesake, "--track", rule, code=1).stderr


def test_a_private_copy_does_not_hide_the_teams_rule(shop):
    (shop.path / "a.md").write_text(LINT)
    write_rules(shop, LINT, "b.md")
    work(shop, *[BREAKS] * 4)
    assert "## Ignored: b.md" in shop.run("audit", "a.md", "b.md", *MARKDOWN).stdout
