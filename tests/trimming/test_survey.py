"""What `rematch trim` suggests."""

import pytest

from tests.auditing.test_audit_findings import BREAKS, LINT, work, write_rules

FACTS = "".join(f"- Part {n} has a name and a size of its own.\n" for n in range(12))
ORDERS = "".join(f"- Always give part {n} a name of its own.\n" for n in range(12))
COMMANDS = "```sh\n" + "".join(f"make build-part{n}  # only that part of it\n" for n in range(12)) + "```\n"


def test_each_kind_of_section_gets_its_own_suggestion(project):
    sections = {
        "Level loading": (FACTS, "paths"),
        "History": (FACTS, "page"),
        "Logging": (ORDERS, "orders"),
        "Safety": (ORDERS, "any-task"),
        "Build commands": (COMMANDS, "kept-lines"),
    }
    rules = "".join(f"## {heading}\n\n{text}\n" for heading, (text, _) in sections.items())
    project.commit({"CLAUDE.md": rules, "src/level-loading/a.py": "", "src/logging/a.py": ""})
    found = project.shop.json("trim")["sections"]
    assert [each["advice"] for each in found] == [advice for _, advice in sections.values()]
    assert ".claude/rules/ for src/level-loading/**" in project.shop.run("trim").stdout


def test_it_lists_the_rules_that_agents_often_break(shop):
    write_rules(shop, LINT)
    work(shop, *[BREAKS] * 4)
    (ignored,) = shop.json("trim")["ignored"]
    assert ignored["breaches"] == {"sessions": 4, "broken": 4}
    assert "was broken in 4 of 4 sessions" in shop.run("trim").stdout


def test_it_lists_a_rule_that_names_a_path_which_fails(shop):
    write_rules(shop, "- Read `.golangci.yml` for the linters.\n")
    files = []
    for _ in range(4):
        sample = shop.start(loaded=False)
        sample.call("read", path=".golangci.yml", error="File does not exist.")
        files.append(shop.save(sample.reply()))
    shop.run("import", "--history", *files)
    assert [each["line"] for each in shop.json("trim")["misleading"]] == [1]
    assert "failed in 4 of the 4 sessions" in shop.run("trim").stdout
    assert "golangci" not in shop.run("trim", "--format", "markdown").stdout


@pytest.mark.parametrize(
    "heading, more, paths",
    [
        ("Supported source tools", "", []),
        ("Key patterns", "", []),
        ("Chat tools overview", "", ["ui/chat/tools/**"]),
        ("Supported source tools", "- They are drawn by `ui/chat/tools/a.py`.\n", ["ui/chat/tools/**"]),
    ],
)
def test_one_word_of_a_heading_is_not_enough_to_suggest_a_folder(project, heading, more, paths):
    rules = f"## {heading}\n\n{FACTS}{more}"
    project.commit({"CLAUDE.md": rules, "ui/chat/tools/a.py": "", "ui/patterns/a.py": ""})
    assert [each["paths"] for each in project.shop.json("trim")["sections"]] == [paths]


def test_it_does_not_ask_to_keep_a_broken_rule_that_only_some_sessions_load(shop):
    write_rules(shop, "- Be brief in all answers.\n")
    (shop.path / "web").mkdir(exist_ok=True)
    write_rules(shop, LINT, "web/AGENTS.md")
    work(shop, *[["cat web/AGENTS.md", "@web/a.py", *BREAKS]] * 4)
    assert [each["source"] for each in shop.json("trim")["ignored"]] == ["web/AGENTS.md"]
    assert "often break" not in shop.run("trim", "--format", "markdown").stdout.split("Globs are")[1]
