"""A rule that moves keeps its id, its date and its counters."""

import pytest

from rematch_git.store import clock
from tests.plain_git import write

BAN = "- Never edit `web/page.tsx`.\n"


def commit(shop, files):
    shop.wait(days=2)
    for name, text in files.items():
        write(shop.path, name, text)
    shop.git("add", "--all")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", clock.now().isoformat())
        shop.git("commit", "-m", "Change the rules", "--date", clock.now().isoformat())


def session(shop, *reads):
    sample = shop.start()
    for path in reads:
        sample.call("read", path=path)
    return shop.save(sample.call("write", path="web/page.tsx", content="x").reply())


def test_a_short_rule_keeps_its_id_and_date(shop):
    commit(shop, {"AGENTS.md": f"# Shop\n\n{BAN}", "web/page.tsx": ""})
    (before,) = shop.json("audit")["rules"]
    commit(shop, {"AGENTS.md": "# Shop\n", ".omp/rules/web.md": f"---\nglobs: web/**\n---\n{BAN}"})
    (after,) = shop.json("audit")["rules"]
    assert (after["source"], after["id"], after["written"]) == (
        ".omp/rules/web.md",
        before["id"],
        before["written"],
    )


def test_a_tracked_rule_on_a_linked_page_counts_the_sessions_that_open_the_page(shop):
    commit(shop, {"AGENTS.md": BAN, "web/page.tsx": ""})
    shop.run("audit", "--track")
    (entry,) = shop.json("ls")
    shop.run("count", session(shop))
    commit(shop, {"AGENTS.md": "For the site, read `docs/web.md`.\n", "docs/web.md": BAN})
    shop.run("count", session(shop, "docs/web.md"), session(shop))
    assert shop.counters(entry["id"]) == (2, 2, 0)
    assert shop.entry(entry["id"])["rule"]["state"] == "held"


def test_a_rule_that_is_first_tracked_on_its_page_counts_only_the_sessions_that_open_it(shop):
    commit(shop, {"AGENTS.md": BAN, "web/page.tsx": ""})
    commit(shop, {"AGENTS.md": "For the site, read `docs/web.md`.\n", "docs/web.md": BAN})
    shop.run("audit", "--track")
    (entry,) = shop.json("ls")
    shop.wait(days=1)
    shop.run("count", session(shop, "docs/web.md"), session(shop))
    assert shop.counters(entry["id"]) == (1, 1, 0)


@pytest.mark.parametrize("to", ["docs/web.md", "web/AGENTS.md"])
def test_a_saved_expectation_follows_its_rule(shop, to):
    rule = "- Always leave the landing page to the designers.\n"
    commit(shop, {"AGENTS.md": rule, "web/page.tsx": ""})
    (before,) = shop.json("audit")["rules"]
    shop.run("audit", "--rule", before["id"], "--never", "rm web/page.tsx")
    shop.run("audit", "--track", before["id"])
    shop.run("audit", "--rule", before["id"], "--reset")  # as in a teammate's clone
    commit(shop, {"AGENTS.md": f"For the site, read `{to}`.\n", to: rule})
    (after,) = (each for each in shop.json("audit")["rules"] if each["id"] == before["id"])
    assert after["expect"] and after["tracked_as"]


def test_a_rule_on_a_page_can_still_get_an_expectation(shop):
    rule = "- Always leave the landing page to the designers.\n"
    commit(shop, {"AGENTS.md": rule})
    commit(
        shop,
        {"AGENTS.md": "The site is described in `web.md`.\n", "web.md": f"Never shout at users.\n\n{rule}"},
    )
    assert [(each["source"], each["line"]) for each in shop.json("expect", "todo")["rules"]] == [
        ("web.md", 3)
    ]
