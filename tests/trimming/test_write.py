"""`trim`, and the edits of `trim --write`."""

import pytest

from tests.trimming.project import GATE, RULES, WEB

LONG_WEB = WEB + "".join(f"- Give page number {n} a title of its own.\n" for n in range(15))
LONG = RULES.replace(WEB, LONG_WEB)


def test_each_section_is_listed_with_a_place_and_the_lines_that_must_stay(project):
    sections = {each["heading"]: each for each in project.shop.json("trim")["sections"]}
    assert sections["The frontend (`web/`)"]["paths"] == ["web/**"]
    assert sections["Work"]["stays"] == [7, 8, 9, 10, 11]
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


def test_it_corrects_a_renamed_name_wherever_that_is_sure(project):
    rules = (
        "- Routes are in `api/OLD.py`, as [the file](api/OLD.py) says. Keep `api/old.pyi` too.\r\n"
        "- Always call `load_OLD()` first.\r\n\r\nStart it:\r\n\r\n```sh\r\npython api/OLD.py\r\n```\r\n"
    )
    code = {"api/old.py": "routes", "api/old.pyi": "", "api/main.py": "def load_old():\n"}
    project.commit({**code, "CLAUDE.md": rules.replace("OLD", "old")})
    project.commit({"api/old.py": None, "api/new.py": "routes", "api/main.py": "def load_new():\n"})
    project.shop.run("trim", "--write")
    assert (project.path / "CLAUDE.md").read_bytes() == rules.replace("OLD", "new").encode()


BRIEF, KIND, NEAT = "- Always be brief.\n", "- Always be kind.\n", "- Always be neat.\n"


@pytest.mark.parametrize(
    ("first", "second", "goes"),
    [
        ("## General\n", "## Web\n", True),
        ("## Web\n", "### Forms\n", True),
        ("## Web\n", "## Data\n", False),
        ("## General\n\nThis is for the site.\n", "## Data\n", False),
    ],
)
def test_a_repeat_goes_only_if_the_other_copy_holds_in_its_place(project, first, second, goes):
    start = f"# Shop\n\n{first}\n{BRIEF}{KIND}\n{second}\n{NEAT}"
    project.commit({"CLAUDE.md": start + BRIEF})
    project.shop.run("trim", "--write")
    assert (project.path / "CLAUDE.md").read_text() == (start if goes else start + BRIEF)


@pytest.mark.parametrize(("include", "left"), [("@AGENTS.md\n\n", NEAT), ("", NEAT + BRIEF)])
def test_a_repeat_of_another_file_goes_only_if_the_same_hosts_load_that(project, include, left):
    project.commit({"CLAUDE.md": include + NEAT + BRIEF, "AGENTS.md": BRIEF + KIND})
    project.shop.run("trim", "--write")
    assert (project.path / "CLAUDE.md").read_text() == include + left
    assert (project.path / "AGENTS.md").read_text() == BRIEF + KIND


def test_only_an_include_of_reference_becomes_a_mention(project):
    rules = "See @package.json for the scripts, and `see @package.json`.\n\nSee @docs/style.md for more.\n"
    project.commit({"CLAUDE.md": rules, "package.json": "{}", "docs/style.md": BRIEF})
    project.shop.run("trim", "--write")
    assert (project.path / "CLAUDE.md").read_text() == rules.replace(
        "@package.json for", "`package.json` for"
    )


def test_a_copy_for_another_tool_is_no_repeat(project):
    project.commit({"CLAUDE.md": NEAT + BRIEF, "GEMINI.md": NEAT + BRIEF, "AGENTS.md": NEAT + BRIEF})
    assert project.shop.json("trim")["edits"] == []
