"""rematch finds out which lessons for coding agents really help."""

__version__ = "0.1.0"
