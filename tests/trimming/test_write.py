"""`trim`, and the edits of `trim --write`."""

import pytest

from tests.trimming.project import GATE, RULES, WEB

LONG_WEB = WEB + "".join(f"- Give page number {n} a title of its own.\n" for n in range(15))
LONG = RULES.replace(WEB, LONG_WEB)


def test_each_section_is_listed_with_a_place_and_the_lines_that_must_stay(project):
    sections = {each["heading"]: each for each in project.shop.json("trim")["sections"]}
    assert sections["The frontend (`web/`)"]["paths"] == ["web/**"]
    assert sections["Work"]["stays"] == [7, 8, 9, 10]
    assert project.shop.git("status", "--porcelain") == ""


def test_a_section_moves_with_its_line_ends_and_the_link_stays(project):
    project.commit({"CLAUDE.md": None})
    (project.path / ".claude").mkdir()
    (project.path / ".claude/CLAUDE.md").write_bytes(("\ufeff" + LONG).replace("\n", "\r\n").encode())
    (project.path / "CLAUDE.md").symlink_to(".claude/CLAUDE.md")
    project.commit({})
    project.shop.run("trim", "--write")
    pointer = "## The frontend (`web/`)\n\nBefore you work in `web/`, read `.claude/rules/web.md`.\n"
    left = "\ufeff" + LONG.replace(LONG_WEB, pointer)
    moved = f'---\npaths:\n  - "web/**"\n---\n\n{LONG_WEB}'
    assert (project.path / "CLAUDE.md").is_symlink()
    assert (project.path / "CLAUDE.md").read_bytes() == left.replace("\n", "\r\n").encode()
    assert (project.path / ".claude/rules/web.md").read_bytes() == moved.replace("\n", "\r\n").encode()
    assert project.check({})["reworded"] == []


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": LONG.replace(WEB, f"{WEB}- {GATE}\n")},
        {"CLAUDE.md": LONG.replace(WEB, f"{WEB}- See [the page](web/page.tsx) first.\n")},
        {"CLAUDE.md": LONG, ".gitignore": ".claude/\n"},
        {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": LONG},
        {"CLAUDE.md": "For an overview, see @README.md first.\n", "README.md": GATE},
    ],
    ids=["a gate", "a relative link", "an ignored folder", "Codex", "a gate in the README"],
)
def test_it_makes_no_edit_that_could_do_harm(project, files):
    project.commit(files)
    assert project.shop.json("trim", "--write")["edits"] == []
    assert project.shop.git("status", "--porcelain") == ""


def test_it_drops_an_include_a_repeat_and_a_stale_item(project):
    rules = f"For an overview, see @README.md.\n\n- {GATE}\n- `api/old.py`: the server\n- {GATE}\n"
    project.commit({"api/old.py": "", "README.md": "The shop sells hats.", "CLAUDE.md": rules})
    project.commit({"api/old.py": None})
    project.shop.run("trim", "--write")
    assert (project.path / "CLAUDE.md").read_text() == f"For an overview, see `README.md`.\n\n- {GATE}\n"


def test_it_refuses_to_overwrite_uncommitted_changes(project):
    project.edit({"CLAUDE.md": LONG})
    assert "uncommitted changes" in project.shop.run("trim", "--write", code=1).stderr
    assert (project.path / "CLAUDE.md").read_text() == LONG
    assert not (project.path / ".claude").exists()


def test_it_writes_nothing_through_a_link_that_leaves_the_repository(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (project.path / ".claude").symlink_to(tmp_path / "outside")
    project.commit({"CLAUDE.md": LONG})
    project.shop.run("trim", "--write")
    assert [*(tmp_path / "outside").iterdir()] == []
