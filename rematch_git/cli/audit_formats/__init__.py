"""Moved to `rematch_git.auditing`."""
