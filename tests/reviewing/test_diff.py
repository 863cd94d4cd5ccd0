import html

import pytest
from markdown_it import MarkdownIt

from rematch_git.entries.entry import Entry
from rematch_git.store.formats.entry_files import entry_bytes
from tests.plain_git import commit_file, start_work, work_of, write
from tests.shop import ENTRY


@pytest.fixture
def branched(shop):
    """use-pnpm has two matches on main, and is kept on feature after two more by another family."""
    shop.add_lesson()
    shop.work(times=2)
    shop.run("sync")
    shop.git("switch", "-c", "feature")
    shop.work(times=2, model="gpt-5")
    return shop


def changes(shop, *arguments):
    return {entry["id"]: entry["change"] for entry in shop.json("diff", *arguments)}


def test_each_side_is_the_row_of_ls(branched):
    [entry] = branched.json("diff", "main", "feature")
    assert entry["a"] == branched.entry(ENTRY, "--rev", "main")
    assert entry["b"] == branched.entry(ENTRY, "--rev", "feature")
    assert (entry["a"]["matched"], entry["b"]["matched"], entry["b"]["status"]) == (2, 4, "kept")
    assert [decision["status"] for decision in entry["decisions"]] == ["kept"]


def test_the_table_breaks_counters_down_by_family_and_changed_branch(branched):
    lines = [" ".join(line.split()) for line in branched.run("diff", "main").stdout.splitlines()]
    assert lines[3] == "use-pnpm status provisional → kept 2 → 4 0 0"
    assert lines[-3:] == [
        "use-pnpm by claude 2 0 0",
        "use-pnpm by gpt 0 → 2 0 0",
        "use-pnpm on feature 0 → 2 0 0",
    ]


def test_three_dots_leave_out_what_the_other_side_did(branched):
    branched.git("switch", "main")
    commit_file(branched.path, "entries/lint.yaml", "text: Run the linter.\n")
    branched.git("switch", "feature")
    for form in (["main"], ["main", "feature"], ["main..feature"], ["main.."]):
        assert changes(branched, *form) == {"lint": "removed", ENTRY: "status"}
    for form in (["main...feature"], ["main..."], []):
        assert changes(branched, *form) == {ENTRY: "status"}
    assert changes(branched, "...main") == {"lint": "added"}


def test_nothing_is_checked_out_or_disturbed(branched):
    commit_file(branched.path, "app.txt", "one\n")
    start_work(branched.path)
    write(branched.path, "entries/use-pnpm.yaml", "text: Not committed.\n")
    before = work_of(branched.path)
    assert changes(branched, "main") == {ENTRY: "status"}
    assert work_of(branched.path) == before


def test_working_shows_what_waits_for_a_commit(branched):
    branched.work()
    assert changes(branched, "HEAD") == {}
    assert changes(branched, "--working") == {ENTRY: "counters"}


def test_an_edit_shows_its_fields_and_a_comment_shows_nothing(branched):
    path = "entries/use-pnpm.yaml"
    text = (branched.path / path).read_text()
    commit_file(branched.path, path, f"# note\n{text}")
    assert "No entry differs." in branched.run("diff", "HEAD~").stdout
    commit_file(branched.path, path, text.replace("[pnpm, npm]", "[yarn]"))
    [entry] = branched.json("diff", "HEAD~")
    assert entry["fields"] == [{"field": "cues", "a": "npm, pnpm", "b": "yarn"}]
    assert "edited, counters reset" in branched.run("diff", "HEAD~").stdout


def test_an_entry_that_broke_is_not_called_removed(branched):
    commit_file(branched.path, "entries/use-pnpm.yaml", "[")
    assert changes(branched, "main") == {ENTRY: "unreadable"}


def test_a_revision_from_before_rematch_has_no_entries(branched):
    root = branched.git("rev-list", "--max-parents=0", "HEAD")
    [entry] = branched.json("diff", root)
    assert (entry["a"], entry["change"]) == (None, "added")


def test_a_changed_policy_and_an_unreadable_file_are_not_hidden(shop):
    commit_file(shop.path, ".rematch/policy.yaml", "commit: auto\ncaps: {kept_general: 50}\n")
    commit_file(shop.path, "entries/a.yaml", "[")
    result = shop.run("diff", "HEAD~2", "--format", "markdown")
    assert "+ caps.kept_general: 50" in result.stdout
    assert "1 file could not be read" in result.stdout
    assert "entries/a.yaml:1" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "no revision nowhere"),
        (["main..main", "main"], "two sides"),
        (["--", "--all"], "no revision"),
    ],
)
def test_bad_revisions_are_refused_in_a_line(shop, arguments, cause):
    [line] = shop.run("diff", *arguments, code=1).stderr.splitlines()
    assert cause in line


def test_entry_text_stays_text_in_markdown(shop):
    text = "```\n<script>x</script> | [a](b) ![c](d) **e** </details>"
    shop.git("switch", "-c", "<b>|_x_")
    shop.run("add", "a_b_", "--text", text, "--stems", "install")
    shop.work()
    shop.run("sync")
    entry = Entry("other", "x", script="````\n<img src=x>\n````\n# heading")
    commit_file(shop.path, "entries/other.yaml", entry_bytes(entry).decode())
    renderer = MarkdownIt("commonmark").enable("table")
    for start in ("main", "HEAD~2"):
        page = renderer.render(shop.run("diff", start, "--format", "markdown").stdout)
        assert not [tag for tag in ("<script", "<img", "<a ", "<b>", "<strong>") if tag in page]
        assert [page.count(tag) for tag in ("<h1>", "<em>", "</details>")] == [1, 1, 1]
        assert "on <b>|_x_" in html.unescape(page)


def test_a_shallow_clone_without_the_default_branch_is_told_what_to_fetch(shop, tmp_path):
    shop.git("switch", "-c", "feature")
    shop.add_lesson()
    shop.git("clone", "--depth", "1", shop.path.as_uri(), tmp_path / "shallow")
    shallow = shop.beside(tmp_path / "shallow")
    shallow.git("remote", "set-head", "origin", "--delete")
    shallow.git(*shallow.run("diff", code=1).stderr.split("`")[1].split()[1:])
    assert [row["change"] for row in shallow.json("diff")] == ["added"]
