import json
import re
from pathlib import Path

import pytest

import rematch_git
from rematch_git.expectations.measurement import Breaks, has_fallen
from rematch_git.rules.findings import FINDINGS, RuleRecord, finding_of
from rematch_git.store import clock
from rematch_git.store.file_timeline import FileTimeline
from tests.learning.endpoint import Endpoint
from tests.plain_git import git
from tests.shop import OTHER_TASK

LINT = "- Run `make lint` before committing.\n"
COMMIT = "git commit -m x"
BREAKS, KEEPS = ["@a.py", COMMIT], ["@a.py", "make lint", COMMIT]
CLOCK = "- Take the time from the clock module.\n"
NO_NOW = {"never": {"edit": "*.py", "adds": r"now\("}}


def write_rules(shop, text, name="AGENTS.md"):
    shop.wait(hours=1)
    (shop.path / name).write_text(text)
    shop.git("add", name)
    shop.git("commit", "-m", "Change the rules", "--date", clock.now().isoformat())


def work(shop, *sessions, model="claude-opus-4-5-20251101"):
    """Each session is its steps: a command, `!command` that fails, or `@path` for an edit."""
    files = []
    for steps in sessions:
        sample = shop.start(OTHER_TASK, loaded=False, model=model)
        for step in steps:
            if step[0] == "@":
                sample.call("write", path=step[1:], content="t = now()")
            else:
                sample.call("bash", "No such target" if step[0] == "!" else None, command=step.lstrip("!"))
        files.append(shop.save(sample.reply()))
    shop.run("import", "--history", *files)


def first(shop, *arguments):
    return shop.json("audit", *arguments)["rules"][0]


def arms(rule):
    return [(rule[arm]["broken"], rule[arm]["sessions"]) for arm in ("before", "since")]


@pytest.mark.parametrize(
    ("before", "since", "given_to", "finding"),
    [
        ((0, 0), (4, 2), 4, "ignored"),
        ((0, 0), (4, 1), 4, "followed"),
        ((20, 20), (20, 9), 20, "works"),
        ((9, 9), (5, 1), 5, "works"),
        ((2, 2), (4, 0), 4, "followed"),
        ((9, 9), (0, 0), 20, "no-occasion"),
        ((9, 9), (0, 0), 19, "too-few"),
        ((0, 0), (3, 3), 30, "too-few"),
    ],
)
def test_the_first_finding_that_holds_wins(before, since, given_to, finding):
    before, since = Breaks(*before), Breaks(*since)
    rule = RuleRecord("r1", since=since, given_to=given_to, improved=has_fallen(before, since))
    assert finding_of(rule).name == finding


def test_a_stale_rule_is_stale_however_it_fared():
    for since in (Breaks(), Breaks(9, 9), Breaks(9, 0)):
        assert finding_of(RuleRecord("r1", since=since, is_stale=True)).name == "stale"


def test_the_manual_explains_each_finding():
    manual = (Path(__file__).parents[2] / "docs/audit.md").read_text(encoding="utf-8")
    section = manual.partition("## Findings")[2].partition("###")[0]
    assert sorted(re.findall(r"^\| `(.+?)` \|", section, re.MULTILINE)) == sorted(FINDINGS)


def test_the_python_api_has_the_fields_of_the_json(shop):
    write_rules(shop, LINT)
    work(shop, BREAKS, BREAKS, KEEPS, KEEPS)
    found, printed = rematch_git.audit(shop.repo), shop.json("audit")
    (rule,) = found.rules
    assert (found.sessions, rule.source, rule.finding, rule.since.broken) == (4, "AGENTS.md", "ignored", 2)
    assert rule.expect == printed["rules"][0]["expect"]
    assert all(hasattr(found, name) for name in printed)
    assert all(hasattr(rule, name) for name in printed["rules"][0])


def test_an_ignored_rule_comes_with_its_evidence_and_the_command_that_acts(shop):
    write_rules(shop, LINT)
    scratch = ["@a.py", f"cd /elsewhere && {COMMIT}"]
    work(shop, BREAKS, KEEPS, KEEPS, ["ls"], scratch)
    work(shop, BREAKS)
    rule, output = first(shop), shop.run("audit").stdout
    assert (rule["finding"], arms(rule)) == ("ignored", [(0, 0), (2, 4)])
    assert "in 2 of 4 sessions since 2026-11-02" in output
    assert f"`{COMMIT}` after edit a.py" in output
    assert f"rematch audit --track {rule['id']} --enforce warn" in output
    assert "## Ignored: AGENTS.md" in shop.run("audit", "--format", "markdown").stdout


@pytest.mark.parametrize(
    ("model", "said"),
    [("anthropic/claude-opus-4-5", "The same models break it less"), ("gpt-5", "the model changed too")],
)
def test_a_fall_is_put_down_to_the_rule_only_where_the_model_stayed(shop, model, said):
    work(shop, *[BREAKS] * 4)
    write_rules(shop, LINT)
    work(shop, *[KEEPS] * 4, model=model)
    rule = first(shop)
    assert (rule["finding"], arms(rule)) == ("works", [(4, 4), (0, 4)])
    assert rule["models"][0]["model"] == "claude-opus-4-5"
    assert said in shop.run("audit").stdout


def test_a_new_wording_starts_anew_once_enough_sessions_have_had_it(shop):
    write_rules(shop, LINT, "CLAUDE.md")
    work(shop, *[BREAKS] * 4)
    shop.git("rm", "CLAUDE.md")
    write_rules(shop, "## Before every commit\n```sh\nmake lint\n```\n")
    assert arms(first(shop)) == [(0, 0), (4, 4)]
    work(shop, *[KEEPS] * 4)
    assert arms(first(shop)) == [(4, 4), (0, 4)]
    assert "An earlier wording asked for the same" in shop.run("audit").stdout


def test_a_rule_dates_from_its_commit_on_a_branch_and_not_from_the_merge(shop, monkeypatch):
    shop.git("switch", "-c", "rules")
    write_rules(shop, LINT)
    work(shop, *[KEEPS] * 4)
    shop.git("switch", "-")
    shop.wait(days=9)
    monkeypatch.setenv("GIT_AUTHOR_DATE", clock.now().isoformat())
    shop.git("merge", "--no-ff", "-m", "Merge", "rules")
    rule = first(shop)
    assert (rule["split"], rule["before"]["sessions"], rule["change"]) == (rule["written"], 0, None)


def test_a_copy_of_a_loaded_rule_in_an_unloaded_file_is_not_measured_again(shop):
    write_rules(shop, LINT)
    write_rules(shop, LINT, "CLAUDE.md")
    work(shop, *[BREAKS] * 4)
    assert [rule["finding"] for rule in shop.json("audit")["rules"]] == ["ignored", "too-few"]


def test_a_card_names_the_entry_that_tracks_its_rule_and_the_next_step(shop):
    write_rules(shop, LINT)
    work(shop, *[BREAKS] * 4)
    (tracked,) = shop.json("audit", "--track", "--enforce", "warn")
    output = shop.run("audit").stdout
    assert f"as {tracked['id']} (enforce: warn)" in output
    assert f"--track {tracked['rule']} --enforce block" in output
    shop.run("retire", tracked["id"])
    assert first(shop)["tracked_as"] is None


def test_add_and_audit_agree_that_git_in_another_repository_is_no_occasion(shop):
    write_rules(shop, "- Never force push.\n")
    work(shop, ["cd /elsewhere && git push -f"], ["git push -f"], ["git push"])
    assert arms(first(shop))[1] == (1, 2)
    added = shop.run(
        "add", "gently", "--text", "Push gently.", "--never", "git push -f", "--when", "git push"
    )
    assert "1 of 2" in added.stdout


def test_a_command_is_failing_until_it_has_passed_again(shop):
    write_rules(shop, "Build with `make web`.")
    work(shop, ["make web"], ["!make web"], ["!cd . && make web"], ["!make web && make test"])
    assert first(shop)["failing"] == []
    work(shop, ["!make web"])
    assert "`make web` every time in the last 3 sessions" in shop.run("audit").stdout
    work(shop, ["!make web", "make web"])
    assert first(shop)["failing"] == []


def test_the_first_screen_has_room_for_each_kind_of_finding(shop):
    orders = "".join(f"- Run `make a{n}` before committing.\n" for n in range(12))
    write_rules(shop, orders + "".join(f"- See `.rematch/gone{n}.md`.\n" for n in range(12)))
    work(shop, *[BREAKS] * 4)
    lines = shop.run("audit").stdout.splitlines()
    assert len(lines) <= 60
    assert {line.split()[0] for line in lines if " AGENTS.md:" in line} >= {"ignored", "stale"}
    assert shop.run("audit", "--all").stdout.count("\nignored ") == 12


def test_the_users_correction_lasts_until_it_is_reset(shop):
    write_rules(shop, LINT)
    work(shop, ["@a.py", "ruff check", COMMIT])
    rule_id = first(shop)["id"]
    shop.run("audit", "--rule", rule_id, "--must", "ruff check")
    write_rules(shop, f"# Rules\n\n{LINT}")
    assert (first(shop)["expect_by"], arms(first(shop))[1][0]) == ("user", 0)
    shop.run("audit", "--rule", rule_id, "--reject")
    assert (first(shop)["expect"], first(shop)["finding"]) == (None, "unchecked")
    assert "`git commit -m x` after edit a.py" in shop.run("audit", "--rule", rule_id, "--reset").stdout
    assert "there is no rule r0" in shop.run("audit", "--rule", "r0", "--reject", code=1).stderr


def test_a_second_audit_sees_whatever_has_changed(shop):
    (shop.path / ".gitignore").write_text("CLAUDE.local.md\n")
    write_rules(shop, "Check with `npm run lint`.")
    assert shop.json("audit") == shop.json("audit")
    (shop.path / "package.json").write_text('{"scripts": {"test": ""}}')
    assert first(shop)["finding"] == "stale"
    (shop.path / "CLAUDE.local.md").write_text("Be brief.")
    assert len(shop.json("audit")["rules"]) == 2


def test_a_shallow_clone_says_that_it_cannot_date_rules(shop, tmp_path):
    write_rules(shop, LINT)
    git(tmp_path, "clone", "--depth=1", shop.path.as_uri(), "shallow")
    clone = shop.beside(tmp_path / "shallow")
    work(clone, *[BREAKS] * 4)
    assert (first(clone)["finding"], first(clone)["written"], first(clone)["split_is_sure"]) == (
        "ignored",
        None,
        False,
    )
    assert "git fetch --unshallow" in clone.run("audit").stdout


@pytest.fixture
def endpoint(shop):
    with Endpoint() as server:
        shop.run("model", "openai", "small", "--url", server.url, "--daily-calls", "2")
        server.compile = lambda data: {"rules": [{"rule": 0, "expect": [NO_NOW | {"enforce": "block"}]}]}
        yield server


def test_a_model_is_asked_once_about_each_instruction_that_code_could_not_read(shop, endpoint):
    write_rules(shop, f"{CLOCK}{LINT}- The shop is old.\n")
    work(shop, ["@a.py"])
    assert first(shop, "--no-model")["expect"] is None
    assert (first(shop)["expect"], first(shop)["expect_by"]) == (NO_NOW, "model")
    write_rules(shop, f"{CLOCK}- Keep it short.\n")
    shop.run("audit")
    asked = [json.loads(request["messages"][-1]["content"])["rules"] for request in endpoint.requests]
    assert [[rule["text"][:4] for rule in batch] for batch in asked] == [["Take"], ["Keep"]]


def test_the_daily_cap_leaves_the_other_rules_for_later(shop, endpoint):
    write_rules(shop, "".join(f"- Keep part {n} small.\n" for n in range(60)))
    work(shop, ["@a.py"])
    result = shop.json("audit")
    assert (len(endpoint.requests), result["uncompiled"]) == (2, 10)
    assert "model calls of this UTC day are used" in result["notes"][0]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"never": {"edit": "*.py", "adds": "("}}, "regular expression"),
        ({"never": "everything"}, "never"),
        ({"never": {"edit": "lib/**"}}, "nothing in the rule, the repository or its sessions fits"),
        ({"never": {"run": "ls"}}, "it would ban 200 of the agent's 200 steps"),
        ({"when": {"edit": "*.py"}, "holds": "clock"}, "not met once in 8 sessions"),
    ],
)
def test_a_models_expectation_is_dropped_when_it_fails_its_trial(shop, endpoint, fields, cause):
    endpoint.compile = lambda data: {"rules": [{"rule": 0, "expect": [fields]}]}
    write_rules(shop, CLOCK)
    work(shop, *[["@a.py", "ls;" * 25]] * 8)
    rule = first(shop)
    assert rule["expect"] is None
    assert cause in rule["dropped"]


def test_the_page_opens_with_the_rules_on_the_first_day(shop):
    write_rules(shop, f"{LINT[:-1]} <script>alert(1)</script>\n")
    work(shop, BREAKS, *[KEEPS] * 3)
    page = shop.run("report", "--html", "-").stdout
    assert page.index("Your rules") < page.index('class="part" width="25.00%"') < page.index(">Verdict<")
    assert "<script>" not in page
    assert "Your rules" not in shop.run("report", "--html", "-", "--no-local").stdout


@pytest.mark.parametrize("flags", [(), ("--no-local",)])
def test_the_report_gives_what_the_rule_files_cost(shop, flags):
    write_rules(shop, "Be brief. " * 400)
    assert shop.json("report", *flags)["rule_files"]["tokens_per_session"]["codex"] == 953  # 4,000 bytes
    assert "about 1,000 tokens" in shop.run("report", *flags).stdout


def test_init_ends_by_offering_the_audit(plain_shop):
    write_rules(plain_shop, LINT)
    assert "`rematch audit` says" in plain_shop.run("init", "--no-hooks").stdout.splitlines()[-1]


def test_a_push_in_another_repository_breaks_no_rule_of_this_one(shop):
    write_rules(shop, "Never push to main.")
    work(shop, ["cd /elsewhere && git push origin main"], ["git push origin main"])
    assert arms(first(shop))[1] == (1, 1)


@pytest.mark.parametrize(("edited", "finding"), [("@a.md", "no-occasion"), ("@a.py", "too-few")])
def test_a_models_narrow_expression_does_not_prove_that_there_was_no_occasion(
    shop, endpoint, edited, finding
):
    fields = {"when": {"edit": "*.py", "adds": "^import time"}, "holds": "clock"}
    endpoint.compile = lambda data: {"rules": [{"rule": 0, "expect": [fields]}]}
    write_rules(shop, f"{CLOCK[:-2]} in `*.py`.")
    work(shop, *[[edited]] * 20)
    assert first(shop)["finding"] == finding


@pytest.mark.parametrize("subject", ["Merge branch 'ro/rules'", "Merge pull request #7 from shop/ro/rules"])
def test_a_deleted_branch_had_the_rule_files_that_its_merge_shows(shop, subject):
    shop.git("switch", "-c", "ro/rules")
    write_rules(shop, LINT)
    moment = clock.now().timestamp() + 60
    shop.git("switch", "-")
    shop.wait(days=9)
    with pytest.MonkeyPatch.context() as patch:
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            patch.setenv(name, clock.now().isoformat())
        shop.git("merge", "--no-ff", "-m", subject, "ro/rules")
    shop.git("branch", "-d", "ro/rules")
    timeline = FileTimeline(shop.repo.git, ["AGENTS.md"], ["ro/rules", "other"])
    held = [timeline.content(timeline.at(branch, moment), "AGENTS.md") for branch in ("ro/rules", "other")]
    assert [each.decode() == LINT for each in held] == [True, False]
