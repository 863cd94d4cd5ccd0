"""Git hooks that are answered by this process, since starting Python is most of a commit's cost.

Git, the hook's script and rematch's code are the real ones. Only the two processes in between are saved.
"""

import os
import shlex
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from threading import Thread

import psutil

from rematch_git.hook import after_commit, git_events
from rematch_git.store.committing import git_activity, open_commit, staging, waiting
from rematch_git.store.repository import Repository


class WarmHooks:
    def __init__(self, folder, monkeypatch):
        self._asked, self._answered = folder / "asked", folder / "answered"
        os.mkfifo(self._asked)
        os.mkfifo(self._answered)
        self._watched = []
        self._hook = None
        monkeypatch.setattr(open_commit, "callers", self._callers)
        monkeypatch.setattr(after_commit, "watch", lambda location, _: self._watched.append(location))
        Thread(target=self._serve, daemon=True).start()

    def take_over(self, repo):
        script = repo.data / "git-hook"
        asked, answered = shlex.quote(str(self._asked)), shlex.quote(str(self._answered))
        start = script.read_text().partition("# `rematch doctor` shows")[0]
        start = start.replace(" && look_now_and_then", "")
        assert 'hook git "$event"' not in start
        script.write_text(
            f'{start}echo "$$ $event $PWD" >{asked}\nread code <{answered}\n[ "$code" != 65 ]\n'
        )

    def _callers(self):
        return [process for process in self._hook.parents() if git_activity.command_of(process)]

    def _serve(self):
        while True:
            process_id, event, top = self._asked.read_text().rstrip("\n").split(" ", 2)
            self._hook = psutil.Process(int(process_id))
            with _output_in(Repository.open(top).data / "git-hook.errors"):
                code = git_events.main([event], top)
            self._answered.write_text(f"{code}\n")

    def tidy(self):
        """What the watcher does when Git has ended."""
        while self._watched:
            repo = Repository(self._watched.pop())
            assert staging.withdraw_abandoned(repo.git)
            with repo.lock():
                waiting.reconcile(repo)


@contextmanager
def _output_in(errors):
    """A hook that is skipped says so on standard output, so that line goes where the tests look."""
    said = errors.with_suffix(".said")
    with (
        said.open("w") as output,
        errors.open("w") as faults,
        redirect_stdout(output),
        redirect_stderr(faults),
    ):
        yield
        output.flush()
        faults.writelines(line for line in said.read_text().splitlines() if "skipped" in line)
