"""The entry point of the background worker.

Nobody sees its output, so a failure is logged for `rematch doctor`.
"""

import os
import sys
import time

from rematch_git.store import log, trails
from rematch_git.store.location import locate


def main(top: str, starting: str) -> None:
    if not (location := locate(top)):
        return
    try:
        if hasattr(os, "nice"):
            os.nice(5)  # the agent comes first
        os.chdir(location.common)  # the user may remove the worktree at any time

        from rematch_git.setup.background_work import work
        from rematch_git.store.repository import Repository
        from rematch_git.workflows.briefing import telling_of_journal_faults

        trails.remove_old(location.data, time.time())
        with telling_of_journal_faults(repo := Repository(location)):
            repo.journal.upgrade()
            work(repo, starting or None)
    except Exception as error:
        log.write(location, log.ERROR, f"the worker failed: {type(error).__name__}: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
