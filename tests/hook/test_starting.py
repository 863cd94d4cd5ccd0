import os
import subprocess
import sys
import time

import pytest

from rematch_git.hook import detach
from rematch_git.store import log
from tests.plain_git import script, write
from tests.shop import LESSON


def refuse(*_arguments, **_options):
    raise NotImplementedError("posix_spawn: setsid unavailable on this platform")


@pytest.mark.parametrize("has_setsid", [True, False])
def test_the_worker_gets_a_session_of_its_own(tmp_path, monkeypatch, has_setsid):
    script(
        tmp_path, "python", f'{sys.executable} -c "import os; print(os.getsid(0))" > "$4/s"; mv "$4/s" "$5"'
    )
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    if not has_setsid:
        monkeypatch.setattr(os, "posix_spawn", refuse)
    session, deadline = tmp_path / "session", time.monotonic() + 60

    detach.start_worker(str(tmp_path), str(session))

    while not session.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert int(session.read_text()) != os.getsid(0)


def test_a_worker_that_cannot_start_does_not_cost_the_entries(shop, ask_hook, monkeypatch):
    shop.add_lesson()
    monkeypatch.setattr(detach, "start_worker", refuse)

    assert LESSON in ask_hook("SessionStart")["hookSpecificOutput"]["additionalContext"]
    assert "could not start the worker" in log.read(shop.repo.location)[-1][2]


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("-C shop hook git pre-commit", 65),
        ("-Cshop hook git pre-commit", 65),
        ("-C shop/entries hook git pre-commit -C ..", 65),
        ("-C shop/gone hook git pre-commit", 2),
    ],
)
def test_the_git_hook_works_in_the_folder_that_it_is_given(shop, words, code):
    write(shop.path, "entries/broken.yaml", "text: [\n")
    shop.git("add", "entries")
    command = [sys.executable, "-m", "rematch_git", *words.split()]

    assert subprocess.run(command, cwd=shop.path.parent, capture_output=True).returncode == code
