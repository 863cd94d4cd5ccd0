"""From the audit to a decision, for the team's mistakes and for one person's."""

import pytest

from tests.plain_git import commit_file

WRONG = {"command": "gh pr diff 7 --stat", "error": "unknown flag: --stat"}
RIGHT = {"command": "gh pr diff 7 --name-only"}
NO_PYTHON = {"command": "python a.py", "error": "bash: python: command not found"}
VENV = {"command": ".venv/bin/python a.py"}
STAT = "no-gh-pr-diff-stat"


def work(shop, *calls, times=3):
    for _ in range(times):
        sample = shop.start()
        for call in calls:
            sample.call("bash", **call)
        shop.run("count", shop.save(sample.reply()))


def history(shop):
    shop.run("sync")
    return shop.git("log", "--all", "--patch")


def test_the_audit_shows_a_mistake_without_a_rule_file_and_its_command_works(shop):
    work(shop, WRONG, RIGHT)

    screen, (mistake,) = shop.run("audit").stdout, shop.json("audit")["mistakes"]
    shop.run("accept", STAT)

    assert "in 3 of the 3 sessions that tried" in screen
    assert f"rematch accept {STAT}" in screen
    promised = {**WRONG, "sessions": 3, "attempts": 3, "next": "gh pr diff --name-only", "rule": None}
    assert promised.items() <= mistake.items()
    assert shop.subjects()[0] == f"rematch: admit {STAT}"
    assert STAT not in shop.run("audit").stdout
    assert f"rematch show {STAT}" in shop.run("audit", "--all").stdout


@pytest.mark.parametrize(("calls", "verb"), [([RIGHT], "keep"), ([WRONG, RIGHT], "retire")])
def test_an_accepted_proposal_is_decided_by_whether_the_mistake_stops(shop, calls, verb):
    work(shop, WRONG, RIGHT)
    assert [(each["id"], each["origin"]) for each in shop.json("proposals")] == [(STAT, "mistake")]
    shop.run("accept", STAT)

    work(shop, *calls, times=4)

    assert f"rematch: {verb} {STAT}" in shop.subjects()


def test_a_declined_mistake_leaves_the_first_screen(shop):
    work(shop, WRONG)
    shop.run("decline", STAT)
    assert STAT not in shop.run("audit").stdout
    assert shop.json("proposals") == []


def test_a_mistake_that_a_rule_causes_comes_first_and_is_no_proposal(shop):
    commit_file(shop.path, "AGENTS.md", "- Start a review with `gh pr diff --stat`.\n")
    work(shop, NO_PYTHON, WRONG)
    work(shop, NO_PYTHON, times=1)

    audit, screen = shop.json("audit"), shop.run("audit").stdout

    assert [each["rule"] for each in audit["mistakes"]] == [audit["rules"][0]["id"], None]
    assert screen.lower().index("misleading") < screen.index("no-python")
    assert [each["id"] for each in shop.json("proposals")] == ["no-python"]


@pytest.mark.parametrize(("calls", "status"), [([VENV], "kept"), ([NO_PYTHON], "retired")])
def test_a_personal_entry_is_delivered_counted_and_decided_outside_git(shop, calls, status):
    shop.add_lesson()
    work(shop, NO_PYTHON, VENV)
    assert "for you alone" in shop.run("accept", "no-python").stdout
    assert "Run `.venv/bin/python`" in shop.run("load").stdout

    work(shop, *calls, times=4)
    shop.run("why", "no-python")
    assert (shop.entry("no-python")["status"], shop.entry("no-python")["personal"]) == (status, True)
    shop.run("mark", "no-python")
    shop.run("disable", "no-python")
    shop.run("edit", "no-python", "--text", "Take Python from the environment.")
    shop.run("pin", "no-python")
    shop.run("export")

    assert "python" not in (history(shop) + (shop.path / "AGENTS.md").read_text()).lower()
    assert "no-python" not in shop.run("report").stdout
    assert shop.git("status", "--porcelain") == "?? AGENTS.md"
    assert shop.entry()["status"] == "kept"
    shop.run("check", "--base", shop.git("rev-list", "--max-parents=0", "HEAD"))


def test_a_personal_entry_works_in_every_worktree_and_is_shared_only_on_request(shop, tmp_path):
    shop.run("add", "mine", "--personal", "--text", "Use gsed.", "--never", "sed -i", "--instead", "gsed")
    work(shop, {"command": "gsed -i x y"}, times=1)
    shop.git("worktree", "add", "--quiet", "-b", "other", str(tmp_path / "other"))

    assert "Use gsed." in shop.beside(tmp_path / "other").run("load").stdout
    assert shop.counters("mine") == (1, 0, 0)
    assert "is personal" in shop.run("export", "mine", code=1).stderr
    shop.run("promote", "mine")

    assert shop.subjects()[0] == "rematch: admit mine"
    assert (shop.entry("mine")["personal"], shop.counters("mine")) == (False, (0, 0, 0))


def test_an_error_check_is_stored_counted_and_cannot_be_enforced(shop):
    flags = ["--text", "Stage from the top.", "--when", "git add", "--without-error", "pathspec"]
    assert "after the call has run" in shop.run("add", "top", *flags, "--enforce", "warn", code=1).stderr
    shop.run("add", "top", *flags)

    work(shop, {"command": "git add a", "error": "fatal: pathspec 'a' did not match"}, times=1)
    work(shop, {"command": "git add a", "error": "fatal: something else"}, times=1)
    work(shop, {"command": "ls", "error": "pathspec"}, times=1)

    assert shop.counters("top") == (2, 1, 0)
    assert "format: 3" in (shop.path / "entries/top.yaml").read_text()
