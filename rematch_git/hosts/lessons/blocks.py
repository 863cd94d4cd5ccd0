"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.files.blocks import includes_in

__all__ = ["includes_in"]
