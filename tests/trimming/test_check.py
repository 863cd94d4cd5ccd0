"""The evidence and the texts of `trim --check`."""

import pytest

from rematch_git.rules.rule import rule_id
from tests.auditing.test_audit_findings import BREAKS, KEEPS, LINT, work, write_rules
from tests.trimming.project import GATE, HOOKS, MOCKS, RULES, WEB, scoped, without

NESTED = {"CLAUDE.md": without(WEB), "web/CLAUDE.md": WEB}


def have_sessions(shop, *sessions):
    """These are omp's, which loads `.omp/rules/` by their globs."""
    files = []
    for calls in sessions:
        sample = shop.start("Fix the secret launch page.", loaded=False)
        for tool, path in calls:
            sample.call(tool, path=path, **{"content": "x"} if tool == "write" else {})
        files.append(shop.save(sample.reply()))
    shop.run("import", "--history", *files)


def test_a_move_is_replayed_on_past_sessions(project):
    in_time = [("read", "web/page.tsx"), ("write", "web/page.tsx")]
    have_sessions(project.shop, in_time, [("write", "web/new.tsx")], in_time[:1], [("read", "api/main.py")])
    found = project.check({"CLAUDE.md": without(WEB), ".omp/rules/web.md": scoped("web/**", WEB, "globs")})
    (move,) = found["moved"]
    assert [move[key] for key in ("sessions", "loaded", "uses", "late")] == [4, 3, 2, 1]
    tokens = found["tokens"]
    assert tokens["after"] < tokens["expected"] < tokens["before"]
    text = project.shop.run("trim", "--check", "--format", "markdown").stdout
    assert "3 of 4 would have loaded it. In time for 1 of the 2 that needed it." in text
    assert 'in 1 of the 2 past sessions that needed it. That concerns "The frontend (web/)".' in text
    assert "transcripts of 4 past sessions" in text
    assert "secret launch" not in text


def test_a_loss_can_be_accepted_with_its_reason(project):
    accept = ("--accept", f"{rule_id(MOCKS)}=There is no database now.")
    found = project.check({"CLAUDE.md": without(MOCKS)}, *accept)
    assert (found["lost"], found["accepted"][0]["text"]) == ([], MOCKS)
    assert "Reason: There is no database now." in project.shop.run("trim", "--check", *accept).stdout
    found = project.check({"CLAUDE.md": without(GATE, without(MOCKS))}, *accept, code=1)
    assert [each["text"] for each in found["lost"]] == [GATE]


def test_a_stale_or_repeated_instruction_is_no_loss(project):
    stale = "Always update `api/old.py` too."
    project.commit({"api/old.py": "", "CLAUDE.md": f"{RULES}\n## More\n\n- {stale}\n- {GATE}\n"})
    project.commit({"api/old.py": None})
    found = project.check({"CLAUDE.md": RULES})
    assert [(each["text"], each["why"]) for each in found["removed"]] == [(stale, "stale"), (GATE, "repeat")]


def test_a_split_paragraph_is_a_rewording(project):
    parts = ["Always name the author.", "Never quote a customer by name.", "Keep every line short and plain."]
    project.commit({"CLAUDE.md": " ".join(parts)})
    (found,) = project.check({"CLAUDE.md": "".join(f"- {part}\n" for part in parts)})["reworded"]
    assert [each["text"] for each in found["now"]] == parts


def test_codex_needs_a_pointer_to_a_nested_file(project):
    project.commit({"CLAUDE.md": None, "AGENTS.md": RULES})
    found = project.check({"AGENTS.md": without(WEB), "web/AGENTS.md": WEB}, code=1)
    assert found["buried"][0]["text"] == HOOKS
    found = project.check(
        {"AGENTS.md": without(WEB) + "\nBefore you work on the site, read `web/AGENTS.md`."}
    )
    assert found["moved"][0]["arrives"] == {"codex": "link"}


def test_text_that_is_pushed_past_the_end_of_what_codex_reads_is_buried(project):
    project.commit({"CLAUDE.md": None, "AGENTS.md": f"{GATE}\n"})
    found = project.check({"AGENTS.md": "some filler\n" * 3000 + f"\n{GATE}\n"}, code=1)
    assert "cuts the rule files off" in found["buried"][0]["why"]


def test_the_base_is_where_the_branch_left_it(project):
    project.shop.git("branch", "trim")
    project.commit({"CLAUDE.md": RULES + "\nAlways wear a hat.\n"})
    project.shop.git("switch", "trim")
    project.commit(NESTED)
    assert project.check({}, "--base", "HEAD")["moved"] == []
    assert [move["to"] for move in project.check({}, "--base", "main")["moved"]] == ["web/CLAUDE.md"]


def test_committed_edits_are_compared_with_the_default_branch(project):
    assert project.check({})["base"] == "HEAD"
    project.shop.git("switch", "-c", "trim")
    project.commit({"CLAUDE.md": without(MOCKS)})
    found = project.check({"api/main.py": "print()"}, code=1)
    assert (found["base"], [each["text"] for each in found["lost"]]) == ("main", [MOCKS])
    assert "at which the branch left `main`" in project.shop.run("trim", "--check", code=1).stdout
    found = project.check({"CLAUDE.md": without(MOCKS) + "\nAlways wear a hat.\n"})
    assert (found["base"], found["lost"]) == ("HEAD", [])


def test_a_new_rule_file_does_not_hide_a_committed_loss(project):
    project.shop.git("switch", "-c", "trim")
    project.commit({"CLAUDE.md": without(MOCKS)})
    found = project.check({".claude/rules/hats.md": "Always wear a hat.\n"}, code=1)
    assert (found["base"], [each["text"] for each in found["lost"]]) == ("main", [MOCKS])


@pytest.mark.parametrize("name", ["docs/tests.md", ".claude/rules/tests.md"])
def test_a_committed_trim_is_told_of_a_file_that_was_not_added(project, name):
    project.shop.git("switch", "-c", "trim")
    project.commit({"CLAUDE.md": f"{without(MOCKS)}\nBefore you write tests, read `{name}`.\n"})
    project.edit({name: MOCKS})
    assert f"Your commits lack `{name}`" in project.shop.run("trim", "--check").stdout
    project.shop.git("add", name)
    project.shop.git("commit", "-m", "Add the moved text")
    assert "Your commits lack" not in project.shop.run("trim", "--check").stdout


def test_without_a_default_branch_the_base_is_head(project):
    project.shop.git("branch", "--move", "trunk")
    project.commit(NESTED)
    assert project.check({})["base"] == "HEAD"


def test_the_text_leaves_out_personal_files(project):
    project.edit(
        {**NESTED, "CLAUDE.local.md": "Always call me Captain.", "api/CLAUDE.md": "Always say ahoy."}
    )
    text = project.shop.run("trim", "--check", "--format", "markdown").stdout
    assert "web/CLAUDE.md" in text
    assert "Captain" not in text
    assert "ahoy" not in text


@pytest.mark.parametrize(
    "text",
    [
        "## Roles\n\nYou MUST NOT:\n\n- Merge PRs.\n",
        "## Git conventions\n\n- Always name the branch after the ticket.\n",
        "## Work\n\n- Run the tests before handing it back to me.\n",
    ],
)
def test_what_no_file_brings_in_is_buried_under_a_glob(project, text):
    project.commit({"CLAUDE.md": text})
    assert project.check({"CLAUDE.md": "", "web/CLAUDE.md": text}, code=1)["buried"]


def test_a_hidden_cost_can_be_accepted(project):
    edit = {"CLAUDE.md": without(WEB) + "\n@docs/web.md\n", "docs/web.md": WEB}
    assert project.check(edit, "--accept", "docs/web.md=Another team owns it.")["hidden"] == []
    assert "Reason: Another team owns it." in project.shop.run("trim", "--check").stdout


def test_a_rewording_comes_with_the_breaches_since_the_rule_was_written(shop):
    work(shop, BREAKS)
    write_rules(shop, LINT)
    work(shop, BREAKS, BREAKS, KEEPS, ["ls"])
    write_rules(shop, "- Always run `make lint` before committing, and mend it all.\n")
    (found,) = shop.json("trim", "--check", "--base", "HEAD~")["reworded"]
    assert found["breaches"] == {"sessions": 3, "broken": 2}
    text = shop.run("trim", "--check", "--base", "HEAD~", "--format", "markdown").stdout
    assert "it applied in 3 past sessions and was broken in 2." in text
