"""A commit has only the rule files read that it concerns, and gets the notices of a whole reading."""

import pytest

from rematch_git.reviewing.check import check_staged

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
