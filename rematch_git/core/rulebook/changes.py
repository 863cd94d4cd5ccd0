"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.changes import RuleFileChange, file_changes

__all__ = ["RuleFileChange", "file_changes"]
