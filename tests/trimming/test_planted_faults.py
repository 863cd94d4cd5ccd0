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
    "an include that hides the cost": (
        "warnings",
        "saves nothing",
        moved(WEB, "docs/web.md", left="\n@docs/web.md\n"),
    ),
    "globs in place of paths": (
        "warnings",
        "saves nothing",
        moved(WEB, RULE, scoped("web/**", WEB, "globs")),
    ),
    "a heading that weakens": ("warnings", "Optional", changed("## Data", "## Optional")),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_check_names_the_fault(project, fault):
    where, words, files = FAULTS[fault]
    found = project.check(files, code=int(where in ("lost", "buried")))
    assert any(words in (each if where == "warnings" else each["text"]) for each in found[where]), found
    if where == "warnings" and "saves" in words:
        assert found["tokens"]["after"] >= found["tokens"]["before"]


SOUND = {
    "a section under its own folder": moved(WEB, RULE, scoped("web/**", WEB)),
    "a nested file": moved(WEB, "web/CLAUDE.md"),
    "a page with a pointer": moved(WEB, "docs/moved.md", left=POINTER),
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
