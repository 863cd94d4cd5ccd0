"""The verbs of rematch, usable as a Python API."""
