"""Short hashes, which serve as the names of files, versions and sessions."""

import hashlib


def short_hash(content: str | bytes, length: int) -> str:
    data = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
    return hashlib.sha256(data).hexdigest()[:length]


def session_hash(session_id: str) -> str:
    """Return the hash that stands for a session's id in the files that rematch commits."""
    return short_hash(session_id, 16)
