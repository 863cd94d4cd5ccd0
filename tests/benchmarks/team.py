"""The long run of the five-clone simulation: python -m tests.benchmarks.team [OPERATIONS [SEED]]"""

import os
import sys
import tempfile
from pathlib import Path

import pytest

from tests.team import Team


def main(operations=3000, seed=1):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        home = Path(folder).resolve()
        for name in [
            name for name in os.environ if name.startswith(("GIT_", "XDG_", "PI_", "CLAUDE", "CODEX"))
        ]:
            patch.delenv(name)
        patch.setenv("HOME", str(home))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        (home / ".gitconfig").write_text(
            "[user]\nname = T\nemail = t@example.com\n[init]\ndefaultBranch = main\n"
        )
        team = Team(home, patch, seed, cold_clones=0)
        while (done := team.done.total()) < operations:
            team.play(min(100, operations - done))
            print(
                f"{team.done.total()} operations, {sum(os.times()[:4]):.0f} s of processor time", flush=True
            )
        print(
            f"seed {seed}:",
            ", ".join(f"{number} {name}" for name, number in (team.done + team.refusals).most_common()),
        )
        team.converge()
        for row, allowed in team.verify():
            print(
                *(f"{key} {row[key]}" for key in ("id", "status", "matched", "recurrence", "harm")),
                f"the tally allows {' or '.join(sorted(map(str, allowed)))}",
                sep=", ",
            )
        print(f"the tracked rule, before and since: {team.sharing.figures()}")
        print(f"{operations} operations without a conflict; all clones agree with the tally")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
