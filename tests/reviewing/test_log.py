import pytest

from rematch_git.base.times import iso
from rematch_git.store import clock
from tests.plain_git import attempt, git, write
from tests.shop import CORRECTION, ENTRY, LESSON, TASK

PATH = "entries/use-pnpm.yaml"


@pytest.fixture
def feature(shop):
    shop.git("switch", "-c", "feature")
    shop.add_lesson()
    return shop


def commit(shop, *arguments, author="Test"):
    """On the test's clock."""
    shop.wait(hours=1)
    git(shop.path, *arguments, GIT_AUTHOR_DATE=iso(clock.now()), GIT_AUTHOR_NAME=author)


def reword(shop, old, new, author="Test"):
    write(shop.path, PATH, (shop.path / PATH).read_text().replace(old, new))
    commit(shop, "commit", "--all", "--message", "Reword\n\n:100644 \x01 is no change", author=author)


def story(shop, *arguments):
    return [event["event"] for event in shop.json("log", *arguments)]


def test_a_life_tells_who_when_and_which_counters(feature):
    feature.work(times=4)
    reword(feature, "second", "rival", author="Editor")
    written, admitted, kept, edited = feature.json("log", ENTRY)
    assert (written["text"], admitted["event"]) == (LESSON, "admitted")
    assert (kept["commit"], kept["at"][:13]) == (feature.git("rev-parse", "HEAD~"), "2026-11-02T12")
    assert kept["counters"] == edited["counters"] == {"matched": 4, "recurrence": 0, "harm": 0}
    assert edited["author"] == "Editor"
    assert edited["fields"] == [{"field": "text", "a": LESSON, "b": LESSON.replace("second", "rival")}]


def test_a_squash_merge_loses_no_wording_time_or_counter(feature):
    feature.work(TASK, CORRECTION, times=2)
    reword(feature, "second", "rival")
    feature.run("decide")
    feature.work(times=4)

    def told():
        return [
            (event["event"], event["at"], event["text"], event["because"]) for event in feature.json("log")
        ]

    before = told()
    feature.git("switch", "main")
    feature.git("merge", "--squash", "feature")
    commit(feature, "commit", "--message", "Squashed")
    feature.git("branch", "-D", "feature")
    assert [event for event, *_ in before] == ["written", "admitted", "retired", "edited", "admitted", "kept"]
    assert told() == before


def test_what_came_twice_through_a_cherry_pick_is_told_once(feature):
    feature.work(times=4)
    feature.git("switch", "main")
    commit(feature, "commit", "--allow-empty", "--message", "Elsewhere")
    feature.git("cherry-pick", "main..feature")
    feature.git("merge", "feature")
    assert story(feature) == ["written", "admitted", "kept"]


def test_a_wording_that_only_a_merge_holds_is_told(feature):
    feature.git("branch", "other")
    reword(feature, "second", "rival")
    feature.git("switch", "other")
    reword(feature, "second", "third")
    assert attempt(feature.path, "merge", "feature").returncode == 1
    write(feature.path, PATH, "text: Resolved.\n")
    commit(feature, "commit", "--all", "--no-edit")
    last = feature.json("log")[-1]
    assert (last["text"], last["commit"]) == ("Resolved.", feature.git("rev-parse", "HEAD"))


def test_a_revert_is_told_as_such(feature):
    feature.work(times=4)
    commit(feature, "revert", "HEAD")
    last = feature.json("log", "--rev", "HEAD")[-1]
    assert (last["event"], last["because"]) == ("undone", "the decision to keep it was reverted")


def test_a_decision_that_waits_shows_here_but_in_no_revision(feature):
    feature.work(times=4, commit=False)
    assert "kept      not committed yet" in feature.run("log").stdout
    assert story(feature, "--rev", "HEAD") == ["written", "admitted"]


def test_a_life_goes_on_when_the_folder_moves(feature):
    feature.git("mv", "entries", "lessons")
    write(feature.path, ".rematch/policy.yaml", "commit: auto\nentries_dir: lessons\n")
    commit(feature, "commit", "--all", "--message", "Move")
    feature.work(times=4)
    assert story(feature, ENTRY) == ["written", "admitted", "kept"]


def test_a_deleted_entry_still_has_a_log_and_a_misspelt_one_has_a_hint(feature):
    assert "did you mean use-pnpm?" in feature.run("log", "use-pnmp", code=1).stderr
    feature.git("rm", PATH)
    commit(feature, "commit", "--message", "Remove")
    assert story(feature, ENTRY, "-n", "1") == ["deleted"]


def test_the_users_git_settings_change_nothing(feature):
    before = feature.json("log")
    settings = ["log.showSignature=true", "color.ui=always", "diff.renames=copies", "log.showRoot=false"]
    for setting in [*settings, "i18n.logOutputEncoding=UTF-16", "format.pretty=oneline", "log.follow=true"]:
        feature.git("config", *setting.split("="))
    assert feature.json("log") == before


def test_an_authors_name_cannot_steer_the_terminal(feature):
    reword(feature, "second", "rival", author="a\x1b[2Jb")
    assert "a\\x1b[2Jb" in feature.run("log").stdout
