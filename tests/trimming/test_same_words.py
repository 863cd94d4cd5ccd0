"""Which edits are moves or repeats, although they look like something else, and the other way round."""

import pytest

from tests.trimming.project import MOCKS, RULES, scoped, without
from tests.trimming.test_check import have_sessions

POINTER = "\nBefore you write tests, read `docs/tests.md`.\n"
FACT = "The shop sells hats."


@pytest.mark.parametrize("mention", ["", "\nGemini has `GEMINI.md`.\n"])
def test_a_copy_in_another_agents_file_excuses_no_deletion(project, mention):
    project.commit({"CLAUDE.md": RULES + mention, "GEMINI.md": f"{FACT}\n\n{MOCKS}\n"})
    found = project.check({"CLAUDE.md": without(FACT, without(MOCKS)) + mention}, code=1)
    assert [each["text"] for each in found["lost"] + found["buried"]] == [MOCKS]
    assert [(each["text"], each["why"]) for each in found["removed"]] == [(FACT, "description")]


@pytest.mark.parametrize(
    "name, text, left",
    [("docs/tests.md", MOCKS, POINTER), (".claude/rules/api.md", scoped("api/**", MOCKS), "")],
)
def test_a_deletion_whose_copy_arrives_later_is_a_move(project, name, text, left):
    project.commit({name: text})
    found = project.check({"CLAUDE.md": without(MOCKS) + left})
    assert (found["removed"], [move["to"] for move in found["moved"]]) == ([], [name])


def test_a_repeat_that_a_teammates_host_does_not_get_is_worth_a_look(project):
    project.commit({"CLAUDE.md": None, "AGENTS.md": RULES, ".omp/RULES.md": MOCKS})
    have_sessions(project.shop, [("read", "api/main.py")])
    found = project.check({"AGENTS.md": without(MOCKS)})
    assert [each["why"] for each in found["removed"]] == ["repeat"]
    assert "A teammate who uses Codex would no longer get" in found["warnings"][0]


def test_a_stale_line_may_go_although_an_unread_file_has_it_too(project):
    stale = "Always update `api/old.py` too.\n"
    project.commit({"api/old.py": "", "CLAUDE.md": f"{stale}\n{RULES}", "GEMINI.md": stale})
    project.commit({"api/old.py": None})
    assert [each["why"] for each in project.check({"CLAUDE.md": RULES})["removed"]] == ["stale"]


@pytest.mark.parametrize(
    "old, new, is_reworded",
    [
        ("[it](api/main.py)", "[it](../api/main.py)", False),
        ("[`api/main.py`](api/main.py#L3)", "[`../api/main.py`](../api/main.py#L3)", False),
        ("[api/main.py](api/main.py)", "[api/main.py](../api/main.py)", False),
        ("[it](#data)", "[it](../CLAUDE.md#data)", False),
        ("[it](api/main.py)", "[it](../web/page.tsx)", True),
        ("[it](api/main.py#L3)", "[it](../api/main.py#L4)", True),
        ("*.lock", ".lock", True),
        ("src/**/a and lib/*", "src/*/a and lib/*", True),
        ("test_* names", "test_ names", True),
        ("_private names", "private names", True),
        ("**this** and _that `one`_", "this and *that `one`*", False),
    ],
)
def test_mended_links_and_emphasis_are_no_rewording_but_other_targets_and_stars_are(
    project, old, new, is_reworded
):
    project.commit({"CLAUDE.md": f"Always look at {old} with great care.\n"})
    found = project.check({"CLAUDE.md": POINTER, "docs/tests.md": f"Always look at {new} with great care.\n"})
    assert bool(found["reworded"]) == is_reworded
    assert [each["text"] for each in found["added"]] == [POINTER.strip()]


@pytest.mark.parametrize(
    "lead, is_reworded", [("Design guardrails:", False), ("In unit tests:", True), ("Optional ideas:", True)]
)
def test_an_item_that_left_its_lead_in_is_reworded_only_if_that_bore_on_it(project, lead, is_reworded):
    project.commit({"CLAUDE.md": f"{lead}\n\n- Keep it small.\n- {MOCKS}\n"})
    edit = {"CLAUDE.md": f"{lead}\n\n- Keep it small.\n{POINTER}", "docs/tests.md": f"- {MOCKS}\n"}
    assert bool(project.check(edit)["reworded"]) == is_reworded
    text = project.shop.run("trim", "--check").stdout
    assert (f"- (under “{lead}”)" if is_reworded else f'went from "{lead}" to no lead-in') in text


def test_files_that_a_skill_names_are_not_cut_off_when_its_pointer_moves(project):
    skill = "---\ndescription: Setup.\ndisable-model-invocation: true\n---\nFill in [this](form.md).\n"
    listed = "The steps are in `.claude/skills/setup/SKILL.md`.\n"
    folder = ".claude/skills/setup"
    project.commit({"CLAUDE.md": listed, f"{folder}/SKILL.md": skill, f"{folder}/form.md": "Name:"})
    assert project.check({"CLAUDE.md": POINTER, "docs/tests.md": listed})["warnings"] == []


@pytest.mark.parametrize(
    "rule",
    [
        "Start every task with `git fetch origin`.",
        "Every merge to `main` requires a green build.",
        "Do not locally merge branches.",
        "A manual test is blocking before a branch is ready for review.",
    ],
)
def test_a_gate_in_other_words_can_be_neither_deleted_nor_moved(project, rule):
    project.commit({"CLAUDE.md": f"{rule}\n"})
    assert project.check({"CLAUDE.md": ""}, code=1)["lost"]
    assert project.check({"CLAUDE.md": POINTER, "docs/tests.md": rule}, code=1)["buried"]


def test_trim_gives_the_line_of_a_stale_name_and_not_the_start_of_its_rule(project):
    rule = "Before you finish, run:\n\n```sh\nmake lint\npython api/old.py\n```\n"
    project.commit({"api/old.py": "", "CLAUDE.md": f"{rule}\n{RULES}"})
    project.commit({"api/old.py": None})
    assert "CLAUDE.md:5 " in project.shop.run("trim").stdout.replace("`", "")
