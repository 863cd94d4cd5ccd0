"""A commit has only the rule files read that it concerns, and gets the notices of a whole reading."""

import pytest

from rematch_git.reviewing.check import check_staged
from rematch_git.reviewing.check.rules import findings

BAN = "- Never run `make clean`.\n"


def stage(shop, files):
    for name, text in files.items():
        (shop.path / name).parent.mkdir(parents=True, exist_ok=True)
        (shop.path / name).write_text(text)
    shop.git("add", "--all")


def notices(shop):
    return [(finding.kind, finding.path) for finding in check_staged(shop.repo)]


@pytest.fixture
def packages(shop):
    api = f"{BAN}- The routes are in `api/src/routes.py`.\n"
    stage(shop, {"web/AGENTS.md": BAN, "api/AGENTS.md": api, "api/src/routes.py": "", "api/src/app.py": ""})
    shop.git("commit", "-m", "Add the packages")
    return shop


def test_a_rule_is_held_against_the_other_files_of_its_folder(packages):
    stage(packages, {"web/CLAUDE.md": "- Always run `make clean`.\n"})
    assert ("contradiction", "web/CLAUDE.md") in notices(packages)


def test_a_deletion_is_held_against_the_rules_of_every_folder(packages):
    packages.git("rm", "api/src/routes.py")
    stage(packages, {"web/AGENTS.md": f"{BAN}- Be brief.\n"})
    assert ("stale-rule", "api/AGENTS.md") in notices(packages)


def test_a_tracked_rule_that_another_folder_still_has_is_not_gone(packages):
    rule = next(each for each in packages.json("audit")["rules"] if each["source"] == "web/AGENTS.md")
    packages.run("audit", "--track", rule["id"])
    stage(packages, {"web/AGENTS.md": "- Be brief.\n"})
    assert notices(packages) == [("rules-changed", "web/AGENTS.md")]


@pytest.mark.parametrize(
    ("files", "added", "kind"),
    [
        ({".claude/rules/a.md": BAN}, "- Always run `make clean`.\n", "contradiction"),
        ({".claude/rules/a.md": "Always use yarn.\n"}, "- Package manager: pnpm\n", "contradiction"),
        (
            {".claude/rules/a.md": "@../../a.md\n", "a.md": BAN},
            "- Always run `make clean`.\n",
            "contradiction",
        ),
        ({".claude/rules/a.md": BAN, "src/a.py": ""}, "- The routes are in `src/routes.py`.\n", "stale-rule"),
        ({".claude/rules/a.md": BAN}, "- Keep every function short, and name it well.\n", "rules-changed"),
    ],
)
def test_a_new_rule_beside_a_folder_of_rules_gets_the_notices_of_a_whole_reading(shop, files, added, kind):
    stage(shop, {"AGENTS.md": "- Be brief.\n", **files})
    shop.git("commit", "-m", "Add rules")
    stage(shop, {"AGENTS.md": f"- Be brief.\n{added}"})
    repo, tree = shop.repo, shop.git("write-tree")

    found = check_staged(repo)

    assert kind in [finding.kind for finding in found]
    assert found == list(
        findings(repo, shop.git("rev-parse", "HEAD"), repo.at(tree), tree, follow_moves=False)
    )
