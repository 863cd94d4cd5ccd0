"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.advice import advice_on

__all__ = ["advice_on"]
