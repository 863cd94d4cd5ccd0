import pytest

from tests.shop import CORRECTION, ENTRY, LESSON, OTHER_TASK, TASK


@pytest.fixture(autouse=True)
def lesson(shop):
    shop.add_lesson()


def test_counting_twice_changes_nothing(shop):
    (file,) = shop.work()
    sidecars = sorted(shop.path.glob(".rematch/counters/*/*"))
    shop.wait(days=1)

    assert [result["outcome"] for result in shop.json("count", file, file)["sessions"]] == ["unchanged"] * 2
    assert sorted(shop.path.glob(".rematch/counters/*/*")) == sidecars
    assert shop.counters() == (1, 0, 0)


def test_a_resumed_session_counts_once_and_its_longest_copy_wins(shop, tmp_path):
    sample = shop.start().reply()
    short = sample.save(tmp_path / "short.jsonl")
    long = sample.say(CORRECTION).reply().save(tmp_path / "long.jsonl")

    for file, expected in ((short, (1, 0, 0)), (long, (1, 1, 0)), (short, (1, 1, 0))):
        shop.run("count", file)
        assert shop.counters() == expected


def test_only_a_loaded_entry_whose_predicate_hits_is_matched(shop):
    shop.work(TASK, CORRECTION, loaded=False)
    shop.work(OTHER_TASK, CORRECTION)

    assert shop.counters() == (0, 0, 0)
    assert shop.entry()["missed"] == 1


def test_counters_keep_a_breakdown_by_family(shop):
    shop.work(model="gpt-5", interrupted=True)
    shop.work(model="claude-opus-4-1", times=2)

    assert shop.entry()["models"] == {
        "claude": {"matched": 2, "recurrence": 0, "harm": 0},
        "gpt": {"matched": 1, "recurrence": 0, "harm": 1},
    }


def test_a_cluster_that_was_known_at_the_admission_is_no_harm(shop):
    def fail(message):
        sample = shop.start("Build the site.")
        for _ in range(3):
            sample.call("bash", error=message, command="make")
        shop.run("count", shop.save(sample.reply()))

    fail("error: flaky linker")
    shop.run("add", "build-first", "--text", "Build before you test.", "--stems", "build")
    fail("error: flaky linker")
    assert shop.counters("build-first") == (1, 0, 0)

    fail("error: no such target")
    assert shop.counters("build-first") == (2, 0, 1)


def test_a_session_belongs_to_the_branch_that_it_started_on(shop):
    shop.git("switch", "--create", "feature/cart")
    file = shop.session()
    shop.git("switch", "main")

    shop.run("count", file)

    assert list(shop.entry()["branches"]) == ["feature/cart"]
    assert len(list(shop.path.glob(".rematch/counters/feature/cart/*.jsonl"))) == 1


def test_a_session_counts_for_the_version_that_it_was_given(shop):
    file = shop.session()
    shop.run("edit", ENTRY, "--text", "Use pnpm for everything that concerns packages.")

    shop.run("count", file)
    assert shop.counters() == (0, 0, 0)

    shop.run("edit", ENTRY, "--text", LESSON)
    assert shop.counters() == (1, 0, 0)


def test_paths_are_relative_to_the_worktree_that_the_file_is_in(shop, tmp_path):
    shop.run("add", "deploys", "--text", "Label every deployment.", "--paths", "deploy/*.yaml")
    linked = tmp_path / "linked"
    shop.git("worktree", "add", str(linked))

    shop.run("count", shop.save(shop.start().call("read", path=str(linked / "deploy/web.yaml")).reply()))

    assert shop.counters("deploys") == (1, 0, 0)


def test_a_file_that_is_no_transcript_is_refused_and_the_others_count(shop):
    result = shop.run("count", shop.path / "package.json", shop.path / "gone.jsonl", shop.session(), code=1)

    assert "package.json is not a transcript" in result.stderr
    assert "gone.jsonl does not exist" in result.stderr
    assert shop.counters() == (1, 0, 0)


def test_a_cut_off_line_is_skipped_and_reported(shop):
    file = shop.session()
    file.write_bytes(file.read_bytes() + b'{"type":"message","mess')

    assert "line 6" in shop.run("count", file).stderr
    assert shop.counters() == (1, 0, 0)


def test_a_session_without_a_reply_does_not_count(shop):
    assert shop.json("count", shop.save(shop.start()))["sessions"][0]["outcome"] == "ignored"
    assert shop.counters() == (0, 0, 0)


def test_no_commit_holds_a_decision_back_for_sync_though_it_is_in_effect(shop):
    shop.work(TASK, CORRECTION, times=2, commit=False)
    assert (shop.entry()["status"], shop.entry(ENTRY, "--rev", "HEAD")["status"]) == (
        "retired",
        "provisional",
    )
    assert shop.git("status", "--porcelain") == ""

    shop.run("sync")

    assert shop.entry(ENTRY, "--rev", "HEAD") == shop.entry()


def test_only_a_redirect_that_names_the_class_is_missed(shop):
    shop.run("add", "deploys", "--text", "Label every deployment.", "--paths", "deploy/**")

    shop.work(OTHER_TASK, CORRECTION)
    shop.work(OTHER_TASK, "No, undo that.")
    shop.work(OTHER_TASK, "Hm.")
    shop.run("mark")

    assert (shop.entry()["missed"], shop.entry("deploys")["missed"]) == (1, 0)


def session_on_a_teammates_branch(shop, tmp_path):
    """Its entry was admitted in another clone, and the user has gone back to main."""
    shop.git("clone", ".", str(tmp_path / "clone"))
    teammate = shop.beside(tmp_path / "clone")
    teammate.git("switch", "--create", "theirs")
    teammate.run("add", "cents", "--text", "Keep amounts as whole cents.", "--stems", "price,total")
    shop.git("fetch", str(teammate.path), "theirs:theirs")
    shop.git("switch", "theirs")
    file = shop.session("Show the total price.")
    shop.git("switch", "main")
    return file


def test_a_session_counts_for_the_entries_of_a_branch_that_was_left_since(shop, tmp_path):
    assert shop.run("count", session_on_a_teammates_branch(shop, tmp_path)).stderr == ""

    shop.git("switch", "theirs")
    assert shop.counters("cents") == (1, 0, 0)


def test_a_loaded_entry_that_cannot_be_counted_is_named(shop, tmp_path):
    file = session_on_a_teammates_branch(shop, tmp_path)
    shop.git("branch", "-D", "theirs")

    assert "not counted for cents@" in shop.run("count", file).stderr
