"""Entries and what is recorded about them: decisions, rows, counters, the policy, and the gate."""
