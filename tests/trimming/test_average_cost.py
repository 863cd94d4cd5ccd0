import re

import pytest

from tests.trimming.project import MOCKS, RULES, WEB, without
from tests.trimming.test_check import have_sessions


def test_the_average_is_called_an_upper_limit_if_nothing_says_who_opens_a_page(project):
    project.commit({"CLAUDE.md": None, "AGENTS.md": RULES})
    have_sessions(project.shop, [("read", "api/main.py")])
    project.edit({"AGENTS.md": without(MOCKS) + "\nFor tests, read `tests.md`.\n", "tests.md": MOCKS})
    text = project.shop.run("trim", "--check", "--format", "markdown").stdout
    assert "limits the average over all sessions, and not what one session loads" in text
    assert "supposes that every session opens `tests.md`" in text


def test_the_last_column_is_for_a_session_that_loads_all_the_moved_text(project):
    project.commit({"CLAUDE.md": None, "AGENTS.md": RULES})
    have_sessions(project.shop, [("read", "api/main.py")])
    left = without(MOCKS, without(WEB)) + "\nFor the site, read `web.md`. For tests, read `tests.md`.\n"
    tokens = project.check({"AGENTS.md": left, "web.md": WEB, "tests.md": MOCKS})["tokens"]
    text = project.shop.run("trim", "--check", "--format", "markdown").stdout
    average, most = map(int, re.search(r"at most (\d+) \| (\d+) \|", text).groups())
    assert average == tokens["expected"] < tokens["before"] < most


@pytest.mark.parametrize("mention, is_counted", [("\nSee `tests.md`.\n", False), ("", True)])
def test_a_pages_older_text_counts_only_if_nothing_led_there_before(project, mention, is_counted):
    older = "The tests are slow.\n\n" * 200
    project.commit({"CLAUDE.md": None, "AGENTS.md": RULES + mention, "tests.md": older})
    have_sessions(project.shop, [("read", "api/main.py")])
    left = without(MOCKS) + mention + "\nFor tests, read `tests.md`.\n"
    tokens = project.check({"AGENTS.md": left, "tests.md": older + MOCKS})["tokens"]
    later = tokens["expected"] - tokens["after"]
    assert later > 900 if is_counted else 0 < later < 20
    text = project.shop.run("trim", "--check", "--format", "markdown").stdout
    assert "`tests.md` already held about" in text
    assert ("No figure counts that" not in text) == is_counted
