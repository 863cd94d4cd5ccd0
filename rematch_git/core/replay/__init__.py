"""Replay: the same task with a lesson and without it, and what the runs show."""
