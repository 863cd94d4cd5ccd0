from pathlib import Path

import pytest

from tests.shop import CORRECTION, ENTRY, OTHER_TASK, TASK

PUBLIC = Path(__file__).parents[3] / "shared" / "data" / "public"
COMPLAINT = "No, that's wrong. Format dates with date-fns, not moment."


def files_of(shop):
    files = (path for path in shop.path.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path: path.read_bytes() for path in files}


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public transcripts are not beside the project")
def test_history_alone_is_worth_reading(plain_shop):
    plain_shop.run("init", "--no-hooks")
    assert "found no past sessions" in plain_shop.run("report").stdout
    plain_shop.run("import", "--history", *PUBLIC.glob("*/*.jsonl"))

    found, text = plain_shop.json("report"), plain_shop.run("report").stdout

    assert (found["verdict"], found["use"]["sessions"]) == ("too-early", 0)
    local = found["local"]
    assert local["sessions"] == sum(week["sessions"] for week in local["weeks"]) >= 20
    assert 0 < local["redirected"] < local["sessions"]
    assert len(local["corrections"]) >= 3
    assert (
        text.index("Too few sessions")
        < text.index("Corrections that no entry covers")
        < text.index("Your entries")
    )


def test_a_fresh_clone_gets_the_same_report(shop, tmp_path):
    shop.run("import", "--history", *(shop.session(TASK, CORRECTION, loaded=False) for _ in range(4)))
    shop.add_lesson()
    shop.work(times=4)
    shop.work(TASK, CORRECTION, model="gpt-5", loaded=False)
    shop.run("sync")
    shop.git("clone", ".", str(tmp_path / "clone"))

    here, there = shop.json("report", "--no-local"), shop.beside(tmp_path / "clone").json("report")

    assert here == there
    [trigger] = there["triggers"]
    assert (trigger["without"]["history"], trigger["without"]["live"], trigger["with"]) == (
        {"sessions": 4, "recurrence": 4},
        {"sessions": 1, "recurrence": 1},
        {"sessions": 4, "recurrence": 0},
    )


def test_the_cost_is_that_of_the_text_an_agent_gets(shop):
    shop.add_lesson()
    shop.run("add", "elsewhere", "--text", "Bump the version in setup.cfg.", "--branch", "release")
    library = shop.json("report")["library"]
    assert (library["entries"], library["loaded"]) == (2, 1)
    assert library["bytes"] == len(shop.run("load").stdout.rstrip("\n").encode())


def test_a_report_changes_nothing_and_names_what_it_left_out(shop):
    shop.run("add", "release", "--text", "Release with the checklist.")
    shop.repo.write("entries/by-hand.yaml", b"text: Name branches after their ticket.\n")
    shop.repo.write("entries/broken.yaml", b"text: [\n")
    before, commits = files_of(shop), shop.subjects()

    text = " ".join(shop.run("report").stdout.split())
    shop.run("report", "--html")

    assert (files_of(shop), shop.subjects()) == (before, commits)
    assert "leaves out 1 new entry" in text
    assert "leaves out files that have errors" in text


@pytest.mark.parametrize("options", [[], ["--json"], ["--format", "markdown"], ["--html", "-"]])
def test_no_local_leaves_out_what_was_said_here(shop, options):
    shop.work(OTHER_TASK, COMPLAINT, times=2)
    assert "date-fns" in shop.run("report", "--include-private", *options).stdout
    assert "date-fns" not in shop.run("report", "--include-private", "--no-local", *options).stdout


@pytest.mark.parametrize("options", [["--format", "markdown"], ["--html", "-"]])
def test_shared_formats_give_counts_but_no_prompt_or_personal_rule(shop, options):
    (shop.path / "CLAUDE.local.md").write_text("# Lindqvist\n\n- Logins are in `src/lindqvist.js`.\n")
    shop.work(OTHER_TASK, COMPLAINT, times=2)
    shared = shop.run("report", *options).stdout
    assert "date-fns" not in shared and "lindqvist" not in shared.lower()
    assert "You corrected the agent in 2 of them" in shared
    assert "--include-private" in shared
    assert "Lindqvist" in shop.run("report", "--include-private", *options).stdout


def test_an_input_that_the_user_unmarked_is_no_correction(shop):
    shop.work(OTHER_TASK, COMPLAINT)
    assert shop.json("report")["local"]["redirected"] == 1
    shop.run("unmark")
    local = shop.json("report")["local"]
    assert (local["redirected"], local["corrections"]) == (0, [])


def test_common_background_harm_is_pointed_out_only_under_the_table(shop):
    shop.run("import", "--history", *(shop.session(loaded=False, interrupted=n % 2) for n in range(30)))
    assert shop.json("report")["warnings"] == []
    shop.run("policy", "set", "rule", "table")
    [warning] = shop.json("report")["warnings"]
    assert "15 of your last 30 sessions" in warning


@pytest.mark.parametrize(
    ("given", "file"), [([], ".git/rematch/report.html"), (["out/a b.html"], "out/a b.html")]
)
def test_the_page_is_written_where_the_command_says(shop, given, file):
    shop.add_lesson()
    path = shop.path / file
    assert path.as_uri() in shop.run("report", "--html", *given).stdout
    assert ENTRY in path.read_text(encoding="utf-8")


def test_two_formats_at_once_are_a_usage_error(shop):
    assert "only one of" in shop.run("report", "--json", "--html", code=2).stderr


def test_a_repository_without_rematch_is_told_to_init(plain_shop):
    assert "rematch init" in plain_shop.run("report", code=1).stderr


def test_an_entry_admitted_before_its_history_is_named_with_a_way_out_that_works(shop):
    past = [shop.session(TASK, CORRECTION, loaded=False) for _ in range(5)]
    shop.add_lesson()
    shop.run("add", "elsewhere", "--text", "Bump the version in setup.cfg.", "--stems", "release")
    told = shop.run("import", "--history", *past, shop.session(loaded=False)).stderr
    [warning] = shop.json("report")["warnings"]
    assert told == f"rematch: {warning.removesuffix('.')}\n"
    assert "leaves out 5 of its matching past sessions" in warning

    for command in warning.split("`")[1].split(" && "):
        shop.run(*command.split()[1:])

    found = shop.json("report")
    assert found["warnings"] == []
    assert found["triggers"][-1]["without"]["history"] == {"sessions": 6, "recurrence": 5}


def test_the_compare_rule_without_history_points_to_it(shop):
    shop.run("policy", "set", "rule", "compare")
    shop.add_lesson()
    shop.work()
    assert "rematch import --history" in shop.run("report", "--format", "markdown").stdout
