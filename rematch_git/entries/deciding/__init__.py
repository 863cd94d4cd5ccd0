"""The decision rules that keep, retire or shelve an entry. Start at `decision_table.py`."""
