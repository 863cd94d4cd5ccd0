"""Looks in Git for the commits that removed what rules name. `search.py` is the way in."""
