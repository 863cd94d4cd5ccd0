"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.contradictions import Conflict, conflicts, stances

__all__ = ["Conflict", "conflicts", "stances"]
