"""Each verdict and each boundary, from transcripts to the printed report, in a real repository."""

from datetime import timedelta

import pytest

from rematch_git.base.hashes import session_hash
from tests.shop import CORRECTION, ENTRY, LESSON, OTHER_TASK, START, TASK


@pytest.fixture
def check(shop, file_regression, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")

    def check(verdict, day):
        shop.set_clock(START + timedelta(days=day))
        assert shop.json("report")["verdict"] == verdict
        file_regression.check(shop.run("report", "--no-local").stdout, encoding="utf-8")

    return check


def use_on(shop, days):
    """A session on each day, on a task that no entry is about."""
    files = []
    for day in days:
        shop.set_clock(START + timedelta(days=day))
        files.append(shop.session(OTHER_TASK))
    shop.run("count", *files)


def past(shop, *inputs, name=None):
    shop.run("import", "--history", shop.session(*inputs, loaded=False, name=name))


def test_day_41_is_too_early(shop, check):
    use_on(shop, range(30))
    check("too-early", day=41)


def test_day_42_is_stop(shop, check):
    use_on(shop, range(30))
    check("stop", day=42)


def test_six_weeks_of_occasional_use_are_too_early(shop, check):
    use_on(shop, range(0, 43, 3))
    check("too-early", day=43)


def test_a_keep_is_continue(shop, check):
    shop.add_lesson()
    shop.work(times=4)
    check("continue", day=1)


def test_a_fall_without_a_keep_is_continue(shop, check):
    for inputs in [[TASK, CORRECTION]] * 3 + [[TASK]] * 2:
        past(shop, *inputs)
    shop.add_lesson()
    shop.work(TASK, CORRECTION)
    shop.work(times=4)
    assert shop.entry()["status"] == "provisional"
    check("continue", day=1)


def test_only_a_built_in_kept_is_stop(shop, check):
    shop.repo.write("entries/stop-repeating.yaml", b"text: Do not repeat a failing call.\nbuiltin: true\n")
    use_on(shop, range(30))
    assert shop.entry("stop-repeating")["status"] == "kept"
    check("stop", day=42)

    (shop.path / "entries/stop-repeating.yaml").unlink()
    assert shop.json("report")["verdict"] == "stop"


@pytest.mark.parametrize(("motive", "verdict"), [("the-bad-day", "stop"), ("another-day", "continue")])
def test_a_fall_that_comes_only_from_the_motivating_session_is_none(shop, check, motive, verdict):
    past(shop, TASK, CORRECTION, name="the-bad-day")
    for inputs in [[TASK, CORRECTION]] + [[TASK]] * 3:
        past(shop, *inputs)
    entry = (
        f"text: {LESSON}\ntrigger: {{stems: [install, package]}}\nclass: wrong-package-manager\n"
        f"cues: [pnpm]\nevidence: [{{session: '{session_hash(motive)}'}}]\n"
    )
    shop.repo.write(f"entries/{ENTRY}.yaml", entry.encode())
    shop.work(TASK, CORRECTION)
    shop.work(times=3)
    use_on(shop, range(1, 30))
    check(verdict, day=42)
