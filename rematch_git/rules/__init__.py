"""The rules in a team's own files, such as CLAUDE.md and AGENTS.md.

`rule.py` has the type `Rule`. `files/` finds the rule files and splits them into rules, and `english/` reads
what a rule asks for. The other modules compare rules with each other, with entries and with the repository.
Only `files/` touches the disk or Git.
"""
