"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.code_blocks import on_one_line

__all__ = ["on_one_line"]
