"""The audit: it checks a team's rule files against what the agent did in past sessions.

`running` is the way in. `examining` makes the `results`, and `cache` keeps them. `published` turns them into
JSON, and `cards`, `costs` and `pages` into words. `tracking` turns a result into an entry.
"""
