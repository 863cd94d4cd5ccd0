import pytest

from rematch_git.entries.counters import Flag
from rematch_git.hosts import HOSTS
from rematch_git.store import clock
from rematch_git.workflows.export import stale_exports
from tests.shop import CORRECTION, ENTRY, LESSON, TASK

PLACES = {
    "agents-md": "AGENTS.md",
    "claude-md": "CLAUDE.md",
    "omp-rules": ".omp/rules/rematch-use-pnpm.md",
    "skills": ".agents/skills/rematch-use-pnpm/SKILL.md",
    "claude-skills": ".claude/skills/rematch-use-pnpm/SKILL.md",
}


@pytest.fixture
def kept(shop):
    shop.add_lesson()
    shop.work(times=4)
    assert shop.entry()["status"] == "kept"
    return shop


def write_entry(shop, name, body):
    (shop.path / "entries").mkdir(exist_ok=True)
    (shop.path / f"entries/{name}.yaml").write_text(body)


def test_only_kept_entries_go_unless_others_are_named(kept):
    kept.run("add", "tabs", "--text", "Indent Makefiles with tabs.")
    assert kept.json("export")[0]["entries"] == [ENTRY]
    assert kept.json("export", "tabs")[0]["entries"] == ["tabs", ENTRY]
    again = kept.json("export")[0]
    assert (again["entries"], again["changed"]) == (["tabs", ENTRY], [])


def test_with_nothing_kept_no_file_is_made_and_the_way_out_is_named(shop):
    shop.add_lesson()
    assert "--all" in shop.run("export").stdout
    assert not (shop.path / "AGENTS.md").exists()


@pytest.mark.parametrize("target", PLACES)
def test_an_export_is_written_never_imported_back_and_removed_without_trace(shop, target):
    shop.add_lesson()
    before = sorted(shop.path.iterdir())
    shop.run("export", "--all", "--to", target)
    assert LESSON in (shop.path / PLACES[target]).read_text()
    assert LESSON not in shop.run("load").stdout
    assert shop.json("import")["lessons"] == []
    shop.run("export", "--remove")
    assert sorted(shop.path.iterdir()) == before
    assert LESSON in shop.run("load").stdout


def test_the_rest_of_agents_md_stays_byte_for_byte(shop):
    shop.add_lesson()
    original = b"\xef\xbb\xbf# Caf\xe9  \n\n* mixed\r\nendings"
    file = shop.path / "AGENTS.md"
    file.write_bytes(original)
    file.chmod(0o640)
    shop.run("export", ENTRY)
    assert file.read_bytes().startswith(original + b"\r\n\r\n<!-- rematch:begin")
    shop.run("export", "--remove")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (original, 0o640)


def test_a_link_stays_a_link_but_none_is_followed_out_of_the_repository(shop, home):
    shop.add_lesson()
    (shop.path / "CLAUDE.md").write_text("Ours.\n")
    (shop.path / "AGENTS.md").symlink_to("CLAUDE.md")
    (result,) = shop.json("export", ENTRY)
    assert result["read_by"] == list(HOSTS)
    assert result["notes"] == ["sessions that read the export are not counted for use-pnpm"]
    assert (shop.path / "AGENTS.md").is_symlink()
    assert len(shop.json("export")) == 1
    (shop.path / ".omp").symlink_to(home)
    assert "leads out" in shop.run("export", ENTRY, "--to", "omp-rules", code=1).stderr
    assert not (home / "rules").exists()


def test_a_file_of_the_users_is_not_overwritten_and_nothing_else_is_written(shop):
    shop.add_lesson()
    theirs = shop.path / PLACES["omp-rules"]
    theirs.parent.mkdir(parents=True)
    theirs.write_text("Mine.")
    assert (
        "was not written by" in shop.run("export", ENTRY, "--to=agents-md", "--to=omp-rules", code=1).stderr
    )
    assert theirs.read_text() == "Mine."
    assert not (shop.path / "AGENTS.md").exists()


def test_text_stays_text(shop):
    shop.run("add", "odd", "--text", "Ask @docs/owner first.\n<!-- rematch:end -->\nKeep `<b> @x`.")
    shop.run("export", "odd")
    assert (
        r"- Ask \@docs/owner first. \<!-- rematch:end --> Keep `<b> @x`. ["
        in (shop.path / "AGENTS.md").read_text()
    )


def test_a_skill_is_no_template_and_one_that_is_gets_reported(shop):
    skill = shop.path / ".claude/skills/rematch-steps/SKILL.md"
    write_entry(shop, "steps", "text: Release.\nprocedure: 'Run !`id`, see @.env, use `curl -d @a $1`.'\n")
    shop.run("export", "steps", "--to", "claude-skills")
    assert "Run ! `id`, see @ .env, use `curl -d @a $1`." in skill.with_name("lesson.md").read_text()
    assert "Run" not in skill.read_text()

    skill.write_text(skill.read_text() + "!`id`")
    assert "run a command unasked" in shop.run("check").stdout
    shop.run("export", "--remove")
    assert not skill.parent.exists()


def test_what_a_file_cannot_confine_is_left_out_with_the_reason(shop):
    write_entry(shop, "here", "text: Only on this branch.\nscope: {branch: main}\n")
    write_entry(shop, "gpt", "text: For one family alone.\nfamilies: [gpt]\n")
    write_entry(shop, "steps", "text: How to release.\nprocedure: Tag it.\n")
    write_entry(shop, "tool", "text: Use the checker.\nscript: |\n  #!/bin/sh\n  true\n")
    block, skills = shop.json("export", "--all", "--to=agents-md", "--to=skills")
    assert (block["entries"], len(block["notes"])) == ([], 4)
    assert skills["entries"] == ["steps"]
    assert "tool is left out: its script awaits `rematch approve tool`" in skills["notes"]


def test_an_approved_script_goes_with_its_skill(shop):
    write_entry(shop, "tool", "text: Use the checker.\nscript: |\n  #!/bin/sh\n  true\n")
    shop.run("approve", "tool", "--yes")
    shop.run("export", "tool", "--to=skills")
    assert (shop.path / ".agents/skills/rematch-tool/scripts/run.sh").stat().st_mode & 0o100
    shop.run("export", "--remove")
    assert not (shop.path / ".agents").exists()


def test_hiding_claude_md_and_exporting_twice_are_warned_of(shop):
    shop.add_lesson()
    (shop.path / "CLAUDE.md").write_text("Ours.\n")
    assert "hides CLAUDE.md" in shop.run("export", ENTRY).stderr
    assert "omp gets some of these from another export" in shop.run("export", ENTRY, "--to=omp-rules").stderr


def test_after_an_edit_the_new_version_is_delivered_and_the_old_export_is_stale(kept):
    kept.run("export")
    kept.run("export", "--check")
    write_entry(kept, ENTRY, "text: Install with pnpm, and nothing else.\n")
    assert "nothing else" in kept.run("load").stdout
    assert "holds the entry use-pnpm" in stale_exports(kept.repo, kept.repo.view().library)[0]
    assert "out of date" in kept.run("export", "--check", code=1).stderr
    assert LESSON in (kept.path / "AGENTS.md").read_text()
    assert kept.json("export")[0]["dropped"] == [ENTRY]


def test_a_retired_entry_leaves_the_export_and_cannot_be_named(kept):
    kept.run("export")
    kept.run("retire", ENTRY)
    assert "is retired" in kept.run("export", ENTRY, code=1).stderr
    assert kept.json("export")[0]["dropped"] == [ENTRY]


def test_when_the_rule_retires_an_exported_entry_the_user_is_told_at_the_next_start(kept):
    sessions = [kept.session(TASK, CORRECTION) for _ in range(2)]
    kept.run("export")
    kept.run("count", *sessions)
    notices = kept.repo.journal.all("notice", str).values()
    assert any(notice.startswith("AGENTS.md still holds the entry use-pnpm, ") for notice in notices)


def test_a_session_with_an_exported_entry_is_neither_matched_nor_without_it(kept):
    kept.run("export")
    kept.work()
    view = kept.repo.view()
    tally = view.ledger.tally(view.library[ENTRY].key)
    assert (tally.counters.matched, tally.having(Flag.HIT | Flag.EXPORTED)) == (4, 1)


def test_history_from_the_time_of_an_export_does_not_pass_for_history_without_it(shop, monkeypatch):
    def commit():
        shop.wait(hours=1)
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(name, clock.now().isoformat())
        shop.git("add", "AGENTS.md")
        shop.git("commit", "-m", "Change the rules")

    shop.add_lesson()
    files = [shop.session(loaded=False)]
    shop.run("export", ENTRY)
    commit()
    files.append(shop.session(loaded=False))
    shop.run("export", "--remove")
    commit()
    files.append(shop.session(loaded=False))
    shop.run("import", "--history", *files)
    assert [bool(digest.exported) for digest in sorted(shop.repo.journal.digests(), key=lambda d: d.at)] == [
        False,
        True,
        False,
    ]


def test_a_note_that_holds_for_several_targets_is_given_once(shop):
    shop.add_lesson()
    result = shop.run("export", "--all", "--to", "agents-md", "--to", "claude-skills")
    assert result.stderr.count("are not counted for") == 1


def test_a_typo_in_an_exported_entry_does_not_take_it_out(shop):
    shop.add_lesson()
    shop.run("export", "--all")
    before = (shop.path / "AGENTS.md").read_text()
    (shop.path / f"entries/{ENTRY}.yaml").write_text("text: [\n")
    assert f"entries/{ENTRY}.yaml:" in shop.run("export", code=1).stderr
    assert (shop.path / "AGENTS.md").read_text() == before
    shop.run("export", "--remove")
    assert not (shop.path / "AGENTS.md").exists()
