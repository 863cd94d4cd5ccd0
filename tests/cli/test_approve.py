"""`rematch approve`, and the skills that it completes."""

import json
import os

import pytest

from rematch_git.store import log
from rematch_git.workflows.approve import diagnose
from rematch_git.workflows.briefing import refresh_briefing

TEXT = "Releases are tagged before they are pushed."
SCRIPT = "#!/bin/sh\ngit tag next\n"


def write_release(shop, script=SCRIPT):
    (shop.path / "entries").mkdir(exist_ok=True)
    fields = {"text": TEXT, "procedure": "1. Tag.\n2. Push.", "script": script}
    (shop.path / "entries/release.yaml").write_text(json.dumps(fields))
    shop.git("add", "entries/release.yaml")
    shop.git("commit", "--message", "Describe releases")


@pytest.fixture
def skill(shop):
    write_release(shop)
    return shop.path / ".rematch/skills/rematch-release"


def test_a_procedure_is_named_to_the_agent_and_lies_ready_unseen_by_git(shop, skill):
    text = shop.run("load").stdout

    assert f"`{skill / 'SKILL.md'}`" in text
    assert "1. Tag." not in text
    assert "1. Tag." in (skill / "SKILL.md").read_text()
    assert shop.git("status", "--porcelain") == ""


def test_an_unapproved_script_is_kept_from_the_agent_and_named_to_the_user(shop, skill):
    shop.run("load")

    assert os.listdir(skill) == ["SKILL.md"]
    assert "scripts/" not in (skill / "SKILL.md").read_text()
    assert [approval["id"] for approval in shop.json("approve")] == ["release"]
    assert "rematch approve release" in diagnose(shop.repo)[0]
    assert "rematch approve release" in "".join(refresh_briefing(shop.repo)["news"].values())


def test_without_a_terminal_it_shows_the_script_and_approves_only_the_hash_that_was_shown(shop, skill):
    shown = shop.run("approve", "release", code=1)
    seen = shown.stdout.split()[-1]
    assert "  | git tag next" in shown.stdout
    assert f"--hash {seen}" in shown.stderr

    write_release(shop, "git push --force")
    assert "read it again" in shop.run("approve", "release", "--hash", seen, code=1).stderr
    write_release(shop)
    shop.run("approve", "release", "--hash", seen)

    assert (skill / "scripts/run.sh").read_text() == SCRIPT
    assert os.access(skill / "scripts/run.sh", os.X_OK)
    assert shop.git("tag") == ""
    assert shop.json("approve") == []


@pytest.mark.parametrize(("answer", "code"), [("y", 0), ("n", 1), ("", 1)])
def test_at_a_terminal_it_asks(shop, skill, monkeypatch, answer, code):
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)

    shop.run("approve", "release", stdin=answer + "\n", code=code)

    assert (skill / "scripts/run.sh").exists() == (answer == "y")


@pytest.mark.parametrize(
    "undo",
    [
        lambda shop: write_release(shop, SCRIPT + "git push"),
        lambda shop: shop.run("approve", "release", "--revoke"),
    ],
    ids=["an edit", "revoking"],
)
def test_the_script_goes_with_its_approval(shop, skill, undo):
    shop.run("approve", "release", "--yes")

    undo(shop)
    shop.run("load")

    assert not (skill / "scripts/run.sh").exists()


def test_another_clone_has_no_approval(shop, skill, tmp_path):
    shop.run("approve", "release", "--yes")
    shop.git("clone", "--quiet", ".", str(tmp_path / "clone"))
    clone = shop.beside(tmp_path / "clone")
    clone.run("init", "--no-hooks", "--no-builtins")

    assert [approval["id"] for approval in clone.json("approve")] == ["release"]


def test_a_skill_that_was_changed_or_cleaned_away_is_written_again(shop, skill):
    shop.run("approve", "release", "--yes")
    (skill / "scripts/run.sh").write_text("git push --force")
    shop.run("load")
    assert (skill / "scripts/run.sh").read_text() == SCRIPT

    shop.git("clean", "-fdxq", ".rematch/skills")
    shop.run("load")
    assert (skill / "SKILL.md").exists()


def test_a_skill_goes_with_its_entry(shop, skill):
    shop.run("load")
    shop.git("rm", "--quiet", "entries/release.yaml")
    shop.run("load")

    assert not skill.exists()


def test_skills_are_not_written_through_a_link_and_the_lesson_still_arrives(shop, skill, tmp_path):
    (tmp_path / "elsewhere/rematch-mine").mkdir(parents=True)
    skill.parent.symlink_to(tmp_path / "elsewhere")

    text = shop.run("load").stdout

    assert TEXT in text
    assert "SKILL.md" not in text
    assert os.listdir(tmp_path / "elsewhere") == ["rematch-mine"]
    assert "skills" in log.read(shop.repo.location)[-1][2]


def test_what_cannot_be_approved_is_refused_with_the_cause(shop, skill):
    shop.add_lesson()

    assert "needs no approval" in shop.run("approve", "use-pnpm", "--yes", code=1).stderr
    assert "did you mean release" in shop.run("approve", "relase", code=1).stderr
    assert "none to revoke" in shop.run("approve", "release", "--revoke", code=1).stderr
    assert "name the entry" in shop.run("approve", "--yes", code=2).stderr
