"""Reads the lessons that other tools keep, for `rematch import`. It never writes to their stores."""
