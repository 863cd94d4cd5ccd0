"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.files.rulebook import RuleFiles

__all__ = ["RuleFiles"]
