"""The one exception that rematch raises on purpose."""


class RematchError(Exception):
    """An expected failure. The message is one line that names the cause and the remedy."""
