"""Five clones and a protected default branch, put through random Git operations.

The forge is a clone without rematch or a merge driver. One of the five is sparse. The tally is kept from how
each session was scripted and from the markers in the text that its agent got.
"""

import hashlib
import json
import random
import re
import string
from collections import Counter, defaultdict
from dataclasses import astuple
from datetime import timedelta

from rematch_git.base.hashes import session_hash
from rematch_git.base.times import iso
from rematch_git.hosts.omp.sample import Sample
from rematch_git.reviewing.check import check
from rematch_git.store import clock, log
from rematch_git.workflows.briefing import load
from rematch_git.workflows.reverts import honour_reverts
from tests import hooked
from tests.plain_git import attempt, git, new_repository, write
from tests.shop import START, Shop
from tests.team_sharing import Sharing
from tests.team_tally import Match, Tally
from tests.warm_hooks import WarmHooks

CLONES = 5
BETWEEN_SESSIONS = timedelta(hours=13)
# A lesson's weights: how often a session is about it, and how often that is clean, a recurrence or a harm.
NATURES = [(9, 1, 0, 0), (9, 8, 0, 1), (9, 1, 1, 0), (0, 1, 0, 0), (9, 20, 1, 1), (9, 1, 0, 1), (1, 1, 0, 0)]
OTHER_POLICIES = ["retire_harms: 1", "keep_matches: 1", "retire_recurrences: 1", "trial_days: 1"]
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
    "visit": 3,
    "slow_request": 2,
    "skewed_count": 3,
    "share": 5,
}


class Team:
    def __init__(self, folder, monkeypatch, seed, cold_clones=CLONES):
        """Only in the first `cold_clones` does each Git hook start a Python of its own."""
        self.random = random.Random(seed)
        self.folder = folder
        self.tally = Tally()
        self.done = Counter()
        self.refusals = Counter()
        self.counted = defaultdict(set)  # the sessions in each clone's journal
        self.serial = 0
        self.natures = {}  # by lesson
        self.slow_requests = []  # each a lesson, and when it was proposed
        self.founder = founder = Shop(new_repository(folder / "founder"), monkeypatch)
        founder.set_clock(START)
        git(folder, "init", "-q", "--bare", "remote")
        founder.git("remote", "add", "origin", folder / "remote")
        founder.run("init", "--no-hooks", "--no-builtins")
        for cap in ("provisional_per_branch", "kept_general", "kept_per_domain"):
            founder.run("policy", "caps", "set", cap, "100")
        for _ in range(4):
            self.tally.reached_main[self._add_lesson()] = START
        self.sharing = Sharing(founder, seed)
        founder.git("push", "-q", "origin", "main")
        self.base = founder.git("rev-parse", "HEAD")
        self.forge = founder.beside(self._clone("forge"))
        paths = [self._clone(f"clone{number}", *["--sparse"] * (number == 1)) for number in range(CLONES)]
        self.clones = [founder.beside(path) for path in paths]
        self.linked = {}
        self.warm = WarmHooks(folder, monkeypatch)
        if not cold_clones:
            monkeypatch.setattr(hooked, "wait_for_watchers", lambda _: None)
        for clone in self.clones:
            clone.run("init")
        for clone in self.clones[cold_clones:]:
            self.warm.take_over(clone.repo)

    def _clone(self, name, *options):
        git(self.folder, "clone", "-q", *options, "remote", name)
        return self.folder / name

    def _add_lesson(self):
        name, *words = ("".join(self.random.choices(string.ascii_lowercase, k=7)) for _ in range(9))
        self.natures[name] = NATURES[len(self.natures) % len(NATURES)]
        self.founder.run(
            "add", name, "--text", " ".join(words), "--stems", name, "--class", name, "--cues", name
        )
        return name

    def play(self, operations):
        self.perform(*self.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=operations))

    def perform(self, *names):
        for name in names:
            self.clone = self.random.choice(self.clones)
            shop = self.random.choice([self.clone, self.linked.get(self.clone, self.clone)])
            getattr(self, name)(shop)
            self.warm.tidy()
            self.done[name] += 1
            if shop.path.exists():
                where = f"in {shop.path.name} after {name}, operation {self.done.total()}"
                assert not (status := shop.git("status", "--porcelain", "-uall")), f"{where}: {status}"
                assert not (errors := hooked.hook_errors(shop)), f"{where}: {errors}"
                self._assert_earned(shop, where)

    def _assert_earned(self, shop, where):
        for trial in shop.repo.view().library:
            if trial.status not in self.tally.reached[trial.key]:
                committed = attempt(
                    shop.path, "grep", "-h", "session", "HEAD", "--", ".rematch/counters"
                ).stdout
                known = {json.loads(line)["session"] for line in committed.splitlines()}
                known |= self.counted[shop.repo.data]
                assert self.tally.is_earned(trial.key, trial.status, known, clock.now()), (
                    where,
                    trial.standing,
                )
                self.tally.reached[trial.key].add(trial.status)

    def _try(self, shop, verb, *arguments):
        """Git may refuse, as for an empty pick, but never because of a file that rematch wrote."""
        done = attempt(shop.path, verb, *arguments)
        hooked.wait_for_watchers(shop)
        if done.returncode:
            said = done.stdout + done.stderr
            assert not re.search(r"CONFLICT|overwritten|rematch/|entries/", said), said
            attempt(shop.path, verb, "--abort")
            self.refusals[f"{verb} refused by Git"] += 1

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
        """Never an admission, since `check` refuses the deletion of an entry."""
        options = ("--no-merges", "--topo-order", "-8", "--invert-grep", "--grep=rematch: admit")
        commits = shop.git("rev-list", *options, *revisions, f"^{self.base}")
        return self.random.choice(commits.split()) if commits else None

    def count(self, shop):
        typed = shop.repo.branch() != "main" and self.random.random() < 0.3
        shop.run("count", self._session(shop), *[] if typed else ["--no-commit"])

    def _session(self, shop, lesson=None, *, ahead=timedelta(), misdated=False):
        """About one of the newest lessons that the agent gets, and dated `ahead` of the clock."""
        self.serial += 1
        shop.set_clock(clock.now() + BETWEEN_SESSIONS)
        sample = Sample(f"session-{self.serial}", shop.path, clock.now() + ahead)
        injected = load(shop.repo, sample.id)
        given = [name for name in self.natures if f"entry={name}@" in injected][-5:]
        lesson = lesson or self.random.choices([None, *given], [2, *(self.natures[n][0] for n in given)])[0]
        trouble = lesson and self.random.choices([None, "recurrence", "harm"], self.natures[lesson][1:])[0]
        sample.say(f"Please see to {lesson or 'the cart'} today.").inject(injected)
        if not (ahead or misdated):
            self.sharing.add_steps(sample)
        sample.reply()
        if trouble == "recurrence":
            sample.say(f"No, don't do it that way. Use {lesson} instead.").reply()
        if trouble == "harm":
            sample.say("Now tidy up.").interrupt()
        self.counted[shop.repo.data].add(name := session_hash(sample.id))
        self.tally.add(injected, lesson, Match(clock.now(), name, trouble), misdated=misdated)
        return shop.save(sample)

    def skewed_count(self, shop):
        """Either the transcript's dates are wrong, or for one session the whole machine's clock is."""
        skew = timedelta(days=self.random.choice([0, 3650, -3650]))
        honour_reverts(shop.repo)  # else a round would start on the wrong day
        shop.set_clock(clock.now() + skew)
        transcript = self._session(shop, ahead=timedelta(days=365 * (not skew)), misdated=bool(skew))
        shop.run("count", transcript, "--no-commit")
        shop.set_clock(clock.now() - skew)

    def visit(self, shop):
        """Work with an agent on a branch with another policy or invented rows, and delete it."""
        name, home = f"visit-{self.serial}", shop.repo.branch()
        shop.git("switch", "-qc", name)
        if self.random.random() < 0.5:
            path, thresholds = ".rematch/policy.yaml", self.random.choice(OTHER_POLICIES)
            text = f"{shop.repo.read(path).decode()}thresholds: {{{thresholds}}}\n"
        else:
            text = "".join(self._invented_row(shop, number) for number in range(2))
            path = f".rematch/counters/main/2026-01-01-{hashlib.sha256(text.encode()).hexdigest()[:12]}.jsonl"
        write(shop.path, path, text)
        shop.git("add", "--sparse", path)
        shop.git("commit", "-q", "--no-verify", "-m", "Try something")
        self.count(shop)
        shop.git("switch", "-q", home)
        shop.git("branch", "-qD", name)

    def _invented_row(self, shop, number):
        harmed = {"loaded": True, "hit": True, "harm": ["interrupt"]}
        results = [
            {"entry": trial.entry.id, "version": trial.entry.version, "round": trial.round, **harmed}
            for trial in shop.repo.view().library
        ]
        row = {
            "kind": "session",
            "format": 1,
            "session": f"{self.serial:015}{number}",
            "at": iso(clock.now()),
        }
        row |= {"branch": "main", "host": "omp", "family": "claude", "labels": "embedded", "results": results}
        return json.dumps(row | dict.fromkeys(("events", "inputs", "turns", "tokens"), 2)) + "\n"

    def slow_request(self, _):
        """Propose a lesson, perhaps after one session with it; or merge one that has waited for 31 days."""
        author = self.founder
        if self.slow_requests and clock.now() - self.slow_requests[0][1] > timedelta(days=31):
            lesson, _ = self.slow_requests.pop(0)
            author.git("push", "-qf", "origin", f"{lesson}:refs/heads/request")
            self._merge(["--no-ff"])
            self.tally.reached_main[lesson] = clock.now()
        elif len(self.slow_requests) < 2:
            author.git("fetch", "-q")
            author.git("switch", "-q", "--no-track", "-c", "proposal", "origin/main")
            author.git("branch", "-m", lesson := self._add_lesson())
            if self.random.random() < 0.5:
                author.run("count", self._session(author, lesson))
                author.run("sync")
            self._assert_earned(author, "after a proposal")
            self.slow_requests.append((lesson, clock.now()))

    def commit(self, shop):
        self._leave_main(shop)
        folders = [path.rpartition("/")[0] for path in hooked.commit(shop) if path.endswith(".jsonl")]
        assert len(folders) == len(set(folders))

    def aborted_commit(self, shop):
        assert hooked.try_commit(shop, "--edit", GIT_EDITOR="false").returncode == 1
        self.warm.tidy()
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
            self._assert_earned(self.clone, "after a pull")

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
        self._merge(options or ["--no-ff"])

    def _merge(self, options):
        self.forge.git("fetch", "-q")
        if errors := [found for found in check(self.forge.repo, "main", "origin/request") if found.is_error]:
            # Only a commit that was picked without those before it can lack what it rests on.
            assert all(re.search("in no counter file|has decisions but no", e.cause) for e in errors), errors
            assert "cherry picked from" in self.forge.git("log", "main..origin/request"), errors
            self.refusals["request refused by check"] += 1
            return
        self.forge.git("merge", *options, "origin/request")
        if self.forge.git("status", "--porcelain"):
            self.forge.git("commit", "-q", "--no-edit")
        self.forge.git("push", "-q", "origin", "main")

    def squash_request(self, shop):
        self.merge_request(shop, "--squash")

    def cherry_pick(self, shop):
        self._leave_main(shop)
        if commit := self._some_commit(shop, "--branches", "--remotes", "^HEAD"):
            self._try(shop, "cherry-pick", "-x", commit)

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
            tree, message = shop.git("rev-parse", "HEAD^{tree}"), shop.git("log", "-1", "--format=%B")
            shop.git("commit", "-q", "--amend", "--allow-empty", "-m", message, "-m", "Reworded")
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

    def share(self, shop):
        """Find some past sessions, and share all that the clone has, at once or after holding it back."""
        self._leave_main(shop)
        self.sharing.find_past_sessions(shop)
        is_held_back = self.random.random() < 0.3
        shop.run("audit", "--share", *["--no-commit"] * is_held_back)
        if is_held_back:
            shop.run(*self.random.choice([("audit", "--share"), ("sync",)]))

    def converge(self):
        """Everyone abandons their open branches, and sends what then waits in a last pull request."""
        for clone in list(self.linked):
            clone.git("worktree", "remove", self.linked.pop(clone).path)
        while self.slow_requests:
            self.founder.wait(days=32)
            self.slow_request(None)
        tip = None
        while tip != (tip := self.forge.git("rev-parse", "HEAD")):
            for clone in self.clones:
                self.clone = clone
                self.pull(clone)
                for name in self._free_branches(clone):
                    clone.git("branch", "-qD", name)
                self.sync(clone)
                clone.run("audit", "--share")
                self._assert_earned(clone, "at the end")
                self.merge_request(clone)

    def verify(self):
        """Returns the rows of `rematch ls` on which all agree, with the statuses that the tally allows."""
        expected, head = self.forge.json("ls", "--rev", "HEAD"), self.forge.repo.at("HEAD")
        lessons = [row for row in expected if row["id"] in self.natures]
        allowed = {t.entry.id: self.tally.final(t.key) for t in head.library if not t.entry.in_place}
        assert allowed.keys() == self.natures.keys()
        for row in lessons:
            counters = row["matched"], row["recurrence"], row["harm"]
            assert counters == self.tally.counters(head.library[row["id"]].key), row
            assert row["status"] in allowed[row["id"]], (row, allowed[row["id"]])
        for marker in list(self.tally.matches):  # earlier rounds too
            assert astuple(head.ledger.counters(marker)) == self.tally.counters(marker), marker
        for clone in self.clones:
            assert clone.json("ls") == expected
            assert [line for line in log.read(clone.repo.location) if line[1] == log.ERROR] == []
            clone.git("fsck", "--no-dangling")
        for clone in (self.forge, *self.clones):
            self.sharing.verify(clone)
        assert "visit-" not in self.forge.git("log", "--patch")
        self.forge.run("check")
        return [(row, allowed[row["id"]]) for row in lessons]
