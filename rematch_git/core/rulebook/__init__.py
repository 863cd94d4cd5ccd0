"""The rules in a team's own files, such as CLAUDE.md: what they say, and what code can check of it."""
