import pytest

from rematch_git.store import clock
from tests.shop import OTHER_TASK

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


def counts(shop, *files):
    return [(rule["applied"], rule["corrected"]) for rule in shop.json("audit", *files)["rules"]]


def test_each_rule_gets_its_sessions_and_corrections(shop, rules):
    files = [
        shop.session(MIGRATE, COMPLAINT, "No, I said make the migration reversible.", loaded=False),
        shop.session(MIGRATE, "No, wrong bucket.", loaded=False),
        shop.save(shop.start(OTHER_TASK, loaded=False).call("bash", command="cd web && make lint").reply()),
        shop.save(shop.start(OTHER_TASK, loaded=False).call("bash", command="make test").reply()),
        shop.save(shop.start(OTHER_TASK, loaded=False).call("write", path="dist/a.js", content="1").reply()),
    ]
    shop.run("import", "--history", *files)
    assert counts(shop) == [(2, 1), (0, 0), (1, 0), (1, 0), (5, 0)]
    output = shop.run("audit", "--all").stdout
    assert "AGENTS.md: 4 instructions, 1 of them checkable, and 1 description." in output
    assert f'"{COMPLAINT}"' in output
    assert "the agent ran make lint" in shop.run("audit", "--explain").stdout


def test_corrections_from_before_a_rule_was_written_are_told_apart(shop, rules):
    shop.work(MIGRATE, COMPLAINT)
    assert shop.json("audit")["rules"][0]["corrected_since"] is None
    shop.git("add", "AGENTS.md")
    shop.git("commit", "-m", "Write the rules down", "--date", clock.now().isoformat())
    shop.work(MIGRATE, COMPLAINT)
    shop.work(MIGRATE)
    rule = shop.json("audit")["rules"][0]
    assert [rule[key] for key in ("applied", "corrected", "applied_since", "corrected_since")] == [3, 2, 2, 1]


def test_the_users_marks_overrule_the_classifier(shop, rules):
    shop.work(MIGRATE, COMPLAINT)
    shop.run("unmark")
    assert counts(shop)[0] == (1, 0)


def test_a_rule_for_some_files_applies_only_where_they_were_touched(shop):
    (shop.path / "sql.mdc").write_text("---\nglobs: *.sql\n---\nDatabase migrations must be reversible.\n")
    shop.work(MIGRATE, COMPLAINT)
    shop.run("count", shop.save(shop.start(OTHER_TASK).call("write", path="db/a.sql", content="1").reply()))
    assert counts(shop, "sql.mdc") == [(1, 0)]


def test_a_long_rule_needs_more_shared_words(shop):
    rule = "Database migrations of invoices, customers, refunds, coupons must be reversible and atomic."
    (shop.path / "AGENTS.md").write_text(rule)
    shop.work(MIGRATE, "No, invoices go to customers.")
    shop.work(MIGRATE, "No, that database migration is not reversible.")
    assert counts(shop) == [(2, 1)]


def test_an_audit_changes_nothing(shop, rules):
    shop.work(MIGRATE, COMPLAINT)

    def state():
        return shop.git("status", "--porcelain", "--ignored"), shop.subjects(), shop.json("proposals")

    before = state()
    shop.run("audit")
    assert state() == before


def test_without_sessions_no_rule_is_called_unused(shop, rules):
    output = shop.run("audit").stdout
    assert "There are no sessions to hold them against; `rematch import --history`" in output
    assert "Rule files cost every session about" in output
    assert {rule["finding"] for rule in shop.json("audit")["rules"]} == {"unchecked", "too-few"}


def test_a_missing_file_is_named_and_the_others_are_audited(shop, rules):
    result = shop.json("audit", "gone.md", "AGENTS.md", code=1)
    assert (len(result["rules"]), result["problems"][0][:7]) == (5, "gone.md")


@pytest.mark.parametrize(
    ("rule", "other", "own"),
    [
        ("Always run the tests.", "No, that's wrong. Move the test up.", "No, that's wrong. Run the tests."),
        ("Never use `print`.", "No, that's wrong. Print the total too.", "No, don't use print."),
    ],
)
def test_one_everyday_word_is_no_correction_on_a_rule(shop, rule, other, own):
    (shop.path / "AGENTS.md").write_text(rule)
    shop.work(MIGRATE, other)
    shop.work(MIGRATE, own)
    assert [said["text"] for said in shop.json("audit")["rules"][0]["corrections"]] == [own]


def test_scripts_of_one_runner_are_told_apart(shop):
    (shop.path / "AGENTS.md").write_text("- First `npm run lint`.\n- Last `npm run e2e`.\n")
    shop.run("count", shop.save(shop.start(OTHER_TASK).call("bash", command="npm run lint --fix").reply()))
    assert counts(shop) == [(1, 0), (0, 0)]


def test_a_missing_file_is_all_that_is_said(shop):
    assert shop.run("audit", "gone.md", code=1).stdout == ""
    assert shop.run("import", "--history", "gone.jsonl", code=1).stdout == ""


def test_nobody_is_corrected_on_a_description_or_by_a_few_words_in_a_long_input(shop, rules):
    shop.work(MIGRATE, "No, the terraform state is not in the shared bucket.")
    shop.work(MIGRATE, "No, the database migration drops invoices, coupons, refunds, orders and customers.")
    assert [corrected for _, corrected in counts(shop)] == [0] * 5


def test_without_a_rule_file_it_says_how_to_name_one(shop):
    assert shop.run("audit").stdout.startswith("Found no rules in AGENTS.md, CLAUDE.md")
