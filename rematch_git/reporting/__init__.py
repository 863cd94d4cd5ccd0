"""Telling the user what happened: `report`, `why`, `trace`, and `rematch` without a command.

For the report, `outline.py` puts the sections in order, and `json_fields.py` makes the JSON.
"""
