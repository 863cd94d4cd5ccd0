"""Reads what an English sentence asks an agent to do, without a model. Start at `reader.py`."""
