"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.spellings import PURPOSES, for_purpose, is_command, required, split

__all__ = ["PURPOSES", "for_purpose", "is_command", "required", "split"]
