"""Finds the rule files of a repository and splits them into rules. Start at `rulebook.RuleFiles`."""
