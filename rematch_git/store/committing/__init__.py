"""Getting rematch's files into Git without disturbing the user's work."""
