"""When each entry was exported, from Git's history.

omp, pi and OpenCode do not record the files that they load. Where no hook of ours ran either, only its time
shows that a session may have had an exported lesson.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

from rematch_git.hosts.export_targets import PLACES
from rematch_git.sessions.delivery import trials_in
from rematch_git.sessions.digest import Digest
from rematch_git.store import revisions
from rematch_git.store.repository import Repository
from rematch_git.workflows.export import exported_now


@dataclass(frozen=True, slots=True)
class PastExports:
    spans: dict[str, tuple[float, float]]  # by trial: first written and last removed, on any branch

    def applied_to(self, digest: Digest) -> Digest:
        """Mark the session as having had every entry that was exported at the time.

        If that is wrong, we only lose a session to compare with.
        """
        at = digest.at.timestamp()
        had = [trial for trial, (start, end) in sorted(self.spans.items()) if start <= at <= end]
        return replace(digest, exported=tuple(dict.fromkeys([*digest.exported, *had])))


def past_exports(repo: Repository) -> PastExports:
    added, removed = defaultdict[str, list[float]](list), defaultdict[str, list[float]](list)
    for times, lines in revisions.patches_with(repo.git, r"\[rematch exported=", *PLACES.values()):
        for line in lines:
            for trial in trials_in(line, "exported"):
                (added if line.startswith("+") else removed)[trial] += times
    present = exported_now(repo)
    for trial, written in present.items():
        added[trial].append(written)
    spans = {}
    for trial, times in added.items():
        gone = trial not in present and max(removed[trial], default=0) >= max(times)
        spans[trial] = (min(times), max(removed[trial]) if gone else math.inf)
    return PastExports(spans)
