import json
import os
import sys
from pathlib import Path

import pytest

from rematch_git.cli.history import run_history_import
from rematch_git.hosts import HOSTS
from rematch_git.workflows.history_import import import_history
from tests.hosts.transcript_files import RECORDED, recorded_text, recording, store, write
from tests.shop import CORRECTION, TASK


def past(shop):
    return shop.repo.journal.digests(history=True)


def test_every_hosts_sessions_are_imported_from_all_worktrees(shop, home):
    linked = shop.path.with_name("linked")
    shop.git("worktree", "add", "-q", str(linked))
    for host in HOSTS:
        store(home, host, "clean", shop.path)
        store(home, host, "revert", linked)
        store(home, host, "correction", shop.path.with_name("other"))
    steps = []

    result = import_history(shop.repo, lambda *step: steps.append(step))

    assert (result.hosts, result.problems, result.missing_stores) == (dict.fromkeys(HOSTS, 2), [], {})
    assert steps == [(done, 2 * len(HOSTS)) for done in range(2 * len(HOSTS) + 1)]
    assert {path for digest in past(shop) for path in digest.paths} == {"cart.py", "src/cart.js", "NOTES.md"}


def test_a_second_run_opens_no_unchanged_transcript(shop, home, monkeypatch):
    for host in HOSTS:
        store(home, host, "clean", shop.path)
        store(home, host, "revert", shop.path.with_name("other"))
    import_history(shop.repo)
    opened, really_open = [], Path.open
    monkeypatch.setattr(Path, "open", lambda path, *a, **k: opened.append(path) or really_open(path, *a, **k))

    again = import_history(shop.repo)
    assert (again.imported, again.unchanged, opened) == (0, len(HOSTS), [])

    new = Path(store(home, "pi", "steer", shop.path))
    opened.clear()
    assert import_history(shop.repo).imported == 1
    assert {path for path in opened if path.is_relative_to(home)} == {new}


def test_a_resumed_session_replaces_its_digest_and_outlives_its_transcript(shop, home):
    store(home, "codex", "resume-before", shop.path)
    import_history(shop.repo)
    source = store(home, "codex", "resume-after", shop.path)
    assert import_history(shop.repo).imported == 1
    os.remove(source)
    import_history(shop.repo)
    assert [len(digest.inputs) for digest in past(shop)] == [2]


def test_history_moves_no_counter_and_leaves_git_alone(shop):
    shop.add_lesson()
    subjects = shop.subjects()
    assert import_history(shop.repo, files=[shop.session(TASK, CORRECTION) for _ in range(2)]).imported == 2
    shop.run("count")
    shop.run("sync")
    assert (shop.counters(), shop.subjects(), shop.git("status", "--porcelain")) == ((0, 0, 0), subjects, "")


def test_a_counted_session_does_not_become_history(shop):
    result = import_history(shop.repo, files=shop.work())
    assert (result.imported, result.unchanged, past(shop)) == (0, 1, [])


def test_a_folder_is_imported_wherever_its_sessions_ran(shop, tmp_path):
    write(tmp_path / "mixed/package.json", "{}")
    write(tmp_path / "mixed/cache.db", "no database")
    write(tmp_path / "mixed/deep/a.jsonl", recorded_text("omp", "clean"))
    write(tmp_path / "mixed/child.json", recorded_text("opencode", "subagent.child"))
    result = import_history(shop.repo, files=[tmp_path / "mixed"])
    assert (result.imported, result.ignored, result.problems) == (1, 2, [])
    assert past(shop)[0].paths == ("src/cart.js", "NOTES.md")


def test_many_processes_give_what_one_does(shop, monkeypatch):
    import_history(shop.repo, files=[RECORDED / "pi"])
    together = past(shop)
    shop.repo.journal.path.unlink()
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    import_history(shop.repo, files=[RECORDED / "pi"])
    assert (len(together), past(shop)) == (14, together)


def test_a_named_database_gives_all_its_sessions(shop, home):
    store(home, "opencode", "clean")
    database = store(home, "opencode", "revert").rpartition("#")[0]
    assert import_history(shop.repo, files=[database]).imported == 2


def test_a_session_that_ran_through_a_link_has_paths_from_the_top(shop, home, tmp_path):
    (tmp_path / "link").symlink_to(shop.path)
    store(home, "claude-code", "clean", tmp_path / "link" / "src")
    import_history(shop.repo)
    assert past(shop)[0].paths == ("src/cart.py",)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_whose_name_is_no_utf_8_is_imported_once(shop, home):
    source = Path(store(home, "pi", "clean", shop.path))
    source.rename(source.with_name(os.fsdecode(b"caf\xe9.jsonl")))
    assert [import_history(shop.repo).imported for _ in range(2)] == [1, 0]


def test_missing_and_unfamiliar_stores_are_named_and_the_rest_import(shop, home, capsys):
    store(home, "pi", "correction", shop.path)
    write(home / ".local/share/opencode/opencode.db", "no database")
    run_history_import(shop.repo, as_json=False)
    printed = capsys.readouterr()
    assert "Imported 1 past session (pi 1), with 1 correction." in printed.out
    assert "rematch found no stored sessions of omp, claude-code, codex, copilot." in printed.out
    assert "opencode.db: file is not a database" in printed.err
    run_history_import(shop.repo, as_json=False)
    assert f"found no sessions of codex at {home / '.codex/sessions'}." in capsys.readouterr().out


def test_a_named_file_that_cannot_be_read_fails_the_command_each_time(shop, tmp_path, capsys):
    files = [write(tmp_path / "notes.md", "# Notes"), recording("pi", "clean")]
    for imported in (1, 0):
        with pytest.raises(SystemExit, match="1"):
            run_history_import(shop.repo, True, files)
        printed = capsys.readouterr()
        assert json.loads(printed.out)["imported"] == imported
        assert "notes.md is not a transcript" in printed.err


def test_a_session_that_only_carries_out_an_approved_plan_counts(shop, tmp_path):
    plan = "Implement the following plan:\n\n# Add a cart\n\nNo, never use floats."
    rows = [
        {"type": "user", "message": {"content": plan}},
        {"type": "assistant", "message": {"model": "m", "content": "Done."}},
    ]
    (tmp_path / "plan.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    shop.run("import", "--history", tmp_path / "plan.jsonl")
    [digest] = shop.repo.journal.digests()
    assert [(said.text, said.via, said.kind) for said in digest.inputs] == [("Add a cart", "plan", None)]
    assert shop.json("trace", tmp_path / "plan.jsonl")["inputs"] == []
