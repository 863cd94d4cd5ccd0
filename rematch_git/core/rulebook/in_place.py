"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.in_place import RuleLocation as Whereabouts
from rematch_git.rules.in_place import copies_of
from rematch_git.rules.in_place import locate_rules as whereabouts

__all__ = ["Whereabouts", "copies_of", "whereabouts"]
