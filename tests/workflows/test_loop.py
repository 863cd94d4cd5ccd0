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
