"""A user's repository, and the `rematch` and `git` commands as they would type them there."""

import json
import subprocess
import sys
from pathlib import Path

from rematch_git.store.repository import Repository
from tests.real_hosts.drivers.base import PATIENCE, eventually

REMATCH = str(Path(sys.executable).with_name("rematch"))

# `Project.add_lesson` adds this entry. TASK hits its predicate, and CORRECTION is a redirect of its class.
ENTRY = "use-pnpm"
LESSON = "Add and install packages with pnpm. npm writes a second lock file."
TASK = "Install the date package as a dependency."
CORRECTION = "No, don't use npm here. Use pnpm instead."


class Project:
    """A repository with one commit and no remote, so the worker commits its decisions itself."""

    def __init__(self, path, environment):
        self.path = path
        self.environment = environment
        (path / "src").mkdir(parents=True)
        (path / "src/cart.js").write_text("export const TAX = 0.1;\n")
        (path / "package.json").write_text('{"name": "shop", "private": true}\n')
        self.git("init", "--quiet")
        self.git("add", ".")
        self.git("commit", "--quiet", "--message", "Open the shop")

    def init(self, *hosts):
        """Run `rematch init` for these hosts, and take the steps that it leaves to the user."""
        output = self.rematch("init", *(word for host in hosts for word in ("--host", host.name)))
        for host in hosts:
            host.trust_hooks()
        return output

    def add_lesson(self):
        trigger = ["--stems", "install,package,dependency"]
        redirect = ["--class", "wrong-package-manager", "--cues", "pnpm,npm"]
        self.rematch("add", ENTRY, "--text", LESSON, *trigger, *redirect)

    def write_entry(self, entry_id, **fields):
        """Write an entry by hand, and commit it. TASK hits its predicate, which is its own for the gate."""
        fields["trigger"] = {"stems": ["install", "dependency", entry_id]}
        (self.path / "entries").mkdir(exist_ok=True)
        (self.path / f"entries/{entry_id}.yaml").write_text(json.dumps(fields))
        self.git("add", f"entries/{entry_id}.yaml")
        self.git("commit", "--quiet", "--message", f"Add {entry_id}")

    def entry(self, entry_id=ENTRY, cwd=None):
        """The entry's row in `rematch ls --json`."""
        return next(row for row in json.loads(self.rematch("ls", "--json", cwd=cwd)) if row["id"] == entry_id)

    def digests(self):
        """What the journal holds of each counted session."""
        return Repository.open(self.path).journal.digests()

    def wait_for_matched(self, count, entry_id=ENTRY, cwd=None):
        """Wait until the background worker has counted so many matched sessions. Returns the entry's row."""
        eventually(lambda: self.entry(entry_id, cwd)["matched"] >= count, lambda: self.entry(entry_id, cwd))
        return self.entry(entry_id, cwd)

    def wait_for_commit(self, subject, cwd=None):
        eventually(lambda: subject in self.git("log", "--format=%s", cwd=cwd).splitlines(), self.entry)

    def rematch(self, *arguments, cwd=None):
        return self._run([REMATCH, *arguments], cwd)

    def git(self, *arguments, cwd=None):
        return self._run(["git", *arguments], cwd)

    def _run(self, argv, cwd):
        result = subprocess.run(
            argv,
            cwd=cwd or self.path,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )
        assert result.returncode == 0, f"{argv}\n{result.stdout}{result.stderr}"
        return result.stdout
