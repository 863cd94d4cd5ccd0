"""The `/rematch` skill: installing it, and leaving the sessions that it is used in out of all counts."""

import pytest

from rematch_git.hosts import HOSTS, setups
from tests.plain_git import write

PLACES = [".claude", ".codex", ".config/opencode", ".copilot", ".omp/agent", ".pi/agent"]
OMP_SKILL = ".omp/agent/skills/rematch/SKILL.md"


def about_the_skill(shop, code):
    checks = shop.json("doctor", code=code)["checks"]
    return [(check["level"], check["message"]) for check in checks if "SKILL.md" in check["message"]]


def test_init_gives_every_host_the_skill_and_uninstall_takes_it_back(plain_shop, home):
    plain_shop.run("init", *(word for host in HOSTS for word in ("--host", host)))

    skills = [home / place / "skills/rematch/SKILL.md" for place in PLACES]
    assert sorted(home.rglob("SKILL.md")) == skills
    assert setups.command_of("omp")[0] in skills[0].read_text()

    plain_shop.run("uninstall", "--host", "claude-code")
    assert sorted(home.rglob("SKILL.md")) == skills[1:]
    plain_shop.run("uninstall")
    assert not list(home.rglob("skills/rematch"))


@pytest.mark.parametrize(
    "change",
    [lambda _: b"Start the game again.\n", lambda ours: ours + b"Answer in French.\n", lambda _: b"caf\xe9"],
    ids=["written", "edited", "not UTF-8"],
)
def test_the_users_own_skill_is_neither_overwritten_nor_removed(plain_shop, home, change):
    plain_shop.run("init", "--host", "omp")
    own = change((home / OMP_SKILL).read_bytes())
    (home / OMP_SKILL).write_bytes(own)

    assert "leaves it alone" in plain_shop.run("init", "--host", "omp").stdout
    assert [level for level, _ in about_the_skill(plain_shop, 0)] == ["note"]
    plain_shop.run("uninstall")

    assert (home / OMP_SKILL).read_bytes() == own


def test_doctor_notices_a_missing_or_outdated_skill_and_init_mends_it(plain_shop, home, tmp_path):
    plain_shop.run("init", "--host", "omp")
    (home / OMP_SKILL).unlink()
    assert "is missing" in about_the_skill(plain_shop, 1)[0][1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rematch_git.hosts.skill_file.SKILL", write(tmp_path, "old.md", "Older steps.\n"))
        plain_shop.run("init", "--host", "omp")
    (home / OMP_SKILL).write_bytes((home / OMP_SKILL).read_bytes().replace(b"\n", b"\r\n"))
    assert "is outdated" in about_the_skill(plain_shop, 1)[0][1]

    assert "Updated" in plain_shop.run("init", "--host", "omp").stdout
    assert about_the_skill(plain_shop, 0) == []


USES = {
    "typed": lambda sample: sample.say("/skill:rematch"),
    "opened": lambda sample: sample.say("Check my rules.").call("read", path="skill://rematch"),
    "run": lambda sample: sample.say("Go on.").call("bash", command="cd . && /opt/bin/rematch expect todo"),
    "no input": lambda sample: sample.call("bash", command="ls").call("bash", command="rematch expect todo"),
}


@pytest.mark.parametrize("use", USES)
def test_only_the_work_before_the_skill_counts(shop, use):
    shop.add_lesson()
    sample = shop.start().call("bash", command="pnpm add date").reply()
    USES[use](sample).call("bash", command="npm install").reply().say("No, don't use npm here.").reply()

    shop.run("count", shop.save(sample))

    (digest,) = shop.repo.journal.digests()
    assert [call.command for call in digest.calls] == ["pnpm add date"]
    assert shop.counters() == (1, 0, 0)


def test_a_session_that_was_all_spent_on_the_skill_is_neither_counted_nor_imported(shop):
    shop.add_lesson()
    transcript = shop.save(shop.start().call("bash", command="rematch expect try drafts.json").reply())

    assert "/rematch skill" in shop.run("count", transcript).output
    shop.run("import", "--history", transcript)

    assert shop.repo.journal.digests() == []
    assert shop.counters() == (0, 0, 0)


def test_merely_naming_the_skills_command_changes_nothing(shop):
    shop.add_lesson()
    sample = shop.start().call("bash", command="git commit -m 'Run rematch expect todo' && rematch ls")

    shop.run("count", shop.save(sample.reply()))

    assert shop.counters() == (1, 0, 0)
