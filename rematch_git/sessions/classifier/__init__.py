"""The parts of the embedded redirect classifier. `rematch_git.sessions.redirects` is its public face."""
