"""Sessions without an entry, and what they say about rules and rule files."""
