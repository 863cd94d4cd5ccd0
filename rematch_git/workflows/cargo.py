"""The name under which 0.1.0 offered `NextCommit`."""

from rematch_git.store.committing.next_commit import NextCommit

Cargo = NextCommit
