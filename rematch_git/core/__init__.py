"""Entries, predicates, signals, counters, rules and limits. Pure: no I/O, clock or Git."""
