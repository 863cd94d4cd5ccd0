"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.files.loading import personal_files

__all__ = ["personal_files"]
