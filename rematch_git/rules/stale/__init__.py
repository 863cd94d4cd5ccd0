"""Reads the names that rules use and that may be stale. `rules/removed/` asks Git what became of them."""
