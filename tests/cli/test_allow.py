from rematch_git.entries.entry import Entry
from rematch_git.entries.lint import lint
from tests.plain_git import write

TEXT = "The fixtures log in at redis://:Xk39vmQ2@cache.example.test."


def test_a_person_overrules_a_finding_where_a_reviewer_sees_it(shop):
    shop.git("switch", "--create", "feature")
    assert "--allow secret" in shop.run("add", "a", "--text", TEXT, code=1).stderr
    shop.run("add", "a", "--text", TEXT, "--allow", "home-path", code=1)

    shop.run("add", "a", "--text", TEXT, "--allow", "secret")

    assert {"format: 2", "allow: [secret]"} <= set(shop.git("show", "HEAD:entries/a.yaml").splitlines())
    assert TEXT in shop.run("load").stdout
    assert [(f["level"], f["kind"]) for f in shop.json("check", "--base", "main")] == [
        ("notice", "overruled")
    ]
    assert "allow" in shop.run("diff", "main", "--format", "markdown").stdout
    shop.run("edit", "a", "--allow", "", code=1)


def test_an_entry_that_is_held_back_can_be_allowed_and_goes_back_to_format_1(shop):
    file = write(shop.path, "entries/a.yaml", "text: Read /home/alice/notes first.\n")
    assert shop.json("load")["entries"] == []

    shop.run("edit", "a", "--allow", "home-path")
    assert shop.json("load")["entries"] == ["a"]
    assert "format: 2" in file.read_text()

    shop.run("edit", "a", "--text", "Read ~/notes first.", "--allow", "")
    assert "format: 2" not in file.read_text()


def test_a_models_draft_cannot_overrule_and_is_not_told_how():
    (fault,) = lint(Entry("a", TEXT, source="model", allow=("secret",)))
    assert "allow" not in fault.message


def test_an_expectation_is_linted_like_any_field(shop):
    refused = shop.run("add", "a", "--text", "Not there.", "--never", "psql pg://u:Xk39vmQ2@db", code=1)
    assert "expect holds what looks like a secret" in refused.stderr
