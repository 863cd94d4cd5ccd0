"""Turning the user's corrections into entries: `learn`, `tune`, `rollback`, and reflection."""
