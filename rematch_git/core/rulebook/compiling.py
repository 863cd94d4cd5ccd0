"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.english.reader import asked_by, demand_of, expectations_for

__all__ = ["asked_by", "demand_of", "expectations_for"]
