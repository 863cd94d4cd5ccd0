"""A real repository with rematch set up, its commands, and sessions of an agent that works there."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from click.testing import CliRunner

from rematch_git.base.times import iso
from rematch_git.cli.main import rematch
from rematch_git.hosts.omp.sample import Sample
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.workflows.briefing import load
from tests.plain_git import git
from tests.prepared import circumstances

START = datetime(2026, 11, 2, 9, tzinfo=UTC)
ENTRY = "use-pnpm"
LESSON = "Add and install packages with pnpm. npm writes a second lock file."
TASK = "Install the date package as a dependency."
OTHER_TASK = "Explain how the cart works."
CORRECTION = "No, don't use npm here. Use pnpm instead."
_numbers = count(1)


class Shop:
    def __init__(self, path, monkeypatch, prepared=None):
        self.path = path
        self._monkeypatch = monkeypatch
        self._prepared = prepared
        self._steps = ()
        self._untouched = None

    def prepare(self, name, step):
        """Take a step of set-up. While nothing else has happened here, its result is copied."""
        if not self._prepared or (self._steps and circumstances(self.path) != self._untouched):
            return step()
        self._steps += (name,)
        result = self._prepared.take(self.path, self._steps, step)
        self._untouched = circumstances(self.path)
        return result

    @property
    def repo(self):
        return Repository.open(self.path)

    def beside(self, path):
        """Another worktree or clone, on the same clock."""
        return Shop(path, self._monkeypatch)

    def set_clock(self, moment):
        self._monkeypatch.setenv("REMATCH_NOW", iso(moment))

    def wait(self, **duration):
        self.set_clock(clock.now() + timedelta(**duration))

    def git(self, *arguments):
        return git(self.path, *arguments)

    def subjects(self):
        """Of the commits, newest first."""
        return self.git("log", "--format=%s").splitlines()

    def run(self, *arguments, code=0, stdin=None):
        """Run a command in this process. The result has `.stdout` and `.stderr`."""
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.path)
            words = [str(argument) for argument in arguments]
            result = CliRunner().invoke(rematch, words, stdin, catch_exceptions=False, prog_name="rematch")
        assert result.exit_code == code, result.output
        return result

    def json(self, *arguments, code=0):
        return json.loads(self.run(*arguments, "--json", code=code).stdout)

    def add_lesson(self, *more):
        trigger = ["--stems", "install,package,dependency"]
        redirect = ["--class", "wrong-package-manager", "--cues", "pnpm,npm"]
        words = ("add", ENTRY, "--text", LESSON, *trigger, *redirect, *more)
        return self.prepare(words, lambda: self.run(*words))

    def entry(self, entry_id=ENTRY, *options):
        return next(row for row in self.json("ls", *options) if row["id"] == entry_id)

    def counters(self, entry_id=ENTRY, *options):
        row = self.entry(entry_id, *options)
        return row["matched"], row["recurrence"], row["harm"]

    def start(self, task=TASK, *, model="claude-sonnet-4-5", loaded=True, name=None):
        """A session with its task and its entries, an hour after the last. Go on with it, then `save`."""
        self.wait(hours=1)
        sample = Sample(
            name or f"session-{next(_numbers)}", self.path, clock.now() - timedelta(minutes=5), model
        )
        sample.say(task)
        return sample.inject(load(self.repo, sample.id)) if loaded else sample

    def save(self, sample):
        return sample.save(self.path.parent / "transcripts" / f"{sample.id}.jsonl")

    def session(self, task=TASK, *more_inputs, interrupted=False, **options):
        """The transcript of a whole session, not yet counted."""
        sample = self.start(task, **options).reply()
        for text in more_inputs:
            sample.say(text).reply()
        return self.save(sample.say("Now tidy up.").interrupt() if interrupted else sample)

    def work(self, task=TASK, *more_inputs, times=1, commit=True, **options):
        """Have sessions, and count them. Returns their transcripts."""
        files = [self.session(task, *more_inputs, **options) for _ in range(times)]
        self.run("count", *files, *[] if commit else ["--no-commit"])
        return files
