import pytest

RULES = """\
- Database migrations must be reversible.
- Terraform state lives in the shared bucket.
- Run `make lint` first.
- Never edit `dist/`.
- Use tabs.
"""
MIGRATE = "Write a database migration for orders."
COMPLAINT = "No, that migration is not reversible."


@pytest.fixture
def rules(shop):
    (shop.path / "AGENTS.md").write_text(RULES)


def test_instructions_are_counted_apart_from_descriptions(shop, rules):
    assert "Found 4 instructions and 1 description. rematch can check 1 of" in shop.run("audit").stdout


def test_a_rule_is_dated_once_it_is_committed(shop, rules):
    assert shop.json("audit")["rules"][0]["written"] is None
    shop.git("add", "AGENTS.md")
    shop.git("commit", "-m", "Write the rules down", "--date", "2026-10-01T09:00:00Z")
    assert shop.json("audit")["rules"][0]["written"] == "2026-10-01T09:00:00Z"


def test_an_audit_changes_nothing(shop, rules):
    shop.work(MIGRATE, COMPLAINT)

    def state():
        return shop.git("status", "--porcelain", "--ignored"), shop.subjects(), shop.json("proposals")

    before = state()
    shop.run("audit")
    assert state() == before


def test_without_sessions_no_rule_is_called_unused(shop, rules):
    output = shop.run("audit").stdout
    assert "It found no past sessions of this repository." in output and "--history" not in output
    assert "Rule files cost every session about" in output
    assert {rule["finding"] for rule in shop.json("audit")["rules"]} == {"unchecked", "too-few"}


def test_a_missing_file_is_named_and_the_others_are_audited(shop, rules):
    result = shop.json("audit", "gone.md", "AGENTS.md", code=1)
    assert (len(result["rules"]), result["problems"][0][:7]) == (5, "gone.md")


def test_a_missing_file_is_all_that_is_said(shop):
    assert shop.run("audit", "gone.md", code=1).stdout == ""
    assert shop.run("import", "--history", "gone.jsonl", code=1).stdout == ""


def test_without_a_rule_file_it_says_how_to_name_one(shop):
    assert shop.run("audit").stdout.startswith("Found no rules in AGENTS.md, CLAUDE.md")
