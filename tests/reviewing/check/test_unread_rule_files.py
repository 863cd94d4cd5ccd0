"""A rule file that cannot be read is named, and never taken for an empty one."""

import pytest

from rematch_git.reviewing.check import check_staged
from tests.plain_git import commit_file

RULES = "- Use pnpm, not npm.\n\n@docs/more.md\n\n"
FAULTS = {
    "more than 1,000": (RULES + "".join(f"- Keep part {n} small.\n" for n in range(1001))).encode(),
    "larger than 1,000,000 bytes": (RULES + "word " * 200_001).encode(),
    "not UTF-8": RULES.encode("utf-16"),
    "not UTF-8 text": (RULES + "- Caf\xe9s close early.\n").encode("latin-1"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_check_diff_and_the_commit_hook_name_the_cause(shop, cause):
    commit_file(shop.path, "docs/more.md", "- Never run `git reset --hard`.\n")
    commit_file(shop.path, "CLAUDE.md", RULES)
    shop.run("audit", "--track")
    (shop.path / "CLAUDE.md").write_bytes(FAULTS[cause])
    shop.git("add", "CLAUDE.md")

    (staged,) = check_staged(shop.repo)
    assert (staged.kind, staged.path, cause in staged.message) == ("unread-rules", "CLAUDE.md", True)

    shop.git("commit", "-qm", "More rules")
    (found,) = shop.json("check", "--base", "HEAD~")
    assert (found["kind"], cause in found["remedy"]) == ("unread-rules", True)
    shown = shop.run("diff", "HEAD~", "HEAD").stdout
    assert cause in " ".join(shown.split())
    assert "removed" not in shown
    assert str(shop.path) not in shown
    assert sorted(row["rule"]["state"] for row in shop.json("ls")) == ["held", "unreadable"]

    commit_file(shop.path, "CLAUDE.md", RULES)
    assert [found["kind"] for found in shop.json("check", "--base", "HEAD~")] == ["unread-rules"]
