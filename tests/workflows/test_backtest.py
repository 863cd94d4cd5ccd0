import pytest

from rematch_git.workflows.backtest import background_warning
from rematch_git.workflows.briefing import refresh_briefing
from tests.shop import CORRECTION, ENTRY, OTHER_TASK, TASK

QUICK = ("backtest", "--trials", "40")


def have_a_past(shop, clean=6, redirected=0, interrupted=0):
    files = [shop.session(loaded=False) for _ in range(clean)]
    files += [shop.session(TASK, CORRECTION, loaded=False) for _ in range(redirected)]
    files += [shop.session(loaded=False, interrupted=True) for _ in range(interrupted)]
    shop.run("count", *files)


def use_rule(shop, rule):
    (shop.path / ".rematch/policy.yaml").write_text(f"format: 1\ncommit: auto\nrule: {rule}\n")


def endings(result):
    return {(found["rule"], found["entry"]): found["endings"] for found in result["forecasts"]}


def test_a_backtest_shows_each_rule_on_the_users_sessions_and_changes_nothing(shop):
    have_a_past(shop, 8, 10, 6)
    before = shop.git("status", "--porcelain", "--ignored"), shop.subjects()

    result = shop.json(*QUICK)

    assert [result[name] for name in ("sessions", "recurrence", "harm", "past_matches")] == [24, 10, 6, 6]
    assert endings(result)["table", "perfect"]["retired"] > 0.5
    assert endings(result)["compare", "perfect"]["kept"] > 0.5 > endings(result)["compare", "useless"]["kept"]
    assert endings(result)["checked", "perfect"]["kept"] > 0.5 > endings(result)["checked", "useless"]["kept"]
    assert result == shop.json(*QUICK)
    assert endings(result) != endings(shop.json(*QUICK, "--seed", "1"))
    text = shop.run(*QUICK).stdout
    assert "Of 24 sessions, 10 had a correction" in text and "and 6 an interrupt" in text
    assert f"{endings(result)['compare', 'perfect']['kept']:.0%}" in text
    assert "Your policy uses `checked`" in text and "policy set" not in text
    assert (shop.git("status", "--porcelain", "--ignored"), shop.subjects()) == before


def test_too_few_sessions_are_refused_with_the_remedy(shop):
    assert "has 0; `rematch import --history`" in shop.run("backtest", code=1).stderr
    have_a_past(shop, 9)
    assert "needs 10, and this clone has 9" in shop.run("backtest", code=1).stderr


def test_with_an_id_only_sessions_that_match_and_lacked_the_entry_are_drawn(shop):
    have_a_past(shop, 7, 3)
    shop.work(OTHER_TASK, CORRECTION, times=2)
    shop.add_lesson()
    shop.work(times=2)

    result = shop.json(*QUICK, ENTRY)

    assert (result["sessions"], result["recurrence"], result["past_matches"]) == (10, 3, 10)
    assert f"did you mean {ENTRY}" in shop.run("backtest", "use-npm", code=1).stderr


def test_without_recurrence_it_says_so_and_a_mistake_can_be_supposed(shop):
    have_a_past(shop, 10)
    assert "no mistake to prevent" in shop.run(*QUICK).stdout

    supposed = shop.json(*QUICK, "--recurrence", "60%")

    assert supposed == shop.json(*QUICK, "--recurrence", "0.6")
    assert endings(supposed)["compare", "perfect"]["kept"] > 0.8


@pytest.mark.parametrize("share", ["35", "-0.1", "nan", "0,35", "often", ""])
def test_what_is_no_share_is_a_usage_error(shop, share):
    assert "such as 0.35 or 35%" in shop.run("backtest", "--recurrence", share, code=2).stderr


def test_the_warning_comes_with_background_harm_and_goes_with_the_table(shop):
    use_rule(shop, "table")
    assert background_warning(shop.repo) is None
    have_a_past(shop, 10)
    assert background_warning(shop.repo) is None
    have_a_past(shop, 0, 0, 4)
    assert background_warning(shop.repo).startswith("In 4 of your last 14 sessions, you interrupted")
    assert "rematch policy set rule checked" in shop.run(*QUICK).stdout
    for rule in ("checked", "compare"):
        use_rule(shop, rule)
        assert background_warning(shop.repo) is None


@pytest.mark.parametrize(("clean", "warned"), [(8, True), (0, False)])
def test_a_retirement_notice_carries_the_warning(shop, clean, warned):
    use_rule(shop, "table")
    have_a_past(shop, clean, 0, 2)
    shop.add_lesson()

    shop.work(times=2, interrupted=True)

    assert shop.entry()["status"] == "retired"
    news = "\n".join(refresh_briefing(shop.repo)["news"].values())
    assert (f"about retiring {ENTRY}: In 4 of your last 12 sessions" in news) is warned
    assert ("rule checked" in news) is warned
