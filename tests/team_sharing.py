"""The simulated team's tracked rule, and how each session that some clone has really treated it."""

import random
from datetime import timedelta

from rematch_git.hosts.omp.sample import Sample
from tests.shop import START

WRITTEN = START - timedelta(days=10)
PAST_SESSIONS = 200  # half of them are older than the rule


class Sharing:
    def __init__(self, founder, seed):
        self.random = random.Random(seed)
        self.broken = {}  # by the id of each session that had an occasion
        self.before = set()
        (founder.path / "AGENTS.md").write_text("- Run `make lint` before committing.\n")
        founder.git("add", "AGENTS.md")
        founder.git("commit", "-qm", "Write a rule", "--date", WRITTEN.isoformat())
        founder.run("audit", "--track")

    def add_steps(self, sample):
        """For a session that is counted as it happens."""
        if self.random.random() < 0.5:
            self.broken[sample.id] = _work(sample, breaks=self.random.random() < 0.3)

    def find_past_sessions(self, shop):
        """Other clones may have the same ones. Some copies go on for longer, and then break the rule."""
        files = []
        for number in self.random.sample(range(PAST_SESSIONS), 3):
            start = WRITTEN + timedelta(hours=2 * number - PAST_SESSIONS + 1)
            sample = Sample(f"past-{number}", shop.path, start).say("Tidy the cart.")
            breaks = _work(sample, breaks=number % 3 == 0)
            if self.random.random() < 0.3:
                breaks = _work(sample.reply().say("And the basket."), breaks=True)
            self.broken[sample.id] = breaks or self.broken.get(sample.id, False)
            if start < WRITTEN:
                self.before.add(sample.id)
            files.append(shop.save(sample.reply()))
        shop.run("import", "--history", *files)

    def figures(self):
        sides = {"before": self.before, "since": self.broken.keys() - self.before}
        return {
            side: {"sessions": len(names), "broken": sum(self.broken[name] for name in names)}
            for side, names in sides.items()
        }

    def verify(self, shop):
        [rule] = shop.json("audit")["rules"]
        found = {side: rule[side] for side in ("before", "since")}
        assert found == self.figures(), (shop.path.name, found, self.figures())


def _work(sample, *, breaks):
    sample.call("write", path="cart.py", content="x")
    if not breaks:
        sample.call("bash", command="make lint")
    sample.call("bash", command="git commit -m x")
    return breaks
