from tests.shop import CORRECTION, ENTRY, LESSON


def test_four_clean_sessions_end_in_a_keep_commit(shop):
    shop.add_lesson()
    shop.work(times=3)
    assert shop.entry()["status"] == "provisional"

    shop.work()

    assert shop.subjects()[0] == f"rematch: keep {ENTRY}"
    assert shop.entry(ENTRY, "--rev", "HEAD") == shop.entry()
    assert shop.counters() == (4, 0, 0)
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_two_corrected_sessions_end_in_a_retire_commit(shop):
    shop.add_lesson()

    shop.work("Install the date package.", CORRECTION, times=2)

    assert shop.subjects()[0] == f"rematch: retire {ENTRY}"
    assert shop.counters() == (2, 2, 0)
    assert LESSON not in shop.run("load").stdout


def test_the_keep_commit_holds_the_decision_its_rows_and_the_raw_counters(shop):
    shop.add_lesson()
    shop.work(times=4)

    changed = shop.git("show", "--name-status", "--format=").splitlines()

    assert [line.split("/")[0] for line in changed] == ["A\t.rematch", "A\tentries"]
    assert "matched 4, recurrence 0, harm 0" in shop.git("log", "-1", "--format=%b")


def test_nothing_personal_reaches_git(shop, home):
    shop.add_lesson()
    sample = shop.start("Install the zebra package as a dependency.", name="my-session-id")
    for _ in range(3):
        sample.call("bash", error=f"cannot open {home}/giraffe", command="cat okapi")
    shop.run("count", shop.save(sample.reply().say("No, don't use npm, you llama.").reply()))
    shop.run("mark")
    shop.run("disable", ENTRY)
    shop.run("sync")

    written = shop.git("log", "--patch", "--format=%B")

    assert '"harm":["cluster"]' in written.replace(" ", "")
    for private in ("zebra", "giraffe", "okapi", "llama", "my-session-id", str(home), str(shop.path)):
        assert private not in written
