"""A code block of which a part stays and a part moves."""

import pytest

from tests.auditing.test_audit_findings import work

BUILD = "make build  # compile the whole shop\nmake test  # run all of the tests\n"
TOOL = "# The shop's own tool\n" + "".join(f"hats show part{n}  # prints that part\n" for n in range(20))
POINTER = "\nBefore you run `hats`, read `docs/cli.md`.\n"


def block(code, heading="Commands"):
    return f"## {heading}\n\n```sh\n{code}```\n"


def split(stays, moves):
    return {"CLAUDE.md": block(stays) + POINTER, "docs/cli.md": block(moves)}


@pytest.mark.parametrize("stays", [BUILD, "make test\n"])
def test_a_split_is_a_move_of_the_part_that_left(project, stays):
    project.commit({"CLAUDE.md": block(f"{stays}\n{TOOL}")})
    found = project.check(split(stays, TOOL))
    assert (found["reworded"], [each["text"] for each in found["added"]]) == ([], [POINTER.strip()])
    assert [move["to"] for move in found["moved"]] == ["docs/cli.md"]
    project.commit({})
    assert "1 rule added, 1 rule moved to other files:" in project.shop.run("check", "--base", "HEAD~").stdout


def test_only_the_part_that_moved_is_counted(project):
    project.commit({"CLAUDE.md": None, "AGENTS.md": block(BUILD + TOOL)})
    work(project.shop, ["make test"], ["make build"], ["hats show part3"])
    (tool,) = project.check({"AGENTS.md": block(BUILD) + POINTER, "docs/cli.md": block(TOOL)})["moved"]
    (build,) = project.check({"AGENTS.md": block(TOOL) + POINTER, "docs/cli.md": block(BUILD)})["moved"]
    assert (tool["uses"], build["uses"]) == (1, 2)
    assert tool["tokens"] > 5 * build["tokens"]


def test_each_file_that_got_a_part_is_listed(project):
    project.commit({"CLAUDE.md": block(BUILD + TOOL)})
    pointers = f"{POINTER}\nTo build, read `docs/make.md`.\n"
    found = project.check({"CLAUDE.md": pointers, "docs/cli.md": block(TOOL), "docs/make.md": block(BUILD)})
    assert {move["to"] for move in found["moved"]} == {"docs/cli.md", "docs/make.md"}


def test_a_split_with_an_edit_shows_only_the_edited_line(project):
    project.commit({"CLAUDE.md": block(BUILD + TOOL)})
    project.edit(split(BUILD, TOOL.replace("part7 ", "part7 --all ")))
    lines = (
        project.shop.run("trim", "--check", "--format", "markdown").stdout.split("```diff")[1].split("```")[0]
    )
    assert [line for line in lines.splitlines() if line.startswith(("-", "+"))] == [
        "- hats show part7 # prints that part",
        "+ hats show part7 --all # prints that part",
    ]


def test_a_comment_that_is_cut_from_its_command_is_a_rewording(project):
    project.commit({"CLAUDE.md": block(BUILD + TOOL)})
    comment, _, commands = TOOL.partition("\n")
    assert project.check(split(f"{BUILD}{comment}\n", commands))["reworded"]
    assert (
        "docs/cli.md:3 starts: (under “Commands:”) hats show part0"
        in project.shop.run("trim", "--check").stdout
    )


def test_a_part_of_a_gate_may_not_move(project):
    gate = "Pre-commit checklist"
    project.commit({"CLAUDE.md": block(BUILD + TOOL, gate)})
    edit = {"CLAUDE.md": block(BUILD, gate) + POINTER, "docs/cli.md": block(TOOL, gate)}
    assert [each["to"] for each in project.check(edit, code=1)["buried"]] == ["docs/cli.md"]


def test_only_the_everyday_commands_of_a_long_block_need_to_stay(project):
    project.commit({"CLAUDE.md": block(BUILD + TOOL)})
    assert "a page; keep the everyday commands of the code at line 3" in project.shop.run("trim").stdout
