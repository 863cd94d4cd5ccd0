"""Moved to `rematch_git.core.private_text`. Import from there."""

from rematch_git.core.private_text import private

__all__ = ["private"]
