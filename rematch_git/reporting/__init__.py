"""What `rematch report` says. outline.py puts the sections in order, and fields.py is the JSON."""
