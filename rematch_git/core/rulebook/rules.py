"""Moved to `rematch_git.rules`. Import from there."""

from rematch_git.rules.rule import Kind, Rule, Rulebook, RuleFile

__all__ = ["Kind", "Rule", "RuleFile", "Rulebook"]
