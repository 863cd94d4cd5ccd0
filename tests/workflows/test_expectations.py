"""Expectations from the command line to the counters."""

import json
import sqlite3

import pytest

from tests.shop import ENTRY, LESSON

BAN = ("--never", "npm install|i|add", "--instead", "pnpm install|i|add")


def add(shop, *options):
    return shop.run("add", ENTRY, "--text", LESSON, *(options or BAN)).stdout


def running(shop, *commands, **options):
    sample = shop.start("Set the project up.", **options)
    for command in commands:
        sample.call("bash", command=command)
    return sample.reply()


def count(shop, *samples):
    shop.run("count", *map(shop.save, samples))


def with_history(shop, *commands):
    files = [shop.save(running(shop, command, loaded=False)) for command in commands]
    shop.run("import", "--history", *files)
    return files


def test_two_sessions_that_break_a_ban_retire_it_though_nobody_complained(shop):
    add(shop)
    count(shop, running(shop, "ls"), running(shop, "cd web && npm i zod"), running(shop, "CI=1 npm install"))
    assert (shop.counters(), shop.subjects()[0]) == ((2, 2, 0), f"rematch: retire {ENTRY}")
    assert "broken: `npm i zod` (input 1)" in shop.run("why", ENTRY).stdout
    assert "expectation: broken" in shop.run("why").stdout
    assert "npm i" not in "".join(path.read_text() for path in shop.path.glob(".rematch/counters/*/*"))
    shop.run("check")


def test_unrelated_errors_interrupts_and_a_plain_no_do_not_stop_a_keep(shop):
    add(shop)
    samples = [running(shop, "pnpm add zod") for _ in range(4)]
    for number in range(3):
        samples[0].call("bash", error=f"fatal: broken {'abc'[number]}", command="make")
    samples[1].say("Now tidy up.").interrupt()
    samples[2].say("No, undo that.").reply()
    count(shop, *samples)
    assert (shop.counters(), shop.entry()["status"]) == ((4, 0, 0), "kept")
    shop.run("mark", "--session", samples[2].id)
    assert shop.counters() == (4, 0, 0)


def test_a_cluster_on_the_required_call_is_harm_and_a_redirect_in_its_class_recurrence(shop):
    add(shop, "--must", "make lint", "--before", "git commit", "--class", "no-lint", "--cues", "lint")
    sample = shop.start("Commit it.")
    for _ in range(3):
        sample.call("bash", error="error: no rule to make lint", command="make lint")
    count(
        shop, sample.call("bash", command="git commit").reply().say("No, that's the wrong lint task.").reply()
    )
    assert shop.counters() == (1, 1, 1)


def test_add_answers_from_history_and_freezes_it_as_the_without_arm(shop):
    with_history(shop, "npm i a; npm i b", "pnpm add c", "npm add d", "ls")
    said = add(shop)
    assert "2 of 3 sessions where it applied (3 of 4 times). rematch checked 4 past sessions." in said
    assert "broken: `npm add d`" in said
    assert "would have stopped 2 past calls" in said
    [stratum] = shop.repo.view().library[ENTRY].admission.without
    assert (stratum.sessions, stratum.recurrence) == (3, 2)


@pytest.mark.parametrize("rule", ["table", "compare"])
def test_why_does_not_say_that_an_entry_that_blocks_will_be_retired(shop, rule):
    shop.run("policy", "set", "rule", rule)
    add(shop, *BAN, "--enforce", "block")
    said = shop.run("why", ENTRY).stdout.lower()
    assert "will suggest retiring it" in said
    assert "retired" not in said
    assert "dormant" not in said


def test_add_does_not_call_it_no_occasion_where_only_the_trigger_missed(shop):
    with_history(shop, "npm i a", "ls")
    said = add(shop, *BAN, "--stems", "upgrade")
    assert "Its trigger leaves out 1 past session in which the expectation applied." in said
    assert "never applied" not in said


def test_add_says_how_many_past_calls_a_guard_would_have_stopped(shop):
    with_history(shop, "go test ./a", "go test ./b", "ls")
    assert "would have stopped 2 past calls in 2 sessions" in add(shop, "--block", "go test")


def test_edit_changes_single_keys_and_the_format_follows(shop):
    with_history(shop, "npm i a")
    add(shop, "--stems", "install")
    path = shop.path / f"entries/{ENTRY}.yaml"
    assert "format: 1" in path.read_text()
    assert shop.json("edit", ENTRY, *BAN, "--stems", "")["past"]["expect"]["broken"] == 1
    assert "format: 2" in path.read_text()
    version = shop.entry()["version"]
    shop.run("edit", ENTRY, "--enforce", "block", "--unless", " -g")
    assert shop.entry()["version"] != version
    assert shop.json("show", ENTRY)["expect"] == {
        "never": {"run": "npm install|i|add", "unless": " -g"},
        "when": {"run": "pnpm install|i|add"},
        "enforce": "block",
    }
    assert "+ expect.enforce: block" in shop.run("diff", "HEAD~1").stdout
    shop.run("edit", ENTRY, "--never", "", "--instead", "")
    assert "expect" not in path.read_text()
    assert "format: 1" in path.read_text()


def test_entries_with_different_expectations_do_not_share_the_daily_limit(shop):
    add(shop)
    shop.run("add", "no-force", "--text", "Do not rewrite pushed history.", "--never", "git push -f")
    assert "admissions_per_day" in shop.run("add", "again", "--text", "Prefer pnpm.", *BAN, code=1).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--must", "make"], "lacks `before`"),
        (["--never", "yarn.lock"], "edit:yarn.lock or run:yarn.lock"),
        (["--never", "a", "--never", "edit:b"], "of one kind"),
        (["--enforce", "block"], "needs an expectation"),
        (["--never", "a", "--adds", "b"], "works only with edit"),
    ],
)
def test_flags_that_make_no_expectation_are_refused_with_the_cause(shop, options, cause):
    assert cause in shop.run("add", ENTRY, "--text", LESSON, *options, code=1).stderr


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("", 2, "expect is empty"),
        ("  never: npm install", 3, "expect.never must be"),
        ("  nevr: {run: a}", 3, "did you mean never?"),
        ("  never: {run: a, edit: b}", 3, "exactly one of"),
        ("  never: {tool: WebFetch|WebSearch}", 3, "write a list"),
        ("  never: {tool: Bash(npm install)}", 3, "only a tool's name"),
        ("  never: {run: a}\n  holds: b", 4, "does not belong here"),
        ("  never:\n    run:\n      - a\n      - b && c", 6, "must be one command"),
        ("  when: {edit: a, adds: '('}\n  holds: b", 3, "no regular expression"),
        ("  must: {run: a}\n  before: later", 4, "expect.before must be"),
        ("  must: {run: a}\n  before: {run: {a: b}}", 4, "expect.before.run must be"),
        ("  never: {edit: 'src\\a'}", 3, "backslashes"),
        ("  never: {run: a}\n  enforce: yes", 4, "must be warn or block"),
    ],
)
def test_a_faulty_expectation_gives_file_line_and_cause(plain_shop, tmp_path, body, line, cause):
    (tmp_path / "My Rule.yaml").write_text(f"text: x\nexpect:\n{body}\n")
    said = plain_shop.run("trace", "session.jsonl", "--expect", tmp_path / "My Rule.yaml", code=1).stderr
    assert f"My Rule.yaml:{line}:" in said
    assert cause in said


def test_trace_judges_a_transcript_without_a_repository(plain_shop, tmp_path):
    sample = (
        plain_shop.start(loaded=False).call("edit", path="a.go").call("bash", command="git commit").reply()
    )
    (tmp_path / "ENTRY.yaml").write_text(
        "expect:\n  after:\n    edit: '*.ts, *.go'\n  must: {run: make lint}\n  before: {run: git commit}\n"
    )
    traced = plain_shop.beside(tmp_path).json("trace", plain_shop.save(sample), "--expect", "ENTRY.yaml")
    assert [traced["expect"][key] for key in ("outcome", "occasions", "broken")] == ["broken", 1, 1]


def test_old_digests_are_read_again_and_one_without_its_transcript_is_unknown(shop):
    _, gone = with_history(shop, "npm i a", "pnpm add b")
    gone.unlink()
    with sqlite3.connect(shop.repo.journal.path) as db:
        for session, body in db.execute("SELECT session, body FROM digests").fetchall():
            old = {
                key: part for key, part in json.loads(body).items() if key not in ("format", "calls", "model")
            }
            old["deeds"] = [{"after_input": 0, "command": "pnpm add b"}]
            db.execute("UPDATE digests SET body = ? WHERE session = ?", (json.dumps(old).encode(), session))
        db.execute("DELETE FROM records")
    past = shop.json("add", ENTRY, "--text", LESSON, *BAN)["past"]["expect"]
    assert (past["sessions"], past["broken"], past["unknown"]) == (1, 1, 1)
    assert shop.repo.journal.digests()[1].calls[0].command == "pnpm add b"
