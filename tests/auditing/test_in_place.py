import os

import pytest

from rematch_git.setup.background_work import work
from rematch_git.store import clock
from rematch_git.workflows.briefing import refresh_briefing

BAN = "- Never run `npm install`; use `pnpm install` instead, because npm writes a second lock file.\n"
LINT = "- Run `make lint` before committing.\n"
REWORDED = BAN.replace("writes a second", "would write another")
NO_NPM, LINT_FIRST = "no-npm-install", "make-lint-before-commit"


def write(shop, text, name="AGENTS.md", *, commit=True):
    """At the shop's time, which is not the machine's."""
    shop.wait(minutes=10)
    now = clock.now()
    (shop.path / name).write_text(text)
    os.utime(shop.path / name, (now.timestamp(), now.timestamp()))
    if commit:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("GIT_COMMITTER_DATE", now.isoformat())
            shop.git("add", name)
            shop.git("commit", "-m", "Change the rules", "--date", now.isoformat())


def session(shop, command="npm install left-pad"):
    return shop.save(shop.start().call("bash", command=command).reply())


@pytest.fixture
def tracking(shop):
    write(shop, f"# Shop\n\n{BAN}{LINT}- The shop sells socks.\n")
    shop.run("audit", "--track")
    return shop


def test_all_measured_rules_are_adopted_in_one_commit_that_leaves_the_file_alone(tracking):
    assert tracking.subjects()[:2] == ["rematch: track 2 rules", "Change the rules"]
    assert "AGENTS.md" not in tracking.git("show", "--name-only", "--format=")
    assert tracking.git("status", "--porcelain") == ""
    assert [(row["id"], row["rule"]["line"]) for row in tracking.json("ls")] == [(LINT_FIRST, 4), (NO_NPM, 3)]
    assert tracking.json("check") == []
    assert {row["outcome"] for row in tracking.json("audit", "--track")} == {"unchanged"}


def test_rematch_does_not_deliver_it_but_counts_and_advises(tracking):
    assert tracking.run("load").stdout.strip() == ""
    tracking.run("count", *(session(tracking) for _ in range(3)), session(tracking, "pnpm install"))
    row = tracking.entry(NO_NPM)
    assert (row["matched"], row["recurrence"], row["status"]) == (4, 3, "provisional")
    assert row["advice"]["finding"] == "ignored"
    assert f"`rematch edit {NO_NPM} --enforce warn`" in row["advice"]["words"]
    [news] = refresh_briefing(tracking.repo)["news"].values()
    assert f"broken in 3 of 4 sessions since you began to track it; `rematch why {NO_NPM}`" in news
    tracking.run("count", session(tracking))
    assert tracking.counters(NO_NPM) == (5, 4, 0)


def test_it_takes_no_place_under_a_cap(shop):
    shop.run("policy", "caps", "set", "provisional_per_branch", "1")
    shop.run("add", "small", "--text", "Keep changes small.")
    write(shop, BAN + LINT)
    assert [row["outcome"] for row in shop.json("audit", "--track")] == ["tracked", "tracked"]


def test_a_host_that_does_not_load_the_file_did_not_have_the_rule(shop):
    write(shop, BAN, ".cursorrules")
    write(shop, BAN, "CLAUDE.local.md")
    shop.git("rm", ".cursorrules")
    shop.run("audit", "--track")
    shop.run("count", session(shop))
    assert shop.counters(NO_NPM) == (0, 0, 0)


def test_a_session_counts_by_what_the_file_held_when_it_began(tracking):
    had = session(tracking)
    write(tracking, LINT)
    lacked = session(tracking)
    write(tracking, BAN + LINT)
    tracking.run("count", had, lacked)
    assert tracking.counters(NO_NPM) == (1, 1, 0)


def test_an_uncommitted_deletion_stops_the_counting(tracking):
    write(tracking, LINT, commit=False)
    tracking.run("count", session(tracking))
    assert tracking.counters(NO_NPM) == (0, 0, 0)
    assert (
        "is gone from AGENTS.md, so it is neither counted nor enforced; put it back"
        in tracking.run("ls").stderr
    )


def test_a_deletion_that_is_undone_before_the_count_still_leaves_the_session_out(tracking):
    whole = (tracking.path / "AGENTS.md").read_text()
    write(tracking, LINT, commit=False)
    sample = tracking.start().call("bash", command="npm install left-pad").reply()
    work(tracking.repo, sample.id)
    write(tracking, whole, commit=False)
    tracking.run("count", tracking.save(sample))
    assert tracking.counters(NO_NPM) == (0, 0, 0)


def test_a_rule_that_is_moved_or_wrapped_anew_goes_on_counting(tracking):
    write(tracking, f"{LINT}\n## Packages\n\n" + BAN.replace(" instead,", "\n  **instead**,"))
    tracking.run("count", session(tracking))
    assert (tracking.counters(NO_NPM), tracking.entry(NO_NPM)["rule"]["state"]) == ((1, 1, 0), "held")


def test_a_rewording_is_told_and_one_command_follows_it(tracking):
    tracking.run("audit", "--track", NO_NPM, "--enforce", "block")
    refresh_briefing(tracking.repo)
    write(tracking, REWORDED + LINT)
    command = f"`rematch audit --track {NO_NPM}`"
    assert command in " ".join(refresh_briefing(tracking.repo)["news"].values())
    assert command in tracking.run("ls").stderr
    assert tracking.json("audit", "--track", NO_NPM)[0]["outcome"] == "changed"
    shown = tracking.json("show", NO_NPM)
    assert (shown["text"], shown["expect"]["enforce"]) == (REWORDED[2:].strip(), "block")
    assert tracking.run("ls").stderr == ""


def test_a_rewording_that_asks_something_else_is_not_enforced_unasked(tracking):
    tracking.run("audit", "--track", NO_NPM, "--enforce", "block")
    write(tracking, BAN.replace("`npm install`", "`yarn install`") + LINT)
    assert "so not enforced" in tracking.run("audit", "--track", NO_NPM).stdout
    assert "enforce" not in tracking.json("show", NO_NPM)["expect"]


def test_enforcement_reaches_the_hook_though_the_text_is_not_delivered(tracking):
    tracking.run("audit", "--track", NO_NPM, "--enforce", "block")
    briefing = refresh_briefing(tracking.repo)
    assert (briefing["cards"], [card["action"] for card in briefing["expected"]]) == ([], ["block"])


def test_the_agent_is_told_a_command_as_the_rule_spells_it(shop):
    write(shop, "- Run `pnpm lint` before committing.\n")
    shop.run("audit", "--track", "--enforce", "warn")
    assert refresh_briefing(shop.repo)["expected"][0]["remedy"].startswith("Please run `pnpm lint` first")


def test_only_sessions_from_before_the_rule_are_its_controls(shop):
    before = [session(shop) for _ in range(2)]
    write(shop, BAN)
    shop.run("import", "--history", *before, session(shop, "pnpm install"))
    shop.run("audit", "--track")
    assert shop.entry(NO_NPM)["advice"]["before"] == {"sessions": 2, "broken": 2}


def test_a_retired_rule_is_tracked_again_only_by_name(tracking):
    tracking.run("retire", NO_NPM)
    assert [row["id"] for row in tracking.json("audit", "--track")] == [LINT_FIRST]
    tracking.run("audit", "--track", NO_NPM)
    assert tracking.entry(NO_NPM)["round"] == 2


def test_a_rule_that_git_ignores_or_that_expects_nothing_is_refused(shop):
    (shop.path / ".gitignore").write_text("CLAUDE.local.md\n")
    write(shop, BAN, "CLAUDE.local.md", commit=False)
    write(shop, "- Write kind commit messages.\n")
    ids = [rule["id"] for rule in shop.json("audit")["rules"]]
    errors = shop.run("audit", "--track", *ids, code=1).stderr
    assert "an entry would publish it" in errors
    assert "it has no expectation" in errors
    assert shop.json("ls") == []


def test_a_rule_in_a_file_that_the_user_names_is_found_again(shop):
    write(shop, BAN, "conventions.md")
    shop.run("audit", "conventions.md", "--track")
    shop.run("count", session(shop))
    assert (shop.counters(NO_NPM), shop.entry(NO_NPM)["rule"]["file"]) == ((1, 1, 0), "conventions.md")


@pytest.mark.parametrize("name", ["../CLAUDE.md", "/etc/CLAUDE.md", ".git/config"])
def test_the_file_must_lie_in_the_repository(shop, name):
    (shop.path / "entries").mkdir(exist_ok=True)
    (shop.path / "entries/a.yaml").write_text(f"format: 2\ntext: Be brief.\nin_place: {name}\n")
    assert "in_place must be a file in the repository" in shop.run("check", code=1).stdout


def test_an_exported_entry_with_an_expectation_goes_on_being_counted(shop):
    shop.run("add", "use-pnpm", "--text", "Use pnpm.", "--never", "npm install")
    assert "rests" not in shop.run("export", "use-pnpm").output
    assert "Use pnpm." not in shop.run("load").stdout
    shop.run("count", session(shop))
    assert shop.counters() == (1, 1, 0)


def test_counters_are_kept_by_model_name_beside_the_family(shop):
    shop.add_lesson()
    shop.work(model="anthropic/claude-opus-4-5-20251101")
    shop.work(model="claude-opus-4-6", times=2)
    row = shop.entry()
    assert list(row["models"]) == ["claude"]
    assert {name: part["matched"] for name, part in row["model_names"].items()} == {
        "claude-opus-4-5": 1,
        "claude-opus-4-6": 2,
    }
    assert "with claude-opus-4-6: matched 2" in shop.run("why", "use-pnpm").stdout
    report = shop.json("report")
    assert report["model_names"]["use-pnpm"] == row["model_names"]
    assert [part["name"] for part in report["local"]["models"]] == ["claude-opus-4-6", "claude-opus-4-5"]


def test_why_diff_and_report_give_its_place_and_its_finding(tracking):
    tracking.run("count", *(session(tracking) for _ in range(4)))
    assert "ignored: broken in 4 of 4 sessions" in tracking.run("why", NO_NPM).stdout
    assert "ignored (in AGENTS.md)" in tracking.run("diff", "--working").stdout
    report = tracking.run("report", "--format", "markdown").stdout.partition("Tracked rules")[2]
    assert "AGENTS.md:" in report
    assert "4 of 4" in report


def test_importing_the_file_does_not_advise_deleting_a_tracked_rule(tracking):
    assert "repeats the entry" not in tracking.run("import", "AGENTS.md").output


def test_a_changed_sign_is_a_new_wording(shop):
    write(shop, "- ❌ `npm install`\n")
    shop.run("audit", "--track")
    write(shop, "- ✅ `npm install`\n")
    assert shop.entry(NO_NPM)["rule"]["state"] == "reworded"
