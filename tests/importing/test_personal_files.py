"""No rule from a personal file gets into an entry, unless the user asks for it."""

import pytest

from tests.plain_git import commit_file, write

SHARED = "- Database migrations must be reversible.\n"
PERSONAL = "- Never run `npm install`; use `pnpm install` instead.\n"
SKILL = "---\ndescription: Book my dentist.\n---\nCall her on Mondays.\n"


def sources(shop, *names):
    return [lesson["source"] for lesson in shop.json("import", *names)["lessons"]]


@pytest.mark.parametrize(
    ("name", "text", "ignored"),
    [
        ("CLAUDE.local.md", PERSONAL, "CLAUDE.local.md"),
        ("CLAUDE.local.md", PERSONAL, ""),
        ("AGENTS.override.md", PERSONAL, ""),
        ("notes/mine.md", PERSONAL, "notes"),
        (".cursor/rules/mine.mdc", PERSONAL, ".cursor"),
        (".claude/skills/dentist/SKILL.md", SKILL, ".claude"),
    ],
)
def test_a_personal_file_is_imported_only_by_its_path(shop, name, text, ignored):
    commit_file(shop.path, "CLAUDE.md", f"{SHARED}\n@notes/mine.md\n")
    write(shop.path, ".gitignore", ignored)
    write(shop.path, name, text)

    assert f"Left out {name}" in shop.run("import").stderr
    assert {*sources(shop), *sources(shop, "claude-md"), *sources(shop, ".")} == {"CLAUDE.md"}
    assert sources(shop, name) == [name]


def test_a_link_to_a_personal_file_is_personal(shop, tmp_path):
    write(tmp_path, "mine.md", PERSONAL)
    (shop.path / "CLAUDE.md").symlink_to(tmp_path / "mine.md")
    assert sources(shop) == []


def test_a_rule_in_a_local_file_can_be_tracked_only_once_git_has_the_file(shop):
    write(shop.path, "CLAUDE.local.md", PERSONAL)
    shop.run("audit", "--track", code=1)
    assert shop.json("ls") == []

    shop.git("add", "CLAUDE.local.md")
    assert [row["outcome"] for row in shop.json("audit", "--track")] == ["tracked"]
