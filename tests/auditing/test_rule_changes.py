import pytest

from rematch_git.rules.findings import DEAREST_REPLAY, RuleRecord, finding_of
from rematch_git.store import clock
from tests.auditing.test_audit_findings import BREAKS, KEEPS, LINT, first, work, write_rules


def change_of(shop):
    change = next(rule["change"] for rule in shop.json("audit")["rules"] if rule["expect"])
    arms = [(change[arm]["broken"], change[arm]["sessions"]) for arm in ("before", "since")]
    return change["kind"], change["commit"], *arms, change["outcome"]


def test_a_move_that_hides_a_rule_is_worse_and_names_the_commit_to_revert(shop):
    write_rules(shop, f"- Be brief.\n{LINT}")
    work(shop, *[KEEPS] * 4)
    assert shop.json("audit")["rules"][1]["change"] is None
    (shop.path / "AGENTS.md").write_text("- Be brief.\n")
    shop.git("add", "AGENTS.md")
    write_rules(shop, LINT, ".cursorrules")  # which this host does not load
    commit = shop.git("rev-parse", "HEAD")
    work(shop, *[BREAKS] * 4)
    assert change_of(shop) == ("moved", commit, (0, 4), (4, 4), "worse")
    for command in ("audit", "report"):
        assert f"git revert {commit[:12]}" in shop.run(command).stdout
    shop.run("report", "--html", page := shop.path.parent / "page.html")
    text = page.read_text()
    assert text.index("What to act on") < text.index("git revert") < text.index('class="amounts"')
    assert text.index('class="amounts"') < text.index("<span>Verdict")


@pytest.mark.parametrize("page", ["testing.md", ".agents/skills/test/SKILL.md"])
def test_a_rule_that_moved_to_a_page_stays_in_the_audit_and_is_followed(shop, page):
    write_rules(shop, LINT)
    work(shop, *[KEEPS] * 4)
    before = first(shop)
    (shop.path / "AGENTS.md").write_text("See testing.md.\n")
    shop.git("add", "AGENTS.md")
    (shop.path / page).parent.mkdir(parents=True, exist_ok=True)
    write_rules(shop, f"---\ndescription: Tests.\n---\nAlways be kind to all users.\n\n{LINT}", page)
    commit = shop.git("rev-parse", "HEAD")
    work(shop, *[BREAKS] * 4)
    (after,) = (rule for rule in shop.json("audit")["rules"] if rule["source"] == page)
    assert [after[key] for key in ("id", "written", "since")] == [
        before[k] for k in ("id", "written", "since")
    ]
    assert change_of(shop) == ("moved", commit, (0, 4), (4, 4), "worse")
    for command in ("audit", "report"):
        assert f"git revert {commit[:12]}" in shop.run(command).stdout


def test_no_replay_is_advised_for_a_rule_on_a_page(shop):
    write_rules(shop, LINT)
    work(shop, BREAKS)
    (shop.path / "AGENTS.md").write_text("See testing.md.\n")
    shop.git("add", "AGENTS.md")
    write_rules(shop, LINT, "testing.md")
    said = shop.run("audit", "--all").stdout
    assert "testing.md:1" in said and "rematch replay" not in said


def test_a_rewording_has_held_only_after_enough_sessions(shop):
    write_rules(shop, LINT)
    work(shop, KEEPS, BREAKS)
    write_rules(shop, "- Always run `make lint` before you commit.\n")
    commit = shop.git("rev-parse", "HEAD")
    work(shop, KEEPS)
    assert change_of(shop) == ("reworded", commit, (1, 2), (0, 1), "unclear")
    work(shop, *[KEEPS] * 3)
    assert change_of(shop)[-1] == "held"


def test_enforcing_is_a_change_and_its_diff_shows_no_fall(shop, monkeypatch):
    write_rules(shop, LINT)
    shop.run("audit", "--track")
    sample = shop.start().call("write", path="a.py", content="x").call("bash", command="git commit -m x")
    shop.run("count", shop.save(sample.reply()))
    shop.run("sync")
    start = shop.git("rev-parse", "HEAD")
    shop.wait(hours=1)
    monkeypatch.setenv("GIT_AUTHOR_DATE", clock.now().isoformat())
    shop.run("edit", first(shop)["tracked_as"], "--enforce", "warn", "--no-commit")
    shop.git("commit", "-am", "Enforce it")
    said = shop.run("diff", start, "HEAD", "--format", "markdown").stdout
    assert "old trial: 1" in said and "1 → 0" not in said
    assert change_of(shop) == ("enforced", shop.git("rev-parse", "HEAD"), (1, 1), (0, 0), "unclear")


def test_a_replay_is_advised_only_with_its_price(shop):
    shop.set_clock(clock.now().replace(year=2099))  # sessions must follow the commits
    write_rules(shop, LINT)
    assert "rematch replay" not in shop.run("audit", "--all").stdout
    work(shop, BREAKS)
    price = shop.json("replay", first(shop)["id"], "--dry-run")["tokens"]
    assert f"a replay for roughly {price:,} tokens" in " ".join(shop.run("audit", "--all").stdout.split())


def test_no_replay_is_advised_at_a_price_that_nobody_would_pay():
    cheap, dear = (RuleRecord("r1", replay_tokens=price) for price in (DEAREST_REPLAY, 180_000_000))
    assert finding_of(cheap).advice(cheap).command == "rematch replay r1"
    assert str(finding_of(dear).advice(dear)) == "wait for more sessions"
