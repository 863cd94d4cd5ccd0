import pytest

from tests.plain_git import write
from tests.shop import ENTRY, LESSON

REFUSED = ["error refused-entry"]
LINT = "Run the linter before every commit."
DATES = "Store all dates in UTC and convert them only for display."


def set_cap(pull, key, value):
    pull.shop.run("policy", "caps", "set", key, value)
    pull.shop.git("branch", "--force", "main")


def test_a_good_entry_written_by_hand_passes(pull):
    pull.write_entry("lint", LINT)
    assert pull.findings() == pull.findings(None) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Read /home/someone/notes first.", "home folder"),
        ("a\u200bb", "invisible"),
        ("word " * 300, "limit is 1,000"),
    ],
)
def test_the_lint_names_the_line(pull, text, cause):
    write(pull.shop.path, "entries/new.yaml", f"class: x\ntext: {text}\n")
    [finding] = pull.findings()
    assert (finding.is_error, finding.path, finding.line) == (True, "entries/new.yaml", 2)
    assert cause in finding.cause


@pytest.mark.parametrize("stage", ["written", "committed", "admitted"])
def test_only_the_later_of_two_duplicates_is_refused(pull, stage):
    pull.write_entry("again", LESSON)
    if stage != "written":
        pull.commit()
    if stage == "admitted":
        pull.shop.run("decide")
    finding = pull.only_finding()
    assert (finding.is_error, finding.path) == (True, "entries/again.yaml")
    assert "use-pnpm (provisional) already says this" in finding.cause


def test_a_duplicate_that_is_retired_passes(pull):
    pull.write_entry("again", LESSON)
    pull.commit()
    pull.shop.run("retire", "again")
    assert pull.findings() == []


def test_a_duplicate_may_replace_its_original(pull):
    pull.write_entry("again", LESSON, f"replaces: {ENTRY}\n")
    assert pull.findings() == []


def test_replacing_nothing_is_refused_on_its_line(pull):
    pull.write_entry("lint", LINT, "replaces: nothing\n")
    assert [(finding.kind, finding.line) for finding in pull.findings()] == [("refused-entry", 2)]


def test_of_entries_that_come_together_only_those_past_the_cap_are_refused(pull):
    set_cap(pull, "provisional_per_branch", 2)
    pull.write_entry("dates", DATES)
    pull.write_entry("lint", LINT)
    pull.commit()
    assert [(finding.level, finding.path) for finding in pull.findings()] == [("error", "entries/lint.yaml")]


def test_a_predicate_that_was_used_today_is_refused_until_tomorrow(pull):
    pull.write_entry("lint", LINT, "trigger: {stems: [install, package, dependency]}\n")
    assert pull.kinds() == REFUSED
    pull.shop.wait(days=1)
    assert pull.kinds() == []


def test_at_the_kept_cap_a_new_entry_must_replace_one(pull):
    pull.shop.work(times=4)
    set_cap(pull, "kept_general", 1)
    pull.write_entry("lint", LINT)
    [finding] = pull.findings()
    assert "a line `replaces: ID`" in finding.remedy


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_cap_passed_only_by_merging_is_a_notice_before_and_after_the_merge(pull, by_hand):
    set_cap(pull, "provisional_per_branch", 2)
    for branch, name, text in (("main", "dates", DATES), ("feature", "lint", LINT)):
        pull.shop.git("switch", branch)
        if by_hand:
            pull.write_entry(name, text)
            pull.commit()
        else:
            pull.shop.run("add", name, "--text", text, "--stems", name)
    assert pull.kinds() == ["notice cap-passed"]
    pull.shop.git("merge", "main")
    assert pull.kinds() == pull.kinds(None) == ["notice cap-passed"]


@pytest.mark.parametrize("text", [DATES, LINT])
@pytest.mark.parametrize("way", ["rebase", "squash by Git", "squash by a forge"])
def test_entries_that_meet_in_a_rebase_or_a_squash_are_no_error(pull, way, text):
    shop = pull.shop
    set_cap(pull, "provisional_per_branch", 2 if text == DATES else 10)
    shop.git("branch", "release", "main")
    for branch, name, words in (("feature", "lint", LINT), ("main", "dates", text)):
        shop.git("switch", branch)
        pull.write_entry(name, words)
        shop.git("add", "entries")
        shop.git("commit", "-m", "Work", "--date", "1 hour ago" if branch == "feature" else "now")
    if way == "rebase":
        shop.git("rebase", "main", "feature")
    else:
        shop.git("merge", "--squash", "feature")
        assert shop.json("check", "--staged") == []
        assert "error refused-entry" not in pull.kinds("release")
        by_forge = ["-m", "Run the linter (#12)", "--author", "Developer <developer@example.com>"]
        shop.git("commit", *(["--no-edit"] if way == "squash by Git" else by_forge))
    notice = "notice cap-passed" if text == DATES else "notice duplicate"
    assert pull.kinds("release") == pull.kinds(None) == [notice]


def test_a_rebase_does_not_excuse_what_the_author_saw(pull):
    for name, when in (("lint", "2 hours ago"), ("linter", "1 hour ago")):
        pull.write_entry(name, LINT)
        pull.shop.git("add", "entries")
        pull.shop.git("commit", "-m", "Work on an issue (#7)", "--date", when)
    pull.shop.git("switch", "main")
    pull.write_entry("dates", DATES)
    pull.commit()
    pull.shop.git("rebase", "main", "feature")
    assert [(finding.level, finding.path) for finding in pull.findings()] == [
        ("error", "entries/linter.yaml")
    ]


def test_a_keep_that_fills_the_cap_later_does_not_refuse_an_earlier_entry(pull):
    set_cap(pull, "kept_general", 1)
    pull.write_entry("lint", LINT)
    pull.commit()
    pull.shop.work(times=4)
    assert pull.shop.entry()["status"] == "kept"
    assert pull.findings() == []


def test_duplicates_that_meet_in_a_merge_are_a_notice(pull):
    for branch, name in (("main", "lint"), ("feature", "linter")):
        pull.shop.git("switch", branch)
        pull.write_entry(name, LINT)
        pull.commit()
    pull.shop.git("merge", "main")
    assert pull.kinds() == pull.kinds(None) == ["notice duplicate"]


def test_an_edit_restarts_the_trial_but_a_comment_does_not(pull):
    pull.shop.work(times=4)
    pull.shop.git("branch", "--force", "main")
    file = pull.file("entries/use-pnpm.yaml")
    file.write_text(f"# agreed on Monday\n{file.read_text()}")
    assert pull.findings() == []
    file.write_text(file.read_text().replace("second", "rival"))
    [notice] = pull.findings()
    assert (notice.level, notice.line) == ("notice", 8)
    assert "was kept (matched 4, recurrence 0, harm 0)" in notice.cause


def test_an_entry_on_trial_may_be_edited_at_a_full_cap(pull):
    set_cap(pull, "kept_general", 0)
    pull.write_entry(ENTRY, "Use pnpm.")
    assert pull.kinds() == ["notice restarted-trial"]


def test_an_export_that_outlives_its_entry_is_a_notice(pull):
    pull.shop.run("export", ENTRY, "--to", "agents-md")
    (pull.shop.path / "CLAUDE.md").symlink_to("AGENTS.md")
    assert pull.kinds() == ["notice rules-changed"]
    pull.shop.run("retire", ENTRY)
    notice = next(finding for finding in pull.findings() if finding.kind != "rules-changed")
    assert (notice.level, notice.path, notice.remedy) == ("notice", "AGENTS.md", "run `rematch export`")
