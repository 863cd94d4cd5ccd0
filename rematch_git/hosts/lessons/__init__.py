"""Moved to `rematch_git.rules.files`."""
