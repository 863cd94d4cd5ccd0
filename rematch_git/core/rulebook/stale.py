"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.contents import ProjectContents as Present

__all__ = ["Present"]
