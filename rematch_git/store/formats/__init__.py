"""The stored formats: bytes to values, and back."""
