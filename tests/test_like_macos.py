"""What differs on macOS, as far as Linux can imitate it."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from rematch_git.hosts import setups, transcripts
from rematch_git.hosts.stores import Search, tops_for
from tests import hooked
from tests.plain_git import attempt, script, write
from tests.shop import ENTRY, LESSON


def test_the_demo_works_where_home_and_temporary_files_are_behind_links(tmp_path, home):
    (tmp_path / "private").mkdir()
    (tmp_path / "var").symlink_to("private")
    (tmp_path / "home").symlink_to(home)
    variables = os.environ | {"TMPDIR": str(tmp_path / "var"), "HOME": str(tmp_path / "home")}
    command = [sys.executable, "-m", "rematch_git", "demo"]
    done = subprocess.run(command, cwd=tmp_path / "var", env=variables, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "rematch: keep use-pnpm" in done.stdout


def test_a_session_that_knows_the_repository_through_a_link_breaks_a_rule_on_paths(shop, tmp_path):
    shop.run("add", "no-dist", "--text", "Never edit dist by hand.", "--never", "edit:dist/**")
    (tmp_path / "var").symlink_to(tmp_path)
    linked = shop.beside(tmp_path / "var/shop")
    session = linked.start().call("write", path=str(linked.path / "dist/app.js"), content="x").reply()
    linked.run("count", linked.save(session))
    assert shop.counters("no-dist") == (1, 1, 0)


def test_a_second_spelling_of_the_repositorys_folder_is_the_same_repository(shop, tmp_path, monkeypatch):
    """The disk ignores case and composition there, and `realpath` keeps either spelling."""
    other = tmp_path / "SHOP"
    other.symlink_to(shop.path)
    search = Search([shop.path], 0)
    monkeypatch.setattr(os.path, "realpath", os.fspath)
    assert search.covers(f"{other}/src") and not search.covers(str(tmp_path))
    assert tops_for(f"{other}/src", [str(shop.path)])[-1] == str(other)


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_workers_that_are_not_forked_read_history_and_import_nothing_of_the_project(shop, tmp_path, method):
    files = [shop.session(loaded=False) for _ in range(50)]
    for module in ("signal", "threading", "pickle"):
        write(shop.path, f"{module}.py", "raise SystemExit('the project was imported')\n")
    program = write(
        tmp_path,
        "bin/start.py",
        "import multiprocessing, os\nfrom rematch_git.__main__ import main\nif __name__ == '__main__':\n"
        f"    multiprocessing.set_start_method({method!r})\n    os.cpu_count = lambda: 2\n    main()\n",
    )
    command = [sys.executable, program, "import", "--history", *files]
    done = subprocess.run(command, cwd=shop.path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert {d.id for d in shop.repo.journal.digests()} == {transcripts.read(str(f)).id for f in files}


@pytest.mark.parametrize("shell", ["dash", "posh", "bash"])
def test_the_hooks_work_under_a_strict_posix_shell(plain_shop, tmp_path, monkeypatch, shell):
    if not (program := shutil.which(shell)):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{shell} is not installed")
    sh, shop = tmp_path / "bin/sh", plain_shop
    sh.parent.mkdir()
    sh.symlink_to(program)  # under this name, Bash is in POSIX mode, as /bin/sh is on macOS
    monkeypatch.setenv("PATH", f"{sh.parent}{os.pathsep}{os.environ['PATH']}")
    write(
        shop.path, "entries/post.md", "This moves rematch's entries to a folder that the hook must look up.\n"
    )
    script(shop.path, ".git/hooks/post-merge", "exit 0")
    write(shop.path, ".git/hooks/pre-commit", f"#!{sys.executable}\nprint('own hook')\n").chmod(0o755)
    shop.run("init", "--no-builtins", "--host", "claude-code")
    for hook in shop.path.glob(".git/hooks/p*"):
        hook.write_text(hook.read_text().replace("#!/bin/sh", f"#!{sh}"))
    shop.add_lesson()

    line = json.loads(setups.place_of("claude-code").read_text())["hooks"]["SubagentStart"][0]["hooks"][0]
    event = json.dumps({"hook_event_name": "SubagentStart"})
    done = subprocess.run(
        [sh, "-c", line["command"]], input=event, cwd=shop.path, capture_output=True, text=True
    )
    assert LESSON in done.stdout

    assert hooked.try_commit(shop).stderr == "own hook\n"
    shop.git("switch", "--create", "work")
    shop.work()
    assert hooked.try_commit(shop).stderr == "own hook\nrematch: added to this commit: 1 counter row\n"
    shop.git("switch", "main")
    assert attempt(shop.path, "merge", "--quiet", "work").stderr == ""
    assert shop.counters(ENTRY, "--rev", "HEAD") == (1, 0, 0)
    write(shop.path, ".rematch/entries/bad.yaml", "txt: x\n")
    shop.git("add", ".rematch/entries/bad.yaml")
    assert "the commit was stopped" in hooked.try_commit(shop).stderr
