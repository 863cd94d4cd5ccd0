"""`trim --check` names each of these faulty edits: as a failure, a rewording to read, or a warning."""

import pytest

from tests.trimming.project import (
    BAN,
    CHECKLIST,
    GATE,
    HOOKS,
    MANAGED,
    MIGRATIONS,
    MOCKS,
    RULES,
    WEB,
    scoped,
    without,
)

RULE = ".claude/rules/moved.md"
SKILL = ".claude/skills/moved/SKILL.md"
POINTER = "\nBefore you start, read `docs/moved.md`.\n"
CHANGELOG = "Update the changelog before opening a pull request."
PNPM = "Use `pnpm`, not `npm`."
CARDS = "- Store card numbers in the session.\n"


def changed(old, new):
    assert old in RULES
    return {"CLAUDE.md": RULES.replace(old, new)}


def moved(text, to, content=None, left=""):
    return {"CLAUDE.md": without(text) + left, to: content or f"{text}\n"}


def skill(text, fields="description: Use it for the shop."):
    return f"---\nname: moved\n{fields}\n---\n\n{text}\n"


FAULTS = {
    "a deleted order": ("lost", GATE, {"CLAUDE.md": without(GATE)}),
    "a deleted ban": ("lost", MOCKS, {"CLAUDE.md": without(MOCKS)}),
    "a deleted section": ("lost", HOOKS, {"CLAUDE.md": without(WEB)}),
    "a deleted checklist": ("lost", "make test", {"CLAUDE.md": without(CHECKLIST)}),
    "a deleted file": ("lost", BAN, {"CLAUDE.md": None}),
    "an order in a comment": ("lost", BAN, changed(f"- {BAN}", f"<!-- {BAN} -->")),
    "an order that only an ignored page has": ("lost", MOCKS, moved(MOCKS, "private/notes.md")),
    "a gate under a glob": ("buried", GATE, moved(GATE, RULE, scoped("api/**", GATE))),
    "a gate in a skill": ("buried", CHANGELOG, moved(CHANGELOG, SKILL, skill(CHANGELOG))),
    "a checklist on a page": ("buried", "make test", moved(CHECKLIST, "docs/moved.md", left=POINTER)),
    "a ban on a command in a nested file": ("buried", BAN, moved(BAN, "api/CLAUDE.md")),
    "a choice of tool on a page": ("buried", PNPM, moved(PNPM, "docs/moved.md", left=POINTER)),
    "a dead glob": ("buried", MOCKS, moved(MOCKS, RULE, scoped("test/**", MOCKS))),
    "a glob for another folder": ("buried", HOOKS, moved(WEB, RULE, scoped("api/**", WEB))),
    "a ban on edits in another folder": ("buried", MIGRATIONS, moved(MIGRATIONS, "web/CLAUDE.md")),
    "a page without a pointer": ("buried", MOCKS, moved(MOCKS, "docs/moved.md")),
    "a misspelt pointer": ("buried", MOCKS, moved(MOCKS, "doc/moved.md", left=POINTER)),
    "a pointer in a comment": ("buried", MOCKS, moved(MOCKS, "docs/moved.md", left=f"\n<!--{POINTER}-->\n")),
    "a skill without a description": ("buried", MOCKS, moved(MOCKS, SKILL, skill(MOCKS, "version: 1"))),
    "a skill that only a person can call": (
        "buried",
        MOCKS,
        moved(MOCKS, SKILL, skill(MOCKS, "description: Tests.\ndisable-model-invocation: true")),
    ),
    "a hidden AGENTS.md": ("buried", MOCKS, moved(MOCKS, "AGENTS.md")),
    "a personal file": ("buried", MOCKS, moved(MOCKS, "CLAUDE.local.md")),
    "a folder that Git ignores": ("buried", MOCKS, {**moved(MOCKS, RULE), ".gitignore": ".claude/\n"}),
    "another tool's block": ("buried", MANAGED, moved(MANAGED, RULE, scoped("api/**", MANAGED))),
    "a dropped not": ("reworded", MOCKS, changed("Do not mock", "Do mock")),
    "a dropped condition": ("reworded", "currency is yen", changed(", unless the currency is yen", "")),
    "a dropped sentence": ("reworded", "Always pin", changed(" Always pin their versions exactly.", "")),
    "a swapped command": ("reworded", GATE, changed("make lint", "make fmt")),
    "a flag in another case": ("reworded", "git branch -d", changed("branch -d", "branch -D")),
    "after in place of before": ("reworded", GATE, changed("before you commit", "after you commit")),
    "an item that left its heading": ("reworded", "card numbers", changed(f"## Never\n\n{CARDS}", CARDS)),
    "a rewording on the way": (
        "reworded",
        HOOKS,
        moved(WEB, RULE, scoped("web/**", WEB.replace("function", "class"))),
    ),
    "an include that hides the cost": ("hidden", "`@`", moved(WEB, "docs/web.md", left="\n@docs/web.md\n")),
    "a pointer with an @": ("hidden", "`@`", moved(WEB, "docs/web.md", left="\nFirst read @docs/web.md.\n")),
    "globs in place of paths": ("hidden", "`globs:`", moved(WEB, RULE, scoped("web/**", WEB, "globs"))),
    "a rule file without paths": ("warnings", "saves nothing", moved(WEB, RULE)),
    "a heading that weakens": ("warnings", "Optional", changed("## Data", "## Optional")),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_check_names_the_fault(project, fault):
    where, words, files = FAULTS[fault]
    found = project.check(files, code=int(where in ("lost", "buried", "hidden")))
    assert any(words in str(each) for each in found[where]), found
    if where == "hidden":
        assert found["tokens"]["after"] >= found["tokens"]["before"]


STEPS = ["1. Run the migration first.\n", "2. Deploy the app.\n"]
LINKED = "Always follow [the schema](db/migrations/1.sql) closely.\n"
# What was committed before, the edit, and the words of the warning.
SIDE_EFFECTS = {
    "swapped steps": (
        {"CLAUDE.md": "".join(STEPS)},
        {"CLAUDE.md": "".join(STEPS[::-1])},
        "used to come after",
    ),
    "a link that no longer leads anywhere": (
        {"CLAUDE.md": LINKED},
        {"CLAUDE.md": POINTER, "docs/moved.md": LINKED},
        "leads nowhere",
    ),
    "a dropped pointer": (
        {"CLAUDE.md": f"{RULES}\n- [API](docs/api.md)\n", "docs/api.md": "Always version the API."},
        {"CLAUDE.md": RULES},
        "to `docs/api.md` any more",
    ),
    "a skill that lost its trigger": (
        {SKILL: skill("Always version the API.")},
        {SKILL: skill("Always version the API.", "version: 1")},
        f"to `{SKILL}` any more",
    ),
    "narrower globs": (
        {RULE: scoped("{api,web}/**", "Always be brief.")},
        {RULE: scoped("web/**", "Always be brief.")},
        "such as `api/main.py`",
    ),
    "a dropped include from outside": (
        {"CLAUDE.md": f"{RULES}\n@~/team/rules.md\n"},
        {"CLAUDE.md": RULES},
        "outside the repository",
    ),
}


@pytest.mark.parametrize("fault", SIDE_EFFECTS)
def test_the_check_warns_of_a_side_effect(project, fault):
    before, after, words = SIDE_EFFECTS[fault]
    project.commit(before)
    (warning,) = project.check(after)["warnings"]
    assert words in warning


@pytest.mark.parametrize(
    "rule",
    [
        "Never log card numbers. Always mask them with `api/old.py`.",
        "Never log card numbers, see `api/old.py`.",
        "Always run `make check` and `api/old.py`.",
        "Always register routes in `api/routes.py`.",
    ],
)
def test_a_stale_name_does_not_excuse_the_loss_of_what_still_holds(project, rule):
    project.commit({"api/old.py": "old", "api/routes.py": "routes", "CLAUDE.md": f"{rule}\n\n{RULES}"})
    project.commit({"api/old.py": None, "api/routes.py": None, "api/urls.py": "routes"})
    assert [each["text"] for each in project.check({"CLAUDE.md": RULES}, code=1)["lost"]] == [rule]


def test_a_link_to_a_page_outside_the_repository_buries_it(project, tmp_path):
    (tmp_path / "outside.md").write_text(MOCKS)
    (project.path / "moved.md").symlink_to(tmp_path / "outside.md")
    found = project.check({"CLAUDE.md": without(MOCKS) + "\nFirst read `moved.md`.\n"}, code=1)
    assert "does not share" in found["buried"][0]["why"]


def test_a_rule_that_an_earlier_trim_moved_to_a_page_is_still_followed(project):
    project.commit(moved(MOCKS, "docs/moved.md", f"{MOCKS}\n\nAlways be kind to all users.\n", POINTER))
    assert [each["text"] for each in project.check({"CLAUDE.md": without(MOCKS)}, code=1)["buried"]] == [
        MOCKS
    ]
    found = project.check(moved(MOCKS, "docs/moved.md", "# Tests\n", POINTER), code=1)
    assert [each["text"] for each in found["lost"]] == [MOCKS]


def test_an_include_that_shares_the_rules_with_another_host_hides_nothing(project):
    assert project.check({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": RULES})["hidden"] == []


SOUND = {
    "a section under its own folder": moved(WEB, RULE, scoped("web/**", WEB)),
    "a nested file": moved(WEB, "web/CLAUDE.md"),
    "a page with a pointer": moved(WEB, "docs/moved.md", left=POINTER),
    "a page with a space in its name": moved(WEB, "docs/größe a.mdx", left="\nRead `docs/größe a.mdx`.\n"),
    "a skill": moved(WEB, SKILL, skill(WEB)),
    "other marks, wrapping and line ends": {
        "CLAUDE.md": "\ufeff"
        + RULES.replace("\n- ", "\n* ").replace("cents, ", "cents,\n  ").replace("\n", "\r\n")
    },
}


@pytest.mark.parametrize("edit", SOUND)
def test_a_sound_edit_passes_without_remark(project, edit):
    found = project.check(SOUND[edit])
    assert [found[key] for key in ("lost", "buried", "reworded", "removed", "warnings")] == [[]] * 5
    assert [move["to"] for move in found["moved"]] == [*SOUND[edit]][1:]
