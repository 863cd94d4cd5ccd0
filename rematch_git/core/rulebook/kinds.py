"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.english.reader import kind_of

__all__ = ["kind_of"]
