import pytest

from rematch_git.reviewing.check import check
from tests.plain_git import write


class PullRequest:
    """A branch `feature` off main, where use-pnpm is on trial."""

    def __init__(self, shop):
        self.shop = shop

    def commit(self, message="Work"):
        self.shop.git("add", "--all", "--force")
        self.shop.git("commit", "--message", message)

    def write_entry(self, name, text, more=None):
        trigger = f"trigger: {{stems: [{name}]}}\n" if more is None else more
        write(self.shop.path, f"entries/{name}.yaml", f"text: {text}\n{trigger}")

    def file(self, pattern):
        return min(self.shop.path.glob(pattern))

    def findings(self, base="main"):
        return check(self.shop.repo, base)

    def only_finding(self):
        """The same one with and without a base."""
        [finding] = self.findings()
        assert [(f.kind, f.path, f.line) for f in self.findings(None)] == [
            (finding.kind, finding.path, finding.line)
        ]
        return finding

    def kinds(self, base="main"):
        return [f"{finding.level} {finding.kind}" for finding in self.findings(base)]


@pytest.fixture
def pull(shop):
    shop.add_lesson()
    shop.git("switch", "-c", "feature")
    return PullRequest(shop)
