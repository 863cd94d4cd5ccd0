import pytest

from tests.shop import ENTRY, LESSON


def test_add_commits_the_entry_with_its_admission(shop):
    assert shop.json("add", ENTRY, "--text", LESSON)["outcome"] == "admitted"

    assert shop.subjects()[0] == f"rematch: admit {ENTRY}"
    entry, admission = shop.git("show", "--name-only", "--format=").splitlines()
    assert entry == f"entries/{ENTRY}.yaml"
    assert admission.startswith(f"entries/{ENTRY}/2026-11-02-provisional-")
    assert LESSON in shop.run("load").stdout


def test_a_near_duplicate_makes_no_entry_and_leaves_evidence_once(shop):
    shop.add_lesson()

    for _ in range(2):
        reply = shop.json("add", "again", "--text", LESSON.upper())

    assert (reply["outcome"], reply["id"]) == ("duplicate", ENTRY)
    assert [row["id"] for row in shop.json("ls")] == [ENTRY]
    assert shop.json("why", ENTRY)["evidence"] == 1


def test_a_duplicate_of_an_archived_entry_offers_revive(shop):
    shop.add_lesson()
    shop.run("retire", ENTRY)

    assert f"rematch revive {ENTRY}" in shop.run("add", "again", "--text", LESSON).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([ENTRY, "--text", "Write commit subjects in the imperative."], "is taken"),
        (["../outside", "--text", "Hello there."], "an id is"),
        (["empty", "--text", "  "], "text"),
        (["leak", "--text", f"Use the key AKIA{'X7QP' * 4}."], "secret"),
        (["twin", "--text", "Pin versions.", "--stems", "packages,dependency,install"], "admissions_per_day"),
        (["orphan", "--text", "Pin versions.", "--replaces", "nothing"], "no other entry"),
        (["broken", "--text", "Pin versions.", "--block", "npm ("], "guard"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(shop, arguments, cause):
    shop.add_lesson()
    head = shop.git("rev-parse", "HEAD")

    result = shop.run("add", *arguments, "--json", code=1)

    assert '"outcome": "refused"' in result.stdout
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1
    assert (shop.git("rev-parse", "HEAD"), shop.git("status", "--porcelain", "--ignored")) == (head, "")


def test_a_hand_written_entry_is_admitted_when_it_is_first_loaded(shop):
    (shop.path / "entries").mkdir()
    (shop.path / "entries/tabs.yml").write_text("text: Indent with tabs.\n")
    shop.run("ls")
    assert not (shop.path / "entries/tabs").exists()

    assert "Indent with tabs." in shop.run("load").stdout

    assert len(list(shop.path.glob("entries/tabs/*-provisional-*.yaml"))) == 1
    assert shop.git("status", "--porcelain", "--untracked-files=all") == "?? entries/tabs.yml"


def test_the_admission_freezes_the_past_and_add_previews_it(shop):
    shop.work(times=2)
    shop.work("Install the zod package.", "No, don't use npm here.")
    shop.work("Explain the cart.")

    assert "would have matched 3 of 4 past sessions" in shop.add_lesson().stdout

    without = shop.repo.at("HEAD").library[ENTRY].admission.without
    assert [(s.inputs, s.sessions, s.recurrence) for s in without] == [(1, 2, 0), (2, 1, 1)]


def test_a_branch_entry_loads_only_on_its_branch(shop):
    shop.run("add", "frozen", "--text", "Add no migrations.", "--branch", "release/1.x")
    assert shop.run("load").stdout == ""

    shop.git("switch", "--create", "release/1.x")

    assert "Add no migrations." in shop.run("load").stdout


def test_a_glob_with_braces_is_one_path(shop):
    shop.run("add", "web", "--text", "Use hooks.", "--paths", "src/**/*.{ts,tsx}, *.css")

    assert shop.json("show", "web")["trigger"]["paths"] == ["src/**/*.{ts,tsx}", "*.css"]


@pytest.mark.parametrize(
    ("options", "doubt"),
    [
        (["--stems", "install package"], "put commas between separate words"),
        (["--stems", "install,&&"], "`&&` has no letter"),
        (["--branch", "origin/main"], "only on the branch origin/main"),
        (["--cues", "tabs"], "without --class"),
    ],
)
def test_add_warns_of_what_would_keep_an_entry_from_being_tried(shop, options, doubt):
    assert doubt in shop.run("add", "tabs", "--text", "Indent with tabs.", *options).stderr


def test_a_models_name_stands_for_its_family(shop):
    shop.run("add", "tabs", "--text", "Indent with tabs.", "--families", "gpt-5,Opus")

    assert shop.json("show", "tabs")["families"] == ["gpt", "claude"]
    assert shop.json("load", "--model", "gpt-5")["entries"] == ["tabs"]
