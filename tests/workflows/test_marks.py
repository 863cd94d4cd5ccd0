import pytest

from tests.shop import CORRECTION, ENTRY, LESSON, OTHER_TASK, TASK


@pytest.fixture(autouse=True)
def lesson(shop):
    shop.add_lesson()


def test_a_mark_beats_the_classifier_and_unmark_takes_it_back(shop):
    shop.work(TASK, "Hm, interesting choice.")

    for command, expected in (("mark", 1), ("mark", 1), ("unmark", 0), ("mark", 1)):
        shop.run(command)
        assert shop.counters() == (1, expected, 0)


def test_unmark_denies_a_classified_redirect_also_after_a_recount(shop):
    sample = shop.start().reply().say(CORRECTION).reply()
    shop.run("count", shop.save(sample))

    shop.run("unmark")
    shop.run("count", shop.save(sample.say("Thanks.").reply()))

    assert shop.counters() == (1, 0, 0)


def test_a_mark_for_one_entry_spares_those_of_other_classes(shop):
    shop.run("add", "tabs", "--text", "Indent with tabs.", "--class", "indentation", "--cues", "tabs")
    shop.work(TASK, "Hm, interesting choice.", "Thanks.")

    shop.run("mark", "tabs", "--input", "2")

    assert (shop.counters("tabs"), shop.counters()) == ((1, 1, 0), (1, 0, 0))


def test_a_mark_counts_a_running_session_and_can_retire(shop):
    shop.work(TASK, CORRECTION)

    shop.run("mark", "--session", shop.session(TASK, "Hm."))

    assert shop.subjects()[0] == f"rematch: retire {ENTRY}"
    assert shop.counters(ENTRY, "--rev", "HEAD") == (2, 2, 0)


def test_a_marked_input_no_longer_feeds_the_predicate(shop):
    shop.work(OTHER_TASK, "Interesting, a package install.")
    assert shop.counters() == (1, 0, 0)

    shop.run("mark")

    assert shop.counters() == (0, 0, 0)


def test_marks_say_what_is_missing(shop):
    assert "no session yet" in shop.run("mark", code=1).stderr
    shop.work()
    assert "inputs are 1 to 1" in shop.run("mark", "--input", "2", code=1).stderr
    assert "has no correction" in shop.run("unmark", code=1).stderr
    assert f"did you mean {ENTRY}" in shop.run("mark", "use-npm", code=1).stderr


def test_disable_mutes_here_and_harms_the_latest_matched_session_once(shop):
    shop.work(times=2)
    shop.work(OTHER_TASK)

    for _ in range(2):
        shop.run("disable", ENTRY)

    assert LESSON not in shop.run("load").stdout
    assert [session["harm"] for session in shop.json("why", ENTRY)["matched"]] == [
        [],
        ["the user disabled the entry"],
    ]
    shop.run("enable", ENTRY)
    assert LESSON in shop.run("load").stdout
    assert shop.counters() == (2, 0, 1)


def test_disable_without_a_matched_session_only_mutes(shop):
    assert shop.json("disable", ENTRY)["harmed"] is None
    assert (shop.run("load").stdout, shop.counters()) == ("", (0, 0, 0))


def test_a_mark_says_which_counters_it_moved(shop):
    shop.work(TASK, "Hm.")
    assert f"It counts as recurrence for {ENTRY}." in shop.run("mark").stdout

    shop.work(OTHER_TASK, "Hm.")
    assert "No counter moves" in shop.run("mark", ENTRY).stdout
    assert (shop.counters(), shop.entry()["missed"]) == ((1, 1, 0), 1)


def test_a_disable_that_outlasts_a_pin_is_mentioned(shop):
    shop.run("disable", ENTRY)

    assert "already" in shop.run("disable", ENTRY).stdout
    assert f"rematch enable {ENTRY}" in shop.run("pin", ENTRY).stderr
