"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.english.scope import Scope

__all__ = ["Scope"]
