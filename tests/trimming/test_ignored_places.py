"""Text that moves to a place which Git ignores."""

import pytest

from tests.trimming.project import MOCKS, RULES, without
from tests.trimming.test_survey import FACTS

IGNORED = {".gitignore": "private/\n.claude\ndocs/\nnotes.md\n"}
SKILL = f"---\nname: tests\ndescription: Use it when you write tests.\n---\n\n{MOCKS}\n"


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        (".claude/rules/tests.md", MOCKS, 2),
        (".claude/skills/tests/SKILL.md", SKILL, 2),
        ("docs/tests.md", MOCKS, 3),
        ("docs/agents/tests.md", MOCKS, 3),
        ("api/notes.md", MOCKS, 4),
    ],
)
def test_the_check_names_the_cause_and_a_fix_that_works(project, name, text, line):
    project.commit(IGNORED)
    rules = f"{without(MOCKS)}\nBefore you write tests, read `{name}`.\n"
    found = project.check({"CLAUDE.md": rules, name: text}, code=1)
    assert (found["lost"], [each["to"] for each in found["buried"]]) == ([], [name])
    said = " ".join(project.shop.run("trim", "--check", code=1).stdout.split())
    assert f"`{name}` is ignored by `.gitignore:{line}`" in said and "`git add -f FILE`" in said
    project.shop.git("add", "-f", name)
    assert project.check({})["ignored_files"] == []


def test_an_ignored_backup_changes_neither_a_rewording_nor_a_removal(project):
    rules = RULES.replace("The shop sells hats.\n", "").replace("database in tests", "database in any tests")
    found = project.check({"CLAUDE.md": rules, "private/backup.md": RULES})
    assert [len(found[key]) for key in ("reworded", "removed", "moved", "ignored_files")] == [1, 1, 0, 0]


def test_a_deleted_instruction_is_lost_although_a_private_note_has_it(project):
    project.commit(IGNORED)
    found = project.check({"CLAUDE.md": without(MOCKS), "private/acme.md": RULES}, code=1)
    assert ([each["text"] for each in found["lost"]], found["moved"]) == ([MOCKS], [])
    accept = f"{found['lost'][0]['id']}=We have no database."
    assert (
        "acme" not in project.shop.run("trim", "--check", "--accept", accept, "--format", "markdown").stdout
    )


def test_an_ignored_skill_needs_no_pointer(project):
    project.commit(IGNORED)
    found = project.check({"CLAUDE.md": without(MOCKS), ".claude/skills/tests/SKILL.md": SKILL}, code=1)
    assert [each["to"] for each in found["ignored_files"]] == [".claude/skills/tests/SKILL.md"]
    accept = f"{found['buried'][0]['id']}=Only I need it."
    text = project.shop.run("trim", "--check", "--accept", accept, "--format", "markdown").stdout
    assert "Only I need it" in text and ".claude/skills" not in text


def test_a_relative_link_names_an_ignored_page(project):
    project.commit({**IGNORED, "CLAUDE.md": without(MOCKS), "api/CLAUDE.md": f"{MOCKS}\n"})
    found = project.check({"api/CLAUDE.md": "Read [this](notes.md) first.\n", "api/notes.md": MOCKS}, code=1)
    assert [each["to"] for each in found["ignored_files"]] == ["api/notes.md"]


def test_the_survey_names_ignored_places_and_suggests_another(project):
    project.commit({"CLAUDE.md": f"## The frontend (`web/`)\n\n{FACTS}"})
    assert "Git ignores" not in project.shop.run("trim").stdout
    project.commit(IGNORED)
    said = " ".join(project.shop.run("trim").stdout.split())
    assert "a nested CLAUDE.md for web/**" in said
    assert "`.claude/rules/` is ignored by `.gitignore:2`" in said and "`docs/` is ignored by" in said
