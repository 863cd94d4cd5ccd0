"""Corrections become entries: reflection, the inbox, `learn`, `tune` and `rollback`."""
