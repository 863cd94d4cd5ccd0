"""What a maintainer reads in the pull request."""

import re

import pytest

from tests.trimming.project import MOCKS, RULES, WEB, scoped, without
from tests.trimming.test_check import have_sessions

POINTER = "For query examples, read `docs/data.md`."


def text_of(project, files):
    project.edit(files)
    return project.shop.run("trim", "--check", "--format", "markdown").stdout


def part(text, title):
    return text.split(f"\n## {title}")[1].split("\n## ")[0]


def test_an_order_on_a_page_is_listed_beside_the_new_pointer(project):
    old = "\nThe tables are in `docs/data.md`.\n"
    project.commit({"CLAUDE.md": RULES + old, "docs/data.md": "# Data\n"})
    text = text_of(project, {"CLAUDE.md": f"{without(MOCKS)}{old}\n{POINTER}\n", "docs/data.md": MOCKS})
    listed = part(text, "Instructions that now depend on a pointer")
    assert f"The pointer: “{POINTER}”\n\n- `docs/data.md:1` “{MOCKS}”" in listed
    assert "cannot tell whether agents will follow the pointers to 1 instruction" in text
    assert POINTER in part(text, "Added")
    assert "No new line" not in text


def test_a_pointer_in_a_table_is_quoted_without_its_markup(project):
    table = "\n| If you | Read |\n|---|---|\n| **write** tests | [docs/data.md](docs/data.md) |\n"
    text = text_of(project, {"CLAUDE.md": without(MOCKS) + table, "docs/data.md": MOCKS})
    assert "The pointer: “write tests → `docs/data.md`”" in text
    assert "\\" not in text


def test_the_counts_are_those_of_the_lists(project):
    rules = RULES.replace("sells hats", "sells caps").replace(" Always pin their versions exactly.", "")
    text = text_of(project, {"CLAUDE.md": without(WEB, rules), "web/CLAUDE.md": WEB})
    assert "Passages: 2 moved word for word, 1 reworded, 1 partly deleted." in text
    assert "+ The shop sells caps." in part(text, "Reworded")
    assert "+ Ask the owner about new dependencies.\n" in part(text, "Partly deleted")
    assert "depend on a pointer" not in text


def test_it_says_that_another_host_relies_on_pointers_and_had_cut_the_file(project):
    filler = "\n## Notes\n\n" + "some filler\n" * 3000
    project.commit({"CLAUDE.md": None, "AGENTS.md": RULES + filler})
    have_sessions(project.shop, [("read", "api/main.py")])
    left = without(WEB) + "\nFor the site, read `.omp/rules/web.md`.\n"
    text = text_of(project, {"AGENTS.md": left, ".omp/rules/web.md": scoped("web/**", WEB, "globs")})
    assert "Codex does not load `.omp/rules/web.md` by itself." in text
    assert "Codex has a size limit, and did not read the end of `AGENTS.md`" in text


@pytest.mark.parametrize("gap", ["", "\n"])
def test_it_says_that_a_host_now_gets_a_file_and_what_that_costs(project, gap):
    project.commit({"CLAUDE.md": "The shop has its rules elsewhere.\n", "AGENTS.md": WEB})
    edit = {"CLAUDE.md": f"The shop has its rules elsewhere.\n{gap}@AGENTS.md\n"}
    text = text_of(project, edit)
    assert text.startswith("# Have Claude Code load AGENTS.md\n")
    said = "gives Claude Code the 2 instructions in `AGENTS.md`, a file that it did not load before."
    cost = int(re.search(rf"{said} That costs about (\d+) tokens in every session", text)[1])
    tokens = project.check(edit)["hosts"]["claude-code"]
    assert 0 <= tokens["after"] - tokens["before"] - cost < 10  # the include itself costs the rest
    assert "Codex" not in text and "Reworded" not in text


def test_a_trim_of_a_file_that_a_host_only_now_loads_is_judged_for_that_host_too(project):
    project.commit({"CLAUDE.md": "The shop has its rules elsewhere.\n", "AGENTS.md": RULES})
    edit = {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": f"{without(MOCKS)}\n{POINTER}\n", "docs/data.md": MOCKS}
    assert project.check(edit)["moved"][0]["arrives"] == {"claude-code": "link", "codex": "link"}
