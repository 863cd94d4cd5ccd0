"""Finds the names that rules use and the repository no longer has. `search.py` is the way in."""
