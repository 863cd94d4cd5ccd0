import pytest

from rematch_git.rules.rule import rule_id
from tests.auditing.test_in_place import write
from tests.expecting.test_expect import CONSOLE, DRAFTS, LOGGING, rules, save

MIGRATION = "Wrap each migration in a transaction."
WRAPPED = {"when": {"edit": "src/*.sql"}, "holds": "BEGIN"}


@pytest.fixture
def saved(shop):
    (shop.path / "src").mkdir()
    write(shop, "console.log(1)\n", "src/old.js")
    write(shop, "BEGIN;\nCREATE TABLE a;\n", "src/1.sql")
    write(shop, rules(LOGGING, MIGRATION))
    save(shop, [DRAFTS[0], {"rule": rule_id(MIGRATION), "expect": WRAPPED}])
    return shop


def test_the_audit_counts_files_and_commits_apart_from_sessions(saved):
    write(saved, "logger.info(1)\n", "src/good.js")
    write(saved, "let a\n", "src/neither.js")
    write(saved, "console.log(2)\n", "src/größe bad.js")
    write(saved, "if (a) {\n  console.log(1)\n}\n", "src/old.js")  # it only moves the call
    write(saved, "BEGIN;\nCREATE TABLE b;\n", "src/1.sql")  # the transaction is not among the added lines
    write(saved, "DROP TABLE b;\n", "src/2.sql")
    logging, migration = saved.json("audit")["rules"]
    assert (logging["expect"], logging["since"]["sessions"]) == (CONSOLE, 0)
    assert logging["git"] == {
        "files": 6,
        "breaking": 2,
        "examples": ["src/größe bad.js", "src/old.js"],
        "before": {"commits": 1, "broken": 1},
        "since": {"commits": 2, "broken": 1},
    }
    assert migration["git"]["examples"] == ["src/2.sql"]
    assert (migration["git"]["before"], migration["git"]["since"]) == (
        {"commits": 1, "broken": 0},
        {"commits": 1, "broken": 1},
    )
    assert "1 of 2 since" in saved.run("audit", "--all").stdout


def test_check_names_the_line_of_a_breach_that_a_pull_request_adds(saved):
    saved.git("switch", "--create", "feature")
    saved.git("mv", "src/old.js", "src/moved.js")
    write(saved, "let a\r\n\r\nconsole.log(a)\r\n", "src/new one.js")
    write(saved, "console.log(a)\n", "script.js")
    for more in ([], ["--rev", "feature"]):
        (notice,) = saved.json("check", "--base", "main", *more)
        where = (notice["level"], notice["kind"], notice["path"], notice["line"])
        assert where == ("notice", "added-breach", "src/new one.js", 3)
    write(saved, rules(MIGRATION))
    assert "added-breach" not in [each["kind"] for each in saved.json("check", "--base", "main")]
