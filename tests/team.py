"""Five clones and a protected default branch, put through random Git operations.

The forge is a clone without rematch or a merge driver. The tally is kept here, from how each session was
scripted and from the markers in the text that its agent got.
"""

import random
import re
from collections import Counter

from rematch_git.store import log
from rematch_git.workflows.briefing import load
from tests import hooked
from tests.plain_git import attempt, git, new_repository
from tests.shop import START, Shop

CLONES = 5
LESSONS = {
    "pnpm": ("install package", "Add and install packages with pnpm. npm writes a second lock file."),
    "alembic": ("migrate schema", "Write every schema migration with alembic, in a revision of its own."),
    "gettext": ("translate label", "Wrap each label that customers read in gettext, so it gets translated."),
    "decimal": ("price discount", "Compute prices and discounts as decimal values; floats lose cents."),
}
BRANCH_NAMES = ["topic", "fix/cart", "Fix/Cart", "größe/修正", "aux", "con/nul.txt", "a.jsonl"]
WEIGHTS = {
    "count": 22,
    "commit": 18,
    "aborted_commit": 3,
    "branch": 6,
    "stacked_branch": 3,
    "switch": 3,
    "pull": 5,
    "merge_main": 4,
    "merge_request": 5,
    "squash_request": 5,
    "rebase": 4,
    "cherry_pick": 3,
    "revert": 4,
    "stash": 2,
    "amend": 3,
    "worktree": 3,
    "clean": 2,
    "force_push": 2,
    "delete_branch": 3,
    "sync": 1,
}


class Team:
    def __init__(self, folder, monkeypatch, seed):
        self.random = random.Random(seed)
        self.folder = folder
        self.tally = Counter()  # by marker and counter
        self.done = Counter()
        self.serial = 0
        founder = Shop(new_repository(folder / "founder"), monkeypatch)
        founder.set_clock(START)
        git(folder, "init", "-q", "--bare", "remote")
        founder.git("remote", "add", "origin", folder / "remote")
        founder.run("init", "--no-hooks", "--no-builtins")
        for name, (task, text) in LESSONS.items():
            stems = task.replace(" ", ",")
            founder.run("add", name, "--text", text, "--stems", stems, "--class", name, "--cues", name)
        founder.git("push", "-q", "origin", "main")
        self.base = founder.git("rev-parse", "HEAD")
        self.forge = founder.beside(self._clone("forge"))
        self.clones = [founder.beside(self._clone(f"clone{number}")) for number in range(CLONES)]
        self.linked = {}
        for clone in self.clones:
            clone.run("init")

    def _clone(self, name):
        git(self.folder, "clone", "-q", "remote", name)
        return self.folder / name

    def play(self, operations):
        for name in self.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=operations):
            self.clone = self.random.choice(self.clones)
            shop = self.random.choice([self.clone, self.linked.get(self.clone, self.clone)])
            getattr(self, name)(shop)
            self.done[name] += 1
            status = shop.git("status", "--porcelain", "-uall") if shop.path.exists() else ""
            assert status == "", f"after {name}, operation {self.done.total()}: {status}"

    def _try(self, shop, verb, *arguments):
        """Git may refuse, as for an empty pick, but never because of a file that rematch wrote."""
        done = attempt(shop.path, verb, *arguments)
        hooked.wait_for_watchers(shop)
        if done.returncode:
            said = done.stdout + done.stderr
            assert not re.search(r"CONFLICT|overwritten|rematch/|entries/", said), said
            attempt(shop.path, verb, "--abort")
            self.done["refused by Git"] += 1

    def _free_branches(self, shop):
        listed = shop.git("for-each-ref", "--format=%(refname:lstrip=2) %(worktreepath)", "refs/heads")
        return [line.strip() for line in listed.splitlines() if line.endswith(" ")]

    def _new_name(self, shop):
        """Names come round again once their branch is deleted."""
        self.serial += 1
        taken = shop.git("branch", "--format=%(refname:lstrip=2)").splitlines()
        name = self.random.choice(BRANCH_NAMES)
        return f"{name}-{self.serial}" if name in taken else name

    def _leave_main(self, shop):
        if shop.repo.branch() == "main":
            self.branch(shop)

    def _some_commit(self, shop, *revisions):
        commits = shop.git("rev-list", "--no-merges", "--topo-order", "-8", *revisions, f"^{self.base}")
        return self.random.choice(commits.split()) if commits else None

    def count(self, shop):
        name = self.random.choice(list(LESSONS))
        trouble = self.random.choices([None, "recurrence", "harm"], [30, 1, 1])[0]
        sample = shop.start(f"Please {LESSONS[name][0]} today.", loaded=False)
        injected = load(shop.repo, sample.id)
        sample.inject(injected).reply()
        if trouble == "recurrence":
            sample.say(f"No, don't do it that way. Use {name} instead.").reply()
        if trouble == "harm":
            sample.say("Now tidy up.").interrupt()
        for marker in set(re.findall(rf"{name}@[0-9a-f]+(?:\.\d+)?", injected)):
            self.tally.update([(marker, "matched"), (marker, trouble)])
        typed = shop.repo.branch() != "main" and self.random.random() < 0.3
        shop.run("count", shop.save(sample), *[] if typed else ["--no-commit"])

    def commit(self, shop):
        self._leave_main(shop)
        folders = [path.rpartition("/")[0] for path in hooked.commit(shop) if path.endswith(".jsonl")]
        assert len(folders) == len(set(folders))

    def aborted_commit(self, shop):
        assert hooked.try_commit(shop, "--edit", GIT_EDITOR="false").returncode == 1
        [own] = shop.git("diff", "--cached", "--name-only").splitlines()
        shop.git("rm", "-qf", own)

    def branch(self, shop):
        shop.git("fetch", "-q")
        shop.git("switch", "-q", "--no-track", "-c", self._new_name(shop), "origin/main")

    def stacked_branch(self, shop):
        shop.git("switch", "-qc", self._new_name(shop))

    def switch(self, shop):
        if free := self._free_branches(shop):
            shop.git("switch", "-q", self.random.choice(free))

    def pull(self, _):
        if self.clone.repo.branch() == "main" or "main" in self._free_branches(self.clone):
            self.clone.git("switch", "-q", "main")
            self.clone.git("pull", "-q", "--ff-only")

    def merge_main(self, shop):
        shop.git("fetch", "-q")
        self._try(shop, "merge", "origin/main")

    def rebase(self, shop):
        shop.git("fetch", "-q")
        self._try(shop, "rebase", "origin/main")

    def force_push(self, shop):
        """After dropping the last commit, if it is the branch's own."""
        if shop.git("rev-list", "origin/main..HEAD"):
            shop.git("reset", "-q", "--hard", "HEAD~")
        shop.git("push", "-qf", "origin", "HEAD:refs/heads/request")

    def merge_request(self, shop, *options):
        shop.git("push", "-qf", "origin", "HEAD:refs/heads/request")
        self.forge.git("fetch", "-q")
        self.forge.run("check", "--base", "main", "--rev", "origin/request")
        self.forge.git("merge", *(options or ["--no-ff"]), "origin/request")
        if self.forge.git("status", "--porcelain"):
            self.forge.git("commit", "-q", "--no-edit")
        self.forge.git("push", "-q", "origin", "main")

    def squash_request(self, shop):
        self.merge_request(shop, "--squash")

    def cherry_pick(self, shop):
        self._leave_main(shop)
        if commit := self._some_commit(shop, "--branches", "--remotes", "^HEAD"):
            self._try(shop, "cherry-pick", commit)

    def revert(self, shop):
        self._leave_main(shop)
        if commit := self._some_commit(shop, "HEAD"):
            self._try(shop, "revert", "--no-edit", commit)

    def stash(self, shop):
        (shop.path / "app.txt").write_text("unfinished\n")
        shop.git("stash", "-q", self.random.choice(["--include-untracked", "--all"]))
        self.count(shop)
        shop.git("stash", "pop", "-q")
        shop.git("restore", "app.txt")

    def amend(self, shop):
        if shop.git("rev-list", "origin/main..HEAD"):
            tree = shop.git("rev-parse", "HEAD^{tree}")
            shop.git("commit", "-q", "--amend", "--allow-empty", "-m", "Reworded")
            assert shop.git("rev-parse", "HEAD^{tree}") == tree

    def worktree(self, _):
        if linked := self.linked.pop(self.clone, None):
            self.clone.git("worktree", "remove", linked.path)
        else:
            name, path = self._new_name(self.clone), self.folder / f"linked{self.serial}"
            self.clone.git("worktree", "add", "-q", "--no-track", "-b", name, path, "origin/main")
            self.linked[self.clone] = self.clone.beside(path)

    def clean(self, shop):
        shop.git("clean", "-qfdx")

    def delete_branch(self, shop):
        if free := [name for name in self._free_branches(shop) if name != "main"]:
            shop.git("branch", "-qD", self.random.choice(free))

    def sync(self, shop):
        self._leave_main(shop)
        shop.run("sync")

    def converge(self):
        """Everyone abandons their open branches, and sends what then waits in a last pull request."""
        for clone in list(self.linked):
            clone.git("worktree", "remove", self.linked.pop(clone).path)
        tip = None
        while tip != (tip := self.forge.git("rev-parse", "HEAD")):
            for clone in self.clones:
                self.clone = clone
                self.pull(clone)
                for name in self._free_branches(clone):
                    clone.git("branch", "-qD", name)
                self.sync(clone)
                self.merge_request(clone)

    def verify(self):
        """Returns the rows of `rematch ls` on which all agree."""
        expected = self.forge.json("ls", "--rev", "HEAD")
        library = self.forge.repo.at("HEAD").library
        for row in expected:
            for counter in ("matched", "recurrence", "harm"):
                assert row[counter] == self.tally[library[row["id"]].key, counter], (row, counter)
        ledger = self.forge.repo.at("HEAD").ledger
        for (marker, counter), number in self.tally.items():  # earlier rounds too
            assert not counter or getattr(ledger.counters(marker), counter) == number, (marker, counter)
        for clone in self.clones:
            assert clone.json("ls") == expected
            assert [line for line in log.read(clone.repo.location) if line[1] == log.ERROR] == []
            clone.git("fsck", "--no-dangling")
        self.forge.run("check")
        return expected
