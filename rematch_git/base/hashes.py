"""Short names for content."""

import hashlib


def short_hash(content: str | bytes, length: int) -> str:
    data = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
    return hashlib.sha256(data).hexdigest()[:length]


def session_hash(session_id: str) -> str:
    """The name that a session has in Git."""
    return short_hash(session_id, 16)
