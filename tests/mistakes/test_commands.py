"""From the audit to a decision, for the team's mistakes and for one person's."""

import pytest

from tests.learning.endpoint import Endpoint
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


@pytest.fixture
def model(shop):
    with Endpoint() as server:
        shop.run("model", "openai", "small", "--url", server.url)
        yield server


def test_the_model_words_a_lesson_only_when_asked_and_the_user_still_accepts_it(shop, model):
    text = "List a pull request's files with `gh pr diff --name-only`."
    model.reword = lambda _: {"text": text}
    work(shop, WRONG, RIGHT)
    shop.run("audit")
    (before,) = shop.json("proposals")
    assert model.requests == []

    shop.run("proposals", STAT, "--reword")
    work(shop, WRONG, RIGHT, times=1)

    (after,) = shop.json("proposals")
    assert (after["text"], after["expect"], model.purposes) == (text, before["expect"], ["reword"])
    assert text not in shop.run("load").stdout
    shop.run("accept", STAT)
    assert text in shop.run("load").stdout


@pytest.mark.parametrize("text", ["", "Run `gh pr merge --admin`.", "Look in /Users/mwilke/notes first."])
def test_an_unfit_wording_of_the_model_is_not_kept(shop, model, text):
    model.reword = lambda _: {"text": text}
    work(shop, WRONG, RIGHT)
    before = shop.json("proposals")

    assert "stays as it was" in shop.run("proposals", STAT, "--reword", code=1).stderr
    assert shop.json("proposals") == before


def test_rewording_needs_a_model_and_keeps_to_the_daily_limit(shop):
    work(shop, WRONG, RIGHT)
    assert "no model is chosen" in shop.run("proposals", STAT, "--reword", code=1).stderr
    with Endpoint() as model:
        model.reword = lambda _: {"text": "Use `--name-only`."}
        shop.run("model", "openai", "small", "--url", model.url, "--daily-calls", "1")
        shop.run("proposals", STAT, "--reword")
        shop.run("proposals", STAT, "--reword", code=1)
    assert model.purposes == ["reword"]


@pytest.mark.parametrize(
    ("opened", "place"), [("review", ".agents/skills/review/SKILL.md:6"), ("other", None)]
)
def test_a_skill_that_the_sessions_opened_can_be_the_cause(shop, opened, place):
    skill = "---\nname: review\ndescription: Reviews.\n---\n\nStart with `gh pr diff --stat`.\n"
    commit_file(shop.path, ".agents/skills/review/SKILL.md", skill)
    work(shop, {"command": f"cat .agents/skills/{opened}/SKILL.md"}, WRONG)

    (mistake,) = shop.json("audit")["mistakes"]

    assert mistake["rule_place"] == place
    assert ("$EDITOR .agents/skills/review/SKILL.md" in shop.run("audit").stdout) is bool(place)
    assert len(shop.json("proposals")) == (0 if place else 1)


def test_the_log_has_personal_entries_and_the_report_says_that_it_has_not(shop):
    shop.add_lesson()
    shop.run("add", "mine", "--personal", "--text", "Use gsed.", "--never", "sed -i", "--instead", "gsed")
    work(shop, {"command": "gsed -i x y"}, times=4)

    lines = [line.split()[3:] for line in shop.run("log", "mine").stdout.splitlines() if line[0] != " "]

    assert lines == [["written", "personal"], ["admitted", "personal"], ["kept", "personal"]]
    assert "mine" not in shop.run("log", "--rev", "HEAD").stdout
    assert "leaves out personal entries (1 in all)" in shop.run("report").stdout
    for shared in (["--format", "markdown"], ["--html", "-"]):
        assert "gsed" not in shop.run("report", *shared).stdout


def test_output_for_sharing_quotes_no_mistake(shop):
    commit_file(shop.path, "AGENTS.md", "- Start a review with `gh pr diff --stat`.\n")
    work(shop, WRONG, NO_PYTHON)

    for words in ("audit --format markdown", "report --format markdown", "report --html -"):
        page = shop.run(*words.split()).stdout
        assert "unknown flag" not in page
        assert "python" not in page


def test_a_purge_keeps_personal_entries_and_their_decisions(shop):
    shop.run("add", "mine", "--personal", "--text", "Use gsed.", "--never", "sed -i", "--instead", "gsed")
    work(shop, {"command": "gsed -i x y"}, times=4)

    assert "but your personal entries" in shop.run("uninstall", "--here", "--purge").stdout

    assert [path.name for path in (shop.path / ".git/rematch").iterdir()] == ["personal"]
    shop.run("init", "--no-hooks")
    assert shop.entry("mine")["status"] == "kept"


def test_a_mistake_has_stopped_once_its_path_is_no_longer_ignored(shop):
    commit_file(shop.path, ".gitignore", "plans/\n")
    error = "The following paths are ignored by one of your .gitignore files:\nplans"
    work(shop, {"command": "git add plans/a.md", "error": error})
    assert [each["stopped"] for each in shop.json("audit")["mistakes"]] == [False]

    commit_file(shop.path, ".gitignore", "build/\n")

    assert [each["stopped"] for each in shop.json("audit")["mistakes"]] == [True]
    assert shop.json("proposals") == []


def test_a_mistake_has_stopped_once_its_file_is_there(shop):
    work(shop, {"command": "cat docs/a.md", "error": "cat: docs/a.md: No such file or directory"})
    assert [each["stopped"] for each in shop.json("audit")["mistakes"]] == [False]
    commit_file(shop.path, "docs/a.md", "Here.\n")
    assert [each["stopped"] for each in shop.json("audit")["mistakes"]] == [True]


@pytest.mark.parametrize(
    ("steps", "is_cause"),
    [
        ("cd /home/x/shop/cli && make", True),
        ("cd cli && make && cd ..", False),
        ("(cd cli && make)", False),
        ("cd web", False),
    ],
)
def test_a_skill_that_leaves_the_shell_in_a_subfolder_is_the_cause(shop, steps, is_cause):
    skill = f"Test:\n```sh\n{steps}\n```\n\nStage:\n```sh\ngit add cli/a.ts\n```\n"
    commit_file(shop.path, ".agents/skills/release/SKILL.md", skill)
    wrong = {"command": "cd cli && git add cli/a.ts", "error": "fatal: pathspec 'cli/a.ts' did not match"}
    work(shop, {"command": "cat .agents/skills/release/SKILL.md"}, wrong)

    (mistake,) = shop.json("audit")["mistakes"]

    assert mistake["rule_place"] == (".agents/skills/release/SKILL.md:8" if is_cause else None)
    shown = shop.run("audit", "--rule", mistake["rule"] or mistake["id"]).stdout
    assert ("`cd` on line 3" in " ".join(shown.split())) is is_cause


def test_one_mistake_is_shown_by_its_own_id_or_by_that_of_its_rule(shop):
    commit_file(shop.path, "AGENTS.md", "- There is no `python` on this machine.\n")
    work(shop, NO_PYTHON, VENV)
    (mistake,) = shop.json("audit")["mistakes"]

    for name in (mistake["id"], mistake["rule"]):
        shown = shop.run("audit", "--rule", name).stdout
        assert "python: command not found" in shown
        assert "Run `.venv/bin/python`" in shown
    assert shop.json("audit", "--rule", "no-python") == mistake
    assert "names a mistake" in shop.run("audit", "--rule", "no-python", "--reject", code=1).stderr
